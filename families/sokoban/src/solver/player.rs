//! A simulated player, who is drawn to pushes that bring the boxes nearer to the goals, and sees
//! when one lands a box on a dead cell or freezes it.

use std::rc::Rc;

use levelmill_family::walkthrough::{Appeal, Choice, IDLE_PIECES, Walkthrough};
use levelmill_kit::budget::Budget;

use super::{
    board::{BOX, Board, REGION, WALL},
    distances::Distances,
    matching::Matching,
};
use crate::{
    puzzle::{DIRECTIONS, Push, Puzzle},
    stats::SolutionStats,
};

/// The metrics of a solution whose alternatives are known. Two pushes repeat each other if they are
/// from one cell to the same other.
pub fn walk_through(
    puzzle: &Puzzle,
    stats: &SolutionStats,
    budget: &mut Budget,
) -> Vec<(&'static str, u64)> {
    let distances = Rc::new(Distances::of(puzzle, &[]));
    let (mut board, mut matching) =
        (Board::new(puzzle, &distances.nearest), Matching::new(distances));
    board.set_boxes(puzzle.boxes());
    let (mut walkthrough, mut is_idle) = (Walkthrough::default(), vec![true; puzzle.boxes().len()]);
    let (mut player, mut undoing) = (puzzle.player(), None);
    for (push, right) in stats.pushes.iter().zip(&stats.alternatives) {
        board.set_player(player);
        let (bound, mut choices) = (matching.assign(&board.boxes), Vec::new());
        for (moved, direction) in (0..is_idle.len()).flat_map(|it| DIRECTIONS.map(|way| (it, way)))
        {
            let from = board.boxes[moved];
            let (open, to) = (Push { from, direction }, board.beside(from, direction));
            if board.has(board.beside(from, direction.opposite()), REGION)
                && !board.has(to, WALL | BOX)
                && (Some(open) != undoing || right.contains(&open))
            {
                board.move_box(moved, to);
                let is_live = board.is_live(to) && !board.jams(to);
                let after =
                    is_live.then(|| matching.after_push(&board.boxes, moved, from)).flatten();
                board.move_box(moved, from);
                let appeal = after.map_or(Appeal::Losing, |_| Appeal::of(after < bound));
                choices.push(Choice { appeal, is_right: right.contains(&open) });
            }
        }
        let to = board.beside(push.from, push.direction);
        walkthrough.add([push.from, to], choices, budget);
        budget.charge((std::mem::take(&mut board.work) + std::mem::take(&mut matching.work)) / 2);
        if let Some(moved) = board.boxes.iter().position(|&cell| cell == push.from) {
            board.move_box(moved, to);
            is_idle[moved] = false;
        }
        (player, undoing) =
            (push.from, Some(Push { from: to, direction: push.direction.opposite() }));
    }
    let idle = is_idle.into_iter().filter(|&is_idle| is_idle).count() as u64;
    walkthrough.metrics().into_iter().chain([(IDLE_PIECES.name, idle)]).collect()
}
