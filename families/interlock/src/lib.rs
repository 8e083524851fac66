//! Interlocking 3D puzzles: pieces made of voxels that take many slides to get apart.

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
mod rules;
mod settings;
mod space;
#[cfg(test)]
mod tests;
mod voxels;

use levelmill_shared::{
    family::{
        About, AnyFamily, Appraisal, Brief, Defect, Erased, Failure, Family, Search, SolveOptions,
        Verdict,
    },
    likeness::Sketch,
    search::{Goal, Meter, Quest},
};

use crate::{
    assemblies::Mould,
    core::{End, Solver},
    moves::Move,
    puzzle::Puzzle,
    settings::Settings,
};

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
        settings::settle(brief)
    }

    fn typical_effort(brief: &Brief<Settings>, goal: Goal) -> u64 {
        settings::typical_effort(brief, goal)
    }

    fn search(quest: &mut Quest<'_, Self>) {
        climb::search(quest);
    }

    fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
        let (reach, verdict) = Solver::of(puzzle).solve(puzzle.everything(), options.max_states);
        let mut facts = Vec::new();
        match &verdict {
            Verdict::Solved(witness) => {
                facts.push(("level", moves::level_text(witness).into()));
                facts.push((metrics::TOTAL_MOVES, witness.len().into()));
            }
            _ if reach.end == End::Exit => facts.push(("first_separation", reach.depth.into())),
            _ => {}
        }
        for (name, mould) in [
            (metrics::ASSEMBLIES, Mould::shape_of(puzzle)),
            (metrics::BOX_ASSEMBLIES, Mould::box_of(puzzle)),
        ] {
            facts.extend(metrics::count(mould, puzzle).number().map(|ways| (name, ways.into())));
        }
        Search { proven: verdict != Verdict::Unknown, verdict, facts }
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
