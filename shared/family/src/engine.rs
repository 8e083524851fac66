//! The functions that search for, solve and compare a family's puzzles.

use levelmill_kit::{budget::Budget, json::Json, verdict::Verdict};
use serde_json::Value;

use crate::{
    Appraisal, Failure, Family,
    chapter::{ChapterConfig, Defect},
    likeness::Sketch,
    search::{Goal, SearchContext},
};

/// A table and not a trait, so that each function stays in the file that it belongs to.
///
/// Every function is pure, and none may panic on a valid puzzle, whatever the chapter.
#[expect(clippy::type_complexity, reason = "each is a plain signature")]
pub struct Engine<F: Family> {
    /// The spec that `init` prints. A short search for its first level is the family's fingerprint.
    pub starter: fn() -> String,
    /// Fills in the defaults that depend on other keys, and lists every defect. Campaign files
    /// store the result, so resolving it again changes nothing.
    pub resolve: fn(&mut ChapterConfig<F::Settings>) -> Vec<Defect>,
    /// Roughly the effort that one level takes. It sizes the first unit and the default effort.
    pub typical_effort: fn(&ChapterConfig<F::Settings>, Goal) -> u64,
    /// Offers puzzles until the unit is over, usually through [`climb`](crate::search::climb).
    pub search: fn(&mut SearchContext<'_, F>),
    /// Solves a puzzle within the chapter's `max_states`, measures it and, unless the chapter is
    /// authored, holds it to the chapter's settings and checks. The work is charged to the budget,
    /// but the answer never depends on what is left there.
    pub appraise: fn(
        &F::Puzzle,
        &ChapterConfig<F::Settings>,
        &mut Budget,
    ) -> Result<Appraisal<F::Solution>, Failure>,
    /// Solves any valid puzzle, for `solve`.
    pub solve: fn(&F::Puzzle, &SolveOptions) -> Search<F::Solution>,
    /// A shortest path from any state of play within `max_states`, for hints.
    pub solve_from: fn(&F::Puzzle, &F::State, u64) -> Verdict<Vec<F::Move>>,
    /// The depth by the plain rules alone, which proves a level. It must reach a verdict on every
    /// level that passes a chapter with this `max_states`.
    pub reference_depth: fn(&F::Puzzle, u64) -> Verdict<u32>,
    /// The features that likeness compares. It takes no search.
    pub sketch: fn(&F::Puzzle) -> Sketch,
    /// Bytes that two puzzles share exactly when they are duplicates, found within `max_states`.
    pub canonical: fn(&F::Puzzle, u64) -> Vec<u8>,
    /// The text that a level's id is the hash of. It is documented, and never changes.
    pub encode: fn(&F::Puzzle) -> String,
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
    pub facts: Vec<(&'static str, Value)>,
}

/// A witness that has been replayed, ready to print.
#[derive(Clone, Debug)]
pub struct Solved {
    pub depth: u32,
    pub solution: Json,
    pub notation: String,
}

impl<S> Search<S> {
    /// From a solver whose every witness is a shortest one.
    pub fn exact(verdict: Verdict<S>, facts: Vec<(&'static str, Value)>) -> Self {
        Self { proven: !matches!(verdict, Verdict::Unknown), verdict, facts }
    }
}
