//! One panel: its shape, its groove and its pin.

use levelmill_kit::grid::Cells;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Short,
    Long,
    Rail,
    Block,
    Wide,
}

/// A panel moves only while its `key`, another panel, stands on the stop `ring`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    pub key: usize,
    pub ring: u8,
}

/// The stops that a panel may stand on, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groove {
    pub first: u8,
    pub last: u8,
}

/// A shape with an orientation and an axis to slide along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub axis: Axis,
    /// Its size along the axis.
    pub length: u8,
    pub breadth: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Panel {
    pub form: Form,
    /// The coordinate that never changes: its top row on axis x, its left column on axis y.
    pub lane: u8,
    /// The coordinate along its axis at the start.
    pub stop: u8,
    pub groove: Groove,
    pub pin: Option<Pin>,
}

impl Axis {
    /// Turns `(x, y)` into `(along, across)`, and back.
    pub fn orient<T>(self, a: T, b: T) -> (T, T) {
        match self {
            Self::X => (a, b),
            Self::Y => (b, a),
        }
    }

    pub fn letter(self) -> char {
        self.orient('x', 'y').0
    }
}

impl Shape {
    pub const ALL: [Self; 5] = [Self::Short, Self::Long, Self::Rail, Self::Block, Self::Wide];

    pub fn name(self) -> &'static str {
        ["short", "long", "rail", "block", "wide"][self as usize]
    }

    /// Its orientations, as its length along the axis and its breadth.
    fn sizes(self) -> &'static [(u8, u8)] {
        match self {
            Self::Short => &[(2, 1)],
            Self::Long => &[(3, 1)],
            Self::Rail => &[(4, 1)],
            Self::Block => &[(2, 2)],
            Self::Wide => &[(2, 3), (3, 2)],
        }
    }

    pub fn forms(self) -> impl Iterator<Item = Form> {
        self.sizes().iter().flat_map(|&(length, breadth)| {
            [Axis::X, Axis::Y].map(|axis| Form { axis, length, breadth })
        })
    }
}

impl Groove {
    pub fn contains(self, stop: u8) -> bool {
        self.first <= stop && stop <= self.last
    }
}

impl Form {
    pub const LID: Self = Self { axis: Axis::X, length: 2, breadth: 1 };

    /// The form of a `w`×`h` panel on this axis, if a shape has it.
    pub fn of(axis: Axis, w: i64, h: i64) -> Option<Self> {
        let mut forms = Shape::ALL.into_iter().flat_map(Shape::forms);
        forms.find(|form| {
            let (width, height) = form.size();
            (form.axis, i64::from(width), i64::from(height)) == (axis, w, h)
        })
    }

    pub fn shape(self) -> Shape {
        match (self.length, self.breadth) {
            (2, 1) => Shape::Short,
            (3, 1) => Shape::Long,
            (4, 1) => Shape::Rail,
            (2, 2) => Shape::Block,
            _ => Shape::Wide,
        }
    }

    /// Width and height.
    pub fn size(self) -> (u8, u8) {
        self.axis.orient(self.length, self.breadth)
    }

    pub fn area(self) -> u32 {
        u32::from(self.length * self.breadth)
    }
}

impl Panel {
    /// Its top left cell when it stands on `stop`.
    pub fn corner(&self, stop: u8) -> (u8, u8) {
        self.form.axis.orient(stop, self.lane)
    }

    pub fn cells(&self, stop: u8) -> Cells {
        let ((x, y), (w, h)) = (self.corner(stop), self.form.size());
        Cells::rectangle(x, y, w, h)
    }
}
