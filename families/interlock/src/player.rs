//! A simulated player, who is drawn to moves that pull the pieces apart.

use levelmill_family::{
    Rules,
    walkthrough::{Appeal, Choice, IDLE_PIECES, Turn, Walkthrough, turns},
};
use levelmill_kit::budget::Budget;

use crate::{
    Interlock,
    moves::Move,
    puzzle::Puzzle,
    rules::{State, group_of},
    space::minus,
};

/// What listing the moves of an arrangement costs for each voxel.
const VOXEL_TICKS: u64 = 15;

/// The metrics of the moves up to the first separation. Two repeat each other if they slide the
/// same pieces as far in one direction.
pub fn walk_through(
    puzzle: &Puzzle,
    witness: &Vec<Move>,
    budget: &mut Budget,
) -> impl Iterator<Item = (&'static str, u64)> + use<> {
    let (mut walkthrough, mut idle, mut earlier) =
        (Walkthrough::default(), puzzle.everything(), None);
    for Turn { before, chosen, after } in turns::<Interlock>(puzzle, witness) {
        budget.charge(u64::from(puzzle.shape().len()) * VOXEL_TICKS);
        let [before, after] = [before, after].map(|state| Interlock::normalise(puzzle, &state));
        let choice = |next: &State| {
            let separates = Interlock::is_goal(puzzle, next);
            let appeal = Appeal::of(separates || spread(next) > spread(&before));
            Choice { appeal, is_right: separates || *next == after }
        };
        let open = Interlock::neighbours(puzzle, &before);
        let choices = open.iter().filter(|&next| Some(next) != earlier.as_ref()).map(choice);
        idle = idle - group_of(puzzle, &chosen).unwrap_or_default();
        walkthrough.add((chosen.pieces, chosen.direction as u8, chosen.distance), choices, budget);
        earlier = Some(before);
    }
    walkthrough.metrics().into_iter().chain([(IDLE_PIECES.name, idle.len() as u64)])
}

/// How far the pieces have slid against each other, over all pairs.
fn spread(state: &State) -> i32 {
    let pairs = state.offsets.iter().flat_map(|&a| state.offsets.iter().map(move |&b| minus(a, b)));
    pairs.flatten().map(i32::abs).sum()
}
