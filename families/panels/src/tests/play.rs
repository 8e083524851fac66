//! The rules as a player meets them.

use levelmill_shared::{
    draws::Draws,
    family::{Refusal as _, Rules},
    play::{Accent, Gesture, Play},
};

use super::{drawn, mangle, pinned, random_box};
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

#[test]
fn a_drag_past_an_obstacle_slides_and_is_then_refused() {
    let puzzle = drawn("....B AA..B .....");
    let drag =
        |dx| Panels::interpret(&puzzle, &puzzle.start(), &Gesture::Drag { piece: 0, dx, dy: 9.0 });
    assert_eq!(drag(400.0), [Move { panel: 0, to: 2 }, Move { panel: 0, to: 3 }]);
    assert_eq!(drag(45.0), [Move { panel: 0, to: 1 }]);
    assert_eq!(drag(-45.0), [Move { panel: 0, to: -1 }]);
    assert_eq!((drag(5.0), drag(f64::NAN)), (vec![], vec![]));
}

#[test]
fn typed_moves_follow_on_from_each_other() {
    let puzzle = drawn("....B AA..B ..... .....");
    let typed = |line| Panels::parse_moves(&puzzle, &puzzle.start(), line);
    assert_eq!(
        typed("b+1, Bd1 A+").unwrap(),
        [(1, 1), (1, 2), (0, 3)].map(|(panel, to)| Move { panel, to })
    );
    assert_eq!(typed("Z+1").unwrap_err(), "`Z+1`: begin with a panel's letter, from A to B");
    assert!(typed("Au1").unwrap_err().contains("- for left or + for right"));
}

#[test]
fn any_move_on_any_box_is_made_or_refused_and_drawn() {
    let mut draws = Draws::new(4);
    for _ in 0..300 {
        let puzzle = random_box(&mut draws);
        let mut state = puzzle.start();
        let line = mangle("A+1 B-2 Cd3 D+", &["é", "999", "-", " ", "f"], &mut draws);
        let mut moves = Panels::parse_moves(&puzzle, &state, &line).unwrap_or_default();
        let far = [i64::MIN, -1, 0, 1, 2, 3, 4, 7, i64::MAX];
        moves.extend(far.map(|to| Move { panel: draws.index(puzzle.panels.len() + 1), to }));
        for chosen in moves {
            assert!(!Panels::describe(&puzzle, &state, &chosen).is_empty());
            match Panels::apply(&puzzle, &state, &chosen) {
                Ok(step) => state = step.state,
                Err(refusal) => {
                    let lit = Panels::draw(&puzzle, &state, Accent::Refused(&chosen, &refusal));
                    assert!(lit.contains("#d7263d"));
                }
            }
            assert_eq!(Panels::geometry(&puzzle, &state), Ok(()));
        }
        assert!(Panels::text(&puzzle, &state).contains("A A"));
    }
}
