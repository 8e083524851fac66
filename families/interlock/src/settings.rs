//! The chapter keys, and their defaults.

use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::space::{self, Point};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The box's width, height and layers, each from 3 to 8.
    #[schemars(length(equal = 3))]
    pub size: Vec<u32>,
    /// How many pieces, from 2 to 9.
    pub pieces: Range,
    /// How many voxels of the box are empty. Left out, any number.
    pub holes: Option<Range>,
    /// The fewest voxels in a piece. Left out, a third of the puzzle's average piece.
    pub min_piece: Option<u32>,
    /// Every piece must print without support.
    pub printable: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let pieces = Range::new(3, 4);
        Self { size: vec![4; 3], pieces, holes: None, min_piece: None, printable: false }
    }
}

impl Settings {
    pub fn size(&self) -> Point {
        std::array::from_fn(|axis| self.size.get(axis).map_or(0, |&side| side as i32))
    }

    pub fn holes(&self) -> Range {
        self.holes.unwrap_or(Range::new(0, space::volume(self.size()).into()))
    }

    /// The fewest voxels in a piece, for a puzzle with this many pieces and voxels.
    pub fn least_piece(&self, pieces: usize, voxels: u32) -> u32 {
        self.min_piece.unwrap_or_else(|| voxels.div_ceil(3 * pieces as u32)).max(1)
    }
}
