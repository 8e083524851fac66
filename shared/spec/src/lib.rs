//! The designer's spec: its keys, its validation, and errors that point at the line.
//!
//! This crate is internal to levelmill and has no stable interface.

mod choices;
mod definition;
mod fingerprint;
mod includes;
mod keys;
mod parse;
mod problem;
mod ramp;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use levelmill_family::chapter::Chapter;
use serde_json::{Map, Value};

pub use self::{
    definition::{DefinitionError, check_definitions},
    fingerprint::{FingerprintError, Fingerprints},
    includes::sent,
    keys::{ChapterKeys, TopKeys},
    parse::authored_chapter,
    problem::{Places, SpecError},
    ramp::ramp_defects,
};

/// A spec that has been read and found sound. Of the files that it names, only those that its
/// chapters include have been read.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub seed: u64,
    pub chapters: Vec<Chapter>,
    /// One for each chapter.
    pub stated: Vec<Stated>,
    pub keep: Option<String>,
    pub reject: BTreeSet<String>,
    pub lock: BTreeSet<String>,
    pub unlock: BTreeSet<String>,
    pub pick: BTreeSet<String>,
    pub avoid: Vec<String>,
    pub places: Places,
}

/// What a spec says of a chapter that a campaign file does not record.
#[derive(Clone, Debug)]
pub struct Stated {
    /// The file of the designer's own puzzles.
    pub puzzles: Option<String>,
    /// Files of one puzzle each, by the slot's place in the chapter, from 0.
    pub own: BTreeMap<u32, String>,
    pub was: Option<String>,
    /// The family's own keys, with no default filled in.
    pub settings: Map<String, Value>,
}

impl Spec {
    /// The files that the spec names: the chapter if one does, the key, and the path as written.
    pub fn files(&self) -> impl Iterator<Item = (Option<usize>, &'static str, &str)> {
        let kept = self.keep.iter().map(|path| (None, "keep", path.as_str()));
        let avoided = self.avoid.iter().map(|path| (None, "avoid", path.as_str()));
        let authored = self.stated.iter().enumerate().flat_map(|(chapter, stated)| {
            let puzzles = stated.puzzles.iter().map(|path| ("puzzles", path));
            let all = puzzles.chain(stated.own.values().map(|path| ("own", path)));
            all.map(move |(key, path)| (Some(chapter), key, path.as_str()))
        });
        kept.chain(avoided).chain(authored)
    }
}
