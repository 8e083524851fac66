//! PuzzleScript: levels for a designer's own game. Depth counts key presses.
//!
//! This crate is internal to levelmill and has no stable interface.

mod checks;
mod climb;
mod core;
mod draw;
mod edit;
mod formats;
mod ground;
mod interpreter;
mod language;
mod likeness;
mod metrics;
mod play;
mod puzzle;
mod reference;
mod resolve;
mod rules;
mod settings;
mod solver;
mod style;
mod symmetry;
mod template;
#[cfg(test)]
mod tests;
mod trials;

use levelmill_family::{About, Engine, Family};
use levelmill_registry::{AnyFamily, ErasedFamily, Opener};

pub const FAMILY: &dyn AnyFamily = &ErasedFamily::<PuzzleScript>::FAMILY;
pub const RULES: Opener = Opener::of::<PuzzleScript>();

struct PuzzleScript;

impl Family for PuzzleScript {
    const ABOUT: &'static About = &About {
        name: "puzzlescript",
        summary: "levels for your own game, written in PuzzleScript",
        depth_unit: ["move", "moves"],
        search_version: 1,
        is_built_in: true,
        metrics: &[metrics::ALL],
        max_states: 50_000,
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

    const FILE_KEYS: &'static [&'static str] = &[settings::GAME];

    type Settings = settings::Settings;
}
