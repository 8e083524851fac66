//! Tap-to-leave hex boards: packed ones, built backwards, and deep locks, climbed for turns.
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
mod metrics;
mod play;
mod player;
mod puzzle;
mod reference;
mod resolve;
mod rules;
mod settings;
mod solver;
#[cfg(test)]
mod tests;

use levelmill_family::{About, Engine, Family};
use levelmill_registry::{AnyFamily, ErasedFamily, Opener};

pub const FAMILY: &dyn AnyFamily = &ErasedFamily::<Hexpack>::FAMILY;
pub const RULES: Opener = Opener::of::<Hexpack>();

struct Hexpack;

impl Family for Hexpack {
    const ABOUT: &'static About = &About {
        name: "hexpack",
        summary: "tap-to-leave hex boards that turn",
        depth_unit: ["turn", "turns"],
        search_version: 4,
        is_built_in: true,
        metrics: &[metrics::ALL],
        max_states: 20_000,
        solve_states: 1_000_000,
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
