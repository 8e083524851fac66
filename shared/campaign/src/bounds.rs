//! The sizes of a campaign file's parts, checked on its text before any of them takes memory.
//!
//! A key that is not read takes none, so it may hold anything.

use levelmill_kit::{
    json::{check_size, each_field, each_item, measure},
    limits,
    text::grouped,
};

/// The keys that are read, other than those with a limit of their own.
const CAMPAIGN_KEYS: &[&str] =
    &["format", "name", "complete", "seed", "search", "searches", "spec"];
const CHAPTER_KEYS: &[&str] = &["name", "family"];
const LEVEL_KEYS: &[&str] = &[
    "id", "number", "name", "replaces", "breather", "own", "carried", "locked", "depth", "proven",
    "stars",
];

/// The fewest bytes that levelmill writes for each. Only a file of far smaller ones runs out of room.
const LEVEL_BYTES: usize = 256;
const REJECTED_BYTES: usize = 32;
const METRIC_BYTES: usize = 16;

type Outcome = Result<(), String>;

/// The text has to be JSON.
pub(crate) fn check(text: &str) -> Outcome {
    let growing = |least: usize, bytes_each| least.max(text.len() / bytes_each);
    let levels = limits::LEVELS as usize;
    let mut bounds = Bounds {
        text,
        chapters: Room::new(limits::CHAPTERS, "chapters"),
        levels: Room::new(growing(levels, LEVEL_BYTES), "levels"),
        rejected: Room::new(growing(levels, REJECTED_BYTES), "rejected levels"),
        metrics: Room::new(growing(limits::METRICS, METRIC_BYTES), "metrics"),
        required_bytes: Room::new(limits::REQUIREMENTS_BYTES, "bytes of requirements"),
        required_values: Room::new(limits::REQUIREMENTS_VALUES, "keys and values in requirements"),
    };
    each_field(text, |key, value| match key {
        "chapters" => bounds.list(key, value, "chapter", Bounds::chapter),
        "rejected" => bounds.list(key, value, "rejected level", Bounds::rejected),
        _ if CAMPAIGN_KEYS.contains(&key) => sized(key, value, limits::FIELD_BYTES),
        _ => Ok(()),
    })
}

/// How many of something the whole file may have.
struct Room {
    most: usize,
    taken: usize,
    what: &'static str,
}

impl Room {
    fn new(most: usize, what: &'static str) -> Self {
        Self { most, taken: 0, what }
    }

    fn take(&mut self, count: usize) -> Outcome {
        self.taken += count;
        if self.taken > self.most {
            let (most, what) = (grouped(self.most as u64), self.what);
            return Err(format!("the file passes its limit of {most} {what}"));
        }
        Ok(())
    }
}

struct Bounds<'a> {
    text: &'a str,
    chapters: Room,
    levels: Room,
    rejected: Room,
    metrics: Room,
    required_bytes: Room,
    required_values: Room,
}

impl Bounds<'_> {
    /// Checks each item, and puts its place in front of what is wrong with it.
    fn list(
        &mut self,
        key: &str,
        list: &str,
        noun: &str,
        check: fn(&mut Self, &str) -> Outcome,
    ) -> Outcome {
        if !list.starts_with('[') {
            return Err(format!("its `{key}` is no list"));
        }
        let mut position = 0;
        each_item(list, |item| {
            position += 1;
            check(self, item).map_err(|cause| {
                let before = &self.text[..item.as_ptr().addr() - self.text.as_ptr().addr()];
                format!("{noun} {position} (line {}): {cause}", before.matches('\n').count() + 1)
            })
        })
    }

    fn chapter(&mut self, chapter: &str) -> Outcome {
        self.chapters.take(1)?;
        each_field(chapter, |key, value| match key {
            "levels" => self.list(key, value, "its level", Self::level),
            "requirements" => {
                let (bytes, values) = measure(value);
                self.required_values.take(values).and(self.required_bytes.take(bytes))
            }
            _ if CHAPTER_KEYS.contains(&key) => sized(key, value, limits::FIELD_BYTES),
            _ => Ok(()),
        })
    }

    fn level(&mut self, level: &str) -> Outcome {
        self.levels.take(1)?;
        each_field(level, |key, value| match key {
            "puzzle" => sized(key, value, limits::PUZZLE_BYTES),
            "solution" => sized(key, value, limits::SOLUTION_BYTES),
            "metrics" => {
                sized(key, value, limits::FIELD_BYTES)?;
                self.metrics.take(value.bytes().filter(|&byte| byte == b':').count())
            }
            _ if LEVEL_KEYS.contains(&key) => sized(key, value, limits::FIELD_BYTES),
            _ => Ok(()),
        })
    }

    fn rejected(&mut self, rejected: &str) -> Outcome {
        self.rejected.take(1)?;
        each_field(rejected, |key, value| match key {
            "puzzle" => sized(key, value, limits::PUZZLE_BYTES),
            "id" => sized(key, value, limits::FIELD_BYTES),
            _ => Ok(()),
        })
    }
}

fn sized(key: &str, value: &str, most_bytes: usize) -> Outcome {
    check_size(value, most_bytes).map_err(|excess| format!("its `{key}` is {excess}"))
}

#[cfg(test)]
mod tests {
    use schemars::{JsonSchema, schema_for};

    use super::*;
    use crate::{Campaign, CampaignChapter, Level, Rejected};

    /// Each key that a type reads is given too much, in the place of the `?`.
    fn assert_bounded<T: JsonSchema>(campaign: &str) {
        let huge = "x".repeat(limits::SOLUTION_BYTES.max(limits::REQUIREMENTS_BYTES));
        let with = |key: &str| check(&campaign.replace('?', &format!(r#""{key}":"{huge}""#)));
        for key in schema_for!(T).get("properties").unwrap().as_object().unwrap().keys() {
            assert!(with(key).unwrap_err().contains(key.as_str()), "{key}");
        }
        assert_eq!(with("unknown"), Ok(()));
    }

    #[test]
    fn every_key_that_is_read_has_a_limit() {
        assert_bounded::<Campaign>("{?}");
        assert_bounded::<Rejected>(r#"{"rejected":[{?}]}"#);
        assert_bounded::<CampaignChapter>(r#"{"chapters":[{?}]}"#);
        assert_bounded::<Level>(r#"{"chapters":[{"levels":[{?}]}]}"#);
    }
}
