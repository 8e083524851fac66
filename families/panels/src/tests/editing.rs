//! The tools that edit a puzzle on its picture.

use std::sync::Arc;

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_editable, edited, property};

use super::{REGISTRY, random_box};
use crate::Panels;

#[test]
fn any_stroke_leaves_a_puzzle_that_reads_back() {
    property(200, |rng| {
        assert_editable(REGISTRY, Arc::new(ErasedPuzzle::<Panels>(random_box(rng))), rng)
    });
}

#[test]
fn each_tool_does_what_its_help_says() {
    let after = |tool, from, to| edited(REGISTRY, "...B\nAA.B\n....\nx...", tool, [from, to]);
    for (tool, from, to, text) in [
        ("Move", (3, 1), (2, 3), "....\nAA..\n..B.\nx.B.\n"),
        ("Panel", (2, 3), (1, 2), "...B\nAA.B\n.CC.\nxCC.\nC: axis x\n"),
        ("Wall", (0, 3), (0, 3), "...B\nAA.B\n....\n....\n"),
        ("Groove", (3, 0), (3, 2), "...B\nAA.B\n....\nx...\nB: groove 0 to 1\n"),
        ("Pin", (3, 0), (1, 1), "...B\nAA.B\n....\nx...\nB: key A, ring 0\n"),
        ("Erase", (3, 0), (3, 0), "....\nAA..\n....\nx...\n"),
    ] {
        assert_eq!(after(tool, from, to).as_deref(), Ok(text), "{tool}");
    }
    assert_eq!(after("Move", (3, 1), (1, 1)).unwrap_err(), "something is in the way");
    assert_eq!(after("Erase", (0, 1), (0, 1)).unwrap_err(), "a box needs its lid");
}
