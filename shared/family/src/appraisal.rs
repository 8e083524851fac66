//! What holding a puzzle to a chapter can end in.

use std::fmt::Display;

use levelmill_kit::verdict::Verdict;

use crate::Metrics;

/// A puzzle that a chapter can take.
#[derive(Clone, Debug)]
pub struct Appraisal<S> {
    pub solution: S,
    pub proven: bool,
    pub metrics: Metrics,
}

/// Why a chapter cannot take a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    /// The key or the check, the same for every puzzle that fails this way: these are counted.
    pub name: &'static str,
    /// A sentence on this puzzle.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Requirement,
    Check,
    Unsolvable,
    Unknown,
}

impl Failure {
    /// The puzzle is not what the chapter's `key` asks for.
    pub fn requirement(key: &'static str, detail: impl Into<String>) -> Self {
        Self { kind: FailureKind::Requirement, name: key, detail: detail.into() }
    }

    /// The same, from what the puzzle has ("it has 3 pieces") and what `key` asks for.
    pub fn unmet(key: &'static str, found: impl Display, asked: impl Display) -> Self {
        Self::requirement(key, format!("{found}, and the chapter asks for {asked}"))
    }

    pub fn check(name: &'static str, detail: impl Into<String>) -> Self {
        Self { kind: FailureKind::Check, name, detail: detail.into() }
    }

    pub fn unsolvable() -> Self {
        let detail = "it cannot be solved".into();
        Self { kind: FailureKind::Unsolvable, name: "unsolvable", detail }
    }

    /// A search that the appraisal needs was cut short.
    pub fn unknown(max_states: u64) -> Self {
        let detail = format!("its search is cut short by max_states = {max_states}");
        Self { kind: FailureKind::Unknown, name: "max_states", detail }
    }
}

pub trait OrFail<T> {
    /// What was found, or why a chapter with this `max_states` cannot take the puzzle.
    fn or_fail(self, max_states: u64) -> Result<T, Failure>;
}

impl<T> OrFail<T> for Verdict<T> {
    fn or_fail(self, max_states: u64) -> Result<T, Failure> {
        match self {
            Self::Solved(found) => Ok(found),
            Self::Unsolvable => Err(Failure::unsolvable()),
            Self::Unknown => Err(Failure::unknown(max_states)),
        }
    }
}
