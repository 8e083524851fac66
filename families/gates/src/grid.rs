//! Directions, rectangles and sets of cells.

use std::fmt;

use levelmill_kit::bits::ones;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The longest side of a board.
pub const MAX_SIDE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub const fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }

    pub const fn step(self) -> (i8, i8) {
        [(0, -1), (0, 1), (-1, 0), (1, 0)][self as usize]
    }
}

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
        let (dx, dy) = direction.step();
        Self { x: self.x + dx, y: self.y + dy, ..self }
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
        let row = (1u64 << self.w) - 1;
        let rows = 0x0101_0101_0101_0101u64 >> (64 - 8 * self.h);
        Cells((row * rows) << (8 * self.y + self.x))
    }
}

/// A set of cells. Cell (x, y) is bit 8y + x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub u64);

impl Cells {
    pub const fn at(x: u8, y: u8) -> Self {
        Self(1 << (8 * y + x))
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Every cell one step on. Those that would pass the edge of the largest board are lost.
    pub const fn shifted(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::Up => self.0 >> 8,
            Direction::Down => self.0 << 8,
            Direction::Left => self.0 >> 1 & 0x7f7f_7f7f_7f7f_7f7f,
            Direction::Right => self.0 << 1 & 0xfefe_fefe_fefe_fefe,
        })
    }

    pub fn is_connected(self) -> bool {
        let mut reached = Self(self.0 & self.0.wrapping_neg());
        loop {
            let wider = Direction::ALL.iter().fold(reached, |all, &d| all.with(reached.shifted(d)));
            if wider.and(self) == reached {
                return reached == self;
            }
            reached = wider.and(self);
        }
    }

    /// Each cell as `[x, y]`, row by row.
    pub fn iter(self) -> impl Iterator<Item = [u8; 2]> {
        ones(self.0).map(|cell| [cell as u8 % 8, cell as u8 / 8])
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
