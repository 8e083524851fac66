//! A puzzle as JSON, with the `family` key that says whose it is.

use levelmill_kit::{
    json::{self, Json, parse_plain},
    limits,
};
use serde::Serialize;

use crate::Family;

/// Refuses the text of a puzzle that is too large to be read.
pub fn check_size(text: &str) -> Result<(), String> {
    json::check_size(text, limits::PUZZLE_BYTES).map_err(|excess| format!("it is {excess}"))
}

pub fn from_json<F: Family>(json: &Json) -> Result<F::Puzzle, String> {
    check_size(json.text())?;
    if let Some(puzzle) = as_written::<F>(json.text()) {
        return Ok(puzzle);
    }
    let (family, rest) = json::take_key(json.text(), "family")?;
    if family.and_then(|name| json::parse::<String>(name).ok()).as_deref() != Some(F::ABOUT.name) {
        return Err(format!("its family is not `{}`", F::ABOUT.name));
    }
    json::parse(&rest)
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
