//! A unit while it runs: the family offers it puzzles, and it keeps those that fit.

use std::cmp::Reverse;

use levelmill_kit::{
    budget::{Budget, CancelToken, TICKS_PER_EFFORT},
    range::Range,
    rng::Rng,
};

use super::{Candidate, DEPTH, Elite, Goal, LEAST_BUDGET, Outcome, WorkRequest};
use crate::{Failure, Family, chapter::ChapterConfig, tagged};

/// What replaying and encoding a candidate costs, beside the family's own appraisal.
const OFFER_TICKS: u64 = 2_000;

/// What came of offering a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Taken,
    /// It passed the checks, but its metrics lie this far from what is asked. Less is nearer.
    Missed(u64),
    Failed,
}

pub struct SearchContext<'a, F: Family> {
    pub config: &'a ChapterConfig<F::Settings>,
    pub goal: Goal,
    pub rng: Rng,
    pub budget: Budget<'a>,
    /// A puzzle to start from. It is valid, but it comes from a worker and may break the settings.
    pub parent: Option<F::Puzzle>,
    /// How many steps to take from the parent, good or bad, before the climb begins.
    pub strays: u32,
    effort: u64,
    pub(super) concessions: u32,
    /// While this is set, a puzzle that is offered waits in `finds` for its appraisal.
    pub(super) defers: bool,
    pub(super) finds: Vec<F::Puzzle>,
    has_resumed: bool,
    /// How many candidates to find, and how many of the best to return.
    wanted: usize,
    returned: usize,
    elite: Option<(i64, F::Puzzle)>,
    outcome: Outcome,
}

impl<'a, F: Family> SearchContext<'a, F> {
    pub fn new(
        request: &WorkRequest,
        config: &'a ChapterConfig<F::Settings>,
        parent: Option<F::Puzzle>,
        token: &'a CancelToken,
    ) -> Self {
        Self {
            config,
            goal: request.goal,
            rng: Rng::new(request.seed),
            budget: Budget::new(request.budget, token),
            parent,
            strays: 0,
            effort: request.budget,
            concessions: request.concessions,
            defers: false,
            finds: Vec::new(),
            has_resumed: false,
            wanted: request.wanted.max(1).saturating_add(request.surplus) as usize,
            returned: request.wanted.max(1) as usize,
            elite: None,
            outcome: Outcome::default(),
        }
    }

    /// The depths that this unit can use.
    pub fn depths(&self) -> Range {
        if self.config.order_by == DEPTH { self.goal.window } else { self.config.depth }
    }

    pub fn is_over(&self) -> bool {
        let found = self.outcome.candidates.len() + self.finds.len();
        self.budget.is_spent() || (!self.goal.hunt && found >= self.wanted)
    }

    /// The least depth that could still become one of the unit's candidates.
    pub fn least_useful_depth(&self) -> u64 {
        let weakest = self.outcome.candidates.get(self.wanted - 1).filter(|_| self.goal.hunt);
        weakest.map_or(self.depths().min, |candidate| u64::from(candidate.depth) + 1)
    }

    /// Appraises a puzzle, and keeps it if it fits. A hunt keeps its deepest.
    pub fn offer(&mut self, puzzle: &F::Puzzle) -> Offer {
        if self.defers {
            self.finds.push(puzzle.clone());
            return Offer::Taken;
        }
        let candidate = match self.appraise(puzzle) {
            Ok(candidate) => candidate,
            Err(failure) => {
                self.turn_away(failure.name);
                return Offer::Failed;
            }
        };
        self.reached(candidate.depth);
        if let Some((name, distance)) = self.miss(&candidate) {
            self.turn_away(&format!("{name} out of range"));
            return Offer::Missed(distance);
        }
        self.keep(candidate);
        Offer::Taken
    }

    pub(super) fn appraise(&mut self, puzzle: &F::Puzzle) -> Result<Candidate, Failure> {
        self.budget.charge(OFFER_TICKS);
        Candidate::appraise::<F>(puzzle, self.config, &mut self.budget)
    }

