//! Gestures, typed moves, hints and pictures.

use levelmill_family::{Highlight, Input, Play, Refusal, Rules};
use levelmill_kit::verdict::Verdict;

use super::{BLOCKED, board, moves};
use crate::{
    Hexpack,
    puzzle::Puzzle,
    rules::{Move, State},
    solver,
};

fn after(puzzle: &Puzzle, line: &str) -> State {
    let make = |state, chosen: &Move| Hexpack::apply(puzzle, &state, chosen).unwrap().state;
    moves(line).iter().fold(Hexpack::start(puzzle), make)
}

#[test]
fn the_board_turns_on_past_a_full_circle() {
    let puzzle = board(BLOCKED);
    for (line, angle) in [("left", -60), ("r r r r r r r", 420)] {
        let picture = Hexpack::draw(&puzzle, &after(&puzzle, line), Highlight::None);
        assert!(picture.contains(&format!("data-part=\"board\" transform=\"rotate({angle})\"")));
    }
}

#[test]
fn the_terminal_shows_the_board_as_turned() {
    let puzzle = board(BLOCKED);
    let expected = "      ·   ·   ·       »
    ·   0↘  ·   ·     »
  ·   ·   1→  ·   ·   » out
    ·   ·   ·   ·     »
      ·   ·   ·       »
";
    let shown = Hexpack::text(&puzzle, &after(&puzzle, "right"));
    assert!(shown.starts_with(expected), "{shown}");
}

#[test]
fn a_dead_tap_marks_what_is_in_the_way() {
    let puzzle = board(BLOCKED);
    let state = Hexpack::start(&puzzle);
    let refusal = Hexpack::apply(&puzzle, &state, &Move::Tap(0)).unwrap_err();
    let picture = Hexpack::draw(&puzzle, &state, Highlight::Refused(&Move::Tap(0), &refusal));
    let (_, marks) = picture.split_once("pointer-events").unwrap();
    assert!(marks.contains("translate(-40 0)") && marks.contains("translate(0 0)"), "{marks}");
}

#[test]
fn a_hint_starts_from_where_play_stands() {
    let puzzle = board(BLOCKED);
    let path = solver::solve_from(&puzzle, &after(&puzzle, "r 1 r"), 100);
    assert_eq!(path, Verdict::Solved(moves("l l 0")));
}

#[test]
fn controls_keys_and_taps_make_moves() {
    let puzzle = board(BLOCKED);
    let state = Hexpack::start(&puzzle);
    let controls =
        Hexpack::CONTROLS.iter().map(|control| Input::Control { name: control.name.into() });
    let others = [
        Input::Arrow { piece: None, dx: -1, dy: 0 },
        Input::Tap { piece: None, x: 0.0, y: 0.0 },
        Input::Tap { piece: Some(1), x: 0.0, y: 0.0 },
    ];
    let made: Vec<_> = controls
        .chain(others)
        .flat_map(|gesture| Hexpack::interpret(&puzzle, &state, &gesture))
        .collect();
    assert_eq!(made, moves("left, RIGHT, l, 1"));
    assert!(Hexpack::parse_moves(&puzzle, &state, "up").unwrap_err().contains("`up` is no move"));
}

#[test]
fn under_the_picture_a_refusal_names_no_number() {
    let puzzle = board(BLOCKED);
    for piece in 0..3 {
        let refusal =
            Hexpack::apply(&puzzle, &Hexpack::start(&puzzle), &Move::Tap(piece)).unwrap_err();
        let has_number = |text: String| text.contains(|mark: char| mark.is_ascii_digit());
        assert!(has_number(refusal.to_string()) && !has_number(refusal.on_picture()));
    }
}
