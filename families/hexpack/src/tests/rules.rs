//! The rules, and why a move is refused.

use levelmill_family::{BreakKind, Rules, replay};
use levelmill_kit::verdict::Verdict;

use super::{BLOCKED, board, moves, solve};
use crate::{
    Hexpack,
    rules::{Move, Refusal},
};

#[test]
fn taps_are_free_and_turns_count() {
    let puzzle = board(BLOCKED);
    assert_eq!(solve(&puzzle, 100), Verdict::Solved(moves("right 1 left 0")));
    assert_eq!(replay::<Hexpack>(&puzzle, &moves("right 1 left 0")), Ok(2));
    let unfinished = replay::<Hexpack>(&puzzle, &moves("right 1")).unwrap_err();
    assert_eq!(unfinished.kind, BreakKind::FinalClear);
}

#[test]
fn a_dead_tap_says_why() {
    let puzzle = board(
        "  . . →
          . . . .
         → . ↗ ↘ .
          . . . .
           . . .",
    );
    let tap = |piece| Hexpack::apply(&puzzle, &Hexpack::start(&puzzle), &Move::Tap(piece));
    assert_eq!(tap(0), Err(Refusal::AtEdge { piece: 0 }));
    assert_eq!(tap(1), Err(Refusal::Blocked { piece: 1, by: 2 }));
    assert_eq!(tap(2), Err(Refusal::WrongWay { piece: 2 }));
    assert_eq!(tap(4), Err(Refusal::NoPiece { piece: 4 }));
    assert_eq!(solve(&puzzle, 100), Verdict::Unsolvable);
}
