//! A game's puzzle and solution as JSON.

use std::borrow::Cow;

use levelmill_kit::{json, rng::Rng};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::{Map, Value, value::RawValue};

use super::guarded;
use crate::Game;

/// The key of a puzzle whose own JSON is no object, or has a key that the seam needs.
const WRAPPED: &str = "puzzle";
const TAPE: &str = "$tape";
/// A longer tape is dropped, to keep an outcome small.
const MOST_DRAWS: usize = 4_096;
const TRIAL_PUZZLES: usize = 8;

#[derive(Clone)]
pub struct Puzzle<G> {
    pub game: G,
    /// The draws that `Game::random` made it from, for a climb to edit. Levels have none.
    pub tape: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Solution<M>(pub Vec<M>);

impl<G: Game> Puzzle<G> {
    pub fn new(game: G) -> Self {
        Self { game, tape: Vec::new() }
    }

    /// A game need not have a `validate`, so the puzzle is also tried out.
    pub fn checked(game: G) -> Result<Self, String> {
        let try_out = || {
            game.validate().map_err(|invalid| invalid.to_string())?;
            let start = game.normalise(game.start());
            _ = (game.is_won(&start), game.moves(&start));
            game.picture(&game.start()).check()
        };
        guarded::<G, _>(try_out)??;
        Ok(Self::new(game))
    }

    /// From text, since a `Value` would swell with the keys that the game passes over.
    fn read(text: &str) -> Result<Self, String> {
        let (tape, object) = json::take_key(text, TAPE)?;
        let own = match json::take_key(&object, WRAPPED)? {
            (Some(wrapped), others) if others == "{}" => wrapped,
            _ => &object,
        };
        let puzzle = Self::checked(json::parse(own)?)?;
        Ok(Self { tape: tape.map_or(Ok(Vec::new()), json::parse)?, ..puzzle })
    }
}

impl<G: Game> Serialize for Puzzle<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = match serde_json::to_value(&self.game).map_err(ser::Error::custom)? {
            Value::Object(own) if !own.contains_key("family") && !is_wrapped(&own) => own,
            other => Map::from_iter([(WRAPPED.into(), other)]),
        };
        if (1..=MOST_DRAWS).contains(&self.tape.len()) {
            object.insert(TAPE.into(), self.tape.clone().into());
        }
        object.serialize(serializer)
    }
}

impl<'de, G: Game> Deserialize<'de> for Puzzle<G> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(Box::<RawValue>::deserialize(deserializer)?.get()).map_err(de::Error::custom)
    }
}

/// Takes a few random puzzles through JSON, as a worker's results will go.
pub fn try_random<G: Game>() -> Result<(), String> {
    let (settings, mut rng) = (G::Settings::default(), Rng::new(0));
    let games = (0..TRIAL_PUZZLES).filter_map(|_| G::random(&settings, &mut rng));
    games.filter(|game| game.validate().is_ok()).try_for_each(|game| {
        let write = |puzzle: &Puzzle<G>| {
            serde_json::to_string(puzzle).map_err(|error| format!("it is no JSON: {error}"))
        };
        let text = write(&Puzzle::checked(game)?)?;
        let read = serde_json::from_str(&text)
            .map_err(|error| format!("its JSON cannot be read: {error}"))?;
        let unstable = "its JSON differs each time, as that of a `HashSet` or `HashMap` does";
        if write(&read)? == text { Ok(()) } else { Err(unstable.into()) }
    })
}

fn is_wrapped(object: &Map<String, Value>) -> bool {
    object.len() == 1 && object.contains_key(WRAPPED)
}

impl<G> JsonSchema for Puzzle<G> {
    fn schema_name() -> Cow<'static, str> {
        "Puzzle".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object"})
    }
}

impl<M> JsonSchema for Solution<M> {
    fn schema_name() -> Cow<'static, str> {
        "Solution".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "array"})
    }
}
