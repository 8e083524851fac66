//! Gestures, typed moves, hints and pictures.

use levelmill_family::{
    Highlight, Input, Play, Rules,
    svg::{HINT, REFUSAL},
};
use levelmill_kit::verdict::Verdict;

use super::{EVERY_MECHANIC, NEEDS_A_STOP, after, board, moves};
use crate::{Gates, reference, rules::play, solver};

#[test]
fn gestures_and_typing_name_the_same_moves() {
    let puzzle = board(NEEDS_A_STOP);
    let state = Gates::start(&puzzle);
    let interpreted = |gesture| Gates::interpret(&puzzle, &state, &gesture);
    assert_eq!(
        interpreted(Input::Drag { piece: 1, dx: 30.0, dy: -9.0 }),
        moves(&puzzle, "b RIGHT")
    );
    assert_eq!(interpreted(Input::Arrow { piece: Some(0), dx: 0, dy: -1 }), moves(&puzzle, "Au"));
    assert_eq!(interpreted(Input::Drag { piece: 1, dx: 2.0, dy: f64::NAN }), []);
    assert_eq!(Gates::describe(&puzzle, &state, &moves(&puzzle, "bd")[0]), "B down");
    for (typed, cause) in
        [("C up", "A to B"), ("A", "which way"), ("Aé", "which way"), ("é", "no brick")]
    {
        assert!(Gates::parse_moves(&puzzle, &state, typed).unwrap_err().contains(cause));
    }
}

#[test]
fn a_hint_goes_on_from_play_and_knows_when_it_is_stuck() {
    let puzzle = board(NEEDS_A_STOP);
    let rest = solver::solve_from(&puzzle, &after(&puzzle, "Au Br"), 10_000);
    assert_eq!(rest.map(|moves| moves.len()), Verdict::Solved(2));
    assert_eq!(
        solver::solve_from(&puzzle, &after(&puzzle, "Bd Au Al"), 10_000),
        Verdict::Unsolvable
    );
    assert_eq!(
        solver::solve_from(&puzzle, &after(&puzzle, "Au Br Bd Al"), 1),
        Verdict::Solved(Vec::new())
    );
}

#[test]
fn the_text_of_a_state_is_a_board_that_plays_on_alike() {
    let puzzle = board(EVERY_MECHANIC);
    let mut state = Gates::start(&puzzle);
    let witness = solver::solve_from(&puzzle, &state, 100_000).solved().unwrap();
    for (made, &chosen) in witness.iter().enumerate() {
        let rest = board(&Gates::text(&puzzle, &state));
        assert_eq!(
            reference::depth(&rest, 100_000),
            Verdict::Solved((witness.len() - made) as u32)
        );
        state = play(&puzzle, &state, chosen).unwrap().0;
    }
}

#[test]
fn pictures_light_hints_and_the_reason_for_a_refusal() {
    let puzzle = board(EVERY_MECHANIC);
    let state = Gates::start(&puzzle);
    let plain = Gates::draw(&puzzle, &state, Highlight::None);
    assert_eq!(plain.matches("data-piece").count(), 4);
    assert!(plain.contains(r#"data-piece="0" data-reach="0 120 0 80""#));
    assert!(!plain.contains(REFUSAL) && !plain.contains(HINT));
    for chosen in state.moves() {
        let (picture, lit) = match play(&puzzle, &state, chosen) {
            Ok(_) => (Gates::draw(&puzzle, &state, Highlight::Hint(&[chosen])), HINT),
            Err(refusal) => {
                (Gates::draw(&puzzle, &state, Highlight::Refused(&chosen, &refusal)), REFUSAL)
            }
        };
        assert!(picture.contains(lit), "{chosen:?}");
    }
}

#[test]
fn a_table_of_distances_has_a_number_for_each_brick_and_the_clock() {
    let puzzle = board(EVERY_MECHANIC);
    let listed = |typed| Gates::listed(&puzzle, &after(&puzzle, typed)).text().to_owned();
    assert_eq!(listed(""), "[0,107,15,18,-2,0]");
    assert_eq!(listed("D right"), "[0,107,15,-1,18,1]");
}

#[test]
fn the_help_explains_only_what_the_board_has() {
    let help = |text: &str| Gates::mechanics(&super::board(text));
    assert_eq!((help(super::NEEDS_A_STOP).len(), help(super::EVERY_MECHANIC).len()), (0, 5));
    assert!(help(&super::NEEDS_A_STOP.replace("A: red", "A: red, ice 1"))[0].contains("iced"));
}
