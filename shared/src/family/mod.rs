//! The seam between a puzzle family and the rest of the program.
//!
//! A family implements [`Rules`], [`Family`], [`Formats`] and [`Play`](crate::play::Play) on one
//! type, and exposes it as an [`AnyFamily`] through [`Erased`]. Nothing else knows its puzzles.

mod appraisal;
mod brief;
mod erased;
mod formats;
mod held;
mod metrics;
mod reference;
mod registry;
mod replay;
mod rules;
mod verdict;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    appraisal::{Appraisal, Failure, FailureKind},
    brief::{Brief, Defect},
    erased::{AnyFamily, Erased},
    formats::{Export, ExportOption, Formats, Reading},
    held::{AnyPuzzle, Held, Solved},
    metrics::{Metric, Metrics, depth_or_metric, metrics_of},
    reference::breadth_first,
    registry::Registry,
    replay::{Break, BreakKind, replay},
    rules::{Refusal, Rules, Step},
    verdict::{Search, SolveOptions, Verdict},
};
use crate::{
    likeness::Sketch,
    search::{Goal, Meter, Quest},
};

/// What the rest of the program needs to know of a family without running it.
#[derive(Debug)]
pub struct About {
    pub name: &'static str,
    /// One line for `--help`.
    pub summary: &'static str,
    /// What depth counts, in the singular and the plural.
    pub depth_unit: [&'static str; 2],
    /// The spec that `init` prints. Its first level is also the family's part of a worker's
    /// fingerprint, so it takes a few milliseconds at most.
    pub starter: &'static str,
    pub metrics: &'static [Metric],
    /// The default of a chapter's `max_states`.
    pub max_states: u64,
    /// The default of `solve --max-states`.
    pub solve_states: u64,
    /// The default of a chapter's `max_similarity`, in thousandths.
    pub max_similarity: u32,
}

impl About {
    /// "1 move", "12 pushes".
    pub fn depth_text(&self, depth: u64) -> String {
        format!("{depth} {}", self.depth_unit[usize::from(depth != 1)])
    }
}

/// How a family's levels are asked for, searched for, judged and told apart.
///
/// Every function is pure, and none may panic on a valid puzzle, whatever the chapter.
pub trait Family: Rules {
    const ABOUT: &'static About;

    /// The family's own chapter keys. Each is optional (`#[serde(default)]`), unknown ones are
    /// denied, and their doc comments become the JSON Schema.
    type Settings: Default + Serialize + DeserializeOwned + JsonSchema;

    /// Fills in the defaults that depend on other keys, and lists every defect. Campaign files
    /// store the result, so settling it again changes nothing.
    fn settle(brief: &mut Brief<Self::Settings>) -> Vec<Defect>;

    /// Roughly the effort that one level takes. It sizes the first unit and the default effort.
    fn typical_effort(brief: &Brief<Self::Settings>, goal: Goal) -> u64;

    /// Offers puzzles to the quest until it is over, usually through [`climb`](crate::search::climb).
    fn search(quest: &mut Quest<'_, Self>);

    /// Solves any valid puzzle with the fast core.
    fn solve(puzzle: &Self::Puzzle, options: &SolveOptions) -> Search<Self::Solution>;

    /// Solves a puzzle within the chapter's `max_states`, measures it and, unless the chapter is
    /// authored, holds it to the chapter's settings and checks. The work is charged to `meter`,
    /// but the answer never depends on what is left there.
    fn appraise(
        puzzle: &Self::Puzzle,
        brief: &Brief<Self::Settings>,
        meter: &mut Meter,
    ) -> Result<Appraisal<Self::Solution>, Failure>;

    /// The features that likeness compares. It takes no search.
    fn sketch(puzzle: &Self::Puzzle) -> Sketch;

    /// Bytes that two puzzles share exactly when they are duplicates.
    fn canonical(puzzle: &Self::Puzzle, max_states: u64) -> Vec<u8>;

    /// The text that a level's id is the hash of. It is documented, and never changes.
    fn encode(puzzle: &Self::Puzzle) -> String;
}
