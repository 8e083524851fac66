//! What polishing makes of locks, and the metrics that show it.

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{Level, levels, median, metrics, percent};

use super::{BLOCKED, REGISTRY, board};
use crate::Hexpack;

#[test]
fn the_obvious_turns_miss_three_stars_in_a_deep_lock() {
    let misses = |level: &Level| level.stars.earned(level.metrics["bot_turns"] as u32) < 3;
    for depth in ["[7, 8]", "[7, 15]"] {
        let keys = format!("levels = 24; depth = {depth}");
        let [polished, plain] =
            ["", "polish = false"].map(|more| levels(REGISTRY, &format!("{keys}; {more}")));
        assert!(percent(&polished, misses) >= 80 && percent(&plain, misses) < 20, "{keys}");
        assert!(median(&polished, "difficulty") > 2 * median(&plain, "difficulty"), "{keys}");
    }
}

#[test]
fn a_chapter_can_still_ask_for_obvious_locks() {
    levels(REGISTRY, "levels = 4; depth = [7, 10]; require = { detour = 0 }");
}

#[test]
fn a_turn_is_forced_if_only_it_frees_a_piece() {
    let metrics = metrics(&ErasedPuzzle::<Hexpack>(board(BLOCKED))).unwrap();
    assert_eq!(
        ["forced_moves", "repeated_moves", "difficulty"].map(|name| metrics[name]),
        [100, 0, 0]
    );
}
