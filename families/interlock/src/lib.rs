//! Interlocking 3D puzzles: pieces made of voxels that take many slides to get apart.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface.

mod assemblies;
mod checks;
mod climb;
mod core;
mod draw;
mod formats;
mod likeness;
mod metrics;
mod moves;
mod play;
mod puzzle;
mod reference;
mod rules;
mod settings;
mod settle;
mod solver;
mod space;
#[cfg(test)]
mod tests;
mod voxels;

use levelmill_shared::{
    family::{
        About, AnyFamily, Appraisal, Brief, Defect, Erased, Failure, Family, Search, SolveOptions,
    },
    likeness::Sketch,
    search::{Goal, Meter, Quest},
};

use crate::{moves::Move, puzzle::Puzzle, settings::Settings};

pub static FAMILY: &dyn AnyFamily = &Erased::<Interlock>::FAMILY;

struct Interlock;

impl Family for Interlock {
    const ABOUT: &'static About = &About {
        name: "interlock",
        summary: "interlocking 3D puzzles, ready to print",
        depth_unit: ["move", "moves"],
        starter: include_str!("starter.toml"),
        metrics: metrics::ALL,
        max_states: 50_000,
        solve_states: 1_000_000,
        max_similarity: 750,
    };

    type Settings = Settings;

    fn settle(brief: &mut Brief<Settings>) -> Vec<Defect> {
        settle::settle(brief)
    }

    fn typical_effort(brief: &Brief<Settings>, goal: Goal) -> u64 {
        climb::typical_effort(brief, goal)
    }

    fn search(quest: &mut Quest<'_, Self>) {
        climb::search(quest);
    }

    fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
        solver::solve(puzzle, options)
    }

    fn appraise(
        puzzle: &Puzzle,
        brief: &Brief<Settings>,
        meter: &mut Meter,
    ) -> Result<Appraisal<Vec<Move>>, Failure> {
        checks::appraise(puzzle, brief, meter)
    }

    fn sketch(puzzle: &Puzzle) -> Sketch {
        likeness::sketch(puzzle)
    }

    fn canonical(puzzle: &Puzzle, _max_states: u64) -> Vec<u8> {
        likeness::canonical(puzzle)
    }

    fn encode(puzzle: &Puzzle) -> String {
        puzzle.encode()
    }
}
