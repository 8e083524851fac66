//! The quick solver, which finds some way to clear a board that is too big to prove.

use levelmill_kit::{budget::Budget, verdict::Verdict};

use super::{Board, Bytes, Core, Estimates, Route, Weights};

/// The quick solver's attempts, each greedier than the last, and the states that each may store.
const ATTEMPTS: [(Weights, u64); 4] = [
    (Weights { moves: 2, estimate: 3 }, 4_000),
    (Weights { moves: 1, estimate: 2 }, 20_000),
    (Weights { moves: 1, estimate: 3 }, 200_000),
    (Weights { moves: 1, estimate: 6 }, u64::MAX),
];

impl Core {
    /// Weighted A* over the exit table. Its route is a witness, and no proof of the fewest.
    pub fn quick(
        &mut self,
        board: &Board,
        max_states: u64,
        budget: &mut Budget,
    ) -> Verdict<Vec<Bytes>> {
        let table = Estimates::exit_table(board);
        for (weights, states) in ATTEMPTS {
            match self.route(board, (&table, weights), states.min(max_states), budget).verdict {
                Verdict::Unknown => {}
                verdict => return verdict,
            }
        }
        Verdict::Unknown
    }

    /// The quick solver's first attempt alone.
    pub fn glance(&mut self, board: &Board, max_states: u64, budget: &mut Budget) -> Route {
        let (weights, states) = ATTEMPTS[0];
        self.route(board, (&Estimates::exit_table(board), weights), states.min(max_states), budget)
    }
}
