//! The family's tests, and the puzzles that they share.

mod chapters;
mod editing;
mod formats;
mod likeness;
mod looks;
mod play;
mod rules;
mod search;
mod solving;

use levelmill_family::{Formats, Play, Rules, SolveOptions, chapter::Chapter};
use levelmill_kit::{rng::Rng, verdict::Verdict};
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

use crate::{
    Hexpack,
    grid::{Grid, Heading},
    puzzle::{Piece, Puzzle},
    rules::Move,
    solver,
};

const REGISTRY: Registry = Registry::new(&[crate::FAMILY]);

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
fn any_board(rng: &mut Rng) -> Puzzle {
    let grid = Grid::new(rng.between(2, 6).into()).unwrap();
    let mut cells: Vec<_> = grid.cells().collect();
    rng.shuffle(&mut cells);
    let mut pieces: Vec<Piece> = Vec::new();
    for &cell in &cells[..=rng.index(cells.len())] {
        let heading = *rng.pick(&Heading::ALL).unwrap();
        let mut lane = grid.lane(cell, heading).peekable();
        let is_open = lane.peek().is_some()
            && lane.all(|ahead| pieces.iter().all(|piece| piece.cell != ahead));
        if is_open || pieces.is_empty() || rng.chance(1, 12) {
            pieces.push(Piece { cell, heading });
        }
    }
    Puzzle::new(grid, pieces).unwrap()
}

fn solve(puzzle: &Puzzle, max_states: u64) -> Verdict<Vec<Move>> {
    solver::solve(puzzle, &SolveOptions::within(max_states)).verdict
}