    pub(super) fn keep(&mut self, candidate: Candidate) {
        self.reached(candidate.depth);
        let kept = &mut self.outcome.candidates;
        if kept.iter().all(|other| other.puzzle != candidate.puzzle) {
            kept.push(candidate);
        }
        if self.goal.hunt {
            kept.sort_by_key(|candidate| Reverse(candidate.depth));
        }
        kept.truncate(self.wanted);
    }

    pub(super) fn take_candidates(&mut self) -> Vec<Candidate> {
        std::mem::take(&mut self.outcome.candidates)
    }

    /// Whether the next restart minds looks. They give way where depth is hard to find: a unit that
    /// goes on from one that found nothing spends half of its work on depth alone, and a hunt or a
    /// unit that the chapter's `effort` has cut short spends all.
    pub(super) fn minds_looks(&mut self) -> bool {
        if self.goal.hunt || self.effort < LEAST_BUDGET {
            return false;
        }
        if self.parent.is_some() {
            self.has_resumed = true;
            return self.rng.chance(1, 2);
        }
        let is_early = self.budget.ticks() < self.budget.ticks_left();
        is_early || (!self.has_resumed && self.elite.is_some())
    }

    /// The most that polishing may add to the unit's work. A hunt is for depth.
    pub(super) fn polishing_ticks(&self) -> u64 {
        let ticks = self.effort.saturating_mul(TICKS_PER_EFFORT);
        if self.goal.hunt { ticks / 32 } else { ticks.saturating_mul(2) }
    }

    /// The first metric that is out of its range, and how far they all are.
    pub(super) fn miss(&self, candidate: &Candidate) -> Option<(&'a str, u64)> {
        let config = self.config;
        let required = config.require.iter().map(|(name, &range)| (name.as_str(), range));
        let asked = [(DEPTH, config.depth), (config.order_by.as_str(), self.goal.window)];
        let mut missed = None;
        for (name, range) in asked.into_iter().chain(required) {
            let distance =
                candidate.value(name).map_or(u32::MAX.into(), |value| range.distance(value));
            if distance > 0 {
                // Relative, so that a metric in the thousands does not drown the others.
                let nearest = candidate.value(name).unwrap_or(0).clamp(range.min, range.max);
                let share = distance.saturating_mul(1 << 16).div_ceil(nearest.max(1));
                let (_, total) = missed.get_or_insert((name, 0u64));
                *total = total.saturating_add(share);
            }
        }
        missed
    }

    /// Counts a puzzle that the family dropped by itself, for the designer to see why.
    pub fn turn_away(&mut self, reason: &str) {
        self.outcome.turned_away.add(reason, 1);
    }

    /// Notes how deep the search has got.
    pub fn reached(&mut self, depth: u32) {
        self.outcome.deepest = self.outcome.deepest.max(depth);
    }

    /// Leaves a puzzle for later units to climb on from. The highest score stays.
    pub fn leave(&mut self, score: i64, puzzle: impl FnOnce() -> F::Puzzle) {
        if self.elite.as_ref().is_none_or(|(best, _)| score >= *best) {
            self.elite = Some((score, puzzle()));
        }
    }

    pub fn into_outcome(mut self) -> Outcome {
        let found = &mut self.outcome.candidates;
        if found.len() > self.returned {
            found.sort_by_cached_key(|candidate| Reverse(candidate.merit(&self.config.prefer)));
            self.outcome.surplus = found.drain(self.returned..).len() as u32;
        }
        // A slot's next unit exists to find something else, so it does not start from a find.
        let worth_leaving = self.goal.hunt || self.outcome.candidates.is_empty();
        let elite = self.elite.filter(|_| worth_leaving);
        Outcome {
            elite: elite
                .map(|(score, puzzle)| Elite { score, puzzle: tagged::to_json::<F>(&puzzle) }),
            ticks: self.budget.ticks(),
            ..self.outcome
        }
    }
}
