//! Breadth-first search for a depth alone. It keeps no paths.
#![warn(missing_docs)]

use std::hash::Hash;

use super::StateTable;
use crate::watch;

/// The plain rules can be slow, so pulses are close together.
const STATES_PER_PULSE: usize = 16;

/// How a [`breadth_first`] search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flood {
    /// The nearest goal is this many steps away.
    Found(u32),
    /// Every state was seen, and none is a goal.
    Exhausted {
        /// How many there are.
        states: usize,
        /// The steps to the farthest.
        depth: u32,
    },
    /// There are more than `max_states` states nearer than any goal.
    CutShort,
}

/// Counts the steps from the nearest of `starts` to a goal.
///
/// Only states that are nearer than the goal count against `max_states`, so the answer does not
/// depend on the order of `neighbours`.
pub fn breadth_first<S: Eq + Hash, I: IntoIterator<Item = S>>(
    starts: impl IntoIterator<Item = S>,
    max_states: u64,
    neighbours: impl FnMut(&S) -> I,
    is_goal: impl FnMut(&S) -> bool,
) -> Flood {
    // A game may keep the answer, so its search is followed but never stopped.
    flood(StateTable::default(), || _ = watch::beat(), starts, max_states, neighbours, is_goal)
}

/// [`breadth_first`] for levelmill's own searches, which a watch can stop.
pub fn watched_breadth_first<S: Eq + Hash, I: IntoIterator<Item = S>>(
    starts: impl IntoIterator<Item = S>,
    max_states: u64,
    neighbours: impl FnMut(&S) -> I,
    is_goal: impl FnMut(&S) -> bool,
) -> Flood {
    flood(StateTable::watched(), watch::pulse, starts, max_states, neighbours, is_goal)
}

fn flood<S: Eq + Hash, I: IntoIterator<Item = S>>(
    mut seen: StateTable<S>,
    pulse: fn(),
    starts: impl IntoIterator<Item = S>,
    max_states: u64,
    mut neighbours: impl FnMut(&S) -> I,
    mut is_goal: impl FnMut(&S) -> bool,
) -> Flood {
    for start in starts {
        if is_goal(&start) {
            return Flood::Found(0);
        }
        seen.insert(start);
    }
    let (mut layer, mut depth) = (0..seen.len(), 0);
    loop {
        for at in layer.clone() {
            if (at + 1) % STATES_PER_PULSE == 0 {
                pulse();
            }
            for next in neighbours(&seen[at]) {
                if is_goal(&next) {
                    return Flood::Found(depth + 1);
                }
                if seen.len() as u64 <= max_states {
                    seen.insert(next);
                }
            }
        }
        if seen.len() as u64 > max_states {
            return Flood::CutShort;
        }
        if seen.len() == layer.end {
            return Flood::Exhausted { states: seen.len(), depth };
        }
        (layer, depth) = (layer.end..seen.len(), depth + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_of_ten_is_searched_both_ways() {
        let search = |goal, max_states| {
            breadth_first([0], max_states, |at| [(at + 1) % 10, (at + 9) % 10], |at| *at == goal)
        };
        assert_eq!([search(0, 1), search(7, 5)], [Flood::Found(0), Flood::Found(3)]);
        assert_eq!([search(7, 4), search(10, 9)], [Flood::CutShort; 2]);
        assert_eq!(search(10, 10), Flood::Exhausted { states: 10, depth: 5 });
    }
}
