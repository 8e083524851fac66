//! The usual reference search: breadth first, over the plain rules.

use levelmill_kit::{
    graph::{Flood, watched_breadth_first},
    verdict::Verdict,
};

use crate::Rules;

pub fn reference_depth<R: Rules>(puzzle: &R::Puzzle, max_states: u64) -> Verdict<u32> {
    let start = R::normalise(puzzle, &R::start(puzzle));
    let neighbours = |state: &R::State| R::neighbours(puzzle, state);
    match watched_breadth_first([start], max_states, neighbours, |state| R::is_goal(puzzle, state))
    {
        Flood::Found(depth) => Verdict::Solved(depth),
        Flood::Exhausted { .. } => Verdict::Unsolvable,
        Flood::CutShort => Verdict::Unknown,
    }
}
