//! A board for a terminal.

use crate::{formats::lay_out, grid::Symmetry, puzzle::Puzzle, rules::State};

/// The board as it is turned now, each piece with its number.
pub fn text(puzzle: &Puzzle, state: &State) -> String {
    let grid = puzzle.grid();
    let unturn = Symmetry::rotation(-state.turned);
    let show = |cell| match puzzle.piece_at(unturn.cell(grid, cell)) {
        Some(piece) if state.present[piece] => {
            format!("{piece:>3}{}", puzzle.pieces()[piece].heading.turned(state.turned).arrow())
        }
        _ => "  ·".into(),
    };
    let rows = lay_out(grid, if puzzle.pieces().len() > 100 { 6 } else { 4 }, show);
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    let line = |(y, row): (i32, &String)| {
        format!("{row:width$}  »{}\n", if y == grid.radius() { " out" } else { "" })
    };
    let board: String = (0..).zip(&rows).map(line).collect();
    board + "A piece leaves if it points → and its row is empty from there on.\n"
}
