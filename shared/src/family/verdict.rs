//! What solving and appraising a puzzle can end in.

use std::collections::BTreeMap;

pub type Metrics = BTreeMap<String, u64>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict<T> {
    Solved(T),
    /// Only after every reachable state was seen.
    Unsolvable,
    /// A budget ran out. This neither passes a check nor shows that anything is impossible.
    Unknown,
}

impl<T> Verdict<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Verdict<U> {
        match self {
            Self::Solved(found) => Verdict::Solved(change(found)),
            Self::Unsolvable => Verdict::Unsolvable,
            Self::Unknown => Verdict::Unknown,
        }
    }

    pub fn solved(self) -> Option<T> {
        match self {
            Self::Solved(found) => Some(found),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct SolveOptions {
    pub max_states: u64,
    /// Also explore the whole map, and give its `states` and `deepest` as facts.
    pub map: bool,
    /// Any witness will do, where the family has a quicker way to one.
    pub quick: bool,
}

impl SolveOptions {
    pub const fn within(max_states: u64) -> Self {
        Self { max_states, map: false, quick: false }
    }
}

#[derive(Clone, Debug)]
pub struct Search<S> {
    pub verdict: Verdict<S>,
    /// Whether the witness is known to be a shortest one.
    pub proven: bool,
    /// More fields for the output of `solve`.
    pub facts: Vec<(&'static str, serde_json::Value)>,
}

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
