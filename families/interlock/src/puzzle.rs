//! A puzzle that is known to be valid, and its JSON form.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    moves::Group,
    space::{self, Point},
    voxels::{self, MOST_SIDE, Voxels},
};

pub const MOST_PIECES: usize = 9;

/// Two to nine connected pieces that do not overlap, in a box.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Layers", into = "Layers")]
pub struct Puzzle {
    size: Point,
    pieces: Vec<Voxels>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Layers {
    /// From front to back, the rows from top to bottom. A digit is a piece, from 1; 0 is a hole.
    layers: Vec<Vec<String>>,
}

/// What is wrong with some layers, and the layer and row where it shows.
#[derive(Debug)]
pub struct Flaw {
    pub place: (usize, usize),
    pub cause: String,
}

impl Puzzle {
    /// For pieces that the caller has kept valid.
    pub fn of(size: Point, pieces: Vec<Voxels>) -> Self {
        Self { size, pieces }
    }

    /// Reads rows of digits. Also returns the digit of each piece, since some may be unused.
    pub fn from_layers(layers: &[Vec<String>]) -> Result<(Self, Vec<u32>), Flaw> {
        let size = measure(layers, MOST_SIDE)?;
        let mut by_digit = [Voxels::NONE; MOST_PIECES + 1];
        for (z, layer) in layers.iter().enumerate() {
            for (y, row) in layer.iter().enumerate() {
                for (x, mark) in row.chars().enumerate() {
                    let digit = mark.to_digit(10).ok_or_else(|| {
                        row_flaw(z, y, format!("has {mark:?}; write 1 to 9, or 0 for a hole"))
                    })?;
                    by_digit[digit as usize].toggle([x, y, z].map(|c| c as i32));
                }
            }
        }
        let used = (0..).zip(by_digit).skip(1).filter(|(_, piece)| !piece.is_empty());
        let (digits, pieces): (Vec<u32>, Vec<Voxels>) = used.unzip();
        for (digit, piece) in digits.iter().zip(&pieces) {
            let is_cut_off =
                |&point: &Point| !piece.links(piece.first() | Voxels::from_iter([point]));
            if let Some([x, y, z]) = piece.points().find(is_cut_off) {
                let cause = format!(
                    "has a voxel of piece {digit} in column {} that no face joins to the rest of it",
                    x + 1
                );
                return Err(row_flaw(z as usize, y as usize, cause));
            }
        }
        if pieces.len() < 2 {
            let cause = format!("a puzzle has 2 to {MOST_PIECES} pieces, not {}", pieces.len());
            return Err(Flaw { place: (0, 0), cause });
        }
        Ok((Self { size, pieces }, digits))
    }

    pub fn size(&self) -> Point {
        self.size
    }

    pub fn pieces(&self) -> &[Voxels] {
        &self.pieces
    }

    pub fn everything(&self) -> Group {
        (0..self.pieces.len()).collect()
    }

    pub fn shape(&self) -> Voxels {
        voxels::union(&self.pieces)
    }

    pub fn holes(&self) -> u32 {
        space::volume(self.size) - self.shape().len()
    }

    pub fn smallest_piece(&self) -> u32 {
        self.pieces.iter().map(Voxels::len).min().unwrap_or(0)
    }

    pub fn owner(&self, point: Point) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.contains(point))
    }

    /// In the smallest box that holds it.
    pub fn trimmed(&self) -> Self {
        let (low, size) = self.shape().bounds();
        let shift = low.map(|c| -c);
        Self { size, pieces: self.pieces.iter().map(|piece| piece.shifted(shift)).collect() }
    }

    pub fn layers(&self) -> Vec<Vec<String>> {
        let [width, height, layers] = self.size;
        let digit = |point| self.owner(point).map_or('0', |piece| char::from(b'1' + piece as u8));
        let row = |y, z| (0..width).map(|x| digit([x, y, z])).collect();
        (0..layers).map(|z| (0..height).map(|y| row(y, z)).collect()).collect()
    }

    /// The text that an id is the hash of.
    pub fn encode(&self) -> String {
        self.layers().iter().map(|rows| rows.join(",")).collect::<Vec<_>>().join("/")
    }
}

pub fn row_flaw(z: usize, y: usize, cause: String) -> Flaw {
    Flaw { place: (z, y), cause: format!("row {} of layer {} {cause}", y + 1, z + 1) }
}

pub fn measure(layers: &[Vec<String>], most_side: i32) -> Result<Point, Flaw> {
    let rows = layers.first().map_or(&[][..], Vec::as_slice);
    let size = [rows.first().map_or(0, |row| row.chars().count()), rows.len(), layers.len()];
    let [width, height, _] = size;
    for (z, layer) in layers.iter().enumerate() {
        if let Some(y) = layer.iter().position(|row| row.chars().count() != width) {
            let found = layer[y].chars().count();
            return Err(row_flaw(z, y, format!("is {found} long, and the first row {width}")));
        }
        if layer.len() != height {
            let cause = format!("layer {} is {} high, and the first {height}", z + 1, layer.len());
            return Err(Flaw { place: (z, 0), cause });
        }
    }
    if size.iter().any(|side| !(1..=most_side as usize).contains(side)) {
        let [width, height, layers] = size;
        let cause =
            format!("the box is {width}×{height}×{layers}; each side is 1 to {most_side} voxels");
        return Err(Flaw { place: (0, 0), cause });
    }
    Ok(size.map(|side| side as i32))
}

impl TryFrom<Layers> for Puzzle {
    type Error = String;

    fn try_from(Layers { layers }: Layers) -> Result<Self, String> {
        let (puzzle, digits) = Self::from_layers(&layers).map_err(|flaw| flaw.cause)?;
        match (1..).zip(digits).find(|(expected, digit)| expected != digit) {
            Some((missing, digit)) => Err(format!(
                "there is a piece {digit} but no piece {missing}; number them from 1 without gaps"
            )),
            None => Ok(puzzle),
        }
    }
}

impl From<Puzzle> for Layers {
    fn from(puzzle: Puzzle) -> Self {
        Self { layers: puzzle.layers() }
    }
}
