//! The four ways to step and to push.

use super::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    pub const fn offset(self) -> (i32, i32) {
        [(-1, 0), (0, -1), (1, 0), (0, 1)][self as usize]
    }

    /// The direction of a LURD letter in either case.
    pub fn of_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|way| way.letter(false) == letter.to_ascii_lowercase())
    }

    pub const fn letter(self, push: bool) -> char {
        (if push { ['L', 'U', 'R', 'D'] } else { ['l', 'u', 'r', 'd'] })[self as usize]
    }
}

/// One push: the cell that the box leaves, and which way it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    pub from: Cell,
    pub way: Direction,
}
