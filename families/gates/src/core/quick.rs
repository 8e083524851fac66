//! The quick solver, which finds some solution of a board that is too big to prove.

use levelmill_kit::{budget::Budget, verdict::Verdict};

use super::{Board, Bytes, Core, Estimates, SearchResult, Weights};

/// The quick solver's attempts, each greedier than the last, and the states that each may store.
const ATTEMPTS: [(Weights, u64); 4] = [
    (Weights { moves: 2, estimate: 3 }, 4_000),
    (Weights { moves: 1, estimate: 2 }, 20_000),
    (Weights { moves: 1, estimate: 3 }, 200_000),
    (Weights { moves: 1, estimate: 6 }, u64::MAX),
];

impl Core {
    /// Weighted A* over the exit table. Its path is a witness, but need not be a shortest one.
    pub fn quick(
        &mut self,
        board: &Board,
        max_states: u64,
        budget: &mut Budget,
    ) -> Verdict<Vec<Bytes>> {
        let table = Estimates::exit_table(board);
        for (weights, states) in ATTEMPTS {
            match self.search(board, (&table, weights), states.min(max_states), budget).verdict {
                Verdict::Unknown => {}
                verdict => return verdict,
            }
        }
        Verdict::Unknown
    }

    /// The quick solver's first attempt alone.
    pub fn quick_once(
        &mut self,
        board: &Board,
        max_states: u64,
        budget: &mut Budget,
    ) -> SearchResult {
        let (weights, states) = ATTEMPTS[0];
        self.search(board, (&Estimates::exit_table(board), weights), states.min(max_states), budget)
    }
}
