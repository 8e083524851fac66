//! Evaluates a box: maps it, scores it, and runs the checks once it is deep enough.

use levelmill_family::{chapter::ChapterConfig, search::Fitness};
use levelmill_kit::{
    budget::Budget,
    range::Range,
    rng::{Rng, log2},
};

use super::{
    looks::Looks,
    memo::{Fingerprint, Memo, Record},
};
use crate::{
    checks::Check,
    core::{Cap, Scratch},
    metrics::STATES,
    puzzle::{Arrangement, Groove, MOST_PANELS, Panel, Puzzle},
    settings::Settings,
};

/// What a doubling of the depth adds to the score.
const DOUBLING: i64 = 4096;
/// What a box gains when it is deep enough to be checked, and what failing every check takes off.
const REWARD: i64 = 1_500;
const CHECKS_PENALTY: i64 = REWARD / 2;
/// What a doubling of the map takes off, once it is no longer small.
const SIZE_PENALTY: i64 = 400;
const SMALL_MAP: u64 = 400;
/// While polishing, the depth is worth little more than the looks, so the climb can leave it.
const POLISHED_REWARD: i64 = 300;
const POLISHED_CHECKS_PENALTY: i64 = 600;
/// A restart that minds looks goes on while its box is more crowded than this.
const MOST_CROWDING: u32 = 500;
/// After this many, the chapter is taken to have no room for better looks.
const MOST_NEAR_MISSES: u32 = 6;
/// A spare panel outweighs any crowding and any size of map.
const SPARE_BLEMISH: u32 = 10_000;

#[derive(Clone)]
pub struct Draft {
    /// Started from an arrangement farthest from open.
    pub puzzle: Puzzle,
    pub fitness: Fitness,
    pub states: u64,
    pub layer_width: usize,
    /// Random arrangements far from open, which a mutation may start from, with their distances.
    pub samples: [(Arrangement, u32); 16],
    /// The stops that each panel gets to, where grooves may be short.
    pub spans: Option<[Groove; MOST_PANELS]>,
    /// A check that it fails, or where looks count the one of an idle panel.
    pub failed: Option<Check>,
    pub blemishes: u32,
}

impl Draft {
    /// Whether a box, started on this map, differs only in ends of grooves that no panel gets to.
    pub fn has_the_map_of(&self, changed: &Puzzle) -> bool {
        let (old, new) = (&self.puzzle.panels, &changed.panels);
        let is_alike = |((old, new), span): ((&Panel, &Panel), &Groove)| {
            let (was, is) = (old.groove, new.groove);
            (old.form, old.lane, old.pin) == (new.form, new.lane, new.pin)
                && (was.first == is.first || (was.first < span.first && is.first <= span.first))
                && (was.last == is.last || (was.last > span.last && is.last >= span.last))
        };
        (self.puzzle.walls, old.len()) == (changed.walls, new.len())
            && old.iter().zip(new).any(|(old, new)| old.groove != new.groove)
            && self.spans.as_ref().is_some_and(|spans| old.iter().zip(new).zip(spans).all(is_alike))
    }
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
    /// Set in a restart that minds them, and while polishing.
    pub looks: Option<Looks>,
    pub is_polishing: bool,
    /// Whether this restart has had a box of the right depth, and how many before it ended with
    /// none that was good enough.
    pub was_deep_enough: bool,
    pub near_misses: u32,
}

