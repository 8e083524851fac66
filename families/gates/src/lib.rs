//! Gliding bricks: they go on until something stops them, and leave through coloured gates.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface.

mod checks;
mod climb;
mod core;
mod draw;
mod formats;
mod grid;
mod likeness;
mod mechanic;
mod metrics;
mod play;
mod puzzle;
mod reference;
mod rules;
mod settings;
mod settle;
mod solver;
#[cfg(test)]
mod tests;
mod validate;
mod words;

use levelmill_shared::{
    family::{
        About, AnyFamily, Appraisal, Brief, Defect, Erased, Failure, Family, Search, SolveOptions,
    },
    likeness::Sketch,
    search::{Goal, Meter, Quest},
};

use crate::{puzzle::Puzzle, rules::Move, settings::Settings};

pub static FAMILY: &dyn AnyFamily = &Erased::<Gates>::FAMILY;

struct Gates;

impl Family for Gates {
    const ABOUT: &'static About = &About {
        name: "gates",
        summary: "gliding bricks and coloured gates",
        depth_unit: ["move", "moves"],
        starter: include_str!("starter.toml"),
        metrics: metrics::ALL,
        max_states: 200_000,
        solve_states: 5_000_000,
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

    fn canonical(puzzle: &Puzzle, _: u64) -> Vec<u8> {
        likeness::canonical(puzzle)
    }

    fn encode(puzzle: &Puzzle) -> String {
        puzzle.encode()
    }
}
