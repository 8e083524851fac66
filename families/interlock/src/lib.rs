//! Interlocking 3D puzzles: pieces made of voxels that take many slides to get apart.
//!
//! This crate is internal to levelmill and has no stable interface.

mod assemblies;
mod checks;
mod climb;
mod core;
mod design;
mod draw;
mod formats;
mod likeness;
mod metrics;
mod moves;
mod play;
mod player;
mod puzzle;
mod resolve;
mod rules;
mod settings;
mod solver;
mod space;
mod template;
#[cfg(test)]
mod tests;
mod voxels;

use levelmill_family::{About, Engine, Family, reference_depth};
use levelmill_registry::{AnyFamily, ErasedFamily, Opener};

pub const FAMILY: &dyn AnyFamily = &ErasedFamily::<Interlock>::FAMILY;
pub const RULES: Opener = Opener::of::<Interlock>();

struct Interlock;

impl Family for Interlock {
    const ABOUT: &'static About = &About {
        name: "interlock",
        summary: "interlocking 3D puzzles, ready to print",
        depth_unit: ["move", "moves"],
        search_version: 4,
        is_built_in: true,
        metrics: &[metrics::ALL],
        max_states: 50_000,
        solve_states: 1_000_000,
        max_similarity: 750,
    };

    const ENGINE: Engine<Self> = Engine {
        starter: || include_str!("starter.toml").into(),
        resolve: resolve::resolve,
        typical_effort: climb::typical_effort,
        search: climb::search,
        appraise: checks::appraise,
        solve: solver::solve,
        solve_from: solver::solve_from,
        reference_depth: reference_depth::<Self>,
        sketch: likeness::sketch,
        canonical: |puzzle, _| likeness::canonical(puzzle),
        encode: puzzle::Puzzle::encode,
    };

    type Settings = settings::Settings;
}
