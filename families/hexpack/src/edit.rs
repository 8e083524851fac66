//! Editing a board on its picture.

use levelmill_family::{Stroke, Tool};

use crate::{
    draw::centre,
    grid::Heading,
    puzzle::{Piece, Puzzle},
};

pub const TOOLS: &[Tool] = &[
    Tool { name: "Arrow", help: "Tap an empty cell to add a piece, or a piece to turn it." },
    Tool { name: "Move", help: "Drag a piece to an empty cell." },
    Tool { name: "Erase", help: "Tap a piece to take it out." },
];

/// From the middle of a cell to its corners.
const REACH: f64 = 24.0;

pub fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
    let grid = puzzle.grid();
    let cell_at = |[x, y]: [f64; 2]| {
        let distance = |cell| {
            let middle = centre(grid, cell);
            (x - f64::from(middle.0)).hypot(y - f64::from(middle.1))
        };
        let near = grid.cells().filter(|&cell| distance(cell) < REACH);
        near.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).ok_or("that is off the board")
    };
    let (from, to) = (cell_at(stroke.from)?, cell_at(stroke.to)?);
    let mut pieces = puzzle.pieces().to_vec();
    match (tool, puzzle.piece_at(from)) {
        ("Arrow", None) => pieces.push(Piece { cell: from, heading: Heading::E }),
        ("Arrow", Some(number)) => pieces[number].heading = pieces[number].heading.turned(1),
        (_, None) => return Err("begin on a piece".into()),
        ("Move", _) if puzzle.piece_at(to).is_some() => return Err("end on an empty cell".into()),
        ("Move", Some(number)) => pieces[number].cell = to,
        (_, Some(number)) => _ = pieces.remove(number),
    }
    Puzzle::new(grid, pieces)
}
