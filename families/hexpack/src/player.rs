//! A simulated player, who is drawn to the turn that frees the most pieces.

use levelmill_family::walkthrough::{Appeal, Choice, Walkthrough};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    core::{Board, Solver, way_out_after},
    grid::Turn,
};

/// The metrics of a shortest list of turns. Two turns repeat each other if they are from one way
/// out to the same other.
pub fn walk_through(
    mut board: Board,
    turns: &[Turn],
    max_states: u64,
    solver: &mut Solver,
    budget: &mut Budget,
) -> [(&'static str, u64); 3] {
    let mut walkthrough = Walkthrough::default();
    board = board.swept();
    for (left, &turn) in (0..turns.len() as u32).rev().zip(turns) {
        let turned = |turn| board.facing(way_out_after(board.way_out, turn));
        let [own, other] =
            [turn, if turn == Turn::Left { Turn::Right } else { Turn::Left }].map(turned);
        let [by_own, by_other] = [own, other].map(|it| it.free(it.pieces(), it.way_out).count());
        let is_right = solver.depth(&other, max_states) == Verdict::Solved(left);
        budget.charge(solver.ticks(&other));
        let chosen = Choice { appeal: Appeal::of(by_own >= by_other), is_right: true };
        // Nobody weighs a turn that frees nothing against one that does.
        let rival = (by_other > 0 || by_own == 0)
            .then_some(Choice { appeal: Appeal::of(by_other >= by_own), is_right });
        walkthrough.add([board.way_out, own.way_out], rival.into_iter().chain([chosen]), budget);
        board = own.swept();
    }
    walkthrough.metrics()
}
