//! The designer's spec: its keys, its validation, and errors that point at the line.

mod chapter;
mod keys;
mod parse;
mod problem;
mod ramp;

use std::collections::BTreeSet;

pub use self::{
    chapter::{Chapter, Depth, Requirements, Similarity},
    keys::{ChapterKeys, TopKeys},
    problem::{Places, SpecError},
};
pub(crate) use self::{keys::read_keys, ramp::ramp_defects};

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
    /// The paths that the spec names, as it writes them.
    pub fn files(&self) -> BTreeSet<&str> {
        let paths = self.keep.iter().chain(&self.avoid).chain(self.authored.iter().flatten());
        paths.map(String::as_str).collect()
    }
}
