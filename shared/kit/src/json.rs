//! A family's data on its way through code that does not know the family.

use std::{borrow::Cow, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;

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
        // Through a value, so that errors cite no position in a text that the user never saw.
        let value = serde_json::from_str(self.text()).map_err(|error| error.to_string())?;
        serde_json::from_value(value).map_err(|error| error.to_string())
    }

    /// The same document without white space.
    pub fn compact(&self) -> Self {
        self.parse::<serde_json::Value>().map_or_else(|_| self.clone(), |value| Self::of(&value))
    }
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
