//! A chapter as its family sees it.

use std::collections::BTreeMap;

use crate::range::Range;

#[derive(Clone, Debug)]
pub struct Brief<S> {
    pub settings: S,
    pub levels: u32,
    /// The depths that the whole chapter allows. Without a bound, its end is `limits::DEPTH`.
    pub depth: Range,
    pub hunt: bool,
    /// The metric that the chapter's track rises in, or `depth`.
    pub order_by: String,
    /// Bounds on metrics. The seam enforces them; a family may read them to aim better.
    pub require: BTreeMap<String, Range>,
    /// Metrics to take the most of, or with a leading `-` the least.
    pub prefer: Vec<String>,
    pub max_states: u64,
    pub minimal: bool,
    /// The puzzles are the designer's own, so no setting and no check applies to them.
    pub authored: bool,
}

/// Something wrong with one key of a chapter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defect {
    pub key: String,
    pub cause: String,
    pub fix: String,
}

impl Defect {
    pub fn new(key: &str, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into(), fix: fix.into() }
    }

    /// A defect if `value` reaches outside `allowed`.
    pub fn outside(key: &str, value: Range, allowed: Range) -> Option<Self> {
        (value.min < allowed.min || value.max > allowed.max).then(|| {
            Self::new(
                key,
                format!("`{key}` cannot be {value}"),
                format!("keep it within {allowed}"),
            )
        })
    }
}
