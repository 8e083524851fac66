//! The numbers that levels carry.

use std::collections::BTreeMap;

use crate::search::DEPTH;

/// A whole number that the levels of a family carry.
#[derive(Debug)]
#[non_exhaustive]
pub struct Metric {
    /// What a spec calls it in `require`, `prefer` and `order_by`.
    pub name: &'static str,
    /// A few words for the report.
    pub meaning: &'static str,
    is_later: bool,
}

impl Metric {
    /// A metric with a name in `snake_case`.
    pub const fn new(name: &'static str, meaning: &'static str) -> Self {
        Self { name, meaning, is_later: false }
    }

    /// A metric that levels stored by an earlier release lack.
    #[doc(hidden)]
    pub const fn later(name: &'static str, meaning: &'static str) -> Self {
        Self { name, meaning, is_later: true }
    }

    #[doc(hidden)]
    pub const fn is_later(&self) -> bool {
        self.is_later
    }
}

pub type Metrics = BTreeMap<String, u64>;

pub fn metrics_of<'a>(values: impl IntoIterator<Item = (&'a str, u64)>) -> Metrics {
    values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// A metric or the depth, which a spec may name as it would a metric.
pub fn depth_or_metric(name: &str, depth: u32, metrics: &Metrics) -> Option<u64> {
    if name == DEPTH { Some(depth.into()) } else { metrics.get(name).copied() }
}
