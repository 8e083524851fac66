//! A family's data on its way through code that does not know the family.

mod tokens;
mod walk;

use std::{borrow::Cow, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use self::tokens::with_whole_numbers;
pub use self::{
    tokens::{check_size, measure},
    walk::{each_field, each_item, take_key},
};
use crate::text::shortened;

/// A `Value` takes up to 150 times the size of its text, so no longer text becomes one.
const VALUE_BYTES: usize = 16 << 10;

/// A JSON document kept as text, which is small and cheap to clone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Json(Arc<RawValue>);

impl Json {
    pub fn of(value: &impl Serialize) -> Self {
        Self(serde_json::value::to_raw_value(value).expect("plain data is JSON").into())
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        parse(self.text())
    }

    /// The same document without white space.
    pub fn compact(&self) -> Self {
        let compact = RawValue::from_string(tokens::compact(self.text()));
        compact.map_or_else(|_| self.clone(), |compact| Self(compact.into()))
    }
}

/// What `read` makes of a text. If it fails, it gets another try with `1.0` as `1`, which would
/// alter a text that is meant to have fractions.
pub fn leniently<T, E>(text: &str, read: impl Fn(&str) -> Result<T, E>) -> Result<T, E> {
    read(text).or_else(|error| with_whole_numbers(text).map_or(Err(error), |whole| read(&whole)))
}

/// Its errors cite no position in a text that the user never saw.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    leniently(text, parse_as_written)
}

fn parse_as_written<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let parsed = if text.len() > VALUE_BYTES {
        serde_json::from_str(text)
    } else {
        parse_plain(text).map_or_else(|| parse_by_value(text), Ok)
    };
    parsed.map_err(|error| {
        let position = format!(" at line {} column {}", error.line(), error.column());
        let message = error.to_string();
        shortened(message.strip_suffix(&position).unwrap_or(&message))
    })
}

/// Its errors are the clearer ones: a list that is too long is not "trailing characters".
fn parse_by_value<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_value(serde_json::from_str(text)?)
}

/// A short cut past a `Value`. With `None`, only [`parse`] can tell.
pub fn parse_plain<T: DeserializeOwned>(text: &str) -> Option<T> {
    is_plain(text).then(|| serde_json::from_str(text).ok())?
}

/// Whether it has no escape, exponent, long number or deep nesting. A `Value` can refuse those,
/// where a direct reader would skip them in a field that it does not know.
fn is_plain(text: &str) -> bool {
    const DEEPEST: u32 = 64;
    const MOST_DIGITS: u32 = 18;
    if text.contains('\\') {
        return false;
    }
    let (mut bytes, mut depth, mut digits) = (text.bytes(), 0u32, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => _ = bytes.find(|&byte| byte == b'"'),
            b'[' | b'{' if depth == DEEPEST => return false,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'e' | b'E' if digits > 0 => return false,
            b'0'..=b'9' if digits == MOST_DIGITS => return false,
            _ => {}
        }
        digits = if byte.is_ascii_digit() { digits + 1 } else { 0 };
    }
    true
}

/// The compact JSON text of plain data.
pub fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data is JSON")
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl JsonSchema for Json {
    fn schema_name() -> Cow<'static, str> {
        "Json".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        true.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    struct Move {
        to: u8,
    }

    #[test]
    fn the_short_cut_changes_no_answer() {
        let (deep, long) = ("[".repeat(200) + &"]".repeat(200), "9".repeat(400));
        let extras = ["1", "true", "1e9", "1e999", r#""\ud800""#, r#""]1e\"""#, &deep, &long];
        let extended = extras.map(|extra| format!(r#"{{"to":1,"other":{extra}}}"#));
        let odd = [r#"{"to":1,"to":2}"#, r#"{"to":256}"#, r#"{"to":-0}"#, "{}", "[3]", "[3,4]"];
        for text in extended.iter().map(String::as_str).chain(odd) {
            let [quick, slow] = [parse::<Move>(text).ok(), parse_by_value(text).ok()];
            assert_eq!(quick, slow, "{text}");
        }
        assert_eq!(parse_plain(r#"{"to": 1, "1e": [true]}"#), Some(Move { to: 1 }));
    }

    #[test]
    fn a_long_text_has_a_short_error_without_a_position() {
        let long = "x".repeat(VALUE_BYTES);
        assert_eq!(parse(&format!(r#"{{"other":"{long}","to":1}}"#)), Ok(Move { to: 1 }));
        let error = parse::<Move>(&format!(r#"{{"to":"{long}"}}"#)).unwrap_err();
        assert!(error.len() < 2_000 && error.ends_with("expected u8"), "{error}");
    }
}
