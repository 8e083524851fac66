//! What the families' `template` and `symmetry` keys have in common.

use levelmill_kit::{grid::Cells, range::Range};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Defect;
use crate::Failure;

pub const TEMPLATE: &str = "template";
const SYMMETRY: &str = "symmetry";
/// The cell of a template that the search may fill.
pub const OPEN: char = '?';

/// How the walls of a board repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WallSymmetry {
    /// Left and right are alike.
    Mirror,
    /// The board is alike after half a turn.
    Turn,
}

impl WallSymmetry {
    /// The cell that repeats this one, on a board of this width and height.
    pub fn image<T>(self, (x, y): (T, T), (width, height): (T, T)) -> (T, T)
    where
        T: std::ops::Sub<Output = T> + From<u8>,
    {
        (width - x - 1.into(), if self == Self::Turn { height - y - 1.into() } else { y })
    }

    /// The images of some cells.
    pub fn twins(self, cells: Cells, size: (u8, u8)) -> Cells {
        cells.iter().map(|cell| self.image(cell, size)).collect()
    }

    /// A template's walls with their twins, which have to be walls or `open` cells.
    pub fn complete(self, walls: Cells, open: Cells, size: (u8, u8)) -> Result<Cells, Defect> {
        let lone = walls & !self.twins(walls | open, size);
        match lone.iter().next() {
            Some(wall) => Err(Self::clash(wall, self.image(wall, size))),
            None => Ok(walls | self.twins(walls, size)),
        }
    }

    /// A defect if walls come only in pairs, and the chapter asks for an odd number.
    pub fn odd_walls(self, walls: Range, (width, height): (u8, u8)) -> Option<Defect> {
        let has_axis = width % 2 == 1 && (self == Self::Mirror || height % 2 == 1);
        (!has_axis && walls.min == walls.max && walls.min % 2 == 1).then(|| {
            let cause = format!("symmetric walls come in pairs on a {width}×{height} board");
            Defect::new("walls", cause, "ask for an even number")
        })
    }

    /// For a template whose wall can have no twin.
    pub fn clash<T: std::fmt::Debug>(wall: (T, T), image: (T, T)) -> Defect {
        let cause = format!("the wall at {wall:?} needs one at {image:?}, where none can stand");
        template_defect(cause, "draw a wall or `?` there, or leave `symmetry` out")
    }

    pub fn failure() -> Failure {
        Failure::requirement(SYMMETRY, "its walls are not symmetric")
    }
}

/// The default `max_similarity` beside a template, in thousandths. Its levels all share what is
/// drawn, so the more that is, the more alike they may be.
pub fn similarity(template: &str) -> u32 {
    let marks = template.chars().filter(|mark| !mark.is_whitespace()).count();
    1_000 - (200 * template.matches(OPEN).count() / marks.max(1)) as u32
}

pub fn template_defect(cause: impl std::fmt::Display, fix: impl Into<String>) -> Defect {
    Defect::new(TEMPLATE, format!("`{TEMPLATE}`: {cause}"), fix)
}

/// A defect if the template has more of something than the chapter's `key` allows.
pub fn surplus_defect(key: &str, drawn: u64, allowed: Range) -> Option<Defect> {
    (drawn > allowed.max).then(|| {
        let cause = format!("`{key}` is {allowed}, and the template already has {drawn}");
        Defect::new(key, cause, format!("it counts what is drawn too, so raise it to {drawn}"))
    })
}

/// For a level that departs from its template.
pub fn template_failure(place: impl std::fmt::Display) -> Failure {
    Failure::requirement(TEMPLATE, format!("it differs from the template at {place}"))
}

/// A template without the blank lines around it, its common indentation and its trailing spaces,
/// so that the layout of a spec changes no campaign.
pub fn dedented(template: &str) -> String {
    let lines = || template.lines().map(str::trim_end);
    let indent = |line: &str| line.chars().take_while(|mark| mark.is_whitespace()).count();
    let common = lines().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<String> = lines().map(|line| line.chars().skip(common).collect()).collect();
    lines.join("\n").trim_matches('\n').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_common_indentation_goes() {
        assert_eq!(dedented("\n     ##  \n\n    ###\r\n  "), " ##\n\n###");
        assert_eq!(dedented(" ##\n\n###"), " ##\n\n###");
    }
}
