//! The rules, and why a move is refused.

use levelmill_family::{BreakKind, Refusal as _, Rules, replay};

use super::{EVERY_MECHANIC, NEEDS_A_STOP, after, board, moves};
use crate::{
    Gates,
    core::bytes_of,
    puzzle::Puzzle,
    rules::{Event, Place, State, play},
};

/// Why the last of the moves is refused.
fn refusal(puzzle: &Puzzle, before: &str, last: &str) -> &'static str {
    play(puzzle, &after(puzzle, before), moves(puzzle, last)[0]).unwrap_err().reason()
}

fn events(puzzle: &Puzzle, before: &str, last: &str) -> Vec<Event> {
    play(puzzle, &after(puzzle, before), moves(puzzle, last)[0]).unwrap().1
}

/// Two states show the same bricks on the same cells, yet neither solver takes them for one.
fn assert_alike_but_different(puzzle: &Puzzle, first: &str, second: &str) {
    let [first, second] =
        [first, second].map(|typed| Gates::normalise(puzzle, &after(puzzle, typed)));
    let look = |state: &State| {
        let seen = |n: usize| Some((state.rect(puzzle, n)?, puzzle.numbered()[n].colour as u8));
        let mut bricks: Vec<_> = (0..state.places.len()).filter_map(seen).collect();
        bricks.sort();
        bricks
    };
    assert_eq!(look(&first), look(&second));
    assert_ne!(first, second);
    assert_ne!(bytes_of(&first), bytes_of(&second));
}

#[test]
fn a_brick_leaves_only_if_its_whole_face_meets_one_gate_of_its_colour() {
    let puzzle = board(
        "+ a b - - +
         | A A . . c
         | . . . # |
         | . . B . d
         + e e - - +
         A a b e: red
         B c: blue
         d: green",
    );
    assert_eq!(refusal(&puzzle, "", "A up"), "gate_misaligned");
    assert_eq!(refusal(&puzzle, "", "A left"), "border");
    assert_eq!(refusal(&puzzle, "A right", "A right"), "gate_colour");
    assert_eq!(refusal(&puzzle, "A right", "A down"), "wall");
    assert_eq!(refusal(&puzzle, "B up", "A right"), "brick");
    assert_eq!(events(&puzzle, "", "A down"), [Event::Left { brick: 0, gate: 4 }]);
    assert_eq!(refusal(&puzzle, "A down", "A up"), "gone");
}

#[test]
fn a_brick_leaves_by_the_gate_that_it_stands_against() {
    let puzzle = board("+--+\naA.|\n+--+\nA a: red");
    assert!(Gates::is_solved(&puzzle, &after(&puzzle, "A left")));
}

#[test]
fn a_key_opens_its_gate_and_tells_states_apart() {
    let puzzle = board(
        "+ - - - +
         a A . . |
         | . . . b
         | B . . |
         + - - - +
         A B a: red
         b: red, key A",
    );
    assert_eq!(events(&puzzle, "", "A left")[1], Event::Unlocked { gate: 1 });
    assert_eq!(refusal(&puzzle, "A right B right A down", "A right"), "gate_locked");
    assert_alike_but_different(&puzzle, "A left B up", "Ar Bu Bl Ad Al Au");
}

#[test]
fn a_glide_chips_every_iced_brick_that_it_ends_against() {
    let puzzle = board(
        "+ - - - +
         | A . B a
         | A . C |
         + - - - +
         A a: red
         B: red, ice 2
         C: red, ice 1",
    );
    let chipped = |brick, layers_left| Event::Chipped { brick, layers_left };
    assert_eq!(events(&puzzle, "", "A right"), [chipped(1, 1), chipped(2, 0)]);
    assert_eq!(refusal(&puzzle, "A right", "A right"), "brick", "a blocked push chips nothing");
    assert_eq!(refusal(&puzzle, "A right", "B right"), "ice");
    assert_eq!(after(&puzzle, "Ar Al Ar Br").places[1], Place::Gone);
    assert_alike_but_different(&puzzle, "", "A right A left");
}

#[test]
fn a_queue_waits_for_room_and_tells_states_apart() {
    let puzzle = board(
        "+ - - - +
         a A . . |
         | . . . |
         + - - - +
         A a: red
         B C: red 1x1
         queue 0,0: B C",
    );
    assert_eq!(refusal(&puzzle, "", "B left"), "queued");
    assert_eq!(events(&puzzle, "", "A right"), [Event::Appeared { brick: 1 }]);
    assert_eq!(events(&puzzle, "A right", "A down"), []);
    assert_alike_but_different(&puzzle, "", "A left");
    assert!(Gates::is_solved(&puzzle, &after(&puzzle, "Al Bl Cl")));
}

#[test]
fn generators_take_their_turns_as_listed() {
    let text = "+---+\naA..|\n+---+\nA a: red\nB: red 2x1\nC: red 1x1\nqueue 1,0: B\nqueue 2,0: C";
    assert_eq!(events(&board(text), "", "A left")[1..], [Event::Appeared { brick: 1 }]);
}

#[test]
fn a_glide_meets_the_gates_as_they_were_before_the_clock_moved() {
    let timed = |gate| board(&format!("+--+\na.A|\n|B.|\n+--+\nA B: red\na: {gate}"));
    let cycling = timed("blue red green");
    assert_eq!(refusal(&cycling, "Br Bl Al", "A left"), "gate_colour");
    assert_eq!(after(&cycling, "A left A left").places[0], Place::Gone);
    assert_alike_but_different(&cycling, "", "B right B left");
    assert_eq!(after(&cycling, "Br Bl Br Bl Br Bl"), Gates::start(&cycling));

    let timer = timed("red, period 4 open 1 offset 2");
    assert_eq!(refusal(&timer, "A left", "A left"), "gate_shut");
    assert_eq!(after(&timer, "Al Br Al").places[0], Place::Gone);
    assert_alike_but_different(&timer, "", "B right B left");
}

#[test]
fn identical_bricks_are_interchangeable() {
    let puzzle = board("+--+\n|A.|\n|.B|\n+a-+\nA B a: red");
    let swapped = after(&puzzle, "Ar Bl Ad Bu");
    assert_ne!(swapped, Gates::start(&puzzle));
    assert_eq!(Gates::normalise(&puzzle, &swapped), Gates::start(&puzzle));
}

#[test]
fn a_replay_names_the_first_move_that_an_edit_breaks() {
    let puzzle = board(NEEDS_A_STOP);
    let witness = moves(&puzzle, "Au Br Bd Al");
    assert_eq!(replay::<Gates>(&puzzle, &witness), Ok(4));
    let broken = |old, new| {
        let broken =
            replay::<Gates>(&board(&NEEDS_A_STOP.replace(old, new)), &witness).unwrap_err();
        (broken.at, broken.kind)
    };
    assert_eq!(broken("a B . .", "a B # ."), (2, BreakKind::Legality));
    assert_eq!(broken("b: blue", "b: red"), (4, BreakKind::FinalClear));
}

#[test]
fn geometry_finds_a_brick_out_of_place() {
    let puzzle = board(EVERY_MECHANIC);
    for ([x, y], wrong) in [([4, 0], "off the board"), ([3, 1], "on a wall"), ([1, 1], "overlaps")]
    {
        let mut state = Gates::start(&puzzle);
        state.places[0] = Place::On { x, y, ice: 0 };
        assert!(Gates::geometry(&puzzle, &state).unwrap_err().contains(wrong));
    }
}
