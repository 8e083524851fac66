//! Sliding puzzle boxes: panels in grooves, some of them pinned, and a lid to slide open.
//!
//! This crate is internal to levelmill and has no stable interface.

mod checks;
mod climb;
mod core;
mod difficulty;
mod draw;
mod edit;
mod formats;
mod likeness;
mod metrics;
mod play;
mod puzzle;
mod resolve;
mod rules;
mod settings;
mod solver;
mod template;
#[cfg(test)]
mod tests;

use levelmill_family::{About, Engine, Family, reference_depth};
use levelmill_registry::{AnyFamily, ErasedFamily, Opener};

pub const FAMILY: &dyn AnyFamily = &ErasedFamily::<Panels>::FAMILY;
pub const RULES: Opener = Opener::of::<Panels>();

struct Panels;

impl Family for Panels {
    const ABOUT: &'static About = &About {
        name: "panels",
        summary: "sliding puzzle boxes with grooves and pins; Rush Hour is a special case",
        depth_unit: ["move", "moves"],
        search_version: 6,
        is_built_in: true,
        metrics: &[metrics::ALL],
        max_states: 50_000,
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
        reference_depth: reference_depth::<Self>,
        sketch: likeness::sketch,
        canonical: likeness::canonical,
        encode: puzzle::Puzzle::encode,
    };

    type Settings = settings::Settings;
}
