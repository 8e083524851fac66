//! Events and refusals as messages for the player.

use std::fmt;

use levelmill_kit::text::count;

use crate::{
    puzzle::{Named, gate_letter},
    rules::{Event, Obstacle, Refusal, Shut},
};

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Left { brick, .. } => write!(f, "{} leaves", Named(brick)),
            Self::Chipped { brick, layers_left: 0 } => write!(f, "{} thaws", Named(brick)),
            Self::Chipped { brick, layers_left } => {
                write!(f, "{} has {} of ice left", Named(brick), count(layers_left, "layer"))
            }
            Self::Unlocked { gate } => write!(f, "gate {} is unlocked", gate_letter(gate)),
            Self::Appeared { brick } => write!(f, "{} appears", Named(brick)),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Wall([x, y]) => write!(f, "the wall at {x},{y}"),
            Self::Brick(other) => Named(other).fmt(f),
            Self::Border => f.write_str("the border"),
            Self::Gate(_, Shut::Misaligned) => {
                f.write_str("a gate that its whole face does not meet")
            }
            Self::Gate(_, Shut::Locked { key }) => {
                write!(f, "a gate that is locked until {} leaves", Named(key))
            }
            Self::Gate(_, Shut::Timer) => f.write_str("a timed gate that is shut for this move"),
            Self::Gate(_, Shut::Colour(colour)) => write!(f, "a gate that is {colour}"),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoSuchBrick(brick) => write!(f, "there is no brick {brick}"),
            Self::Gone(brick) => write!(f, "{} has already left", Named(brick)),
            Self::Queued(brick) => write!(f, "{} is still in its queue", Named(brick)),
            Self::Iced(brick, layers) => {
                write!(f, "{} is under {} of ice", Named(brick), count(layers, "layer"))
            }
            Self::Blocked(brick, obstacle) => {
                write!(f, "{} is up against {obstacle}", Named(brick))
            }
        }
    }
}

impl levelmill_family::Refusal for Refusal {
    fn reason(&self) -> &'static str {
        match self {
            Self::NoSuchBrick(_) => "no_such_brick",
            Self::Gone(_) => "gone",
            Self::Queued(_) => "queued",
            Self::Iced(..) => "ice",
            Self::Blocked(_, Obstacle::Wall(_)) => "wall",
            Self::Blocked(_, Obstacle::Brick(_)) => "brick",
            Self::Blocked(_, Obstacle::Border) => "border",
            Self::Blocked(_, Obstacle::Gate(_, Shut::Misaligned)) => "gate_misaligned",
            Self::Blocked(_, Obstacle::Gate(_, Shut::Locked { .. })) => "gate_locked",
            Self::Blocked(_, Obstacle::Gate(_, Shut::Timer)) => "gate_shut",
            Self::Blocked(_, Obstacle::Gate(_, Shut::Colour(_))) => "gate_colour",
        }
    }
}
