//! Gestures, typed moves, hints and pictures.

use levelmill_family::{Highlight, Input, Play, Refusal as _, Rules, svg::REFUSAL};
use levelmill_testkit::{self as testkit, mangle, property};

use super::{REGISTRY, drawn, pinned, random_box};
use crate::{
    Panels,
    puzzle::{Arrangement, Puzzle},
    rules::Move,
};

#[test]
fn a_drag_past_an_obstacle_slides_and_is_then_refused() {
    let puzzle = drawn("....B AA..B .....");
    let drag =
        |dx| Panels::interpret(&puzzle, &puzzle.start(), &Input::Drag { piece: 0, dx, dy: 9.0 });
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

/// What the picture adds to show why a move is refused.
fn refusal_marks(puzzle: &Puzzle, state: Arrangement, chosen: Move) -> String {
    let refusal = Panels::apply(puzzle, &state, &chosen).unwrap_err();
    let picture = Panels::draw(puzzle, &state, Highlight::Refused(&chosen, &refusal));
    let (_, group) = picture.split_once(REFUSAL).unwrap();
    group[group.find('>').unwrap() + 1..group.find("</g>").unwrap()].to_owned()
}

#[test]
fn the_line_from_a_key_to_its_ring_passes_by_the_letter() {
    // B has to go left, so the line runs from its right end past its letter at (140, 20).
    let puzzle = pinned(drawn("..BBB AA... ....."), 0, 1, 0);
    let picture = Panels::draw(&puzzle, &puzzle.start(), Highlight::None);
    assert!(picture.contains(r#"translate(80 0)"#) && picture.contains(r#"<text x="60" y="25""#));
    let marks = refusal_marks(&puzzle, puzzle.start(), Move { panel: 0, to: 1 });
    assert!(marks.ends_with(r#"M168 31L99 31"/>"#), "{marks}");
}

#[test]
fn any_move_on_any_box_is_made_or_refused_and_drawn() {
    property(300, |rng| {
        let puzzle = random_box(rng);
        let mut state = puzzle.start();
        let line = mangle("A+1 B-2 Cd3 D+", &["é", "999", "-", " ", "f"], rng);
        let mut moves = Panels::parse_moves(&puzzle, &state, &line).unwrap_or_default();
        let far = [i64::MIN, -1, 0, 1, 2, 3, 4, 7, i64::MAX];
        moves.extend(far.map(|to| Move { panel: rng.index(puzzle.panels.len() + 1), to }));
        for chosen in moves {
            let typed = Panels::describe(&puzzle, &state, &chosen);
            match Panels::apply(&puzzle, &state, &chosen) {
                Ok(step) => {
                    assert_eq!(Panels::parse_moves(&puzzle, &state, &typed), Ok(vec![chosen]));
                    state = step.state;
                }
                Err(refusal) => {
                    let is_lit = !refusal_marks(&puzzle, state, chosen).is_empty();
                    assert_eq!(is_lit, refusal.reason() != "no_move", "{typed}: {refusal}");
                }
            }
            assert_eq!(Panels::geometry(&puzzle, &state), Ok(()));
        }
        assert!(Panels::text(&puzzle, &state).contains("A A"));
    });
}

/// The middle of each letter and digit of a picture.
fn lettering(svg: &str) -> Vec<(f64, f64)> {
    let number = |text: &str, after: &str| -> f64 {
        text.split_once(after).unwrap().1.split(['"', ' ', ')']).next().unwrap().parse().unwrap()
    };
    let mut all = Vec::new();
    for group in svg.split("<g data-piece").flat_map(|part| part.split("<g pointer-events")) {
        let shift = group
            .split_once("translate")
            .map_or((0.0, 0.0), |(_, rest)| (number(rest, "("), number(rest, " ")));
        let texts = group.split("<text").skip(1);
        all.extend(
            texts.map(|text| {
                (number(text, " x=\"") + shift.0, number(text, " y=\"") + shift.1 - 4.0)
            }),
        );
    }
    all
}

#[test]
fn no_letter_or_digit_of_a_deep_box_covers_another() {
    let keys = "levels = 40; depth = [12, 20]; size = [7, 7]; pins = 3; short_grooves = 4; shapes = ['short', 'long', 'block']";
    for (_, level) in testkit::mill(REGISTRY, &testkit::chapter_spec(keys)).levels() {
        let svg = REGISTRY.puzzle(&level.puzzle).unwrap().play().picture();
        let all = lettering(&svg);
        assert!(all.len() > 12, "{svg}");
        for (at, a) in all.iter().enumerate() {
            assert!(
                all[..at].iter().all(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) >= 10.0),
                "{a:?} in {svg}"
            );
        }
    }
}

#[test]
fn the_help_explains_only_what_the_box_has() {
    let plain = drawn("....B AA..B .....");
    assert_eq!(Panels::mechanics(&plain), [""; 0]);
    assert!(
        matches!(Panels::mechanics(&pinned(plain, 1, 0, 1))[..], [only] if only.contains("padlock"))
    );
}