impl Evaluator<'_> {
    pub fn set_looks(&mut self, is_tasteful: bool) {
        if is_tasteful != self.looks.is_some() || self.is_polishing {
            // Its scores were by the looks before.
            self.memo = Memo::default();
        }
        self.near_misses += u32::from(std::mem::take(&mut self.was_deep_enough));
        self.looks = is_tasteful.then(|| {
            let mut looks = Looks::of(self.config, self.depths.min, self.is_polishing);
            looks.insists &= self.near_misses < MOST_NEAR_MISSES;
            looks
        });
    }

    pub fn overshoot(&self) -> u64 {
        if self.hunt { 0 } else { self.depths.max.min(1_000) / 2 }
    }

    /// The most that a draft's depth may be.
    pub fn deepest(&self) -> u64 {
        self.depths.max.saturating_add(self.overshoot())
    }

    pub fn is_deep(&self) -> bool {
        self.hunt || self.depths.min >= 45
    }

    /// The smallest map that the chapter takes.
    pub fn states_wanted(&self) -> u64 {
        self.states_wanted_at(u32::MAX)
    }

    fn states_wanted_at(&self, depth: u32) -> u64 {
        let required = self.config.require.get(STATES).map_or(0, |range| range.min);
        required.max(self.looks.map_or(0, |looks| looks.states_at(depth)))
    }

    /// How far the map of a changed box may outgrow that of `from`, in eighths of the usual.
    /// Most time would go into larger ones, and hardly any of them is deep.
    pub fn cap_after(&self, from: &Draft, eighths: u64) -> Cap {
        let states = (3 * from.states + 200) * eighths / 8;
        if 4 * from.states < self.states_wanted_at(from.fitness.depth)
            || self.config.order_by == STATES
        {
            return states.into();
        }
        let tenths =
            if self.is_deep() { 5 } else { 11 } + (from.fitness.depth as usize / 4).min(12);
        Cap { layer_width: from.layer_width * tenths * eighths as usize / 80 + 12, ..states.into() }
    }

    /// Whether a step raises the density past the slot's limit. Crowding adds depth, so the climb
    /// would otherwise drift there.
    pub fn overcrowds(&self, from: &Draft, changed: &Puzzle) -> bool {
        let density = changed.density();
        u64::from(density) > self.density.max && density > from.puzzle.density()
    }

    pub fn is_checked(&self, depth: u32) -> bool {
        self.checking && self.depths.contains(depth.into())
    }

    /// The score of a box that fails no check. Big maps lose a little, as they are slow to climb.
    pub fn score(&self, depth: u32, states: u64) -> i64 {
        let useful = if self.hunt { depth.into() } else { self.depths.min.min(depth.into()) };
        let beyond = log2(u64::from(depth) + 4) - log2(self.depths.max.min(depth.into()) + 4);
        let free = self.states_wanted_at(depth).max(SMALL_MAP);
        let per_doubling = if self.hunt { SIZE_PENALTY / 4 } else { SIZE_PENALTY };
        let size = (log2(states) - log2(free)).max(0) * per_doubling / 256;
        let narrowness = self.looks.map_or(0, |looks| looks.narrowness(states, depth));
        let reward = if self.is_polishing { POLISHED_REWARD } else { REWARD };
        let reward = if self.is_checked(depth) { reward } else { 0 };
        (log2(useful + 4) - beyond / 2) * DOUBLING / 256 - size - i64::from(narrowness) + reward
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
        let crowding = self.looks.map_or(0, |looks| looks.crowding(puzzle.density()));
        let is_hopeless =
            |deepest| self.score(deepest, self.states_wanted()) - i64::from(crowding) < floor;
        if !self.hunt && is_hopeless(self.depths.min as u32) {
            return None;
        }
        let verdict = self.map.build(&puzzle, cap.into().at_most(self.config.max_states), budget);
        let states = self.map.states() as u64;
        let start = verdict.solved().and_then(|_| self.start(&puzzle, rng, budget));
        let depth = start.map(|start| self.map.distance(start));
        let score = depth.map_or(i64::MIN, |depth| self.score(depth, states) - i64::from(crowding));
        self.memo.note(Fingerprint::of(&puzzle), Record { states, score });
        let (start, depth) = start.zip(depth).filter(|_| score >= floor)?;
        let map = &self.map;
        puzzle.arrange(map.arrangement(start));
        let far = map.at_least(depth * 3 / 5);
        let mut draft = Draft {
            puzzle,
            fitness: Fitness {
                depth,
                score,
                ready: crowding <= MOST_CROWDING || self.looks.is_some_and(|looks| !looks.insists),
            },
            states,
            layer_width: map.layer_width(),
            samples: std::array::from_fn(|_| {
                let state = far[rng.index(far.len())] as usize;
                (map.arrangement(state), map.distance(state).min(depth))
            }),
            spans: (self.config.settings.short_grooves.max > 0).then(|| map.spans()),
            failed: None,
            blemishes: self.looks.map_or(0, |looks| looks.narrowness(states, depth)) + crowding,
        };
        if let Some(looks) = self.looks {
            self.count_idle(&mut draft, looks, start, floor, rng, budget);
        }
        if self.is_checked(depth) && draft.fitness.score >= floor {
            self.check(&mut draft, floor, rng, budget);
        }
        (draft.fitness.score >= floor).then_some(draft)
    }

    /// An arrangement of the box just mapped that is farthest from open, if it is not too deep.
    /// Under a template it is the farthest of those that keep to it and are not too deep.
    fn start(&self, puzzle: &Puzzle, rng: &mut Rng, budget: &mut Budget) -> Option<usize> {
        let map = &self.map;
        let fits = |&state: &usize| u64::from(map.distance(state)) <= self.depths.max;
        let Some(template) = &self.config.settings.drawn else {
            let start = *rng.pick(map.farthest())? as usize;
            return (u64::from(map.distance(start)) <= self.deepest()).then_some(start);
        };
        budget.charge(map.states() as u64);
        let starts = template.starts(puzzle);
        map.by_falling_distance().filter(fits).find(|&state| starts.allow(map.arrangement(state)))
    }

    /// Penalises the panels that a shortest solution leaves where they are, and above all those that
    /// it can do without. One of those is marked for repair. A panel that moves is sure to matter.
    fn count_idle(
        &mut self,
        draft: &mut Draft,
        looks: Looks,
        start: usize,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) {
        let free = (1u64 << draft.puzzle.panels.len()) - (1 << self.config.settings.fixed_panels());
        let mut idle = self.map.descent(start).fold(free, |idle, slide| idle & !(1 << slide.panel));
        draft.fitness.score -= i64::from(idle.count_ones() * looks.per_idle_panel);
        if !self.is_checked(draft.fitness.depth) {
            draft.failed = rng.bit_of(idle).map(|panel| Check::Panel(panel as usize));
            draft.fitness.score -= i64::from(idle.count_ones() * looks.per_spare_panel * 2 / 3);
            return;
        }
        self.was_deep_enough = true;
        let (depth, max_states) = (draft.fitness.depth, self.config.max_states);
        while let Some(panel) = rng.bit_of(idle).filter(|_| draft.fitness.score >= floor) {
            idle ^= 1 << panel;
            let check = Check::Panel(panel as usize);
            if check.passes(&draft.puzzle, depth, max_states, &mut self.map, budget) != Some(true) {
                draft.blemishes += SPARE_BLEMISH;
                draft.fitness.score -= i64::from(looks.per_spare_panel);
                draft.fitness.ready &= !looks.insists;
                draft.failed = Some(check);
            }
        }
    }

    /// Takes a share of the penalty off the score for each check that a draft fails.
    fn check(&mut self, draft: &mut Draft, floor: i64, rng: &mut Rng, budget: &mut Budget) {
        let mut checks = Check::all(&draft.puzzle, self.config);
        rng.shuffle(&mut checks);
        checks.sort_by_key(|&check| Some(check) != self.last_failed);
        let penalty = if self.is_polishing { POLISHED_CHECKS_PENALTY } else { CHECKS_PENALTY };
        let share = penalty / checks.len().max(1) as i64;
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

#[cfg(test)]
mod tests {
    use levelmill_kit::verdict::Verdict;
    use levelmill_testkit::property;

    use super::*;
    use crate::{core::Map, tests::random_box};

    #[test]
    fn a_groove_change_that_is_spared_its_map_has_the_same_one() {
        let (mut map, budget) = (Map::default(), &mut Budget::unlimited());
        let mut spared = 0;
        property(1_000, |rng| {
            let puzzle = random_box(rng);
            let Verdict::Solved(depth) = map.build(&puzzle, 1_000, budget) else { return };
            let draft = Draft {
                fitness: Fitness { depth, score: 0, ready: true },
                states: map.states() as u64,
                layer_width: map.layer_width(),
                samples: [(puzzle.start(), 0); 16],
                spans: Some(map.spans()),
                failed: None,
                blemishes: 0,
                puzzle,
            };
            for panel in 0..draft.puzzle.panels.len() {
                let mut changed = draft.puzzle.clone();
                changed.regroove(panel, rng);
                if changed.start() == draft.puzzle.start() && draft.has_the_map_of(&changed) {
                    assert_eq!(map.build(&changed, 1_000, budget), Verdict::Solved(depth));
                    assert_eq!(map.states() as u64, draft.states);
                    spared += 1;
                }
            }
        });
        assert!(spared > 20, "{spared}");
    }
}
