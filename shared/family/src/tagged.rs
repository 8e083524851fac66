//! A puzzle as JSON, with the `family` key that says whose it is.

use levelmill_kit::json::{Json, parse_plain};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Family;

pub fn from_json<F: Family>(json: &Json) -> Result<F::Puzzle, String> {
    if let Some(puzzle) = as_written::<F>(json.text()) {
        return Ok(puzzle);
    }
    let mut object: Map<String, Value> = json.parse_by_value()?;
    if object.shift_remove("family").as_ref().and_then(Value::as_str) != Some(F::ABOUT.name) {
        return Err(format!("its family is not `{}`", F::ABOUT.name));
    }
    serde_json::from_value(object.into()).map_err(|error| error.to_string())
}

/// A short cut for valid puzzles that start with their family, as [`to_json`] writes them.
fn as_written<F: Family>(text: &str) -> Option<F::Puzzle> {
    let rest = text.strip_prefix(r#"{"family":""#)?.strip_prefix(F::ABOUT.name)?;
    let rest = rest.strip_prefix(r#"","#).filter(|rest| !rest.contains(r#""family""#))?;
    parse_plain(&["{", rest].concat())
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
