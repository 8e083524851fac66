//! What can be wrong with a chapter, whatever its family.

use levelmill_kit::{limits, range::Range, text};

use super::Chapter;
use crate::{About, search::DEPTH};

const MOST_PREFERRED: usize = 32;
const HUNT_WIDTHS: Range = Range::new(4, 65_536);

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

impl Chapter {
    /// The defects in the keys that every family has.
    pub fn defects(&self, about: &About) -> Vec<Defect> {
        let mut defects = self.size_defects();
        defects.extend(self.metric_defects(about));
        defects.extend(self.order_defect());
        defects.extend(self.breather_defect());
        defects
    }

    fn size_defects(&self) -> Vec<Defect> {
        let asked = &self.requirements;
        let bounded = |key, value: u64, most| {
            Defect::outside(key, Range::exactly(value), Range::new(1, most))
        };
        let least_depth = u64::from(!asked.authored);
        [
            name_defect("name", &self.name),
            name_defect("track", &asked.track),
            bounded("levels", asked.levels.into(), limits::LEVELS.into()),
            bounded("candidates", asked.candidates.into(), limits::CANDIDATES.into()),
            bounded("effort", asked.effort.unwrap_or(1), limits::EFFORT),
            asked.hunt_width.and_then(|width| {
                Defect::outside("hunt_width", Range::exactly(width.into()), HUNT_WIDTHS)
            }),
            Defect::outside(
                "alternatives",
                Range::exactly(asked.alternatives.into()),
                Range::new(0, limits::ALTERNATIVES.into()),
            ),
            bounded("max_states", asked.max_states, limits::STATES),
            (asked.prefer.len() > MOST_PREFERRED).then(|| {
                Defect::new(
                    "prefer",
                    format!("`prefer` lists more than {MOST_PREFERRED} metrics"),
                    "list each once",
                )
            }),
            Defect::outside(DEPTH, self.depths(), Range::new(least_depth, limits::DEPTH)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn metric_defects(&self, about: &About) -> Vec<Defect> {
        let asked = &self.requirements;
        let known: Vec<_> = [DEPTH].into_iter().chain(about.metrics().map(|m| m.name)).collect();
        let preferred =
            asked.prefer.iter().map(|name| ("prefer", name.strip_prefix('-').unwrap_or(name)));
        let required = asked.require.keys().map(|name| ("require", name.as_str()));
        let named = preferred.chain(required).chain([("order_by", asked.order_by.as_str())]);
        let unknown = |(key, name): (&str, &str)| {
            Defect::new(
                key,
                format!("{} levels have no metric `{}`", about.name, text::printable(name)),
                text::suggestion(name, known.iter().copied()),
            )
        };
        named.filter(|(_, name)| !known.contains(name)).map(unknown).collect()
    }

    fn order_defect(&self) -> Option<Defect> {
        let asked = &self.requirements;
        let metric = text::printable(&asked.order_by);
        let apart = |range: &Range| range.max < self.depths().min || range.min > self.depths().max;
        let (key, cause, fix) = if self.is_hunt() && asked.authored {
            (DEPTH, "a chapter of your own puzzles is no hunt".into(), "leave `depth` out".into())
        } else if self.is_hunt() && metric != DEPTH {
            ("order_by", "a hunt rises in depth".into(), "leave `order_by` out".into())
        } else if asked.require.get(DEPTH).is_some_and(apart) {
            (
                "require",
                "`require` and `depth` have no depth in common".into(),
                "set `depth` alone".into(),
            )
        } else if asked.authored {
            return None;
        } else if metric == DEPTH && asked.depth.is_none() {
            (
                DEPTH,
                "the chapter has no `depth`".into(),
                "add one, such as `depth = [5, 12]`".into(),
            )
        } else if metric != DEPTH && !asked.require.contains_key(&asked.order_by) {
            let cause = format!("a chapter ordered by `{metric}` needs a range to climb through");
            ("order_by", cause, format!("add `require = {{ {metric} = [min, max] }}`"))
        } else {
            return None;
        };
        Some(Defect::new(key, cause as String, fix as String))
    }
}

pub fn name_defect(key: &str, name: &str) -> Option<Defect> {
    let cause = if name.trim().is_empty() {
        "is empty".to_owned()
    } else if name.chars().count() > limits::NAME_CHARS {
        format!("is longer than {} characters", limits::NAME_CHARS)
    } else if name.chars().any(char::is_control) {
        "has a control character".to_owned()
    } else {
        return None;
    };
    Some(Defect::new(key, format!("`{key}` {cause}"), "write a short line of text"))
}
