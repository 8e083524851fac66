//! The metrics that follow a solution.

use levelmill_family::reference_depth;
use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{metrics, property, safe_moves};

use super::{NEEDS_A_STOP, board, random_board};
use crate::Gates;

fn measured(text: &str) -> [u64; 4] {
    let metrics = metrics(&ErasedPuzzle::<Gates>(board(text))).unwrap();
    ["forced_moves", "idle_pieces", "safe_moves", "difficulty"].map(|name| metrics[name])
}

#[test]
fn bricks_in_a_row_only_leave_and_a_stop_can_be_lost() {
    assert_eq!(measured("+--+\naAB|\n+--+\nA B a: red"), [100, 2, 2, 0]);
    let [forced, _, safe, difficulty] = measured(NEEDS_A_STOP);
    assert!(forced == 0 && safe < 3 && difficulty > 10, "{forced} {safe} {difficulty}");
}

#[test]
fn safe_moves_are_what_the_plain_rules_say() {
    let mut some = 0;
    property(1_500, |rng| {
        let puzzle = random_board(rng, 3);
        let Some(depth) = reference_depth::<Gates>(&puzzle, 2_000).solved() else { return };
        let Some(safe) = safe_moves::<Gates>(&puzzle) else { return };
        let measured = metrics(&ErasedPuzzle::<Gates>(puzzle.clone())).unwrap();
        assert_eq!(measured["safe_moves"], safe.min(depth.into()), "{}", puzzle.encode());
        some += usize::from((1..depth.into()).contains(&safe));
    });
    assert!(some > 3, "{some}");
}
