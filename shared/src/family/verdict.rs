//! What solving a puzzle can end in.

use super::Failure;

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

    /// What was found, or why a chapter with this `max_states` cannot take the puzzle.
    pub fn or_fail(self, max_states: u64) -> Result<T, Failure> {
        match self {
            Self::Solved(found) => Ok(found),
            Self::Unsolvable => Err(Failure::unsolvable()),
            Self::Unknown => Err(Failure::unknown(max_states)),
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

impl<S> Search<S> {
    /// From a solver whose every witness is a shortest one.
    pub fn exact(verdict: Verdict<S>, facts: Vec<(&'static str, serde_json::Value)>) -> Self {
        Self { proven: !matches!(verdict, Verdict::Unknown), verdict, facts }
    }
}
