//! The solver for any level: A* over pushes.
//!
//! It leaves out only what provably cannot matter: boxes on dead cells, frozen boxes, boxes that
//! cannot all be given a goal, and pushes that can wait until a corral has been opened.

mod board;
mod corral;
mod distances;
mod matching;
mod search;
mod store;

use levelmill_shared::family::{Rules, Verdict};

use self::{board::Board, search::Search};
use crate::{
    Sokoban,
    metrics::Style,
    puzzle::{Cell, Puzzle},
    rules::State,
};

/// The letters of a solution with the fewest pushes.
pub(crate) fn solve(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<char>> {
    let pushes = Search::new(puzzle, max_states).shortest(state);
    pushes.map(|pushes| state.spell_pushes(puzzle, &pushes))
}

/// Measures all the shortest solutions, which takes more states than finding one.
pub(crate) fn style(puzzle: &Puzzle, max_states: u64) -> Verdict<Style> {
    Search::new(puzzle, max_states).all_shortest(&Sokoban::start(puzzle))
}

/// The boxes that plainly can never reach a goal.
pub(crate) fn dead_boxes(puzzle: &Puzzle, state: &State) -> Vec<Cell> {
    let mut board = Board::new(puzzle, &distances::pushes_to(puzzle, puzzle.goals(), &[]));
    board.set_boxes(&state.boxes);
    state
        .boxes
        .iter()
        .copied()
        .filter(|&cell| !board.is_live(cell) || board.is_stuck(cell))
        .collect()
}
