//! The chapter keys, and their defaults.

use levelmill_family::chapter::template::{OPEN, WallSymmetry};
use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::template::{Template, is_floor};

pub const SIDES: Range = Range::new(3, 18);
pub const MOST_FLOOR: u64 = (SIDES.max - 2) * (SIDES.max - 2);
pub const MOST_BOXES: u64 = 16;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The width and height of the board, with its outer wall. The room lies within it.
    #[serde(deserialize_with = "levelmill_family::chapter::read_size")]
    #[schemars(with = "Range")]
    pub size: [u32; 2],
    /// How many boxes a level has. Left out, as many as suit the depth.
    pub boxes: Option<Range>,
    /// The most floor cells that could each be walled up without making the level longer.
    pub spare_floor: u32,
    /// The most boxes that a shortest solution can leave where they are.
    pub idle_boxes: u32,
    /// `false` skips polishing, for speed: rooms then come out ragged, and often shut the player in.
    pub polish: Option<bool>,
    /// A room as text, with `?` in each cell that the search may fill. It replaces `size`.
    pub template: Option<String>,
    /// How the walls repeat.
    pub symmetry: Option<WallSymmetry>,
    /// The template, once the settings are resolved.
    #[serde(skip)]
    pub drawn: Option<Template>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: [10, 10],
            boxes: None,
            spare_floor: 0,
            idle_boxes: 0,
            polish: None,
            template: None,
            symmetry: None,
            drawn: None,
        }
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

    /// The most floor that a room can have.
    pub fn cells(&self) -> u64 {
        match &self.drawn {
            Some(template) => template.count(|mark| mark == OPEN || is_floor(mark)),
            None => self.inside().into_iter().map(u64::from).product(),
        }
    }

    /// Whether a room has its own place on the board. Otherwise it is put in the middle.
    pub fn is_anchored(&self) -> bool {
        self.drawn.is_some() || self.symmetry.is_some()
    }
}
