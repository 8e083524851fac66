//! Sets of cells as bitboards.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use super::Direction;
use crate::bits::ones;

const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// A set of cells on a board of up to 8×8. `|`, `&` and `!` are union, intersection and complement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cells(u64);

impl Cells {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// One cell, with x and y below 8.
    #[inline]
    pub const fn at(x: u8, y: u8) -> Self {
        Self(1 << (y * 8 + x))
    }

    /// A rectangle that is not empty and lies within 8×8.
    #[inline]
    pub const fn rectangle(x: u8, y: u8, width: u8, height: u8) -> Self {
        let column = FIRST_COLUMN >> (8 * (8 - height));
        Self((column * ((1 << width) - 1)) << (y * 8 + x))
    }

    /// The set in which cell (x, y) is bit 8y + x.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Cell (x, y) is bit 8y + x.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// How many cells it has.
    #[inline]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the two have a cell in common.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Every cell one step on. Those that would leave the 8×8 are lost.
    #[inline]
    pub const fn shifted(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::Up => self.0 >> 8,
            Direction::Down => self.0 << 8,
            Direction::Left => (self.0 & !FIRST_COLUMN) >> 1,
            Direction::Right => self.0 << 1 & !FIRST_COLUMN,
        })
    }

    /// With the cells beside, above and below its own.
    #[inline]
    pub fn grown(self) -> Self {
        Direction::ALL.iter().fold(self, |all, &direction| all | self.shifted(direction))
    }

    /// Whether steps within the set lead from each cell to every other.
    pub fn is_connected(self) -> bool {
        let mut reached = Self(self.0 & self.0.wrapping_neg());
        while reached.grown() & self != reached {
            reached = reached.grown() & self;
        }
        reached == self
    }

    /// The top left corners of all rectangles of this size inside the set.
    #[inline]
    pub fn corners(self, width: u8, height: u8) -> Self {
        let columns = Self::rectangle(0, 0, 9 - width, 8).0;
        let rows = (0..width).fold(columns, |fit, dx| fit & self.0 >> dx);
        Self((0..height).fold(rows, |fit, dy| fit & rows >> (8 * dy)))
    }

    /// Each cell as `(x, y)`, row by row.
    #[inline]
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
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Cells {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Cells {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Cells {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_wraps_round_an_edge() {
        let beside = |x, y| Vec::from_iter(Cells::at(x, y).grown().iter());
        assert_eq!(beside(7, 0), [(6, 0), (7, 0), (7, 1)]);
        assert_eq!(beside(0, 7), [(0, 6), (0, 7), (1, 7)]);
        assert!(!(Cells::at(7, 0) | Cells::at(0, 1)).is_connected());
        assert!((Cells::rectangle(0, 0, 8, 1) | Cells::at(7, 1)).is_connected());
        assert_eq!(Cells::rectangle(5, 0, 3, 2).corners(2, 2), Cells::rectangle(5, 0, 2, 1));
    }
}
