//! Inclusive ranges, written `[min, max]` or as one number.
#![warn(missing_docs)]

use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::Value;

use crate::rng::Rng;

/// Whole numbers from one to another, both included. A spec writes `[3, 5]`, or `4` for just one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(into = "[u64; 2]")]
pub struct Range {
    /// The least.
    pub min: u64,
    /// The greatest.
    pub max: u64,
}

impl Range {
    /// From `min` to `max`.
    pub const fn new(min: u64, max: u64) -> Self {
        Self { min, max }
    }

    /// Just one number.
    pub const fn exactly(value: u64) -> Self {
        Self::new(value, value)
    }

    /// Whether `value` lies within.
    pub const fn contains(self, value: u64) -> bool {
        self.min <= value && value <= self.max
    }

    /// How far `value` lies outside.
    pub const fn distance(self, value: u64) -> u64 {
        self.min.saturating_sub(value) + value.saturating_sub(self.max)
    }

    /// Each end brought within `room`.
    #[doc(hidden)]
    pub fn clamped(self, room: Self) -> Self {
        let clamp = |end: u64| end.max(room.min).min(room.max);
        Self::new(clamp(self.min), clamp(self.max))
    }

    /// One of the numbers. Those past 32 bits count as the greatest that fits.
    pub fn draw(self, rng: &mut Rng) -> u32 {
        let [min, max] = [self.min, self.max].map(|end| end.try_into().unwrap_or(u32::MAX));
        rng.between(min, max)
    }

    #[doc(hidden)]
    pub fn from_value(value: &Value) -> Result<Self, String> {
        let ends = match value.as_array().map(Vec::as_slice) {
            Some([min, max]) => min.as_u64().zip(max.as_u64()),
            _ => value.as_u64().map(|only| (only, only)),
        };
        match ends {
            Some((min, max)) if min <= max => Ok(Self { min, max }),
            Some((min, max)) => {
                Err(format!("the range [{min}, {max}] is reversed; write [{max}, {min}]"))
            }
            None => Err(format!(
                "{value} is no range; write a whole number from 0 up, or two of them as [min, max]"
            )),
        }
    }
}

impl From<Range> for [u64; 2] {
    fn from(range: Range) -> Self {
        [range.min, range.max]
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min == self.max {
            write!(f, "{}", self.min)
        } else {
            write!(f, "{} to {}", self.min, self.max)
        }
    }
}

impl<'de> Deserialize<'de> for Range {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl JsonSchema for Range {
    fn schema_name() -> Cow<'static, str> {
        "Range".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let whole = json_schema!({"type": "integer", "minimum": 0});
        json_schema!({"anyOf": [whole, {"type": "array", "items": whole, "minItems": 2, "maxItems": 2}]})
    }
}
