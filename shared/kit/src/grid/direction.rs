//! The four directions.

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A direction on a square grid. In JSON and in text it is its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// To a smaller y.
    Up,
    /// To a greater y.
    Down,
    /// To a smaller x.
    Left,
    /// To a greater x.
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `up`, `down`, `left` or `right`.
    pub const fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }

    /// What one step adds to x and y.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        [(0, -1), (0, 1), (-1, 0), (1, 0)][self as usize]
    }

    /// The direction back.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// The direction that a movement mostly has.
    #[doc(hidden)]
    pub fn of_movement(dx: f64, dy: f64) -> Option<Self> {
        let along = |it: &Self| f64::from(it.offset().0) * dx + f64::from(it.offset().1) * dy;
        // Of two that are level, the later wins.
        [Self::Left, Self::Up, Self::Right, Self::Down]
            .into_iter()
            .filter(|direction| along(direction) > 0.0)
            .max_by(|a, b| along(a).total_cmp(&along(b)))
    }

    /// The next cell on a grid of this width and height, unless that is off it.
    #[inline]
    pub fn step(self, (x, y): (u8, u8), (width, height): (u8, u8)) -> Option<(u8, u8)> {
        let (dx, dy) = self.offset();
        let (x, y) = (x.checked_add_signed(dx as i8)?, y.checked_add_signed(dy as i8)?);
        (x < width && y < height).then_some((x, y))
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl JsonSchema for Direction {
    fn schema_name() -> Cow<'static, str> {
        "Direction".into()
    }

    fn schema_id() -> Cow<'static, str> {
        "grid::Direction".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Self::ALL})
    }
}
