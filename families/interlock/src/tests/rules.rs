//! The rules, and why a move is refused.

use levelmill_family::{BreakKind, Refusal as _, replay};

use super::*;

#[test]
fn refusals_say_why() {
    let puzzle = puzzle(CAGED);
    let refusal = |line| {
        let chosen = &typed(&puzzle, line).unwrap()[0];
        let refusal = Interlock::apply(&puzzle, &Interlock::start(&puzzle), chosen).unwrap_err();
        format!("{}: {refusal}", refusal.reason())
    };
    assert_eq!(refusal("2-x"), "blocked: piece 1 is in the way of piece 2");
    assert_eq!(refusal("2+x5"), "blocked: piece 1 is in the way of piece 2 after 1 voxel");
    assert_eq!(refusal("2 +X out"), refusal("2+x5"));
    assert_eq!(refusal("3+x"), "no_such_piece: there is no piece 3");
    assert!(refusal("12+x").starts_with("whole_part"));
    assert!(refusal("2+x0").starts_with("no_move"));
    assert!(typed(&puzzle, "2+w").unwrap_err().contains("`2+w` is no move"));
}

#[test]
fn a_witness_has_to_go_on_past_the_first_separation() {
    let puzzle = puzzle(FOUR_PIECES);
    let broken = replay::<Interlock>(&puzzle, &witness(&puzzle)[..17].to_vec()).unwrap_err();
    assert_eq!(broken.kind, BreakKind::FinalClear);
}
