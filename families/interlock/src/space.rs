//! Points, directions and the 48 symmetries of the cube.
//!
//! x runs right, y down and z away from the viewer, which is right-handed.

use std::{array, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub type Point = [i32; 3];

pub fn plus(a: Point, b: Point) -> Point {
    array::from_fn(|axis| a[axis] + b[axis])
}

pub fn minus(a: Point, b: Point) -> Point {
    array::from_fn(|axis| a[axis] - b[axis])
}

pub fn volume(size: Point) -> u32 {
    size.iter().product::<i32>() as u32
}

/// The points of a box, x fastest and z slowest.
pub fn points(size: Point) -> impl Iterator<Item = Point> {
    let [width, height, _] = size;
    (0..volume(size) as i32).map(move |n| [n % width, n / width % height, n / width / height])
}

/// The low corner and the size of the smallest box round some points.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> (Point, Point) {
    let mut points = points.into_iter();
    let Some(first) = points.next() else { return ([0; 3], [0; 3]) };
    let (low, high) = points.fold((first, first), |(low, high), point| {
        (array::from_fn(|a| low[a].min(point[a])), array::from_fn(|a| high[a].max(point[a])))
    });
    (low, plus(minus(high, low), [1; 3]))
}

/// "4×4×5".
pub fn size_text([width, height, layers]: Point) -> String {
    format!("{width}×{height}×{layers}")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub enum Direction {
    #[serde(rename = "+x")]
    Right,
    #[serde(rename = "-x")]
    Left,
    #[serde(rename = "+y")]
    Down,
    #[serde(rename = "-y")]
    Up,
    #[serde(rename = "+z")]
    Back,
    #[serde(rename = "-z")]
    Front,
}

impl Direction {
    pub const ALL: [Self; 6] =
        [Self::Right, Self::Left, Self::Down, Self::Up, Self::Back, Self::Front];

    pub const fn along(axis: usize, rising: bool) -> Self {
        Self::ALL[2 * axis + !rising as usize]
    }

    pub const fn axis(self) -> usize {
        self as usize / 2
    }

    pub const fn is_rising(self) -> bool {
        (self as usize).is_multiple_of(2)
    }

    pub const fn times(self, distance: i32) -> Point {
        let mut shift = [0; 3];
        shift[self.axis()] = if self.is_rising() { distance } else { -distance };
        shift
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["+x", "-x", "+y", "-y", "+z", "-z"][*self as usize])
    }
}

/// A turn or a mirror image: for each new axis, the old direction that it points in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry([Direction; 3]);

impl Symmetry {
    /// The identity comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        let orders = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];
        orders.into_iter().flat_map(|order| {
            (0..8).map(move |flips| {
                Self(array::from_fn(|axis| Direction::along(order[axis], flips >> axis & 1 == 0)))
            })
        })
    }

    /// The 24 that can be done to a solid piece.
    pub fn turns() -> impl Iterator<Item = Self> {
        Self::all().filter(|Self(axes)| {
            let swapped = (axes[0].axis() + 1) % 3 != axes[1].axis();
            let flips = axes.iter().filter(|old| !old.is_rising()).count();
            (flips + usize::from(swapped)).is_multiple_of(2)
        })
    }

    /// The old direction that becomes +z.
    pub fn new_z(self) -> Direction {
        self.0[2]
    }

    pub fn size(self, size: Point) -> Point {
        self.0.map(|old| size[old.axis()])
    }

    /// Where a point of a box goes, with the box's low corner kept at the origin.
    pub fn point(self, point: Point, size: Point) -> Point {
        self.0.map(|old| {
            let axis = old.axis();
            if old.is_rising() { point[axis] } else { size[axis] - 1 - point[axis] }
        })
    }
}
