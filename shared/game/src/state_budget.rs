//! The limit on one search of a designer's game.

use levelmill_kit::{budget::Budget, watch};

/// What a new state and a move cost in a plainly written game. Effort is only as exact as these.
const STATE_TICKS: u64 = 30;
const MOVE_TICKS: u64 = 25;
/// A game's states can be far slower or larger than that.
const STATES_PER_BEAT: u64 = 16;

/// How much more one search may do. It counts states and never time, so that a search ends at the
/// same point on every machine.
#[derive(Debug)]
pub struct StateBudget<'a> {
    budget: Budget<'a>,
    max_states: u64,
    states: u64,
}

impl<'a> StateBudget<'a> {
    /// Counts states that the search has stored. `false` means stop: there are more than
    /// `max_states` of them, or the search has been cancelled or is out of memory.
    #[must_use]
    pub fn spend(&mut self, states: u64) -> bool {
        let before = self.states;
        self.states = before.saturating_add(states);
        if before / STATES_PER_BEAT != self.states / STATES_PER_BEAT {
            watch::beat();
        }
        self.budget.charge_gently(states.saturating_mul(STATE_TICKS));
        self.states <= self.max_states && !self.budget.is_cancelled() && !watch::is_stopped()
    }

    /// Counts moves that were tried. They take time, but no memory.
    pub(crate) fn try_moves(&mut self, moves: usize) {
        self.budget.charge(moves as u64 * MOVE_TICKS);
    }

    pub(crate) fn max_states(&self) -> u64 {
        self.max_states
    }

    /// Runs one search on a unit's budget, and also returns the states that it counted.
    pub(crate) fn run<T>(
        budget: &mut Budget<'a>,
        max_states: u64,
        search: impl FnOnce(&mut Self) -> T,
    ) -> (T, u64) {
        let mut own = Self { budget: *budget, max_states, states: 0 };
        let found = search(&mut own);
        // A solver that was told to stop has answered "unknown", which nobody may believe.
        watch::pulse();
        *budget = own.budget;
        (found, own.states)
    }

    /// Runs a search that is part of no unit.
    pub(crate) fn alone<T>(max_states: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        Self::run(&mut Budget::unlimited(), max_states, search).0
    }
}
