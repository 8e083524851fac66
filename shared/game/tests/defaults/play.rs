//! Gestures, typing and pictures that come from a game's tiles.

use levelmill_campaign::Level;
use levelmill_family::{Input, SolveOptions, search::Candidate};
use levelmill_game::{Colour, Game, Picture, Shape, Tile, erase};
use levelmill_play::{Action, AnySession, Outlook};

use crate::games::{Lights, Pegs, Tolls, press};

fn session<G: Game>(game: G) -> Box<dyn AnySession> {
    let puzzle = erase(game).unwrap();
    let found = puzzle.solve(&SolveOptions::within(10_000), &[]).verdict.solved().unwrap();
    let candidate = Candidate {
        depth: found.depth,
        proven: true,
        puzzle: puzzle.json(),
        solution: found.solution,
        metrics: [].into(),
    };
    puzzle.play().session(&Level::new(puzzle.id(), 1, candidate), 10_000).unwrap()
}

fn point((x, y): (u8, u8)) -> [f64; 2] {
    [x, y].map(|cell| (f64::from(cell) + 0.5) * Picture::CELL as f64)
}

fn tap(cell: (u8, u8)) -> Input {
    let [x, y] = point(cell);
    Input::Tap { piece: None, x, y }
}

/// The last move after these inputs.
fn after(mut session: Box<dyn AnySession>, inputs: &[Input]) -> Option<String> {
    inputs.iter().for_each(|input| session.act(&Action::Gesture(input.clone())).unwrap());
    session.view().last
}

#[test]
fn a_move_that_changes_cells_in_place_is_a_tap_on_their_middle() {
    let lit = [1, 2, 7, 8].into_iter().fold(0, press);
    for cell in 0..16 {
        assert_eq!(
            after(session(Lights(lit)), &[tap((cell % 4, cell / 4))]),
            Some(cell.to_string())
        );
    }
    assert_eq!(after(session(Lights(lit)), &[tap((4, 0))]), None);
}

#[test]
fn a_jump_is_a_drag_or_two_taps() {
    let pegs = || session(Pegs { pegs: vec![(1, 0), (2, 0), (3, 1)] });
    let swipe = |from, to| Input::Swipe { from: point(from), to: point(to) };
    assert_eq!(after(pegs(), &[swipe((1, 0), (3, 0))]).unwrap(), "10 right");
    assert_eq!(after(pegs(), &[tap((2, 0)), tap((0, 0))]).unwrap(), "20 left");
    assert_eq!(after(pegs(), &[tap((2, 0)), tap((1, 0)), tap((3, 0))]).unwrap(), "10 right");
    assert_eq!(after(pegs(), &[swipe((1, 0), (1, 2))]), None);
    assert_eq!(
        after(pegs(), &[Input::Swipe { from: [f64::NAN; 2], to: [f64::INFINITY; 2] }]),
        None
    );

    let mut selecting = pegs();
    for is_marked in [true, false] {
        selecting.act(&Action::Gesture(tap((2, 0)))).unwrap();
        assert_eq!(selecting.picture().contains("data-marks"), is_marked);
    }
}

#[test]
fn moves_that_the_picture_does_not_show_get_buttons() {
    assert_eq!(
        session(Tolls::<0> { tolls: vec![0, 5, 1, 2], paint: 0 }).view().buttons,
        ["1", "2"]
    );
    assert_eq!(session(Lights(press(0, 5))).view().buttons, [""; 0]);
}

#[test]
fn typing_takes_several_moves_in_any_case_and_lists_the_legal_ones() {
    let mut session = session(Pegs { pegs: vec![(1, 0), (2, 0), (3, 1)] });
    let refusal = session.act(&Action::Typed("10 right 31 left".into())).unwrap_err();
    assert_eq!(refusal, "`31 left` is no legal move here; there are 30 down");
    session.act(&Action::Typed("10 RIGHT, 30 down".into())).unwrap();
    assert_eq!((session.view().outlook, session.view().stars), (Outlook::Solved, Some(3)));
}

#[test]
fn the_count_and_the_map_go_by_cost() {
    let road = Tolls::<0> { tolls: vec![0, 5, 1, 2], paint: 0 };
    let mut session = session(road.clone());
    session.act(&Action::Typed("1".into())).unwrap();
    assert_eq!((session.view().moves, session.view().outlook), (5, Outlook::Exactly(2)));
    let layers = erase(road).unwrap().play().distances(10).unwrap().layers;
    assert_eq!(serde_json::to_string(&layers).unwrap(), "[[3],[],[1,2],[0]]");
}

#[test]
fn labels_stay_text() {
    let mut picture = Picture::new(1, 1);
    picture.add(Tile::new(Shape::Block, Colour::Red, (0, 0)).label("<b>&\x1b"));
    assert!(picture.svg().contains(">&lt;b&gt;&amp;\\u{1b}</text>"));
    assert_eq!(picture.text(), " <b>&\\u{1b}");
}
