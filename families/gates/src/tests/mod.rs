//! The family's tests, and the puzzles that they share.

mod chapters;
mod editing;
mod formats;
mod likeness;
mod looks;
mod metrics;
mod play;
mod rules;
mod search;
mod solving;
mod templates;

use levelmill_family::{Formats, Play, Rules, chapter::Chapter};
use levelmill_kit::rng::Rng;
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

use crate::{
    Gates,
    grid::{Colour, Side},
    puzzle::{Brick, Gate, Generator, Puzzle, Queued, Setup, Timer},
    rules::{Move, State, play},
};

const REGISTRY: Registry = Registry::new(&[crate::FAMILY]);

/// B can never stop above the blue gate by itself. It needs A as a stop.
const NEEDS_A_STOP: &str = "
    + - - - - +
    a B . . . |
    | . . . . |
    | . . A . |
    + - b - - +
    A: red
    B: blue
    a: red
    b: blue";

const EVERY_MECHANIC: &str = "
    + a a - - - +
    | A A . . . c
    | . . B . # |
    b . . . . . |
    | C . . D . d
    + - - - - - +
    A: red
    B: blue, ice 1
    C: green
    D: blue
    E: green 1x1
    a: red, key C
    b: blue green
    c: green, period 3 open 2 offset 1
    d: blue
    queue 3,3: E";

fn chapter(keys: &str) -> Chapter {
    testkit::chapter(REGISTRY, &format!("levels = 1; {keys}"))
}

fn board(text: &str) -> Puzzle {
    Gates::read(text).remove(0).puzzle.unwrap()
}

fn moves(puzzle: &Puzzle, typed: &str) -> Vec<Move> {
    Gates::parse_moves(puzzle, &Gates::start(puzzle), typed).unwrap()
}

fn after(puzzle: &Puzzle, typed: &str) -> State {
    let step = |state, chosen| play(puzzle, &state, chosen).unwrap().0;
    moves(puzzle, typed).into_iter().fold(Gates::start(puzzle), step)
}

/// A legal board of any size with any mechanics, and few enough colours to have identical bricks.
fn random_board(rng: &mut Rng, most_bricks: u32) -> Puzzle {
    let mut n = |low: u8, high: u8| rng.between(low.into(), high.into()) as u8;
    let (width, height, bricks) = (n(2, 8), n(2, 8), n(1, most_bricks as u8));
    let first = Brick { colour: Colour::Red, x: n(0, 1), y: n(0, 1), w: 1, h: 1, ice: 0 };
    let (walls, gates, generators) = Default::default();
    let setup = Setup { width, height, walls, bricks: vec![first], gates, generators };
    let mut puzzle = Puzzle::try_from(setup).unwrap();
    let is_plain = n(0, 2) == 0;
    for _ in 0..20 + 6 * bricks {
        let mut setup = Setup::clone(&puzzle);
        let (x, y, w, h) = (n(0, width - 1), n(0, height - 1), n(0, 2).max(1), n(0, 2).max(1));
        let (colour, ice) =
            (Colour::ALL[usize::from(n(0, 1))], if is_plain { 0 } else { n(0, 9) / 8 * n(1, 2) });
        match n(0, if is_plain { 7 } else { 11 }) {
            0 if n(0, 1) == 0 => setup.walls.push([x, y]),
            0..=3 => setup.bricks.push(Brick { colour, x, y, w, h, ice }),
            4..=7 => {
                let side = Side::ALL[usize::from(n(0, 3))];
                let at = if side.runs_along_x() { x } else { y };
                setup.gates.push(Gate {
                    side,
                    at,
                    length: n(1, 3),
                    colours: vec![colour],
                    key: None,
                    timer: None,
                });
            }
            8 => {
                let queue = (1..=n(1, 2)).map(|w| Queued { colour, w, h, ice }).collect();
                setup.generators.push(Generator { x, y, queue });
            }
            kind => match (setup.gates.last_mut(), kind) {
                (Some(gate), 9) => gate.key = Some(n(0, bricks - 1)),
                (Some(gate), 10) => gate.colours.push(colour),
                (Some(gate), _) => {
                    gate.timer = Some(Timer { period: n(2, 4), open: n(1, 2), offset: n(0, 2) })
                }
                _ => {}
            },
        }
        if setup.brick_count() <= bricks.into() {
            puzzle = setup.try_into().unwrap_or(puzzle);
        }
    }
    puzzle
}
