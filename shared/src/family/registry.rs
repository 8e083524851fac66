//! The families that a build knows.

use std::sync::Arc;

use serde::Deserialize;

use super::{AnyFamily, AnyPuzzle};
use crate::{json::Json, text};

/// The first family is the default.
#[derive(Clone, Copy)]
pub struct Registry(pub &'static [&'static dyn AnyFamily]);

impl Registry {
    pub fn all(self) -> impl Iterator<Item = &'static dyn AnyFamily> {
        self.0.iter().copied()
    }

    pub fn default_name(self) -> &'static str {
        self.all().next().map_or("", |family| family.about().name)
    }

    pub fn get(self, name: &str) -> Result<&'static dyn AnyFamily, String> {
        self.all().find(|family| family.about().name == name).ok_or_else(|| {
            let names: Vec<_> = self.all().map(|family| family.about().name).collect();
            format!("there is no family `{}`; use {}", text::printable(name), names.join(", "))
        })
    }

    /// A puzzle object of whichever family it names.
    pub fn puzzle(self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String> {
        #[derive(Deserialize)]
        struct Tagged {
            family: String,
        }
        self.get(&json.parse::<Tagged>()?.family)?.puzzle(json)
    }
}
