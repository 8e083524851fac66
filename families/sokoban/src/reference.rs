//! The second solver: plain breadth first, over the plain rules.
//!
//! It runs from the solved states back to the start, and checks every push with the rules.
//! Forwards, most states are lost ones, and no chapter's `max_states` would bound them.

use levelmill_family::{Rules, reference_depth};
use levelmill_kit::{
    graph::{Flood, watched_breadth_first},
    verdict::Verdict,
};

use crate::{
    Sokoban,
    puzzle::{DIRECTIONS, Puzzle},
    rules::{State, Walks},
    settings::{MOST_BOXES, MOST_FLOOR},
};

pub fn depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let start = Sokoban::normalise(puzzle, &Sokoban::start(puzzle));
    let max_states = scaled_max_states(puzzle, max_states);
    match search_backwards(puzzle, max_states, Some(&start)) {
        Flood::Found(depth) => Verdict::Solved(depth),
        Flood::Exhausted { .. } => Verdict::Unsolvable,
        Flood::CutShort => reference_depth::<Sokoban>(puzzle, max_states),
    }
}

/// The number of states in the map, and the depth of the farthest.
pub fn map(puzzle: &Puzzle, max_states: u64) -> Option<(usize, u32)> {
    match search_backwards(puzzle, scaled_max_states(puzzle, max_states), None) {
        Flood::Exhausted { states, depth } => Some((states, depth)),
        _ => None,
    }
}

/// Scales `max_states` down for a level that is larger than any generated one, since its states
/// cost more.
pub fn scaled_max_states(puzzle: &Puzzle, max_states: u64) -> u64 {
    let floor = (puzzle.floor().count() as u64).div_ceil(MOST_FLOOR);
    max_states / (floor * (puzzle.boxes().len() as u64).div_ceil(MOST_BOXES))
}

fn search_backwards(puzzle: &Puzzle, max_states: u64, wanted: Option<&State>) -> Flood {
    let (mut walks, mut spare) = (Walks::default(), Walks::default());
    let earlier = |state: &State| -> Vec<_> {
        let earlier = one_push_before(puzzle, state, walks.of(puzzle, state));
        earlier.map(|earlier| earlier.normalised(puzzle, &mut spare)).collect()
    };
    // A map of nothing but solved states is complete, however low `max_states` is.
    let solved = solved_states(puzzle);
    let max_states = max_states.max(solved.len() as u64);
    watched_breadth_first(solved, max_states, earlier, |state| Some(state) == wanted)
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
    let pushes =
        (0..state.boxes.len()).flat_map(|moved| DIRECTIONS.map(|direction| (moved, direction)));
    pushes.filter_map(move |(moved, direction)| {
        let was = puzzle.beside(state.boxes[moved], direction.opposite());
        let player = walks.reach(was).then(|| puzzle.beside(was, direction.opposite()))?;
        let mut earlier = walks.reach(player).then(|| State { player, ..state.clone() })?;
        earlier.boxes[moved] = was;
        let mut later = earlier.clone();
        (later.step(puzzle, direction) == Ok(true) && later.boxes == state.boxes).then_some(earlier)
    })
}
