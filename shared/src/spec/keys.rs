//! The keys of a spec as the designer writes them. The JSON Schema comes from these types.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use super::{Depth, Similarity};
use crate::{family::Defect, range::Range, text};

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
}

/// The names of an object schema's properties.
pub(super) fn names(schema: &Schema) -> Vec<String> {
    let properties = schema.get("properties").and_then(Value::as_object);
    properties.map(|properties| properties.keys().cloned().collect()).unwrap_or_default()
}

pub(super) fn names_of<T: JsonSchema>() -> Vec<String> {
    names(&T::json_schema(&mut SchemaGenerator::default()))
}

/// Reads a struct whose fields are all optional, with one defect for each key that is wrong.
pub(crate) fn read_keys<T: DeserializeOwned>(keys: &Map<String, Value>) -> Result<T, Vec<Defect>> {
    T::deserialize(keys).map_err(|whole| {
        let alone = |(key, value): (&String, &Value)| {
            let error = T::deserialize(&Map::from_iter([(key.clone(), value.clone())])).err()?;
            Some(explain(key, &error.to_string()))
        };
        let defects: Vec<_> = keys.iter().filter_map(alone).collect();
        if defects.is_empty() { vec![explain("", &whole.to_string())] } else { defects }
    })
}

/// Puts one of serde's messages in a designer's words, as a cause and a fix.
fn explain(key: &str, message: &str) -> Defect {
    let mut message = text::printable(message);
    for (jargon, words) in [
        ("u64", "a whole number from 0 up"),
        ("u32", "a whole number from 0 to 4294967295"),
        ("u8", "a whole number from 0 to 255"),
        ("a sequence", "a list in square brackets"),
        ("a boolean", "true or false"),
        ("a map", "a table such as { name = 1 }"),
        ("a string", "text in quotes"),
    ] {
        message = message.replace(&format!("expected {jargon}"), &format!("expected {words}"));
    }
    let (cause, fix) = match (message.split_once("; "), message.split_once(", expected ")) {
        (Some((cause, fix)), _) => (cause.to_owned(), fix.to_owned()),
        (_, Some((cause, wanted))) => {
            (cause.replace("variant", "value"), format!("write {wanted}"))
        }
        _ => (message, "correct the value".to_owned()),
    };
    Defect::new(key, format!("`{key}`: {cause}"), fix)
}
