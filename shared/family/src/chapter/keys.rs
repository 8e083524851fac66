//! Reading keys into a struct, with errors in a designer's words.

use levelmill_kit::{json, text};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::{Map, Value, json};

use super::Defect;

/// Reads a struct whose fields are all optional, with one defect for each key that is wrong.
pub fn read_keys<T: DeserializeOwned>(keys: &Map<String, Value>) -> Result<T, Vec<Defect>> {
    let read = |keys: &Map<String, Value>| {
        T::deserialize(keys).or_else(|error| json::parse(&json::to_text(keys)).map_err(|_| error))
    };
    read(keys).map_err(|whole| {
        let alone = |(key, value): (&String, &Value)| {
            let error = read(&Map::from_iter([(key.clone(), value.clone())])).err()?;
            Some(explain(key, &error.to_string()))
        };
        let defects: Vec<_> = keys.iter().filter_map(alone).collect();
        if defects.is_empty() { vec![explain("", &whole.to_string())] } else { defects }
    })
}

/// Reads a width and a height, for which one number stands for both.
pub fn read_size<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
    let value = Value::deserialize(from)?;
    let sides = if value.is_number() { json!([value, value]) } else { value.clone() };
    let cause = format!("{value} is no size; write [width, height], such as [6, 6]");
    T::deserialize(sides).map_err(|_| D::Error::custom(cause))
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
