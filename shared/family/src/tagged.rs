//! A puzzle as JSON, with the `family` key that says whose it is.

use levelmill_kit::json::Json;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Family;

pub fn from_json<F: Family>(json: &Json) -> Result<F::Puzzle, String> {
    let mut object: Map<String, Value> = json.parse()?;
    if object.shift_remove("family").as_ref().and_then(Value::as_str) != Some(F::ABOUT.name) {
        return Err(format!("its family is not `{}`", F::ABOUT.name));
    }
    serde_json::from_value(object.into()).map_err(|error| error.to_string())
}

pub fn to_json<F: Family>(puzzle: &F::Puzzle) -> Json {
    #[derive(Serialize)]
    struct Tagged<'a, P> {
        family: &'static str,
        #[serde(flatten)]
        puzzle: &'a P,
    }
    Json::of(&Tagged { family: F::ABOUT.name, puzzle })
}
