//! The family's tests, and the puzzles that they share.

mod chapters;
mod formats;
mod likeness;
mod play;
mod rules;
mod search;
mod solving;

use levelmill_shared::{
    draws::Draws,
    family::{Family, Formats, Registry, Rules, SolveOptions, Verdict},
    play::Play,
    spec::Chapter,
    testkit,
};

use crate::{
    Hexpack,
    grid::{Grid, Heading},
    puzzle::{Piece, Puzzle},
    rules::Move,
};

const REGISTRY: Registry = Registry(&[crate::FAMILY]);

/// Piece 1 is in the way of piece 0.
const BLOCKED: &str = "
    . . .
   . . . .
  . → ↗ . .
   . . . .
    . . .";

fn board(picture: &str) -> Puzzle {
    Hexpack::read(picture).remove(0).puzzle.unwrap()
}

fn moves(line: &str) -> Vec<Move> {
    let any = board(BLOCKED);
    Hexpack::parse_moves(&any, &Hexpack::start(&any), line).unwrap()
}

fn chapter(keys: &str) -> Chapter {
    testkit::chapter(REGISTRY, keys)
}

/// Any cells, the rim too. Most pieces could leave as they are added, so many boards can be cleared.
fn any_board(draws: &mut Draws) -> Puzzle {
    let grid = Grid::new(draws.between(2, 6).into()).unwrap();
    let mut cells: Vec<_> = grid.cells().collect();
    draws.shuffle(&mut cells);
    let mut pieces: Vec<Piece> = Vec::new();
    for &cell in &cells[..=draws.index(cells.len())] {
        let heading = *draws.pick(&Heading::ALL).unwrap();
        let mut lane = grid.lane(cell, heading).peekable();
        let is_open = lane.peek().is_some()
            && lane.all(|ahead| pieces.iter().all(|piece| piece.cell != ahead));
        if is_open || pieces.is_empty() || draws.chance(1, 12) {
            pieces.push(Piece { cell, heading });
        }
    }
    Puzzle::new(grid, pieces).unwrap()
}

fn solve(puzzle: &Puzzle, max_states: u64) -> Verdict<Vec<Move>> {
    Hexpack::solve(puzzle, &SolveOptions::within(max_states)).verdict
}
