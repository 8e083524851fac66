//! The reference search: plain breadth first, over the plain rules.

use rustc_hash::FxHashSet;

use super::{Rules, Verdict};

pub fn breadth_first<R: Rules>(puzzle: &R::Puzzle, max_states: u64) -> Verdict<u32> {
    let start = R::fold(puzzle, &R::start(puzzle));
    if R::is_goal(puzzle, &start) {
        return Verdict::Solved(0);
    }
    let mut seen = FxHashSet::from_iter([start.clone()]);
    let mut layer = vec![start];
    let mut depth = 0;
    while !layer.is_empty() {
        depth += 1;
        let mut next_layer = Vec::new();
        for next in layer.iter().flat_map(|state| R::neighbours(puzzle, state)) {
            if seen.contains(&next) {
                continue;
            }
            if R::is_goal(puzzle, &next) {
                return Verdict::Solved(depth);
            }
            if seen.len() as u64 >= max_states {
                return Verdict::Unknown;
            }
            seen.insert(next.clone());
            next_layer.push(next);
        }
        layer = next_layer;
    }
    Verdict::Unsolvable
}
