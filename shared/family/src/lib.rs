//! The seam between a puzzle family and the rest of the program.
//!
//! A family implements [`Rules`], [`Family`], [`Formats`] and [`Play`] on one type. The built-in
//! families do so by hand, around their tuned cores. A designer's game gets all four from defaults.
//!
//! This crate is internal to levelmill and has no stable interface.

mod appraisal;
pub mod chapter;
mod edit;
mod engine;
mod formats;
pub mod likeness;
mod metrics;
mod play;
mod reference;
mod replay;
mod rules;
pub mod search;
pub mod svg;
pub mod tagged;
pub mod walkthrough;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

pub use self::{
    appraisal::{Appraisal, Failure, FailureKind, OrFail},
    edit::{Stroke, Tool},
    engine::{Engine, Search, SolveOptions, Solved},
    formats::{Export, ExportOption, Formats, Found, Reading, Solver},
    metrics::{Metric, Metrics, depth_or_metric, metrics_of},
    play::{Control, Highlight, Input, Play, typed_words},
    reference::reference_depth,
    replay::{Break, BreakKind, replay},
    rules::{Refusal, Rules, Step},
};

/// How a family's levels are asked for, searched for, judged and told apart.
pub trait Family: Rules {
    const ABOUT: &'static About;
    const ENGINE: Engine<Self>;
    /// The keys whose value a spec may give as the path of a file. The family sees only the text,
    /// which has several lines.
    const FILE_KEYS: &'static [&'static str] = &[];

    /// The family's own chapter keys. Each is optional (`#[serde(default)]`), unknown ones are
    /// denied, and their doc comments become the JSON Schema.
    type Settings: Default + Serialize + DeserializeOwned + JsonSchema;

    /// A hash of how the rules behave, for a family whose rules can change from build to build.
    /// Stored work is only resumed under the same rules.
    fn rules_digest() -> Option<String> {
        None
    }

    /// A quick trial of code that levelmill's own tests have never run.
    fn self_test() -> Result<(), String> {
        Ok(())
    }
}

/// What the rest of the program needs to know of a family without running it.
#[derive(Debug)]
pub struct About {
    pub name: &'static str,
    /// One line for `--help`.
    pub summary: &'static str,
    /// Raised with every change that can alter what a unit returns or which candidate a slot takes.
    pub search_version: u32,
    /// False for a designer's game, which may have no solver but the default search.
    pub is_built_in: bool,
    /// What depth counts, in the singular and the plural.
    pub depth_unit: [&'static str; 2],
    /// In groups, so that a constant can join the defaults and a game's own.
    pub metrics: &'static [&'static [Metric]],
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

    /// A game's own metric hides a later one of the same name.
    pub fn metrics(&self) -> impl Iterator<Item = &'static Metric> + use<> {
        let all = self.metrics.iter().copied().flatten();
        let own = all.clone().filter(|metric| !metric.is_later());
        all.filter(move |it| !it.is_later() || own.clone().all(|own| own.name != it.name))
    }

    /// What a candidate is counted under when its proof fails, which is a bug in the family.
    pub fn failed_proof(&self) -> &'static str {
        if self.is_built_in { "solvers disagree" } else { "proof failed" }
    }
}

#[cfg(test)]
mod tests {
    use super::{walkthrough::*, *};

    #[test]
    fn a_games_own_metric_hides_a_later_one_of_its_name() {
        const OWN: Metric = Metric::new(DIFFICULTY.name, "the game's own");
        let about = About {
            name: "game",
            summary: "",
            depth_unit: ["move", "moves"],
            search_version: 1,
            is_built_in: false,
            metrics: &[&[DIFFICULTY, SAFE_MOVES], &[OWN]],
            max_states: 1,
            solve_states: 1,
            max_similarity: 0,
        };
        let meanings = Vec::from_iter(about.metrics().map(|metric| metric.meaning));
        assert_eq!(meanings, [SAFE_MOVES.meaning, OWN.meaning]);
    }
}
