use levelmill_shared::family::{BreakKind, Family, Rules, SolveOptions, Verdict, replay};

use super::{BLOCKED, board, moves};
use crate::{
    Hexpack,
    metrics::{Scorecard, bot_moves},
    puzzle::Puzzle,
    rules::{Move, Refusal},
};

fn solve(puzzle: &Puzzle, max_states: u64) -> Verdict<Vec<Move>> {
    Hexpack::solve(puzzle, &SolveOptions::within(max_states)).verdict
}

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

#[test]
fn six_headings_take_five_turns() {
    let star = board(
        "  . . .
          . ↖ ↗ .
         . ← . → .
          . ↙ ↘ .
           . . .",
    );
    assert_eq!(solve(&star, 100), Verdict::Solved(moves("3 r 1 r 0 r 2 r 4 r 5")));
    assert_eq!(Hexpack::reference_depth(&star, 100), Verdict::Solved(5));
    assert_eq!(solve(&star, 3), Verdict::Unknown);
    assert_eq!(Hexpack::reference_depth(&star, 3), Verdict::Unknown);
}

#[test]
fn pieces_that_face_each_other_never_leave() {
    let puzzle = board(
        "  . . .
          . . . .
         . → . ← .
          . . . .
           . . .",
    );
    assert_eq!(solve(&puzzle, 100), Verdict::Unsolvable);
    assert_eq!(Hexpack::reference_depth(&puzzle, 100), Verdict::Unsolvable);
    assert!(!Scorecard::of(&puzzle, &bot_moves(&puzzle)).cleared);
}

#[test]
fn the_bot_turns_right_while_it_sees_nothing() {
    let puzzle = board(
        "  . . .
          . . . .
         . . ↙ . .
          . . . .
           . . .",
    );
    assert_eq!(bot_moves(&puzzle), moves("r r r r 0"));
    assert_eq!(Scorecard::of(&puzzle, &bot_moves(&puzzle)).blind_streak, 3);
    assert_eq!(solve(&puzzle, 100), Verdict::Solved(moves("l l 0")));
}

#[test]
fn a_scorecard_counts_dead_taps() {
    let card = Scorecard::of(&board(BLOCKED), &moves("0 1 l r r 1 l 0"));
    let expected = Scorecard { cleared: true, turns: 4, blind_streak: 2, dead_taps: 2, release: 0 };
    assert_eq!(card, expected);
}
