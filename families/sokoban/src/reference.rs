//! The second solver: plain breadth first, over the plain rules.
//!
//! It runs from the solved states back to the start, and asks the rules about every push on the
//! way. Forwards, most states are lost ones, and no chapter's `max_states` would bound them.

use levelmill_family::{Rules, reference_depth};
use levelmill_kit::verdict::Verdict;
use rustc_hash::FxHashSet;

use crate::{
    Sokoban,
    puzzle::{Direction, Puzzle},
    rules::{State, Walks},
    settings::{MOST_BOXES, MOST_FLOOR},
};

pub fn depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let (start, max_states) =
        (Sokoban::normalise(puzzle, &Sokoban::start(puzzle)), affordable(puzzle, max_states));
    match spread(puzzle, max_states, Some(&start)) {
        Spread::Found(depth) => Verdict::Solved(depth),
        Spread::Whole { .. } => Verdict::Unsolvable,
        Spread::CutShort => reference_depth::<Sokoban>(puzzle, max_states),
    }
}

/// The number of states in the map, and the depth of the farthest.
pub fn map(puzzle: &Puzzle, max_states: u64) -> Option<(usize, u32)> {
    match spread(puzzle, affordable(puzzle, max_states), None) {
        Spread::Whole { states, deepest } => Some((states, deepest)),
        _ => None,
    }
}

/// A state of a level that is larger than any generated one counts for several.
pub fn affordable(puzzle: &Puzzle, max_states: u64) -> u64 {
    let floor = (puzzle.floor().count() as u64).div_ceil(MOST_FLOOR);
    max_states / (floor * (puzzle.boxes().len() as u64).div_ceil(MOST_BOXES))
}

enum Spread {
    Found(u32),
    Whole { states: usize, deepest: u32 },
    CutShort,
}

fn spread(puzzle: &Puzzle, max_states: u64, wanted: Option<&State>) -> Spread {
    let (mut walks, mut spare) = (Walks::default(), Walks::default());
    let mut layer = solved_states(puzzle);
    if wanted.is_some_and(|wanted| layer.contains(wanted)) {
        return Spread::Found(0);
    }
    let mut seen: FxHashSet<_> = layer.iter().cloned().collect();
    let mut depth = 0;
    loop {
        let mut next_layer = Vec::new();
        for state in &layer {
            for earlier in one_push_before(puzzle, state, walks.of(puzzle, state)) {
                let earlier = earlier.folded(puzzle, &mut spare);
                if Some(&earlier) == wanted {
                    return Spread::Found(depth + 1);
                }
                if !seen.contains(&earlier) {
                    if seen.len() as u64 >= max_states {
                        return Spread::CutShort;
                    }
                    seen.insert(earlier.clone());
                    next_layer.push(earlier);
                }
            }
        }
        if next_layer.is_empty() {
            return Spread::Whole { states: seen.len(), deepest: depth };
        }
        (layer, depth) = (next_layer, depth + 1);
    }
}

/// One for each part of the floor that the boxes on their goals cut off.
fn solved_states(puzzle: &Puzzle) -> Vec<State> {
    let (mut walks, mut states) = (Walks::default(), Vec::new());
    let mut covered = vec![false; puzzle.area()];
    for player in puzzle.floor() {
        if !covered[usize::from(player)] && !puzzle.is_goal(player) {
            let state = State { player, boxes: puzzle.goals().to_vec() };
            for &cell in walks.of(puzzle, &state).cells() {
                covered[usize::from(cell)] = true;
            }
            states.push(state);
        }
    }
    states
}

fn one_push_before(puzzle: &Puzzle, state: &State, walks: &Walks) -> impl Iterator<Item = State> {
    let pushes = (0..state.boxes.len()).flat_map(|moved| Direction::ALL.map(|way| (moved, way)));
    pushes.filter_map(move |(moved, way)| {
        let was = puzzle.beside(state.boxes[moved], way.opposite());
        let player = walks.reach(was).then(|| puzzle.beside(was, way.opposite()))?;
        let mut earlier = walks.reach(player).then(|| State { player, ..state.clone() })?;
        earlier.boxes[moved] = was;
        let mut later = earlier.clone();
        (later.step(puzzle, way) == Ok(true) && later.boxes == state.boxes).then_some(earlier)
    })
}
