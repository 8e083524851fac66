//! The second solver: breadth first, over the plain rules.
//!
//! Only arrangements nearer than the exit count against `max_states`. The core has seen all
//! of those, whereas how much of the last layer a search sees depends on its order of moves.

use levelmill_shared::family::{Rules, Verdict};
use rustc_hash::FxHashSet;

use crate::{Interlock, puzzle::Puzzle};

pub fn depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let mut layer = vec![Interlock::start(puzzle)];
    let mut seen = FxHashSet::from_iter(layer.clone());
    let mut depth = 0;
    while !layer.is_empty() {
        depth += 1;
        let mut next_layer = Vec::new();
        for next in layer.iter().flat_map(|state| Interlock::neighbours(puzzle, state)) {
            if Interlock::is_goal(puzzle, &next) {
                return Verdict::Solved(depth);
            }
            if seen.len() as u64 <= max_states && seen.insert(next.clone()) {
                next_layer.push(next);
            }
        }
        if seen.len() as u64 > max_states {
            return Verdict::Unknown;
        }
        layer = next_layer;
    }
    Verdict::Unsolvable
}
