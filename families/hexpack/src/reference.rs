//! The reference search: breadth first over the plain rules, skipping dominated states.

use levelmill_family::Rules;
use levelmill_kit::{verdict::Verdict, watch};

use crate::{Hexpack, puzzle::Puzzle, rules::State};

/// Whether any moves that clear `other` clear `state` too.
fn dominates(state: &State, other: &State) -> bool {
    state.turned == other.turned && state.pieces().all(|piece| other.present[piece])
}

/// It keeps the same states as the core, so `max_states` cuts both short at the same point.
pub fn depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let mut layer = vec![Hexpack::normalise(puzzle, &Hexpack::start(puzzle))];
    let mut seen: Vec<State> = Vec::new();
    let mut depth = 0;
    while !layer.is_empty() {
        if layer.iter().any(|state| Hexpack::is_solved(puzzle, state)) {
            return Verdict::Solved(depth);
        }
        if (seen.len() + layer.len()) as u64 > max_states {
            return Verdict::Unknown;
        }
        let watched = layer.iter().inspect(|_| watch::pulse());
        let reached: Vec<_> =
            watched.flat_map(|state| Hexpack::neighbours(puzzle, state)).collect();
        seen.append(&mut layer);
        for state in reached {
            watch::pulse();
            if !seen.iter().chain(&layer).any(|known| dominates(known, &state)) {
                layer.retain(|known| !dominates(&state, known));
                layer.push(state);
            }
        }
        depth += 1;
    }
    Verdict::Unsolvable
}
