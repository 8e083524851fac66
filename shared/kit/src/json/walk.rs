//! Going through an object or a list one part at a time, with each part left as text.

use std::fmt;

use serde::{
    Deserializer as _,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Deserializer, value::RawValue};

use super::to_text;

type Outcome = Result<(), String>;

/// Shows `visit` each key of an object with its value, until it fails.
pub fn each_field<'a>(text: &'a str, mut visit: impl FnMut(&str, &'a str) -> Outcome) -> Outcome {
    walk(text, '{', "it is no JSON object", &mut visit)
}

/// Shows `visit` each item of a list, until it fails.
pub fn each_item<'a>(text: &'a str, mut visit: impl FnMut(&'a str) -> Outcome) -> Outcome {
    walk(text, '[', "it is no JSON list", &mut |_, item| visit(item))
}

/// The value of a key, and the object without it.
pub fn take_key<'a>(text: &'a str, wanted: &str) -> Result<(Option<&'a str>, String), String> {
    let (mut found, mut rest) = (None, String::with_capacity(text.len()));
    rest.push('{');
    each_field(text, |key, value| {
        if key == wanted {
            found = Some(value);
        } else {
            rest.extend([if rest.len() > 1 { "," } else { "" }, &to_text(&key), ":", value]);
        }
        Ok(())
    })?;
    rest.push('}');
    Ok((found, rest))
}

type Visit<'a, 'b> = &'b mut dyn FnMut(&str, &'a str) -> Outcome;

fn walk<'a>(text: &'a str, bracket: char, otherwise: &str, visit: Visit<'a, '_>) -> Outcome {
    // Serde's own message would repeat the whole of a string.
    if !text.trim_start().starts_with(bracket) {
        return Err(otherwise.into());
    }
    let (mut reader, mut walker) = (Deserializer::from_str(text), Walker { visit, refusal: None });
    let walked = reader.deserialize_any(&mut walker).and_then(|()| reader.end());
    walked.map_err(|error| walker.refusal.unwrap_or_else(|| error.to_string()))
}

struct Walker<'a, 'b> {
    visit: Visit<'a, 'b>,
    /// Kept out of serde's error, which would add a position to it.
    refusal: Option<String>,
}

impl<'a> Walker<'a, '_> {
    fn show<E: Error>(&mut self, key: &str, value: &'a RawValue) -> Result<(), E> {
        (self.visit)(key, value.get()).map_err(|refusal| {
            self.refusal = Some(refusal);
            E::custom("refused")
        })
    }
}

impl<'a> Visitor<'a> for &mut Walker<'a, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((key, value)) = map.next_entry::<String, _>()? {
            self.show(&key, value)?;
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.show("", item)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_taken_however_it_is_spelt_and_only_from_the_top() {
        let text = r#" {"\"": [ 1 ], "\u0061": {"a": 2}, "b": {"a": 3}} "#;
        let rest = r#"{"\"":[ 1 ],"b":{"a": 3}}"#.to_owned();
        assert_eq!(take_key(text, "a"), Ok((Some(r#"{"a": 2}"#), rest)));
        assert_eq!(take_key("{}", "a"), Ok((None, "{}".into())));
        assert_eq!(take_key("[]", "a"), Err("it is no JSON object".into()));
    }

    #[test]
    fn a_refusal_comes_back_as_it_is_and_broken_json_with_its_line() {
        assert_eq!(each_item("[1, 2]", |item| Err(item.into())), Err("1".into()));
        assert!(each_item("[1]\n]", |_| Ok(())).unwrap_err().contains("line 2"));
    }
}
