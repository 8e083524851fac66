//! What polishing and a closed skin make of puzzles.

use levelmill_family::tagged;
use levelmill_testkit::{Level, assert_refused, levels, median, percent};

use super::REGISTRY;
use crate::{Interlock, space};

fn has_a_pit(level: &Level) -> bool {
    let puzzle = tagged::from_json::<Interlock>(&level.puzzle).unwrap();
    let is_outside =
        |point: &[i32; 3]| (0..3).any(|axis| [0, puzzle.size()[axis] - 1].contains(&point[axis]));
    space::points(puzzle.size()).filter(is_outside).any(|point| puzzle.owner(point).is_none())
}

#[test]
fn default_cubes_are_whole_and_have_side_branches() {
    let keys = "levels = 16; depth = [5, 8]";
    let [polished, plain] =
        ["", "polish = false"].map(|more| levels(REGISTRY, &format!("{keys}; {more}")));
    assert!(percent(&polished, has_a_pit) <= 15 && percent(&plain, has_a_pit) > 85);
    assert!(4 * median(&polished, "states") >= 5 * median(&plain, "states"));
}

#[test]
fn a_closed_skin_is_a_promise() {
    for keys in
        ["depth = [4, 7]; polish = false", "depth = [8, 10]; size = [5, 5, 5]; holes = [10, 20]"]
    {
        assert!(
            !levels(REGISTRY, &format!("levels = 3; closed_skin = true; {keys}"))
                .iter()
                .any(has_a_pit)
        );
    }
    assert_refused(
        REGISTRY,
        "levels = 1; depth = 3; closed_skin = true; holes = 9",
        "room for 8 of 9 holes",
    );
}

#[test]
fn looks_give_way_to_the_keys() {
    assert!(levels(REGISTRY, "levels = 2; depth = [4, 5]; holes = 15").iter().all(has_a_pit));
}
