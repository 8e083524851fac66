//! The families that a build knows, each behind a trait object, and files of their puzzles.
//!
//! This crate is internal to levelmill and has no stable interface.

pub mod collection;
mod config;
mod family;
mod puzzle;
mod unit;

use std::sync::Arc;

use levelmill_family::{
    chapter::{BREATHERS, Chapter, Defect},
    tagged,
};
use levelmill_kit::{json::Json, text};
use serde::Deserialize;

pub use levelmill_family::Solved;
pub use levelmill_play::Opener;

pub use self::{
    family::{AnyFamily, ErasedFamily},
    puzzle::{AnyPuzzle, ErasedPuzzle},
};

#[derive(Clone, Copy)]
pub struct Registry {
    families: &'static [&'static dyn AnyFamily],
    /// The family of a chapter that names none, if not the first.
    default: Option<&'static str>,
}

impl Registry {
    /// The first family is the default.
    pub const fn new(families: &'static [&'static dyn AnyFamily]) -> Self {
        Self { families, default: None }
    }

    pub fn with_default(self, name: &str) -> Result<Self, String> {
        Ok(Self { default: Some(self.get(name)?.about().name), ..self })
    }

    pub fn all(self) -> impl Iterator<Item = &'static dyn AnyFamily> {
        self.families.iter().copied()
    }

    pub fn default_name(self) -> &'static str {
        self.default.unwrap_or_else(|| self.families[0].about().name)
    }

    pub fn get(self, name: &str) -> Result<&'static dyn AnyFamily, String> {
        self.all().find(|family| family.about().name == name).ok_or_else(|| {
            let names: Vec<_> = self.all().map(|family| family.about().name).collect();
            format!(
                "there is no family `{}`; use {}, or the program that was built with that game",
                text::printable(&text::shortened(name)),
                names.join(", ")
            )
        })
    }

    /// A puzzle object of whichever family it names.
    pub fn puzzle(self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String> {
        #[derive(Deserialize)]
        struct Tagged {
            family: String,
        }
        tagged::check_size(json.text())?;
        self.get(&json.parse::<Tagged>()?.family)?.puzzle(json)
    }

    /// Checks a chapter by itself, and fills in its family's defaults.
    pub fn resolve(self, chapter: &mut Chapter) -> Result<(), Vec<Defect>> {
        let family = self
            .get(&chapter.family)
            .map_err(|cause| vec![Defect::new("family", cause, "name one of these")])?;
        let defects = chapter.defects(family.about());
        if !defects.is_empty() {
            return Err(defects);
        }
        let (settings, easy) = (family.resolve(chapter)?, chapter.for_breathers());
        let blame = |defect: Defect| {
            Defect::new(BREATHERS, format!("in its breathers, {}", defect.cause), defect.fix)
        };
        if let Some((breathers, easy)) = chapter.requirements.breathers.as_mut().zip(easy) {
            let resolved = family.resolve(&easy);
            breathers.settings =
                Some(resolved.map_err(|defects| Vec::from_iter(defects.into_iter().map(blame)))?);
        }
        chapter.requirements.settings = settings;
        Ok(())
    }
}
