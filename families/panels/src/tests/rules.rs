//! The rules, and why a move is refused.

use levelmill_family::{Refusal as _, Rules};

use super::{drawn, pinned};
use crate::{
    Panels,
    puzzle::Puzzle,
    rules::{Move, Refusal},
};

fn refusal(puzzle: &Puzzle, panel: usize, to: i64) -> Refusal {
    Panels::apply(puzzle, &puzzle.start(), &Move { panel, to }).unwrap_err()
}

#[test]
fn refusals_come_in_the_order_pin_groove_obstacle() {
    let mut puzzle = drawn("B... BAAC ...C ...x");
    assert_eq!(refusal(&puzzle, 0, 0).to_string(), "B is in the way of A");
    assert_eq!(refusal(&puzzle, 2, 2).to_string(), "the wall at (3, 3) is in the way of C");
    assert_eq!(refusal(&puzzle, 0, 0).reason(), "in_the_way");
    puzzle.panels[0].groove.first = 1;
    assert_eq!(refusal(&puzzle, 0, 0).reason(), "groove_end");
    let puzzle = pinned(puzzle, 0, 2, 0);
    assert_eq!(refusal(&puzzle, 0, 0).reason(), "pin");
    assert_eq!(
        refusal(&puzzle, 0, 0).to_string(),
        "A is pinned until its key, C, stands on the ring"
    );
}

#[test]
fn a_move_that_frees_three_panels_is_a_cascade() {
    let puzzle = drawn("BCD... BCD... EEE... AA....");
    let events =
        |to| Panels::apply(&puzzle, &puzzle.start(), &Move { panel: 4, to }).unwrap().events;
    assert_eq!(events(3), ["Cascade! 3 panels come free"]);
    assert!(events(2).is_empty());
}
