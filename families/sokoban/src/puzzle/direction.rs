//! Pushes, and the directions as LURD letters.

use levelmill_kit::grid::Direction::{self, Down, Left, Right, Up};

use super::Cell;

/// Clockwise. Random draws and the choice among equal solutions depend on this order.
pub const DIRECTIONS: [Direction; 4] = [Left, Up, Right, Down];

/// The direction of a LURD letter in either case.
pub fn direction_of(letter: char) -> Option<Direction> {
    DIRECTIONS.into_iter().find(|&it| letter_of(it, false) == letter.to_ascii_lowercase())
}

/// The first letter of a direction's name, as a capital for a push.
pub fn letter_of(direction: Direction, push: bool) -> char {
    let letter = char::from(direction.name().as_bytes()[0]);
    if push { letter.to_ascii_uppercase() } else { letter }
}

/// One push: the cell that the box leaves, and its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Push {
    pub from: Cell,
    pub direction: Direction,
}
