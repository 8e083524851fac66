//! Sokoban: rooms in which every box has to be pushed onto a goal. Depth counts pushes.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface.

mod checks;
mod climb;
mod core;
mod draw;
mod formats;
mod likeness;
mod metrics;
mod play;
mod puzzle;
mod reference;
mod rules;
mod settings;
mod settle;
mod solver;
mod style;
#[cfg(test)]
mod tests;

use levelmill_shared::{
    family::{
        About, AnyFamily, Appraisal, Brief, Defect, Erased, Failure, Family, Search, SolveOptions,
    },
    likeness::Sketch,
    search::{Goal, Meter, Quest},
};

use crate::{puzzle::Puzzle, settings::Settings};

pub static FAMILY: &dyn AnyFamily = &Erased::<Sokoban>::FAMILY;

struct Sokoban;

impl Family for Sokoban {
    const ABOUT: &'static About = &About {
        name: "sokoban",
        summary: "rooms in which every box has to be pushed onto a goal",
        depth_unit: ["push", "pushes"],
        starter: include_str!("starter.toml"),
        metrics: metrics::ALL,
        max_states: 100_000,
        solve_states: 3_000_000,
        max_similarity: 700,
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

    fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<String> {
        solver::solve(puzzle, options)
    }

    fn appraise(
        puzzle: &Puzzle,
        brief: &Brief<Settings>,
        meter: &mut Meter,
    ) -> Result<Appraisal<String>, Failure> {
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
