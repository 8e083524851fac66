//! Pictures, gestures and typing.

use levelmill_family::{Highlight, Input, Play, Rules};

use super::{CRATES, Sample, first_level};
use crate::{PuzzleScript, rules::Refused};

#[test]
fn a_picture_has_the_games_sprites_in_its_palette() {
    let source =
        Sample { prelude: "color_palette c64\nbackground_color #123", ..CRATES }.source("Pc");
    let source = source.replace("black", "transparent").replace("orange", "#0f0 red\n.....\n.001.");
    let puzzle = first_level(&source);
    let picture = PuzzleScript::draw(&puzzle, &PuzzleScript::start(&puzzle), Highlight::None);
    for part in [
        r##"viewBox="0 0 80 40""##,
        r##"<path d="M0 0h10v5H0z" fill="#112233"/>"##,
        r##"<path d="M0 .5m6 1h2" stroke="#00ff00"/>"##,
        r##"<path d="M0 .5m8 1h1" stroke="#68372b"/>"##,
        r##"<g data-part="player" transform="translate(0 0)">"##,
    ] {
        assert!(picture.contains(part), "{part} is not in {picture}");
    }
}

#[test]
fn the_terminal_names_what_the_legend_has_no_symbol_for() {
    let puzzle = CRATES.level("Pi");
    let state = PuzzleScript::apply(&puzzle, &PuzzleScript::start(&puzzle), &'R').unwrap().state;
    let puzzle_text = PuzzleScript::text(&puzzle, &state);
    assert_eq!(puzzle_text, ".1\n\n1 Ice and Player\n");
}

#[test]
fn gestures_and_typing_are_keys() {
    let puzzle = CRATES.level(".../.P./.co");
    let state = PuzzleScript::start(&puzzle);
    for (gesture, keys) in [
        (Input::Arrow { piece: None, dx: 0, dy: -1 }, "U"),
        (Input::Swipe { from: [0.0, 0.0], to: [-30.0, 12.0] }, "L"),
        (Input::Tap { piece: None, x: 110.0, y: 70.0 }, "R"),
        (Input::Tap { piece: None, x: 55.0, y: 70.0 }, "X"),
        (Input::Tap { piece: None, x: f64::NAN, y: 0.0 }, ""),
        (Input::Control { name: "x".into() }, "X"),
    ] {
        assert_eq!(String::from_iter(PuzzleScript::interpret(&puzzle, &state, &gesture)), keys);
    }
    let typed = |line| PuzzleScript::parse_moves(&puzzle, &state, line).map(String::from_iter);
    assert_eq!(typed("3r, down action uX").as_deref(), Ok("RRRDXUX"));
    assert!(typed("rq").unwrap_err().contains("'Q'") && typed("3").is_err());
}

#[test]
fn a_press_gives_its_message_or_its_refusal() {
    let rules = "late [ Player Ice ] -> cancel\nlate [ Player Target ] -> sfx0 Message Warm (at \u{1b}last)";
    let puzzle = Sample { prelude: "", rules, wins: "" }.level("iPo");
    let press =
        |key| PuzzleScript::apply(&puzzle, &PuzzleScript::start(&puzzle), &key).map(|it| it.events);
    assert_eq!(press('R'), Ok(vec![r"Warm (at \u{1b}last)".into()]));
    assert_eq!(
        ['L', 'U', 'r'].map(press),
        [Refused::Cancelled, Refused::NoChange, Refused::NoKey('r')].map(Err)
    );
}
