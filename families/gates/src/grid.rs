//! Sides, rectangles and colours.

use std::fmt;

use levelmill_kit::grid::{Cells, Direction};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The longest side of a board.
pub const MAX_SIDE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Top, Self::Bottom, Self::Left, Self::Right];

    pub const fn name(self) -> &'static str {
        ["top", "bottom", "left", "right"][self as usize]
    }

    pub const fn runs_along_x(self) -> bool {
        matches!(self, Self::Top | Self::Bottom)
    }
}

/// Signed, since the border lies one cell outside the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rect {
    pub x: i8,
    pub y: i8,
    pub w: i8,
    pub h: i8,
}

impl Rect {
    pub const fn new(x: u8, y: u8, w: u8, h: u8) -> Self {
        Self { x: x as i8, y: y as i8, w: w as i8, h: h as i8 }
    }

    pub const fn shifted(self, direction: Direction) -> Self {
        let (dx, dy) = direction.offset();
        Self { x: self.x + dx as i8, y: self.y + dy as i8, ..self }
    }

    pub const fn overlaps(self, other: Self) -> bool {
        (self.x < other.x + other.w)
            & (other.x < self.x + self.w)
            & (self.y < other.y + other.h)
            & (other.y < self.y + self.h)
    }

    pub const fn holds(self, other: Self) -> bool {
        (self.x <= other.x)
            & (self.y <= other.y)
            & (other.x + other.w <= self.x + self.w)
            & (other.y + other.h <= self.y + self.h)
    }

    /// The strip of cells that one of its faces touches.
    pub const fn ahead(self, direction: Direction) -> Self {
        match direction {
            Direction::Up => Self { y: self.y - 1, h: 1, ..self },
            Direction::Down => Self { y: self.y + self.h, h: 1, ..self },
            Direction::Left => Self { x: self.x - 1, w: 1, ..self },
            Direction::Right => Self { x: self.x + self.w, w: 1, ..self },
        }
    }

    /// Its cells, if it lies on a board.
    pub const fn cells(self) -> Cells {
        Cells::rectangle(self.x as u8, self.y as u8, self.w as u8, self.h as u8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Red,
    Blue,
    Green,
    Yellow,
    Purple,
    Orange,
    Pink,
    Brown,
}

impl Colour {
    pub const ALL: [Self; 8] = {
        use Colour::*;
        [Red, Blue, Green, Yellow, Purple, Orange, Pink, Brown]
    };

    pub const fn name(self) -> &'static str {
        ["red", "blue", "green", "yellow", "purple", "orange", "pink", "brown"][self as usize]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
