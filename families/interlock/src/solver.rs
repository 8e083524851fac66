//! Solving any valid puzzle with the core, for `solve` and for hints.

use levelmill_family::{Rules, Search, SolveOptions};
use levelmill_kit::verdict::Verdict;

use crate::{
    Interlock,
    assemblies::Container,
    core::{End, Solver},
    metrics,
    moves::{self, Move},
    puzzle::Puzzle,
    rules::State,
};

/// The widest spread of a part's offsets that the core can take.
const CORE_SPREAD: i32 = 127;

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
    let (separation, verdict) = Solver::of(puzzle).solve(puzzle.everything(), options.max_states);
    let mut facts = Vec::new();
    match &verdict {
        Verdict::Solved(witness) => {
            facts.push(("level", moves::level_text(witness).into()));
            facts.push((metrics::TOTAL_MOVES, witness.len().into()));
        }
        _ if separation.end == End::Exit => {
            facts.push(("first_separation", separation.depth.into()))
        }
        _ => {}
    }
    for (name, container) in [
        (metrics::ASSEMBLIES, Container::shape_of(puzzle)),
        (metrics::BOX_ASSEMBLIES, Container::box_of(puzzle)),
    ] {
        facts.extend(metrics::count(container, puzzle).number().map(|count| (name, count.into())));
    }
    Search::exact(verdict, facts)
}

/// A shortest path from a state of play.
pub fn solve_from(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<Move>> {
    let State { offsets, parts } = Interlock::normalise(puzzle, state);
    if offsets.as_flattened().iter().any(|offset| offset.abs() > CORE_SPREAD) {
        return Verdict::Unknown;
    }
    let parts: Vec<_> = parts.iter().rev().map(|part| part.pieces).collect();
    Solver::of(puzzle).finish(&parts, &offsets, max_states)
}
