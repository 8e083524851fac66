//! A search from the start that ends at the first open arrangement, for maps too big to hold.

use levelmill_kit::{budget::Budget, graph::StateTable, verdict::Verdict, watch};

use super::board::{Board, Taken};
use crate::{
    puzzle::{Arrangement, LID, Puzzle},
    rules::Move,
};

const TICKS_PER_STATE: u64 = 20;

struct Visit {
    at: Arrangement,
    taken: Taken,
    parent: u32,
    depth: u32,
}

/// A shortest path of at most `most_moves`. `Unsolvable` says that there is none so short.
pub fn search(
    puzzle: &Puzzle,
    most_moves: u32,
    max_states: u64,
    budget: &mut Budget,
) -> Verdict<Vec<Move>> {
    let board = Board::new(puzzle);
    let mut visits =
        vec![Visit { at: board.start, taken: board.taken_at_start, parent: 0, depth: 0 }];
    let verdict = explore(&board, puzzle.open_stop(), most_moves, max_states, &mut visits);
    budget.charge(visits.len() as u64 * TICKS_PER_STATE);
    verdict.map(|()| {
        let mut path = Vec::new();
        let mut visit = &visits[visits.len() - 1];
        while visit.depth > 0 {
            let parent = &visits[visit.parent as usize];
            let moved = (0..board.panels).find(|&it| parent.at.stop(it) != visit.at.stop(it));
            path.extend(moved.map(|panel| Move { panel, to: visit.at.stop(panel).into() }));
            visit = parent;
        }
        path.reverse();
        path
    })
}

/// When it is solved, the last visit is open.
fn explore(
    board: &Board,
    open: u8,
    most_moves: u32,
    max_states: u64,
    visits: &mut Vec<Visit>,
) -> Verdict<()> {
    if board.start.stop(LID) == open {
        return Verdict::Solved(());
    }
    let mut seen = StateTable::watched();
    seen.insert(board.start);
    let mut parent = 0;
    while let Some(&Visit { at, taken, depth, .. }) = visits.get(parent as usize) {
        watch::pulse_at(parent as usize);
        if depth >= most_moves {
            break;
        }
        // The last move can only be the lid's.
        let steps = if depth + 1 == most_moves { 1..2 } else { 0..2 * board.panels };
        for step in steps {
            let (mut at, mut taken) = (at, taken);
            while board.is_free(step, at, taken) {
                let stop = at.stop(step / 2);
                taken ^= board.flip(step, stop);
                at = at.with(step / 2, if step % 2 == 1 { stop + 1 } else { stop - 1 });
                if !seen.insert(at).1 {
                    continue;
                }
                visits.push(Visit { at, taken, parent, depth: depth + 1 });
                if at.stop(LID) == open {
                    return Verdict::Solved(());
                }
                if visits.len() as u64 > max_states {
                    return Verdict::Unknown;
                }
            }
        }
        parent += 1;
    }
    Verdict::Unsolvable
}
