//! The designer's spec: its keys, its validation, and errors that point at the line.
//!
//! This crate is internal to levelmill and has no stable interface.

mod definition;
mod fingerprint;
mod keys;
mod parse;
mod problem;
mod ramp;
mod tables;

use std::collections::BTreeSet;

use levelmill_family::chapter::Chapter;

pub use self::{
    definition::{DefinitionError, check_definitions},
    fingerprint::{FingerprintError, Fingerprints},
    keys::{ChapterKeys, TopKeys},
    parse::authored_chapter,
    problem::{Places, SpecError},
    ramp::ramp_defects,
};

/// A spec that has been read and found sound. The files that it names are still unread.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub seed: u64,
    pub chapters: Vec<Chapter>,
    /// For each chapter, the file of the designer's own puzzles.
    pub authored: Vec<Option<String>>,
    pub keep: Option<String>,
    pub reject: BTreeSet<String>,
    pub avoid: Vec<String>,
    pub places: Places,
}

impl Spec {
    /// The files that the spec names: the chapter if one does, the key, and the path as written.
    pub fn files(&self) -> impl Iterator<Item = (Option<usize>, &'static str, &str)> {
        let kept = self.keep.iter().map(|path| (None, "keep", path.as_str()));
        let avoided = self.avoid.iter().map(|path| (None, "avoid", path.as_str()));
        let authored = self.authored.iter().enumerate();
        let authored = authored
            .filter_map(|(chapter, path)| Some((Some(chapter), "puzzles", path.as_deref()?)));
        kept.chain(avoided).chain(authored)
    }
}
