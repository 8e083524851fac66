//! The chapter keys, and their defaults.

use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const SIDES: Range = Range::new(3, 18);
pub const MOST_FLOOR: u64 = (SIDES.max - 2) * (SIDES.max - 2);
pub const MOST_BOXES: u64 = 16;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The width and height of the board, with its outer wall. The room lies within it.
    pub size: [u32; 2],
    /// How many boxes a level has. Left out, as many as suit the depth.
    pub boxes: Option<Range>,
    /// The most floor cells that could each be walled up without making the level longer.
    pub spare_floor: u32,
    /// The most boxes that a shortest solution can leave where they are.
    pub idle_boxes: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { size: [10, 10], boxes: None, spare_floor: 0, idle_boxes: 0 }
    }
}

impl Settings {
    pub fn boxes(&self) -> Range {
        self.boxes.unwrap_or(Range::new(1, MOST_BOXES))
    }

    /// The size without the outer wall.
    pub fn inside(&self) -> [u32; 2] {
        self.size.map(|side| side.saturating_sub(2))
    }

    pub fn cells(&self) -> u64 {
        self.inside().into_iter().map(u64::from).product()
    }
}
