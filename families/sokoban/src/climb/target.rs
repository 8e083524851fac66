//! What a unit searches for, as a score to climb.

use levelmill_family::search::{DEPTH, SearchContext};
use levelmill_kit::{range::Range, rng::log2};

use crate::{
    Sokoban,
    metrics::{BOX_CHANGES, BOX_LINES, BOXES, Measures, STATES},
};

/// Scores are logarithms, so that one temperature suits every depth. This is a doubling.
pub(super) const DOUBLING: i64 = 256 * WEIGHT;
const WEIGHT: i64 = 64;
const SIZE_WEIGHT: i64 = 4;
/// Added before a logarithm is taken, so that the first few pushes do not count for too much.
const OFFSET: u64 = 4;

pub(super) struct Target {
    pub depths: Range,
    pub boxes: Range,
    pub hunt: bool,
    /// Whether the score needs box lines or box changes.
    pub needs_stats: bool,
    /// The chapter says nothing of those, and is no hunt.
    pub leaves_solutions_free: bool,
    /// The fewest states that the chapter asks for, and the most that it allows.
    pub states: Range,
    bounds: Vec<(String, Range)>,
    /// Preferred metrics, with their weights.
    preferences: Vec<(String, i64)>,
}

fn overlap(a: Range, b: Range) -> Range {
    let min = a.min.max(b.min);
    Range::new(min, a.max.min(b.max).max(min))
}

fn scale(value: u64) -> i64 {
    log2(value.saturating_add(OFFSET))
}

impl Target {
    pub fn of(context: &SearchContext<'_, Sokoban>) -> Self {
        let (config, hunt) = (context.config, context.goal.hunt);
        let mut bounds = config.require.clone();
        if config.order_by != DEPTH {
            bounds.insert(config.order_by.clone(), context.goal.window);
        }
        let narrowed = |name, range| bounds.get(name).map_or(range, |&asked| overlap(range, asked));
        let allowed = config.settings.boxes();
        let boxes = narrowed(BOXES, allowed);
        // In a hunt depth comes first. Elsewhere a preference must not stop the climb from reaching
        // its window.
        let preference = |(rank, name): (u32, &String)| {
            let (name, sign) = name.strip_prefix('-').map_or((&name[..], 2), |name| (name, -1));
            let weight = if hunt || name == STATES { WEIGHT / 16 } else { WEIGHT / 3 };
            (name.to_owned(), sign * (weight >> rank))
        };
        let mut preferences: Vec<_> = (0..3).zip(&config.prefer).map(preference).collect();
        // The shared climb steers by the metrics that only an appraisal gives.
        let is_known =
            |name: &str| Measures { states: Some(0), ..Measures::default() }.get(name).is_some();
        preferences.retain(|(name, _)| name == DEPTH || is_known(name));
        let mut names = bounds.keys().chain(preferences.iter().map(|(name, _)| name));
        let needs_stats = names.any(|name| name == BOX_LINES || name == BOX_CHANGES);
        Self {
            depths: narrowed(DEPTH, context.depths()),
            boxes: if boxes.min > allowed.max { allowed } else { boxes },
            hunt,
            needs_stats,
            leaves_solutions_free: !needs_stats && !hunt,
            states: narrowed(STATES, Range::new(0, config.max_states)),
            bounds: bounds.into_iter().filter(|(name, _)| is_known(name)).collect(),
            preferences,
        }
    }

    pub fn overshoot(&self) -> u64 {
        if self.hunt { 0 } else { self.depths.max.min(1_000) * 3 / 10 }
    }

    /// The least that the chapter asks of a metric.
    pub fn least(&self, name: &str) -> u64 {
        self.bounds.iter().find(|(bounded, _)| bounded == name).map_or(0, |(_, range)| range.min)
    }

    /// The score, and whether every metric is within its bounds.
    pub fn score(&self, depth: u32, measures: &Measures) -> (i64, bool) {
        let useful = if self.hunt { depth.into() } else { self.depths.min.min(depth.into()) };
        // Time goes into large maps, so of two rooms that are as deep the smaller is better.
        let size = log2(measures.states.unwrap_or(0).max(self.states.min).max(100));
        let mut score = WEIGHT * scale(useful) - if self.hunt { size } else { SIZE_WEIGHT * size };
        let beyond = scale(depth.into()) - scale(self.depths.max.min(depth.into()));
        score -= WEIGHT * beyond * 3 / 5;
        let mut within = u64::from(depth) <= self.depths.max;
        for (name, range) in &self.bounds {
            let value = measures.get(name).unwrap_or(0);
            within &= range.contains(value);
            score -= WEIGHT * (scale(value) - scale(value.clamp(range.min, range.max))).abs();
        }
        for (name, weight) in &self.preferences {
            score += weight * scale(measures.get(name).unwrap_or(depth.into()));
        }
        (score, within)
    }
}
