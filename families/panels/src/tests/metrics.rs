//! The metrics that follow a solution.

use std::collections::BTreeSet;

use levelmill_family::{Rules, walkthrough::turns};
use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{levels, metrics};

use super::{REGISTRY, drawn};
use crate::Panels;

#[test]
fn a_panel_that_stays_is_idle_and_a_move_with_no_rival_is_forced() {
    let of = |rows| {
        let metrics = metrics(&ErasedPuzzle::<Panels>(drawn(rows))).unwrap();
        ["idle_pieces", "forced_moves", "challenge"].map(|name| metrics[name])
    };
    assert_eq!(of("xxx AA. xxx"), [0, 100, 10]);
    assert_eq!(of("..B. AAB. .... CC..")[..2], [1, 0]);
}

#[test]
fn repeated_moves_are_those_that_the_solution_has_made_before() {
    let boxes = levels(REGISTRY, "levels = 3; depth = [40, 50]; pins = 3; polish = false");
    for level in &boxes {
        let puzzle = levelmill_family::tagged::from_json::<Panels>(&level.puzzle).unwrap();
        let solution: <Panels as Rules>::Solution = level.solution.parse().unwrap();
        let slides = turns::<Panels>(&puzzle, &solution)
            .map(|it| (it.chosen.panel, it.before.stop(it.chosen.panel), it.chosen.to));
        let repeats = u64::from(level.depth) - BTreeSet::from_iter(slides).len() as u64;
        assert!(repeats > 0);
        assert_eq!(level.metrics["repeated_moves"], 100 * repeats / u64::from(level.depth));
    }
}
