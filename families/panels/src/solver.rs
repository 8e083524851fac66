//! Solving any valid puzzle with the core, for `solve` and for hints.

use levelmill_family::{Search, SolveOptions};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    core::Scratch,
    puzzle::{Arrangement, Puzzle},
    rules::Move,
};

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
    if !options.map {
        return Search::exact(solve_from(puzzle, &puzzle.start(), options.max_states), Vec::new());
    }
    let mut map = Scratch::take();
    let deepest = map.build(puzzle, options.max_states, &mut Budget::unlimited());
    let facts = match deepest {
        Verdict::Unknown => Vec::new(),
        _ => vec![("states", map.states().into()), ("deepest", deepest.clone().solved().into())],
    };
    Search::exact(deepest.map(|_| map.path()), facts)
}

/// A shortest path from a state of play.
pub fn solve_from(puzzle: &Puzzle, state: &Arrangement, max_states: u64) -> Verdict<Vec<Move>> {
    let mut from_here = puzzle.clone();
    from_here.arrange(*state);
    Scratch::take().path_within(&from_here, u32::MAX, max_states, &mut Budget::unlimited())
}
