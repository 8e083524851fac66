//! The room that its neighbours leave a slot on its ramp.

use std::{collections::HashMap, fmt};

use levelmill_family::chapter::Requirements;
use levelmill_kit::range::Range;

/// Levels that never drop: those of a track, or the breathers of the chapter at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ramp<'a> {
    Track(&'a str),
    Breathers(usize),
}

impl<'a> Ramp<'a> {
    pub fn of(asked: &'a Requirements, position: usize, is_breather: bool) -> Self {
        if is_breather { Self::Breathers(position) } else { Self::Track(&asked.track) }
    }
}

impl fmt::Display for Ramp<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Track(name) => write!(f, "track \"{name}\""),
            Self::Breathers(_) => f.write_str("the breathers' ramp"),
        }
    }
}

/// A slot, as its neighbours see it.
#[derive(Clone, Copy)]
pub struct Rung<'a> {
    pub ramp: Ramp<'a>,
    /// No later slot can be below this, and no earlier one above `ceiling`.
    pub floor: u64,
    pub ceiling: u64,
    /// A hunt is sorted afresh when a level is put in, so its levels do not bound each other.
    pub is_hunt: bool,
}

/// For each rung, what the others on its ramp allow. Where they allow nothing, the range is empty.
pub fn rooms(rungs: &[Rung]) -> Vec<Range> {
    let mut rooms = vec![Range::new(0, u64::MAX); rungs.len()];
    let mut floors = HashMap::new();
    for (rung, room) in rungs.iter().zip(&mut rooms) {
        let floor = floors.entry(rung.ramp).or_insert(0);
        room.min = *floor;
        if !rung.is_hunt {
            *floor = rung.floor.max(*floor);
        }
    }
    let mut ceilings = HashMap::new();
    for (rung, room) in rungs.iter().zip(&mut rooms).rev() {
        let ceiling = ceilings.entry(rung.ramp).or_insert(u64::MAX);
        if !rung.is_hunt {
            room.max = *ceiling;
        }
        *ceiling = rung.ceiling.min(*ceiling);
    }
    rooms
}
