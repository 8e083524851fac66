//! Tap-to-leave hex boards: packed ones, built backwards, and deep locks, climbed for turns.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface.

mod checks;
mod climb;
mod core;
mod draw;
mod formats;
mod grid;
mod likeness;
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

use levelmill_shared::{
    family::{
        About, AnyFamily, Appraisal, Brief, Defect, Erased, Failure, Family, Search, SolveOptions,
    },
    likeness::Sketch,
    search::{Goal, Meter, Quest},
};

use crate::{puzzle::Puzzle, rules::Move, settings::Settings};

pub static FAMILY: &dyn AnyFamily = &Erased::<Hexpack>::FAMILY;

struct Hexpack;

impl Family for Hexpack {
    const ABOUT: &'static About = &About {
        name: "hexpack",
        summary: "tap-to-leave hex boards that turn",
        depth_unit: ["turn", "turns"],
        starter: include_str!("starter.toml"),
        metrics: metrics::ALL,
        max_states: 20_000,
        solve_states: 1_000_000,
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

    fn canonical(puzzle: &Puzzle, _max_states: u64) -> Vec<u8> {
        likeness::canonical(puzzle)
    }

    fn encode(puzzle: &Puzzle) -> String {
        puzzle.encode()
    }
}
