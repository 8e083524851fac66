//! A board that is known to be legal, its JSON form and the text that its id is made from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::grid::{Cell, Grid, Heading, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    pub cell: Cell,
    pub heading: Heading,
}

impl Piece {
    pub fn under(self, symmetry: Symmetry, grid: Grid) -> Self {
        Self { cell: symmetry.cell(grid, self.cell), heading: symmetry.heading(self.heading) }
    }
}

/// A hexagonal board with at least one piece, each on a cell of its own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Setup", into = "Setup")]
#[schemars(rename = "HexpackPuzzle")]
pub struct Puzzle {
    grid: Grid,
    pieces: Vec<Piece>,
    numbers: BTreeMap<Cell, usize>,
}

impl Puzzle {
    /// The error lists every defect.
    pub fn new(grid: Grid, pieces: Vec<Piece>) -> Result<Self, String> {
        let room = grid.cells().count();
        if !(1..=room).contains(&pieces.len()) {
            let (count, radius) = (pieces.len(), grid.radius());
            return Err(format!("it has {count} pieces, and radius {radius} takes 1 to {room}"));
        }
        let mut numbers = BTreeMap::new();
        let mut defects = Vec::new();
        for (number, Piece { cell, .. }) in pieces.iter().enumerate() {
            if !grid.contains(*cell) {
                defects.push(format!("piece {number} at {cell} is off the board"));
            } else if let Some(other) = numbers.insert(*cell, number) {
                defects.push(format!("pieces {other} and {number} are both at {cell}"));
            }
        }
        if defects.is_empty() {
            Ok(Self { grid, pieces, numbers })
        } else {
            Err(defects.join("; "))
        }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The number of the piece that starts on a cell.
    pub fn piece_at(&self, cell: Cell) -> Option<usize> {
        self.numbers.get(&cell).copied()
    }

    /// The pieces that start in a piece's lane, the nearest first.
    pub fn in_lane_of(&self, piece: Piece) -> impl Iterator<Item = usize> {
        self.grid.lane(piece.cell, piece.heading).filter_map(|cell| self.piece_at(cell))
    }

    /// The radius, then `;x,y,heading` for each piece in reading order. This never changes.
    pub fn encode(&self) -> String {
        let mut text = self.grid.radius().to_string();
        for (cell, &number) in &self.numbers {
            text += &format!(";{},{},{}", cell.x, cell.y, self.pieces[number].heading.name());
        }
        text
    }
}

/// A hexpack board. East is the way out at the start.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "HexpackBoard")]
struct Setup {
    /// The steps from the centre to the rim.
    #[schemars(range(min = 2, max = 6))]
    radius: u64,
    /// A piece's number is its position here, from 0.
    pieces: Vec<Placed>,
}

/// A piece in axial coordinates. The centre is (radius, radius).
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "HexpackPiece")]
struct Placed {
    x: u8,
    y: u8,
    heading: Heading,
}

impl TryFrom<Setup> for Puzzle {
    type Error = String;

    fn try_from(Setup { radius, pieces }: Setup) -> Result<Self, String> {
        let grid = Grid::new(radius)
            .ok_or_else(|| format!("its radius is {radius}, and must be {}", Grid::RADII))?;
        let piece =
            |Placed { x, y, heading }| Piece { cell: Cell { x: x.into(), y: y.into() }, heading };
        Self::new(grid, pieces.into_iter().map(piece).collect())
    }
}

impl From<Puzzle> for Setup {
    fn from(puzzle: Puzzle) -> Self {
        let placed = |Piece { cell, heading }| Placed { x: cell.x as u8, y: cell.y as u8, heading };
        let pieces = puzzle.pieces.into_iter().map(placed).collect();
        Self { radius: puzzle.grid.radius() as u64, pieces }
    }
}
