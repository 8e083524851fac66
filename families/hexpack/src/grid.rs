//! The hexagonal board: its cells, its six headings and its twelve symmetries.

use std::fmt;

use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Where a piece points, as the board lies at the start. East is then the way out.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Heading {
    E,
    Se,
    Sw,
    W,
    Nw,
    Ne,
}

impl Heading {
    /// Clockwise.
    pub const ALL: [Self; 6] = [Self::E, Self::Se, Self::Sw, Self::W, Self::Nw, Self::Ne];

    pub const fn index(self) -> usize {
        self as usize
    }

    /// The heading that is this many sixths of a circle further clockwise.
    pub const fn turned(self, sixths: i64) -> Self {
        Self::ALL[(self as i64 + sixths).rem_euclid(6) as usize]
    }

    pub const fn name(self) -> &'static str {
        ["e", "se", "sw", "w", "nw", "ne"][self.index()]
    }

    pub const fn arrow(self) -> char {
        ['→', '↘', '↙', '←', '↖', '↗'][self.index()]
    }
}

/// A turn of the board by 60°. Right is clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Turn {
    Left,
    Right,
}

impl Turn {
    pub const BOTH: [Self; 2] = [Self::Right, Self::Left];

    /// How far it takes the board clockwise.
    pub const fn sixths(self) -> i64 {
        match self {
            Self::Left => -1,
            Self::Right => 1,
        }
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// Axial coordinates: `y` is the row, and `x` stays the same towards the south-east. Cells sort
/// in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub y: i32,
    pub x: i32,
}

impl Cell {
    pub const fn next(self, heading: Heading) -> Self {
        let (dx, dy) = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)][heading.index()];
        Self { x: self.x + dx, y: self.y + dy }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A board of a legal radius.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    radius: i32,
}

impl Grid {
    pub const RADII: Range = Range::new(2, 6);

    pub fn new(radius: u64) -> Option<Self> {
        Self::RADII.contains(radius).then_some(Self { radius: radius as i32 })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (Self::RADII.min..=Self::RADII.max).filter_map(Self::new)
    }

    pub const fn radius(self) -> i32 {
        self.radius
    }

    /// The steps from the centre to a cell.
    pub fn ring(self, cell: Cell) -> i32 {
        let (x, y) = (cell.x - self.radius, cell.y - self.radius);
        x.abs().max(y.abs()).max((x + y).abs())
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.ring(cell) <= self.radius
    }

    pub fn on_rim(self, cell: Cell) -> bool {
        self.ring(cell) == self.radius
    }

    /// From the top, each from the left.
    pub fn rows(self) -> impl Iterator<Item = impl Iterator<Item = Cell> + Clone> {
        let side = 0..=2 * self.radius;
        side.clone().map(move |y| {
            side.clone().map(move |x| Cell { x, y }).filter(move |&cell| self.contains(cell))
        })
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows().flatten()
    }

    /// The cells from the next one to the edge.
    pub fn lane(self, from: Cell, heading: Heading) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(from.next(heading)), move |cell| Some(cell.next(heading)))
            .take_while(move |&cell| self.contains(cell))
    }

    /// How many cells lie inside the rim.
    pub const fn interior(self) -> u64 {
        (3 * self.radius * (self.radius - 1) + 1) as u64
    }

    /// In whole percent, rounded down, so that only a full interior has 100.
    pub const fn density(self, pieces: u64) -> u64 {
        100 * pieces / self.interior()
    }
}

/// A top-bottom mirror or none, and then a clockwise rotation.
#[derive(Clone, Copy, Debug)]
pub struct Symmetry {
    mirrored: bool,
    sixths: i64,
}

impl Symmetry {
    pub const fn rotation(sixths: i64) -> Self {
        Self { mirrored: false, sixths: sixths.rem_euclid(6) }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..12).map(|number| Self { mirrored: number >= 6, sixths: number % 6 })
    }

    pub fn cell(self, grid: Grid, cell: Cell) -> Cell {
        let (mut x, mut y) = (cell.x - grid.radius, cell.y - grid.radius);
        if self.mirrored {
            (x, y) = (x + y, -y);
        }
        for _ in 0..self.sixths {
            (x, y) = (-y, x + y);
        }
        Cell { x: x + grid.radius, y: y + grid.radius }
    }

    pub const fn heading(self, heading: Heading) -> Heading {
        let from_east = heading.index() as i64;
        Heading::E.turned(self.sixths + if self.mirrored { -from_east } else { from_east })
    }
}
