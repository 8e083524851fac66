//! Gestures, typed moves, hints and pictures.

use levelmill_family::Highlight;
use levelmill_kit::verdict::Verdict;
use levelmill_testkit::property;

use super::*;
use crate::{solver, space::Direction};

#[test]
fn described_moves_can_be_typed() {
    let puzzle = puzzle(FIVE_PIECES);
    let start = Interlock::start(&puzzle);
    let described: Vec<_> =
        witness(&puzzle).iter().map(|step| Interlock::describe(&puzzle, &start, step)).collect();
    assert_eq!(typed(&puzzle, &described.join(", ")), Ok(witness(&puzzle)));
}

#[test]
fn hints_finish_from_wherever_random_moves_lead() {
    let mut made = 0;
    property(60, |rng| {
        let puzzle = variation(rng);
        let mut state = Interlock::start(&puzzle);
        let comes_apart = solver::solve_from(&puzzle, &state, 20_000).map(drop);
        for _ in 0..150 {
            let pieces = (0..rng.below(4)).map(|_| rng.below(7) as u8).collect();
            let direction = *rng.pick(&Direction::ALL).unwrap();
            let distance =
                *rng.pick(&[None, Some(0), Some(1), Some(1), Some(2), Some(255)]).unwrap();
            if let Ok(step) =
                Interlock::apply(&puzzle, &state, &Move { pieces, direction, distance })
            {
                (state, made) = (step.state, made + 1);
                assert_eq!(Interlock::geometry(&puzzle, &state), Ok(()));
            }
        }
        roxmltree::Document::parse(&Interlock::draw(&puzzle, &state, Highlight::None)).unwrap();
        let rest = solver::solve_from(&puzzle, &state, 20_000);
        assert_eq!(rest.clone().map(drop), comes_apart, "{}", puzzle.encode());
        if let Verdict::Solved(rest) = rest {
            let end = rest
                .iter()
                .fold(state, |now, step| Interlock::apply(&puzzle, &now, step).unwrap().state);
            assert!(Interlock::is_solved(&puzzle, &end));
        }
    });
    assert!(made > 100, "{made}");
}

#[test]
fn the_scene_lists_the_slides_that_have_room() {
    let puzzle = puzzle(CAGED);
    let scene = Interlock::scene(&puzzle, &Interlock::start(&puzzle), Highlight::None);
    let slides = serde_json::json!([
        {"pieces": [2], "direction": "+x", "room": 1},
        {"pieces": [1], "direction": "-x", "room": 1},
    ]);
    assert_eq!(scene["slides"], slides);
}

#[test]
fn the_terminal_shows_layers_side_by_side() {
    let puzzle = puzzle(CAGED);
    let text = Interlock::text(&puzzle, &Interlock::start(&puzzle));
    assert_eq!(text.lines().nth(1), Some("1 1 1 1   1 2 . 1   1 1 1 1"));
}
