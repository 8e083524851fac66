//! Gliding bricks: they go on until something stops them, and leave through coloured gates.
//!
//! This crate is internal to levelmill and has no stable interface.

mod checks;
mod climb;
mod core;
mod draw;
mod edit;
mod formats;
mod grid;
mod likeness;
mod mechanic;
mod messages;
mod metrics;
mod play;
mod player;
mod puzzle;
mod reference;
mod resolve;
mod rules;
mod settings;
mod solver;
mod template;
#[cfg(test)]
mod tests;

use levelmill_family::{About, Engine, Family};
use levelmill_registry::{AnyFamily, ErasedFamily, Opener};

pub const FAMILY: &dyn AnyFamily = &ErasedFamily::<Gates>::FAMILY;
pub const RULES: Opener = Opener::of::<Gates>();

struct Gates;

impl Family for Gates {
    const ABOUT: &'static About = &About {
        name: "gates",
        summary: "gliding bricks and coloured gates",
        depth_unit: ["move", "moves"],
        search_version: 5,
        is_built_in: true,
        metrics: &[metrics::ALL],
        max_states: 200_000,
        solve_states: 5_000_000,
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
