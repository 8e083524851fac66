//! The tools that edit a puzzle on its picture.

use std::sync::Arc;

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_editable, edited, property};

use super::{EVERY_MECHANIC, REGISTRY, random_board};
use crate::Gates;

#[test]
fn any_stroke_leaves_a_puzzle_that_reads_back() {
    property(200, |rng| {
        assert_editable(REGISTRY, Arc::new(ErasedPuzzle::<Gates>(random_board(rng, 8))), rng)
    });
}

#[test]
fn each_tool_does_what_its_help_says() {
    let after = |tool, from, to| edited(REGISTRY, EVERY_MECHANIC, tool, [from, to]);
    for (tool, from, to, line) in [
        ("Move", (0, 3), (1, 2), "b . C . . . |"),
        ("Move", (1, -1), (3, 4), "+ - - a a - +"),
        ("Add", (1, 2), (2, 2), "b . E E . . |"),
        ("Colour", (0, 3), (0, 3), "C: yellow"),
        ("Wall", (4, 1), (4, 1), "| . . B . . |"),
        ("Ice", (2, 1), (2, 1), "B: blue, ice 2"),
        ("Erase", (2, 1), (2, 1), "a: red, key B"),
    ] {
        let text = after(tool, from, to).unwrap();
        assert!(text.lines().any(|own| own == line), "{tool}:\n{text}");
    }
    assert!(after("Move", (0, 3), (2, 1)).unwrap_err().contains("brick B"));
}
