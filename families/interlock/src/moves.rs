//! Groups of pieces, and moves as a witness writes them.

use std::{fmt, ops::Sub};

use levelmill_kit::bits::ones;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::space::Direction;

/// Pieces, counted from 0 here and from 1 wherever people read them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "Vec<u8>")]
pub struct Group(u16);

impl Group {
    pub fn contains(self, piece: usize) -> bool {
        self.0 >> piece & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    pub fn pieces(self) -> impl Iterator<Item = usize> {
        ones(self.0.into()).map(|piece| piece as usize)
    }

    /// Every group of some but not all of these pieces.
    pub fn subgroups(self) -> impl Iterator<Item = Self> {
        (1..self.0).filter(move |bits| bits & !self.0 == 0).map(Self)
    }
}

impl Sub for Group {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for Group {
    fn from_iter<I: IntoIterator<Item = usize>>(pieces: I) -> Self {
        Self(pieces.into_iter().fold(0, |bits, piece| bits | 1 << piece))
    }
}

impl From<Group> for Vec<u8> {
    fn from(group: Group) -> Self {
        group.pieces().map(|piece| piece as u8 + 1).collect()
    }
}

/// "piece 2", "pieces 1, 3 and 4".
impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.pieces().map(|piece| (piece + 1).to_string()).collect();
        match numbers.split_last() {
            Some((last, [])) => write!(f, "piece {last}"),
            Some((last, others)) => write!(f, "pieces {} and {last}", others.join(", ")),
            None => f.write_str("no piece"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// The pieces that slide together, by their digits.
    pub pieces: Vec<u8>,
    pub direction: Direction,
    /// In voxels. Left out, the group slides all the way out and is removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distance: Option<u8>,
}

impl Move {
    /// "13+x2" or "2-y out", with the file's own names for the pieces if there are any.
    pub fn text(&self, labels: &[String]) -> String {
        let name = |&digit: &u8| match labels.get(usize::from(digit).wrapping_sub(1)) {
            Some(label) => label.clone(),
            None => digit.to_string(),
        };
        let pieces: String = self.pieces.iter().map(name).collect();
        match self.distance {
            Some(distance) => format!("{pieces}{}{distance}", self.direction),
            None => format!("{pieces}{} out", self.direction),
        }
    }
}

/// The moves up to each separation of a witness: the numbers of a level such as 13.4.7.
pub fn stages(witness: &[Move]) -> Vec<u32> {
    witness.split_inclusive(|step| step.distance.is_none()).map(|run| run.len() as u32).collect()
}

pub fn level_text(witness: &[Move]) -> String {
    stages(witness).iter().map(u32::to_string).collect::<Vec<_>>().join(".")
}
