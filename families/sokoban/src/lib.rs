//! Sokoban: rooms in which every box has to be pushed onto a goal. Depth counts pushes.
//!
//! This crate is internal to levelmill and has no stable interface.

mod checks;
mod climb;
mod core;
mod draw;
mod edit;
mod formats;
mod frame;
mod likeness;
mod metrics;
mod play;
mod puzzle;
mod reference;
mod resolve;
mod rules;
mod settings;
mod solver;
mod stats;
mod template;
#[cfg(test)]
mod tests;

use levelmill_family::{About, Engine, Family};
use levelmill_registry::{AnyFamily, ErasedFamily, Opener};

pub const FAMILY: &dyn AnyFamily = &ErasedFamily::<Sokoban>::FAMILY;
pub const RULES: Opener = Opener::of::<Sokoban>();

struct Sokoban;

impl Family for Sokoban {
    const ABOUT: &'static About = &About {
        name: "sokoban",
        summary: "rooms in which every box has to be pushed onto a goal",
        depth_unit: ["push", "pushes"],
        search_version: 5,
        is_built_in: true,
        metrics: &[metrics::ALL],
        max_states: 100_000,
        solve_states: 3_000_000,
        max_similarity: 700,
    };

    const ENGINE: Engine<Self> = Engine {
        starter: || include_str!("starter.toml").into(),
        resolve: resolve::resolve,
        typical_effort: climb::typical_effort,
        search: climb::search,
        appraise: checks::appraise,
        solve: solver::solve,
        solve_from: solver::solve_from,
        reference_depth: reference::depth,
        sketch: likeness::sketch,
        canonical: |puzzle, _| likeness::canonical(puzzle),
        encode: puzzle::Puzzle::encode,
    };

    type Settings = settings::Settings;
}
