//! Sets of cells on a board of up to 8×8.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use levelmill_kit::bits::ones;

/// One bit a cell, eight to a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u64);

impl Cells {
    pub const NONE: Self = Self(0);

    pub const fn at(x: u8, y: u8) -> Self {
        Self(1 << (y * 8 + x))
    }

    /// A rectangle that is not empty and lies within 8×8.
    pub const fn rectangle(x: u8, y: u8, w: u8, h: u8) -> Self {
        let column = 0x0101_0101_0101_0101 >> (8 * (8 - h));
        Self((column * ((1 << w) - 1)) << (y * 8 + x))
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// With the cells beside, above and below them.
    pub const fn grown(self) -> Self {
        let first_column = Self::rectangle(0, 0, 1, 8).0;
        let sideways = (self.0 & !first_column) >> 1 | (self.0 << 1) & !first_column;
        Self(self.0 | sideways | self.0 << 8 | self.0 >> 8)
    }

    /// The top left corners of all `w`×`h` rectangles inside this set.
    pub fn corners(self, w: u8, h: u8) -> Self {
        let rows = (0..w).fold(Self::rectangle(0, 0, 9 - w, 8).0, |fit, dx| fit & self.0 >> dx);
        Self((0..h).fold(rows, |fit, dy| fit & rows >> (8 * dy)))
    }

    /// Row by row, as `(x, y)`.
    pub fn iter(self) -> impl Iterator<Item = (u8, u8)> {
        ones(self.0).map(|cell| (cell as u8 % 8, cell as u8 / 8))
    }
}

impl FromIterator<(u8, u8)> for Cells {
    fn from_iter<I: IntoIterator<Item = (u8, u8)>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |all, (x, y)| all | Self::at(x, y))
    }
}

impl BitOr for Cells {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Cells {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Cells {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Cells {
    type Output = Self;
    fn not(self) -> Self {
        Self(!self.0)
    }
}
