//! A chapter with every default filled in, as plans, units and campaign files carry it.

mod breathers;
mod config;
mod defects;
mod keys;
pub mod template;
mod window;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use levelmill_kit::{json::Json, limits, range::Range};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::{Map, Value};

pub use self::{
    breathers::{BREATHERS, Breathers},
    config::ChapterConfig,
    defects::{Defect, name_defect},
    keys::{read_keys, read_size},
};
use crate::{
    About,
    likeness::Standing,
    search::{Candidate, DEPTH},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chapter {
    pub name: String,
    pub family: String,
    pub requirements: Requirements,
}

/// What a chapter asks for. The keys mean what they do in a spec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Requirements {
    pub levels: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,
    pub track: String,
    pub order_by: String,
    /// For a hunt, the effort that repeats it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hunt_width: Option<u32>,
    pub candidates: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prefer: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub require: BTreeMap<String, Range>,
    pub max_states: u64,
    pub max_similarity: Similarity,
    pub minimal: bool,
    /// The levels are the designer's own: they are proven, but held to no settings or checks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub authored: bool,
    /// How many runners-up each slot is to have.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub alternatives: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub breathers: Option<Breathers>,
    /// Levels were placed by hand or carried over, so they rise but need not lie within their marks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub arranged: bool,
    /// The family's own keys.
    pub settings: Map<String, Value>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Within(Range),
    Deepest,
}

/// A share from 0 to 1, held in whole thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Similarity(pub u32);

impl Chapter {
    pub fn is_hunt(&self) -> bool {
        self.requirements.depth == Some(Depth::Deepest)
    }

    /// The depths that its levels may have.
    pub fn depths(&self) -> Range {
        match self.requirements.depth {
            Some(Depth::Within(range)) => range,
            _ => Range::new(u64::from(!self.requirements.authored), limits::DEPTH),
        }
    }

    /// The keys that decide which levels it takes, in a fixed order.
    pub fn deciding_keys(&self) -> BTreeMap<String, Value> {
        let mut asked = self.requirements.clone();
        asked.breathers.iter_mut().for_each(|breathers| breathers.settings = None);
        let settings = std::mem::take(&mut asked.settings);
        let mut keys: BTreeMap<String, Value> = Json::of(&asked).parse().unwrap_or_default();
        for key in ["effort", "track", "alternatives", "arranged", "settings"] {
            keys.remove(key);
        }
        keys.extend(settings);
        keys.insert("family".into(), self.family.clone().into());
        keys
    }

    /// The keys in which two chapters ask for other levels, the family first.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let (own, theirs) = (self.deciding_keys(), other.deciding_keys());
        let keys = BTreeSet::from_iter(own.keys().chain(theirs.keys()));
        let mut keys =
            Vec::from_iter(keys.into_iter().filter(|&key| own.get(key) != theirs.get(key)));
        keys.sort_by_key(|&key| key != "family");
        keys.into_iter().map(|key| if key == "authored" { "puzzles" } else { key }.into()).collect()
    }

    /// What a level is held to that the chapter's keys do not bind: it is solved and measured.
    pub fn for_exempt(&self, about: &About) -> Self {
        let requirements = Requirements {
            depth: None,
            require: BTreeMap::new(),
            max_states: self.requirements.max_states.max(about.solve_states),
            minimal: false,
            authored: true,
            breathers: None,
            settings: Map::new(),
            ..self.requirements.clone()
        };
        Self { requirements, ..self.clone() }
    }

    /// The first bound of `depth` and `require` that a level breaks, in words.
    pub fn breach(&self, level: &Candidate) -> Option<String> {
        let required =
            self.requirements.require.iter().map(|(name, &range)| (name.as_str(), range));
        [(DEPTH, self.depths())].into_iter().chain(required).find_map(|(name, range)| {
            match level.value(name) {
                Some(value) if range.contains(value) => None,
                Some(value) => {
                    Some(format!("its {name} is {value}, and the chapter asks for {range}"))
                }
                None => Some(format!("its {name} is not known, and the chapter asks for {range}")),
            }
        })
    }

    pub fn standing(&self, number: u32) -> Standing {
        Standing { number, max_similarity: self.requirements.max_similarity.0 }
    }

    pub fn config<S>(&self, settings: S) -> ChapterConfig<S> {
        let asked = &self.requirements;
        ChapterConfig {
            settings,
            levels: asked.main_levels(),
            depth: self.depths(),
            hunt: self.is_hunt(),
            order_by: asked.order_by.clone(),
            require: asked.require.clone(),
            prefer: asked.prefer.clone(),
            max_states: asked.max_states,
            minimal: asked.minimal,
            authored: asked.authored,
        }
    }
}

impl Serialize for Depth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Within(range) => range.serialize(serializer),
            Self::Deepest => "deepest".serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Depth {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(word) if word.eq_ignore_ascii_case("deepest") => Ok(Self::Deepest),
            Value::String(word) => Err(D::Error::custom(format!(
                "{word:?} is no depth; write a number, [min, max] or \"deepest\""
            ))),
            value => Range::from_value(&value).map(Self::Within).map_err(D::Error::custom),
        }
    }
}

impl JsonSchema for Depth {
    fn schema_name() -> Cow<'static, str> {
        "Depth".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<Range>(), {"const": "deepest"}]})
    }
}

impl Serialize for Similarity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (f64::from(self.0) / 1000.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Similarity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        match value.as_f64() {
            Some(share) if (0.0..=1.0).contains(&share) => {
                Ok(Self((share * 1000.0).round() as u32))
            }
            _ => Err(D::Error::custom(format!(
                "{value} is no share; write a number from 0 to 1, such as 0.7"
            ))),
        }
    }
}

impl JsonSchema for Similarity {
    fn schema_name() -> Cow<'static, str> {
        "Similarity".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number", "minimum": 0, "maximum": 1})
    }
}
