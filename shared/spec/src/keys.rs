//! The keys of a spec as the designer writes them. The JSON Schema comes from these types.

use std::collections::BTreeMap;

use levelmill_family::chapter::{Depth, Similarity};
use levelmill_kit::range::Range;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::Value;

/// The keys above the first chapter.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TopKeys {
    /// The campaign's name.
    pub name: Option<String>,
    /// Another seed gives other levels. Past 2^63, write it as a string.
    pub seed: Option<Seed>,
    /// A campaign file, or its folder, whose levels stay exactly as they are.
    pub keep: Option<String>,
    /// The ids of levels that never appear, in later editions either.
    pub reject: Vec<String>,
    /// The ids of levels that stay when their chapter is made again, in later editions too.
    pub lock: Vec<String>,
    /// The ids of levels that an earlier edition locked, and that may go.
    pub unlock: Vec<String>,
    /// The ids of alternatives of the kept campaign. Each takes the slot that it was made for.
    pub pick: Vec<String>,
    /// Campaign files, or their folders; no level is like one of theirs.
    pub avoid: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a seed is a whole number from 0 up")]
pub enum Seed {
    Number(u64),
    Text(String),
}

/// The keys that a chapter of any family has.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChapterKeys {
    /// Unique in the campaign. It seeds the chapter's levels.
    pub name: Option<String>,
    /// The kind of puzzle.
    pub family: Option<String>,
    /// How many levels to make.
    pub levels: Option<u32>,
    /// The range that the levels climb through, or "deepest" for a hunt.
    pub depth: Option<Depth>,
    /// The most work to spend on one level. One unit is about a millisecond of one core.
    pub effort: Option<u64>,
    /// The most threads that a hunt can keep busy. A narrower one builds on its records sooner.
    pub hunt_width: Option<u32>,
    /// Each level is the best of this many.
    pub candidates: Option<u32>,
    /// The metrics that choose among candidates: the most, or with a leading `-` the least.
    pub prefer: Vec<String>,
    /// Bounds on metrics.
    pub require: BTreeMap<String, Range>,
    /// The largest map allowed.
    pub max_states: Option<u64>,
    /// How alike a level may be to an earlier one, from 0 to 1.
    pub max_similarity: Option<Similarity>,
    /// Every piece must matter.
    pub minimal: bool,
    /// Chapters of one track share a ramp. By default each family is a track.
    pub track: Option<String>,
    /// The metric that the track rises in.
    pub order_by: Option<String>,
    /// A file of your own puzzles, placed in its order instead of generated ones.
    pub puzzles: Option<String>,
    /// Files of one puzzle each, by the place in the chapter that it takes, counted from 1.
    pub own: BTreeMap<String, String>,
    /// How many runners-up to keep for each slot, in alternatives.json.
    pub alternatives: u32,
    /// Makes some of the levels easy ones, on a ramp of their own.
    pub breathers: Option<BreatherKeys>,
    /// Its name in the kept campaign, if it is both renamed and changed.
    pub was: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { every = 4, depth = [5, 8] }")]
pub struct BreatherKeys {
    /// With 4, the fourth level is a breather, the eighth, and so on.
    pub every: u32,
    /// The range that the breathers climb through.
    pub depth: Range,
}

/// The names of an object schema's properties.
pub(crate) fn names(schema: &Schema) -> Vec<String> {
    let properties = schema.get("properties").and_then(Value::as_object);
    properties.map(|properties| properties.keys().cloned().collect()).unwrap_or_default()
}

pub(crate) fn names_of<T: JsonSchema>() -> Vec<String> {
    names(&T::json_schema(&mut SchemaGenerator::default()))
}
