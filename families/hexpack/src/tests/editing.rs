//! The tools that edit a puzzle on its picture.

use std::sync::Arc;

use levelmill_family::{Play, Stroke};
use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_editable, property};

use super::{BLOCKED, REGISTRY, any_board, board};
use crate::Hexpack;

#[test]
fn any_stroke_leaves_a_puzzle_that_reads_back() {
    property(200, |rng| {
        assert_editable(REGISTRY, Arc::new(ErasedPuzzle::<Hexpack>(any_board(rng))), rng)
    });
}

#[test]
fn each_tool_does_what_its_help_says() {
    for (tool, from, to, row) in [
        ("Arrow", 0.0, 0.0, ". → → . ."),
        ("Arrow", 45.0, 45.0, ". → ↗ → ."),
        ("Move", -40.0, 80.0, ". . ↗ . →"),
        ("Erase", 10.0, 10.0, ". → . . ."),
    ] {
        let edited =
            Hexpack::edit(&board(BLOCKED), tool, Stroke { from: [from, 0.0], to: [to, 0.0] });
        assert_eq!(edited.unwrap().encode(), board(&BLOCKED.replace(". → ↗ . .", row)).encode());
    }
}
