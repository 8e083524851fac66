//! What polishing makes of boxes.

use levelmill_family::{reference_depth, tagged};
use levelmill_kit::verdict::Verdict;
use levelmill_testkit::{self as testkit, Level, levels, median, percent};

use super::REGISTRY;
use crate::Panels;

/// By the plain rules: some panel can go without shortening the box.
fn has_a_spare_panel(level: &Level) -> bool {
    let puzzle = tagged::from_json::<Panels>(&level.puzzle).unwrap();
    (1..puzzle.panels.len()).any(|panel| {
        let mut without = puzzle.clone();
        without.remove(panel);
        reference_depth::<Panels>(&without, 1_000_000) == Verdict::Solved(level.depth)
    })
}

#[test]
fn default_boxes_are_roomy_and_have_no_panel_to_spare() {
    for mechanics in ["", "pins = [1, 2]; short_grooves = [0, 3]"] {
        for (depth, density, states) in
            [("3, 8", 45, 150), ("9, 17", 67, 600), ("18, 30", 76, 1_200)]
        {
            let keys = format!("levels = 26; depth = [{depth}]; {mechanics}");
            let boxes = levels(REGISTRY, &keys);
            assert!(percent(&boxes, has_a_spare_panel) <= 5, "{keys}");
            assert!(median(&boxes, "density") <= density, "{keys}");
            assert!(median(&boxes, "states") >= states, "{keys}");
        }
    }
}

#[test]
fn without_polishing_they_are_crowded() {
    let boxes = levels(REGISTRY, "levels = 20; depth = [9, 17]; polish = false");
    assert!(percent(&boxes, has_a_spare_panel) > 50 && median(&boxes, "density") > 75);
}

#[test]
fn looks_give_way_to_the_keys() {
    let crowd = levels(REGISTRY, "levels = 4; depth = [4, 7]; panels = 14");
    assert!(median(&crowd, "density") > 75);
    levels(REGISTRY, "levels = 4; depth = [4, 7]; require = { density = [85, 100] }");
    levels(
        REGISTRY,
        "levels = 4; depth = [9, 12]; require = { idle_pieces = [3, 9], states = [1, 200] }",
    );
    levels(REGISTRY, "levels = 2; depth = [5, 6]; size = 8; walls = 20");
}

#[test]
fn shallow_boxes_on_a_large_board_have_few_panels() {
    let boxes = levels(REGISTRY, "levels = 10; depth = [3, 7]; size = 7");
    assert!(percent(&boxes, has_a_spare_panel) <= 20 && median(&boxes, "density") <= 35);
}

#[test]
fn a_chapter_that_runs_out_of_handsome_boxes_takes_plain_ones() {
    let boxes = levels(REGISTRY, "levels = 80; depth = 2; size = 5");
    assert!(!has_a_spare_panel(&boxes[0]) && has_a_spare_panel(&boxes[79]));
}

#[test]
fn looks_give_way_to_a_small_effort() {
    levels(REGISTRY, "levels = 12; depth = [9, 14]; effort = 15");
}

#[test]
fn a_hunt_tidies_its_find() {
    let hunt = |more| {
        let keys = format!("levels = 1; depth = 'deepest'; size = 7; pins = 2; {more}");
        let unit = |seed| testkit::unit(REGISTRY, &testkit::chapter(REGISTRY, &keys), 0, seed, 300);
        let finds =
            (0..10).map(|seed| Level::new(String::new(), 1, unit(seed).candidates.remove(0)));
        Vec::from_iter(finds)
    };
    let (tidied, plain) = (hunt(""), hunt("polish = false"));
    assert!(tidied.iter().zip(&plain).all(|(tidied, plain)| tidied.depth >= plain.depth));
    assert!(percent(&tidied, has_a_spare_panel) < percent(&plain, has_a_spare_panel));
}

#[test]
fn a_chapter_can_steer_by_the_solution() {
    levels(
        REGISTRY,
        "levels = 2; depth = [30, 32]; pins = 2; require = { repeated_moves = [0, 10] }",
    );
    let keys = "levels = 3; order_by = 'challenge'; require = { challenge = [80, 150] }";
    assert_eq!(levels(REGISTRY, keys)[2].metrics["challenge"], 150);
}
