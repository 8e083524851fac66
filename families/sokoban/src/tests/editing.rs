//! The tools that edit a puzzle on its picture.

use std::sync::Arc;

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_editable, edited, property};

use super::{REGISTRY, random_puzzle};
use crate::Sokoban;

#[test]
fn any_stroke_leaves_a_puzzle_that_reads_back() {
    property(200, |rng| {
        assert_editable(REGISTRY, Arc::new(ErasedPuzzle::<Sokoban>(random_puzzle(rng))), rng)
    });
}

#[test]
fn each_tool_does_what_its_help_says() {
    let after = |tool, from, to| edited(REGISTRY, "#######\n#@$ . #\n#######", tool, [from, to]);
    for (tool, from, to, text) in [
        ("Move", (2, 1), (3, 1), "#######\n#@ $. #\n#######\n"),
        ("Goal", (4, 1), (1, 1), "#######\n#+$   #\n#######\n"),
        ("Box", (3, 1), (5, 1), "#######\n#@$$..#\n#######\n"),
        ("Wall", (5, 1), (5, 1), "#######\n#@$ .##\n#######\n"),
        ("Wall", (1, 0), (1, 0), "#######\n# #####\n#@$ . #\n#######\n"),
    ] {
        assert_eq!(after(tool, from, to).as_deref(), Ok(text), "{tool}");
    }
    assert!(after("Erase", (2, 1), (2, 1)).unwrap_err().contains("no boxes"));
}
