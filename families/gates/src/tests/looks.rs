//! What polishing makes of boards.

use levelmill_family::tagged;
use levelmill_testkit::{Level, levels, median};

use super::REGISTRY;
use crate::Gates;

/// The percentage of the boards that lies under bricks.
fn cover(boards: &[Level]) -> usize {
    let bricks = |level: &Level| tagged::from_json::<Gates>(&level.puzzle).unwrap().bricks.clone();
    let cells = boards.iter().flat_map(bricks).map(|brick| usize::from(brick.w * brick.h));
    100 * cells.sum::<usize>() / (36 * boards.len())
}

#[test]
fn default_boards_are_crowded_with_bricks_and_not_with_walls() {
    let keys = "levels = 12; depth = [12, 26]";
    let [polished, plain] =
        ["", "polish = false"].map(|more| levels(REGISTRY, &format!("{keys}; {more}")));
    assert!(cover(&polished) >= 42 && cover(&plain) < 36, "{} {}", cover(&polished), cover(&plain));
    assert!(median(&polished, "walls") <= 5 && median(&plain, "walls") > 5);
    assert!(median(&polished, "idle_pieces") <= 1 && median(&polished, "detour") >= 2);
}

#[test]
fn looks_give_way_to_the_keys() {
    levels(REGISTRY, "levels = 2; depth = [12, 14]; bricks = 2; walls = 9; shapes = ['1x1']");
    levels(
        REGISTRY,
        "levels = 2; depth = [12, 14]; require = { walls = [8, 9], idle_pieces = [2, 6] }",
    );
}
