//! A game's chapter keys, and the spec to start from.

use std::borrow::Cow;

use levelmill_family::{
    Family,
    chapter::{ChapterConfig, Defect},
};
use levelmill_kit::{rng::Rng, verdict::Verdict};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::{Map, Value, json};

use super::{Defaults, puzzle::Puzzle, search::reference_depth};
use crate::Game;

/// A default starter takes its depths from this many random puzzles.
const SAMPLES: u64 = 40;
/// It stops at this many that are too big to solve, since those take long.
const MOST_UNKNOWN: usize = 8;
const NO_SAMPLE: &str = "\
    # No random puzzle could be solved, so these depths are a guess. If no level is found,\n\
    # raise `max_states`, or give the game a `lower_bound` or a `starting_from`.\n";

/// A game's settings, with every key optional and no other allowed.
pub struct Settings<G: Game>(pub G::Settings);

impl<G: Game> Settings<G> {
    /// `()` has none.
    fn keys(&self) -> Map<String, Value> {
        match serde_json::to_value(&self.0) {
            Ok(Value::Object(keys)) => keys,
            _ => Map::new(),
        }
    }
}

impl<G: Game> Default for Settings<G> {
    fn default() -> Self {
        Self(G::Settings::default())
    }
}

impl<G: Game> Serialize for Settings<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.keys().serialize(serializer)
    }
}

impl<'de, G: Game> Deserialize<'de> for Settings<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (given, mut keys) = (Map::deserialize(deserializer)?, Self::default().keys());
        if given.is_empty() {
            return Ok(Self::default());
        }
        for (key, value) in given {
            *keys
                .get_mut(&key)
                .ok_or_else(|| D::Error::custom(format!("unknown key `{key}`")))? = value;
        }
        serde_json::from_value(keys.into()).map(Self).map_err(D::Error::custom)
    }
}

impl<G: Game> JsonSchema for Settings<G> {
    fn schema_name() -> Cow<'static, str> {
        G::NAME.into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let keys = Self::default().keys().into_iter();
        let keys: Map<_, _> = keys.map(|(key, value)| (key, json!({"default": value}))).collect();
        json_schema!({"type": "object", "properties": keys})
    }
}

pub fn resolve<G: Game>(config: &mut ChapterConfig<Settings<G>>) -> Vec<Defect> {
    let invalid = G::validate_settings(&config.settings.0).err();
    let own =
        invalid.map(|invalid| Defect::new(invalid.key, invalid.to_string(), "change its value"));
    let minimal = config.minimal.then(|| {
        Defect::new(
            "minimal",
            format!("{} has no test of whether every piece matters", G::NAME),
            "leave `minimal` out",
        )
    });
    own.into_iter().chain(minimal).collect()
}

pub fn starter<G: Game>() -> String {
    if let Some(own) = G::STARTER {
        return own.into();
    }
    let (mut depths, mut unknown) = (Vec::new(), 0);
    for verdict in (0..SAMPLES).filter_map(sample::<G>) {
        unknown += usize::from(verdict == Verdict::Unknown);
        depths.extend(verdict.solved().filter(|&depth| depth > 0));
        if unknown == MOST_UNKNOWN {
            break;
        }
    }
    let warning = if depths.is_empty() && unknown > 0 { NO_SAMPLE } else { "" };
    let (least, most) = depths.iter().min().zip(depths.iter().max()).unwrap_or((&1, &5));
    let keys = Settings::<G>::default().keys().into_iter();
    let plain = keys.filter(|(_, value)| !value.is_null() && !value.is_object());
    let keys: String = plain.map(|(key, value)| format!("# {key} = {value}\n")).collect();
    format!(
        "name = \"First levels\"\nseed = 1\n\n[[chapter]]\nname = \"Beginning\"\nfamily = \"{}\"\n\
         levels = 5\n{warning}depth = [{least}, {most}]\n{keys}",
        G::NAME
    )
}

fn sample<G: Game>(seed: u64) -> Option<Verdict<u32>> {
    let settings = G::Settings::default();
    let game = G::random(&settings, &mut Rng::new(seed))?;
    game.validate().and_then(|()| game.check(&settings)).ok()?;
    Some(reference_depth(&Puzzle::new(game), Defaults::<G>::ABOUT.max_states))
}
