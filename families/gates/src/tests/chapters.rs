//! What a chapter refuses, in its keys and in a puzzle.

use levelmill_family::{Failure, search::Candidate};
use levelmill_testkit as testkit;

use super::{NEEDS_A_STOP, REGISTRY, chapter};
use crate::FAMILY;

fn appraise(text: &str, keys: &str) -> Result<Candidate, Failure> {
    let chapter = chapter(&format!("depth = [1, 99]; bricks = [1, 9]; colours = [1, 4]; {keys}"));
    FAMILY.read(text).remove(0).puzzle.unwrap().appraise(&chapter)
}

#[test]
fn never_stuck_allows_no_stuck_state() {
    assert!(appraise(NEEDS_A_STOP, "size = [4, 3]").unwrap().metrics["stuck"] > 0);
    let strict = appraise(NEEDS_A_STOP, "size = [4, 3]; never_stuck = true");
    assert_eq!(strict.unwrap_err().name, "never_stuck");
}

const TWO_ROWS: &str = "
    + - - - +
    | A . B a
    | . . . |
    b C . . |
    + - - - +
    A: red
    B: red
    C: blue
    a: red
    b: blue";

#[test]
fn an_introduced_mechanic_must_change_the_depth() {
    for (mechanic, old, idle, telling) in [
        ("ice", "B: red", None, "B: red, ice 1"),
        ("key", "a: red", Some("a: red, key C"), ""),
        (
            "timed_gate",
            "b: blue",
            Some("b: blue, period 2 open 1"),
            "b: blue, period 6 open 1 offset 1",
        ),
        ("cycling_gate", "b: blue", Some("b: blue red"), "b: red red red blue"),
    ] {
        let keys = format!("size = [3, 3]; introduces = ['{mechanic}']");
        if let Some(idle) = idle {
            let failure = appraise(&TWO_ROWS.replace(old, idle), &keys).unwrap_err();
            assert_eq!(failure.name, "an introduced mechanic matters", "{idle}");
        }
        if !telling.is_empty() {
            assert!(appraise(&TWO_ROWS.replace(old, telling), &keys).unwrap().depth > 3);
        }
    }
}

#[test]
fn thick_ice_is_padding_from_ten_moves_on() {
    let iced = |layers| TWO_ROWS.replace("B: red", &format!("B: red, ice {layers}"));
    let keys = "size = [3, 3]; ice = 1; ice_layers = [1, 9]";
    assert_eq!(appraise(&iced(3), keys).unwrap().depth, 8);
    assert_eq!(appraise(&iced(4), keys).unwrap_err().name, "no padding");
    assert_eq!(appraise(&iced(4), "size = [3, 3]; ice = 1").unwrap_err().name, "ice_layers");
}

#[test]
fn a_minimal_board_has_no_brick_that_stands_apart() {
    assert_eq!(
        appraise(TWO_ROWS, "size = [3, 3]; minimal = true").unwrap_err().name,
        "every brick matters"
    );
    assert!(appraise(NEEDS_A_STOP, "size = [4, 3]; minimal = true").is_ok());
}

#[test]
fn a_board_is_held_to_the_settings() {
    for (keys, name) in [
        ("", "size"),
        ("size = [3, 3]; walls = 1", "walls"),
        ("size = [3, 3]; shapes = ['1x2']", "shapes"),
        ("size = [3, 3]; locks = 1", "locks"),
    ] {
        assert_eq!(appraise(TWO_ROWS, keys).unwrap_err().name, name);
    }
}

#[test]
fn impossible_chapters_are_refused_with_the_cause() {
    for (keys, cause) in [
        ("depth = 20; size = [9, 6]", "cannot be 9×6"),
        ("depth = 3; bricks = 5", "take at least 5 moves"),
        ("depth = 18; bricks = 10", "is padded"),
        ("depth = 20; bricks = 2; colours = 3", "cannot have 3 colours"),
        ("depth = 40; bricks = 10; shapes = ['2x2']", "at least 40 of 36 cells"),
        ("depth = 20; ice = 0; introduces = ['ice']", "cannot introduce"),
        ("depth = 20; colours = 1; cycling_gates = 1", "needs two colours"),
        ("depth = 20; introduces = ['lava']", "timed_gate"),
        ("depth = 20; bricks = 4; require = { bricks = [5, 9] }", "at most 4"),
    ] {
        testkit::assert_refused(REGISTRY, &format!("levels = 1; {keys}"), cause);
    }
}
