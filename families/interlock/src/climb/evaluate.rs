//! Scores a draft, with as little search as its changes allow.

use levelmill_family::{
    chapter::ChapterConfig,
    depth_or_metric,
    search::{Fitness, Goal},
};
use levelmill_kit::{
    budget::{Budget, TICKS_PER_EFFORT},
    range::Range,
    rng::log2,
};

use super::{Draft, VoxelClimber};
use crate::{
    checks,
    core::{End, SEEN, SWEPT, Separation},
    metrics,
    puzzle::Puzzle,
    settings::Settings,
};

/// The score of one move of depth.
const MOVE: i64 = 256;
/// For each move that separates at once. At depth 1, having fewer is the only sign of progress.
const EXIT_PENALTY: i64 = 640;
/// How long a slot goes on improving a draft that already has its depth.
const SETTLING_TICKS: u64 = 10 * TICKS_PER_EFFORT;

/// What the chapter wants of the climb.
pub(super) struct Target {
    pub hunt: bool,
    pub depths: Range,
    /// Where the total of moves has to lie.
    totals: Option<Range>,
    /// More moves after the first separation are better.
    lengthens: bool,
}

impl Target {
    pub fn new(config: &ChapterConfig<Settings>, goal: Goal, depths: Range) -> Self {
        let later_metrics = [metrics::TOTAL_MOVES, metrics::SECOND_LEVEL];
        let totals = match config.order_by.as_str() {
            metrics::TOTAL_MOVES => Some(goal.window),
            _ => config.require.get(metrics::TOTAL_MOVES).copied(),
        };
        let lengthens = config.prefer.iter().any(|name| later_metrics.contains(&name.as_str()));
        Self { hunt: goal.hunt, depths, totals, lengthens }
    }

    /// Below the window the later moves earn nothing, or the climb would trade depth for them.
    fn counts_later(&self, depth: u32) -> bool {
        (self.lengthens || self.totals.is_some()) && self.depths.contains(depth.into())
    }

    fn later_score(&self, depth: u32, total: u32) -> i64 {
        let weight = if self.hunt { MOVE / 8 } else { MOVE / 2 };
        let gain = if self.lengthens { i64::from(total - depth) * weight } else { 0 };
        let nearness = |totals: Range| {
            totals.min.min(1 << 20) as i64 - totals.distance(total.into()).min(1 << 20) as i64
        };
        gain + self.totals.map_or(0, |totals| nearness(totals).max(0) * MOVE / 2)
    }
}

/// Which searches were run for the flips on trial.
#[derive(Clone, Copy, Default)]
pub(super) struct SearchesRun {
    pub searched: bool,
    pub disassembled: bool,
}

impl VoxelClimber<'_> {
    /// The grid as a draft, unless it scores below the floor or does not come apart. `touched` has
    /// the marks of the offsets that its flips changed.
    pub(super) fn evaluate(
        &mut self,
        from: Option<&Draft>,
        touched: u8,
        floor: i64,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let (old, max_states) = (from.map(|draft| draft.separation), self.config.max_states);
        // A map that suddenly swells costs much and is seldom deep.
        let cap =
            |spare| old.map_or(max_states, |old| max_states.min(spare + 3 * u64::from(old.states)));
        let known = old.filter(|old| {
            touched & (SEEN | SWEPT) == 0 && old.depth > 1 && !self.target.counts_later(old.depth)
        });
        let pitting = self.looks.pitting(self.grid.pits());
        let separation = known.unwrap_or_else(|| self.solver.separate(self.whole, cap(200)));
        self.searches = SearchesRun { searched: known.is_none(), disassembled: false };
        if separation.end != End::Exit || u64::from(separation.depth) > self.target.depths.max {
            return None;
        }
        let exits = if separation.depth == 1 { self.solver.open_exits(self.whole) } else { 0 };
        let blemishes = pitting + self.looks.narrowness(separation);
        let mut score = first_score(separation, exits) - i64::from(blemishes);
        if self.is_polishing {
            // Depth beyond what is asked is worth little.
            score -= u64::from(separation.depth).saturating_sub(self.target.depths.min) as i64
                * MOVE
                * 3
                / 4;
        }
        let counts_later = self.target.counts_later(separation.depth);
        if score < floor && !counts_later {
            return None;
        }
        let mut fits = true;
        if counts_later
            || touched & SWEPT != 0
            || old.is_none_or(|old| old.depth != separation.depth)
        {
            let total = self.solver.disassemble(self.whole, cap(2_000)).solved()?;
            self.searches.disassembled = true;
            if counts_later {
                score += self.target.later_score(separation.depth, total);
                fits = self.target.totals.is_none_or(|totals| totals.contains(total.into()));
            }
        }
        if score < floor {
            return None;
        }
        let puzzle = self.grid.puzzle();
        let ready = fits
            && if self.is_polishing {
                exits <= 1
            } else if self.target.hunt {
                self.is_record(&puzzle, separation.depth, budget)
            } else {
                self.has_settled(separation.depth, exits, budget.ticks())
            };
        let fitness = Fitness { depth: separation.depth, score, ready };
        Some(Draft { puzzle, separation, fitness, blemishes })
    }

    fn has_settled(&mut self, depth: u32, exits: u32, now: u64) -> bool {
        let could_gain = self.target.lengthens || exits > 1;
        let waits = could_gain && self.target.depths.contains(depth.into());
        let ticks = SETTLING_TICKS * if self.target.lengthens { 4 } else { 1 };
        !waits
            || now
                >= *self
                    .not_before
                    .get_or_insert(now + ticks.min(self.cooling.schedule().patience * 3 / 4))
    }

    /// A hunt keeps only its first ready draft of each depth, so that one has to pass the checks.
    fn is_record(&mut self, puzzle: &Puzzle, depth: u32, budget: &mut Budget) -> bool {
        let (config, now) = (self.config, budget.ticks());
        if depth <= self.checked_depth || self.not_before.is_some_and(|tick| now < tick) {
            return false;
        }
        let passes = if config.minimal || !config.require.is_empty() {
            checks::appraise(puzzle, config, budget).is_ok_and(|appraisal| {
                config.require.iter().all(|(name, range)| {
                    let value = depth_or_metric(name, depth, &appraisal.metrics);
                    value.is_some_and(|value| range.contains(value))
                })
            })
        } else {
            checks::only_assembly(puzzle, budget).is_ok()
        };
        if passes {
            self.checked_depth = depth;
        } else {
            // Failed checks get a fifth of the time at most.
            self.not_before = Some(budget.ticks() + 4 * (budget.ticks() - now));
        }
        passes
    }
}

/// Side branches earn a little, since the next moves grow from them.
fn first_score(separation: Separation, exits: u32) -> i64 {
    i64::from(separation.depth) * MOVE + log2(separation.states.into()) / 8
        - i64::from(exits) * EXIT_PENALTY
}
