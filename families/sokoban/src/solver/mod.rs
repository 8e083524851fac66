//! The solver for any level: A* over pushes.
//!
//! It leaves out only what provably cannot matter: boxes on dead cells, frozen boxes, boxes that
//! cannot all be given a goal, and pushes that can wait until a corral has been opened.

mod a_star;
mod board;
mod corral;
mod distances;
mod matching;
mod player;
mod table;

use levelmill_family::{Rules, Search, SolveOptions};
use levelmill_kit::verdict::Verdict;

pub use self::player::walk_through;
use self::{a_star::AStar, board::Board};
use crate::{
    Sokoban,
    puzzle::{Cell, Puzzle},
    reference,
    rules::State,
    stats::SolutionStats,
};

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<String> {
    let verdict = solve_from(puzzle, &Sokoban::start(puzzle), options.max_states);
    let mut facts = Vec::new();
    if let Some((states, deepest)) =
        options.map.then(|| reference::map(puzzle, options.max_states)).flatten()
    {
        facts.extend([("states", states.into()), ("deepest", deepest.into())]);
    }
    Search::exact(verdict.map(String::from_iter), facts)
}

/// The letters of a solution with the fewest pushes.
pub fn solve_from(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<char>> {
    let pushes = AStar::new(puzzle, max_states).shortest(state);
    pushes.map(|pushes| state.spell_pushes(puzzle, &pushes))
}

/// Measures all the shortest solutions, which takes more states than finding one.
pub fn stats(puzzle: &Puzzle, max_states: u64) -> Verdict<SolutionStats> {
    AStar::new(puzzle, max_states).all_shortest(&Sokoban::start(puzzle))
}

/// The boxes that plainly can never reach a goal.
pub fn dead_boxes(puzzle: &Puzzle, state: &State) -> Vec<Cell> {
    let mut board = Board::new(puzzle, &distances::pushes_to(puzzle, puzzle.goals(), &[]));
    board.set_boxes(&state.boxes);
    state
        .boxes
        .iter()
        .copied()
        .filter(|&cell| !board.is_live(cell) || board.is_stuck(cell))
        .collect()
}
