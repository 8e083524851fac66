//! A level for a terminal.

use crate::{
    puzzle::{Puzzle, floor_symbol},
    rules::State,
    solver,
};

pub fn text(puzzle: &Puzzle, state: &State) -> String {
    let dead = solver::dead_boxes(puzzle, state);
    let symbol = |x: i32, y: i32| match puzzle.floor_at(x, y) {
        Some(cell) if dead.contains(&cell) => 'X',
        Some(cell) => {
            floor_symbol(puzzle.is_goal(cell), state.boxes.contains(&cell), cell == state.player)
        }
        None if (0..9).any(|at| puzzle.floor_at(x + at % 3 - 1, y + at / 3 - 1).is_some()) => '#',
        None => ' ',
    };
    let [(left, top), (right, bottom)] = puzzle.bounds();
    let mut text = String::new();
    for y in top - 1..=bottom + 1 {
        // A space after each cell makes it about square.
        let row: String = (left - 1..=right + 1).flat_map(|x| [symbol(x, y), ' ']).collect();
        text += row.trim_end();
        text += "\n";
    }
    text += "@ you   $ box   . goal   * box on a goal   + you on a goal\n";
    if !dead.is_empty() {
        text += "X a box that can never reach a goal\n";
    }
    text
}
