//! Evaluates a box: maps it, scores it, and runs the checks once it is deep enough.

use levelmill_family::{chapter::ChapterConfig, search::Fitness};
use levelmill_kit::{
    budget::Budget,
    range::Range,
    rng::{Rng, log2},
};

use super::memo::{Fingerprint, Memo, Record};
use crate::{
    checks::Check,
    core::{Cap, Scratch},
    metrics::STATES,
    puzzle::{Arrangement, Puzzle},
    settings::Settings,
};

/// What a doubling of the depth adds to the score.
const DOUBLING: i64 = 4096;
/// What failing every check takes off. A box that is deep enough to be checked gains more.
const CHECKS_PENALTY: i64 = DOUBLING * 7 / 10;
/// What a doubling of the map takes off, once it is no longer small.
const SIZE_PENALTY: i64 = 200;
const SMALL_MAP: u64 = 300;

#[derive(Clone)]
pub struct Draft {
    /// Started from an arrangement farthest from open.
    pub puzzle: Puzzle,
    pub fitness: Fitness,
    pub states: u64,
    layer_width: usize,
    /// Random arrangements of its map, which a mutation may start from.
    pub samples: [Arrangement; 16],
    /// A check that it fails.
    pub failed: Option<Check>,
}

pub struct Evaluator<'a> {
    pub config: &'a ChapterConfig<Settings>,
    /// The depths that are of use.
    pub depths: Range,
    pub hunt: bool,
    /// Whether drafts are checked. A hunt checks only its records, which nearly always pass.
    pub checking: bool,
    pub map: Scratch,
    pub memo: Memo,
    /// The check that the climb is trying to mend, which is the likeliest to fail again.
    pub last_failed: Option<Check>,
    /// The densities that the slot accepts, in percent.
    pub density: Range,
}

impl Evaluator<'_> {
    pub fn is_deep(&self) -> bool {
        self.hunt || self.depths.min >= 45
    }

    /// The smallest map that the chapter takes.
    pub fn states_wanted(&self) -> u64 {
        self.config.require.get(STATES).map_or(0, |range| range.min)
    }

    /// How far the map of a changed box may outgrow that of `from`, in eighths of the usual.
    /// Most time would go into larger ones, and hardly any of them is deep.
    pub fn cap_after(&self, from: &Draft, eighths: u64) -> Cap {
        let states = (3 * from.states + 200) * eighths / 8;
        if from.states < self.states_wanted() || self.config.order_by == STATES {
            return states.into();
        }
        let tenths = 10 + (from.fitness.depth as usize / 4).min(12);
        Cap { states, layer_width: from.layer_width * tenths * eighths as usize / 80 + 12 }
    }

    /// Whether a step raises the density past the slot's limit. Crowding adds depth, so the climb
    /// would otherwise drift there.
    pub fn overcrowds(&self, from: &Draft, changed: &Puzzle) -> bool {
        let density = changed.density();
        u64::from(density) > self.density.max && density > from.puzzle.density()
    }

    fn is_checked(&self, depth: u32) -> bool {
        self.checking && self.depths.contains(depth.into())
    }

    /// The score of a box that fails no check. Big maps lose a little, as they are slow to climb.
    pub fn score(&self, depth: u32, states: u64) -> i64 {
        let useful = if self.hunt { depth.into() } else { self.depths.min.min(depth.into()) };
        let size = log2(states.max(self.states_wanted()).max(SMALL_MAP)) * SIZE_PENALTY / 256;
        let reward = if self.is_checked(depth) { DOUBLING } else { 0 };
        log2(useful + 4) * DOUBLING / 256 - size + reward
    }

    /// A draft of the box, unless its map is past `cap` or it is sure to score below `floor`.
    pub fn evaluate(
        &mut self,
        mut puzzle: Puzzle,
        cap: impl Into<Cap>,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let verdict = self.map.build(&puzzle, cap.into().at_most(self.config.max_states), budget);
        let states = self.map.states() as u64;
        let depth = verdict.solved().filter(|&depth| u64::from(depth) <= self.depths.max);
        let score = depth.map_or(i64::MIN, |depth| self.score(depth, states));
        self.memo.note(Fingerprint::of(&puzzle), Record { states, score });
        let depth = depth.filter(|_| score >= floor)?;
        let (map, farthest) = (&self.map, self.map.farthest());
        puzzle.arrange(map.arrangement(*rng.pick(farthest)? as usize));
        let samples = std::array::from_fn(|_| map.arrangement(rng.index(map.states())));
        let fitness = Fitness { depth, score, ready: true };
        let mut draft = Draft {
            puzzle,
            fitness,
            states,
            layer_width: map.layer_width(),
            samples,
            failed: None,
        };
        if self.is_checked(depth) {
            self.check(&mut draft, floor, rng, budget);
        }
        Some(draft)
    }

    /// Takes a share of the penalty off the score for each check that a draft fails.
    fn check(&mut self, draft: &mut Draft, floor: i64, rng: &mut Rng, budget: &mut Budget) {
        let mut checks = Check::all(&draft.puzzle, self.config);
        rng.shuffle(&mut checks);
        checks.sort_by_key(|&check| Some(check) != self.last_failed);
        let share = CHECKS_PENALTY / checks.len().max(1) as i64;
        let (fitness, max_states) = (&mut draft.fitness, self.config.max_states);
        for check in checks {
            let passes =
                check.passes(&draft.puzzle, fitness.depth, max_states, &mut self.map, budget);
            if passes != Some(true) {
                (fitness.score, fitness.ready) = (fitness.score - share, false);
                draft.failed = Some(check);
                if fitness.score < floor {
                    break;
                }
            }
        }
    }
}
