//! A chapter as its family sees it.

use std::collections::BTreeMap;

use levelmill_kit::range::Range;

use super::Defect;
use crate::{
    search::{DEPTH, Goal},
    walkthrough::{FORCED_MOVES, REPEATED_MOVES},
};

#[derive(Clone, Debug)]
pub struct ChapterConfig<S> {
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

impl<S> ChapterConfig<S> {
    /// The least depth of a level with this goal.
    pub fn least_depth(&self, goal: Goal) -> u64 {
        if self.order_by == DEPTH { goal.window.min } else { self.depth.min }
    }

    /// Whether the chapter says what it wants of a metric. Polishing then leaves that alone.
    pub fn steers(&self, metric: &str) -> bool {
        self.require.contains_key(metric)
            || self.prefer.iter().any(|name| name.strip_prefix('-').unwrap_or(name) == metric)
    }

    /// Of the range of a metric or of depth, the value that some level has to reach.
    pub fn demand(&self, name: &str, range: Range) -> u64 {
        let is_ramp = self.order_by == name && self.levels > 1 && !self.hunt;
        if is_ramp { range.max } else { range.min }
    }

    /// A defect for each metric that `require` wants outside of what the other keys leave
    /// possible. On a ramp, every level's window counts.
    pub fn out_of_reach<'a>(
        &self,
        possible: impl IntoIterator<Item = (&'a str, Range)>,
    ) -> Vec<Defect> {
        let defect = |(name, possible): (&str, Range)| {
            let asked = *self.require.get(name)?;
            let first = self.windows().next().filter(|_| self.order_by == name).unwrap_or(asked);
            let (word, bound, fix) = if self.demand(name, asked) > possible.max {
                ("most", possible.max, "lower")
            } else if first.max < possible.min {
                ("least", possible.min, "raise")
            } else {
                return None;
            };
            let cause =
                format!("`{name}` cannot be {asked}: it is at {word} {bound} in this chapter");
            Some(Defect::new(
                "require",
                cause,
                format!("{fix} it to {bound}, or change the other keys"),
            ))
        };
        // An empty range comes of a clash between other keys, which has a defect of its own.
        let shares = [FORCED_MOVES.name, REPEATED_MOVES.name].map(|it| (it, Range::new(0, 100)));
        possible
            .into_iter()
            .chain(shares)
            .filter(|(_, range)| range.min <= range.max)
            .filter_map(defect)
            .collect()
    }
}
