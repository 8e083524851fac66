//! A simulated player, who is drawn to moves that bring a brick nearer to its gate.

use levelmill_family::walkthrough::{Appeal, Choice, IDLE_PIECES, Turn, Walkthrough, turns};
use levelmill_kit::budget::Budget;

use crate::{
    Gates,
    core::{Board, Estimates, bytes_of},
    puzzle::Puzzle,
    rules::{Move, Place, State, play},
};

/// What trying a brick's four moves by the plain rules costs.
const BRICK_TICKS: u64 = 40;

/// The metrics of a solution. Two moves repeat each other if they take one brick between the same
/// places, and a move is right if the solution makes it then or later.
pub fn walk_through(
    puzzle: &Puzzle,
    board: &Board,
    solution: &Vec<Move>,
    budget: &mut Budget,
) -> impl Iterator<Item = (&'static str, u64)> + use<> {
    let estimates = Estimates::lower_bounds(board);
    let action =
        |brick: usize, from: &State, to: &State| (brick, from.places[brick], to.places[brick]);
    let turns = Vec::from_iter(turns::<Gates>(puzzle, solution));
    let actions =
        Vec::from_iter(turns.iter().map(|it| action(it.chosen.brick, &it.before, &it.after)));
    let (mut walkthrough, mut earlier) = (Walkthrough::default(), None);
    for (step, Turn { before, .. }) in turns.iter().enumerate() {
        budget.charge(before.places.len() as u64 * BRICK_TICKS);
        let estimate = estimates.at(&bytes_of(before));
        let choice = |open: Move| {
            let (next, _) =
                play(puzzle, before, open).ok().filter(|(next, _)| Some(next) != earlier)?;
            Some(Choice {
                appeal: Appeal::of(estimates.at(&bytes_of(&next)) < estimate),
                is_right: actions[step..].contains(&action(open.brick, before, &next)),
            })
        };
        walkthrough.add(actions[step], before.moves().filter_map(choice), budget);
        earlier = Some(before);
    }
    let only_leaves = |&brick: &usize| {
        actions
            .iter()
            .find(|action| action.0 == brick)
            .is_some_and(|action| action.2 == Place::Gone)
    };
    let idle = (0..puzzle.brick_count()).filter(only_leaves).count() as u64;
    walkthrough.metrics().into_iter().chain([(IDLE_PIECES.name, idle)])
}
