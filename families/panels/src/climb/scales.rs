//! Weighs a box: maps it, scores it, and puts the checks to it once it is deep enough.

use levelmill_shared::{
    draws::{Draws, log2},
    family::Brief,
    range::Range,
    search::{Height, Meter},
};

use super::memo::{Memo, Print, Record};
use crate::{
    checks::Check,
    core::Scratch,
    puzzle::{Arrangement, Puzzle},
    settings::Settings,
};

/// What a doubling of the depth adds to the score. Passing every check adds as much.
const DOUBLING: i64 = 4096;
/// What a doubling of the map takes off, once it is no longer small.
const BULK_PENALTY: i64 = 200;
const SMALL_MAP: u64 = 300;

#[derive(Clone)]
pub struct Draft {
    /// Started from an arrangement farthest from open.
    pub puzzle: Puzzle,
    pub height: Height,
    pub states: u64,
    /// Other arrangements of its map, to be changed from.
    pub anchors: [Arrangement; 16],
    /// A check that it fails.
    pub failed: Option<Check>,
}

pub struct Scales<'a> {
    pub brief: &'a Brief<Settings>,
    /// The depths that are of use.
    pub depths: Range,
    pub hunt: bool,
    /// A hunt leaves the checks to its records, where they nearly always pass.
    pub checking: bool,
    pub map: Scratch,
    pub memo: Memo,
}

impl Scales<'_> {
    pub fn is_deep(&self) -> bool {
        self.hunt || self.depths.min >= 45
    }

    fn is_checked(&self, depth: u32) -> bool {
        self.checking && self.depths.contains(depth.into())
    }

    /// The score of a box that fails no check. Big maps lose a little, as they are slow to climb.
    pub fn score(&self, depth: u32, states: u64) -> i64 {
        let useful = if self.hunt { depth.into() } else { self.depths.min.min(depth.into()) };
        let wanted = self.brief.require.get("states").map_or(0, |range| range.min);
        let bulk = log2(states.max(wanted).max(SMALL_MAP)) * BULK_PENALTY / 256;
        let reward = if self.is_checked(depth) { DOUBLING } else { 0 };
        log2(useful + 4) * DOUBLING / 256 - bulk + reward
    }

    /// A draft of the box, unless its map is past `cap` or it is sure to score below `floor`.
    pub fn weigh(
        &mut self,
        mut puzzle: Puzzle,
        cap: u64,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Draft> {
        let verdict = self.map.chart(&puzzle, cap.min(self.brief.max_states), meter);
        let states = self.map.states() as u64;
        let depth = verdict.solved().filter(|&depth| u64::from(depth) <= self.depths.max);
        let score = depth.map_or(i64::MIN, |depth| self.score(depth, states));
        self.memo.note(Print::of(&puzzle), Record { states, score });
        let depth = depth.filter(|_| score >= floor)?;
        let (map, farthest) = (&self.map, self.map.farthest());
        puzzle.arrange(map.arrangement(*draws.pick(farthest)? as usize));
        let anchors = std::array::from_fn(|_| map.arrangement(draws.index(map.states())));
        let height = Height { depth, score, ready: true };
        let mut draft = Draft { puzzle, height, states, anchors, failed: None };
        if self.is_checked(depth) {
            self.check(&mut draft, floor, draws, meter);
        }
        Some(draft)
    }

    /// Takes the reward back, share by share, for the checks that a draft fails.
    fn check(&mut self, draft: &mut Draft, floor: i64, draws: &mut Draws, meter: &mut Meter) {
        let mut checks = Check::all(&draft.puzzle, self.brief);
        draws.shuffle(&mut checks);
        let share = DOUBLING / checks.len().max(1) as i64;
        let (height, max_states) = (&mut draft.height, self.brief.max_states);
        for check in checks {
            let passes =
                check.passes(&draft.puzzle, height.depth, max_states, &mut self.map, meter);
            if passes != Some(true) {
                (height.score, height.ready) = (height.score - share, false);
                draft.failed = Some(check);
                if height.score < floor {
                    break;
                }
            }
        }
    }
}
