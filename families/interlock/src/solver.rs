//! Solving any valid puzzle with the core, for `solve` and for hints.

use levelmill_family::{Rules, Search, SolveOptions};
use levelmill_kit::verdict::Verdict;

use crate::{
    Interlock,
    assemblies::Mould,
    core::{End, Solver},
    metrics,
    moves::{self, Move},
    puzzle::Puzzle,
    rules::State,
};

/// The widest spread of a part's offsets that the core can take.
const CORE_SPREAD: i32 = 127;

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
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
    Search::exact(verdict, facts)
}

/// A shortest way on from a state of play.
pub fn solve_from(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<Move>> {
    let State { offsets, parts } = Interlock::normalise(puzzle, state);
    if offsets.as_flattened().iter().any(|offset| offset.abs() > CORE_SPREAD) {
        return Verdict::Unknown;
    }
    let parts: Vec<_> = parts.iter().rev().map(|part| part.pieces).collect();
    Solver::of(puzzle).finish(&parts, &offsets, max_states)
}
