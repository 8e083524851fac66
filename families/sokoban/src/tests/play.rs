//! Gestures, typed moves, hints and pictures.

use levelmill_family::{Highlight, Input, Play, Rules, svg::REFUSAL};
use levelmill_kit::verdict::Verdict;

use super::level;
use crate::{Sokoban, puzzle::Puzzle, rules::State, solver};

fn hall() -> Puzzle {
    level(
        "#######
         #     #
         # $  .#
         #  @  #
         #######",
    )
}

fn after(puzzle: &Puzzle, moves: &str) -> State {
    let apply = |state, letter| Sokoban::apply(puzzle, &state, &letter).unwrap().state;
    moves.chars().fold(Sokoban::start(puzzle), apply)
}

#[test]
fn gestures_become_walks_and_pushes() {
    let puzzle = hall();
    let asked = |moves, gesture| {
        String::from_iter(Sokoban::interpret(&puzzle, &after(&puzzle, moves), &gesture))
    };
    assert_eq!(asked("", Input::Arrow { piece: None, dx: 0, dy: -1 }), "u");
    assert_eq!(asked("u", Input::Arrow { piece: None, dx: -1, dy: 0 }), "L");
    assert_eq!(asked("", Input::Tap { piece: None, x: 220.0, y: 140.0 }), "rr");
    assert_eq!(asked("", Input::Tap { piece: None, x: f64::NAN, y: -1e300 }), "");
    assert_eq!(asked("l", Input::Tap { piece: Some(0), x: 0.0, y: 0.0 }), "U");
    assert_eq!(asked("", Input::Drag { piece: 0, dx: 85.0, dy: 9.0 }), "lluRR");
    assert_eq!(asked("", Input::Drag { piece: 0, dx: 1e99, dy: 0.0 }), "lluRRRR");
    assert_eq!(asked("", Input::Drag { piece: 7, dx: 40.0, dy: 0.0 }), "");
}

#[test]
fn typed_moves_need_no_capitals() {
    let puzzle = hall();
    let typed =
        |line| Sokoban::parse_moves(&puzzle, &after(&puzzle, ""), line).map(String::from_iter);
    assert_eq!(typed("LL up 3r").as_deref(), Ok("lluRRR"));
    assert!(typed("lx").unwrap_err().contains("'x'"));
    assert!(typed("3").is_err());
}

#[test]
fn a_push_that_loses_the_level_shows() {
    let puzzle = hall();
    let (start, lost) = (after(&puzzle, ""), after(&puzzle, "lU"));
    assert_eq!(
        solver::solve_from(&puzzle, &start, 100).map(String::from_iter),
        Verdict::Solved("lluRRR".into())
    );
    assert_eq!(solver::solve_from(&puzzle, &lost, 1), Verdict::Unsolvable);
    let marked = |state| {
        (
            Sokoban::text(&puzzle, state).contains('X'),
            Sokoban::draw(&puzzle, state, Highlight::None).contains(REFUSAL),
        )
    };
    assert_eq!([marked(&start), marked(&lost)], [(false, false), (true, true)]);
}

#[test]
fn boxes_that_block_each_other_are_dead_unless_they_are_home() {
    let puzzle = level(
        "#########
         # $* $ .#
         #   @  .#
         #########",
    );
    let dead = solver::dead_boxes(&puzzle, &after(&puzzle, ""));
    assert_eq!(dead.iter().map(|&cell| puzzle.place(cell)).collect::<Vec<_>>(), [(2, 1)]);
}

#[test]
fn every_picture_is_well_formed() {
    let puzzle = hall();
    let state = after(&puzzle, "");
    let blocked = Sokoban::apply(&puzzle, &state, &'d').unwrap_err();
    let plain = Sokoban::draw(&puzzle, &state, Highlight::None);
    for highlight in [Highlight::Refused(&'d', &blocked), Highlight::Hint(&['l', 'l', 'u', 'R'])] {
        let picture = Sokoban::draw(&puzzle, &state, highlight);
        assert!(picture.len() > plain.len());
        roxmltree::Document::parse(&picture).unwrap();
    }
}
