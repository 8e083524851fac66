//! The campaign file.
//!
//! This crate is internal to levelmill and has no stable interface.

mod alternatives;
mod bounds;
mod layout;

use std::collections::BTreeMap;

use levelmill_family::{
    Metrics,
    chapter::{Chapter, Requirements},
    depth_or_metric,
    search::{Candidate, DEPTH},
};
use levelmill_kit::{
    json::{Json, leniently},
    limits, text,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use self::alternatives::{AlternativeChapter, Alternatives};

/// The version of the file's layout.
pub const FORMAT: u32 = 1;

/// A campaign: chapters of proven levels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Campaign {
    /// The version of this layout.
    pub format: u32,
    pub name: String,
    /// False if a chapter has fewer levels than it asks for.
    pub complete: bool,
    /// A whole number, written as a string because it can pass 2^53.
    #[serde(default)]
    pub seed: String,
    /// The version of the search that assembled the campaign; the highest, if its families differ.
    #[serde(default)]
    pub search: u32,
    /// The version of each family's search, if they differ.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub searches: BTreeMap<String, u32>,
    /// A hash of what the spec asked for, efforts aside.
    #[serde(default)]
    pub spec: String,
    /// Levels that never appear, in later editions either.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Rejected>,
    pub chapters: Vec<CampaignChapter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CampaignChapter {
    pub name: String,
    pub family: String,
    /// Without them the levels can be played, but not verified.
    pub requirements: Option<Requirements>,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    /// 12 hex digits that depend on the puzzle alone.
    pub id: String,
    /// The level's slot, counted from 1 across the campaign. A gap leaves its number out.
    pub number: u32,
    /// The title of one of the designer's own puzzles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The id of the rejected level whose slot this one took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// An easy level between the others, on a ramp of its own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub breather: bool,
    /// The designer's own puzzle in a generated chapter, whose keys do not bind it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own: bool,
    /// It was made before its chapter's keys changed, and they do not bind it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carried: bool,
    /// It stays when a later edition makes its chapter again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub locked: bool,
    /// The moves that the solution takes, in the family's unit.
    pub depth: u32,
    /// Whether no solution is shorter.
    pub proven: bool,
    pub stars: Stars,
    pub puzzle: Json,
    pub solution: Json,
    #[serde(default)]
    pub metrics: Metrics,
}

/// The most moves that earn three stars, and two. Any solution earns one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stars {
    pub three: u32,
    pub two: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rejected {
    pub id: String,
    /// Known if the level was in a kept campaign. No later level is like it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub puzzle: Option<Json>,
}

impl Stars {
    pub fn at(depth: u32) -> Self {
        Self { three: depth, two: depth.saturating_add(depth.saturating_mul(2).div_ceil(5).max(2)) }
    }

    /// The stars for a solution of this many moves.
    pub fn earned(self, moves: u32) -> u32 {
        1 + u32::from(moves <= self.two) + u32::from(moves <= self.three)
    }
}

impl Level {
    pub fn new(id: String, number: u32, candidate: Candidate) -> Self {
        let Candidate { depth, proven, puzzle, solution, metrics } = candidate;
        let stars = Stars::at(depth);
        Self {
            id,
            number,
            name: None,
            replaces: None,
            breather: false,
            own: false,
            carried: false,
            locked: false,
            depth,
            proven,
            stars,
            puzzle,
            solution,
            metrics,
        }
    }

    /// The depth or a metric.
    pub fn value(&self, name: &str) -> Option<u64> {
        depth_or_metric(name, self.depth, &self.metrics)
    }

    /// The metric that orders it, on a track that is ordered by this one.
    pub fn ordered_by<'a>(&self, metric: &'a str) -> &'a str {
        if self.breather { DEPTH } else { metric }
    }

    pub fn is_exempt(&self) -> bool {
        self.own || self.carried
    }

    /// The title of an own puzzle. One that had none in its file is named by its position there.
    pub fn title(&self) -> Option<&str> {
        self.name.as_deref().filter(|name| name.parse::<u32>().is_err())
    }
}

impl CampaignChapter {
    pub fn chapter(&self) -> Option<Chapter> {
        let requirements = self.requirements.clone()?;
        Some(Chapter { name: self.name.clone(), family: self.family.clone(), requirements })
    }

    /// How many levels it has when it is complete.
    pub fn slots(&self) -> u32 {
        self.requirements.as_ref().map_or(self.levels.len() as u32, |asked| asked.levels)
    }
}

impl Campaign {
    pub const FILE: &str = "campaign.json";

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        Self::parse_text(&text::decode(bytes)?)
    }

    pub fn parse_text(text: &str) -> Result<Self, String> {
        leniently(text, Self::parse_as_written)
    }

    fn parse_as_written(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned<'a> {
            #[serde(borrow)]
            format: &'a RawValue,
        }
        if !text.trim_start().starts_with('{') {
            return Err(
                "it is no campaign file, which starts with `{` and has no title above it".into()
            );
        }
        let unreadable = |error: serde_json::Error| {
            let cause = text::printable(&text::shortened(&error.to_string()));
            format!("it is no campaign file: {cause}")
        };
        let Versioned { format } = serde_json::from_str(text).map_err(unreadable)?;
        let format: u64 = (format.get().parse())
            .map_err(|_| "it is no campaign file: its `format` is no whole number")?;
        if format != u64::from(FORMAT) {
            return Err(format!(
                "it has format {format}, and this levelmill reads format {FORMAT}; upgrade levelmill"
            ));
        }
        bounds::check(text)?;
        let campaign: Self = serde_json::from_str(text).map_err(unreadable)?;
        // Each of `verify`'s findings repeats them.
        let is_long = |name: &str| name.chars().count() > limits::NAME_CHARS;
        if campaign
            .chapters
            .iter()
            .any(|chapter| is_long(&chapter.name) || is_long(&chapter.family))
            || campaign.levels().any(|(_, level)| is_long(&level.id))
        {
            let most = limits::NAME_CHARS;
            return Err(format!(
                "a chapter's name or family, or a level's id, is longer than {most} characters"
            ));
        }
        Ok(campaign)
    }

    /// Refuses a campaign whose file would be too large in some part to be read again.
    pub fn check_bounds(&self) -> Result<(), String> {
        bounds::check(&String::from_utf8_lossy(&self.to_bytes()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        layout::to_bytes(self)
    }

    /// The number of each chapter's first slot.
    pub fn first_numbers(&self) -> impl Iterator<Item = u64> {
        self.chapters.iter().scan(1, |next, chapter| {
            let first = *next;
            *next += u64::from(chapter.slots());
            Some(first)
        })
    }

    pub fn levels(&self) -> impl Iterator<Item = (&CampaignChapter, &Level)> {
        self.chapters
            .iter()
            .flat_map(|chapter| chapter.levels.iter().map(move |level| (chapter, level)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_stars_allow_four_tenths_more_and_at_least_two() {
        assert_eq!([1, 13, 40].map(|depth| Stars::at(depth).two), [3, 19, 56]);
        assert_eq!([13, 14, 19, 20].map(|moves| Stars::at(13).earned(moves)), [3, 2, 2, 1]);
    }

    #[test]
    fn a_title_line_is_named() {
        assert!(Campaign::parse(b"My levels\n{}").unwrap_err().contains("no title"));
    }

    #[test]
    fn a_later_format_asks_for_an_upgrade() {
        assert!(Campaign::parse(br#"{"format": 2}"#).unwrap_err().contains("upgrade"));
    }
}
