//! Playing on the page and in the terminal.

use levelmill_family::{Control, Highlight, Input, Play, Stroke, Tool, typed_words};
use levelmill_kit::{grid::Direction, json::Json};
use serde::Serialize;

use crate::{
    PuzzleScript,
    draw::{self, UNIT},
    language::{Board, Motion},
    puzzle::Puzzle,
    rules::{Phase, Refused, State},
};

const ACTION: &str = "x";
/// The most that a number before a key repeats it.
const MOST_REPEATS: usize = 99;

/// A cell that is not as the level is written: x, y, and all that it holds.
type Changed = (usize, usize, Vec<String>);

#[derive(Serialize)]
struct Listed {
    cells: Vec<Changed>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checkpoint: Vec<Changed>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    won: bool,
}

impl Play for PuzzleScript {
    const HOW_TO_PLAY: &'static str = "Move with the arrow keys, a swipe, or a tap beside the \
        player. X is the action key. Every press counts.";
    const HOW_TO_TYPE: &'static str =
        "Type keys as U, D, L, R and X for action, such as `RRDX` or `3R D`.";
    const CONTROLS: &'static [Control] = &[Control { name: ACTION, label: "Action (X)" }];

    fn draw(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Self>) -> String {
        draw::picture(puzzle, state, highlight)
    }

    fn tools(_: &Puzzle) -> &'static [Tool] {
        crate::edit::TOOLS
    }

    fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
        crate::edit::edit(puzzle, tool, stroke)
    }

    fn listed(puzzle: &Puzzle, state: &State) -> Json {
        let written = puzzle.board();
        let changed = |board: Board| {
            let cells =
                board.cells().zip(written.cells()).enumerate().filter(|(_, (now, was))| now != was);
            let listed = |(cell, (now, _))| {
                (board.place(cell).0, board.place(cell).1, draw::names(&puzzle.game, now))
            };
            cells.map(listed).collect()
        };
        let (cells, checkpoint) = (changed(state.board(puzzle)), changed(state.checkpoint(puzzle)));
        Json::of(&Listed { cells, checkpoint, won: state.phase == Phase::Won })
    }

    fn text(puzzle: &Puzzle, state: &State) -> String {
        draw::text(&puzzle.game, &state.board(puzzle))
    }

    fn offered(puzzle: &Puzzle, _: &State) -> Vec<char> {
        puzzle.game.keys().iter().map(|key| key.letter()).collect()
    }

    fn interpret(puzzle: &Puzzle, state: &State, gesture: &Input) -> Vec<char> {
        let key = match *gesture {
            Input::Arrow { dx, dy, .. } => heading(dx.into(), dy.into()),
            Input::Drag { dx, dy, .. } => heading(dx, dy),
            Input::Swipe { from, to } => heading(to[0] - from[0], to[1] - from[1]),
            Input::Tap { x, y, .. } => tapped(puzzle, state, [x, y]),
            Input::Control { ref name } if name == ACTION => Some(Motion::Action),
            _ => None,
        };
        key.into_iter().map(Motion::letter).collect()
    }

    fn parse_moves(_: &Puzzle, _: &State, line: &str) -> Result<Vec<char>, String> {
        let (mut keys, mut repeats) = (Vec::new(), None);
        for word in typed_words(line).map(str::to_uppercase) {
            let letters = match word.as_str() {
                "UP" | "DOWN" | "LEFT" | "RIGHT" => &word[..1],
                "ACTION" => "X",
                letters => letters,
            };
            for letter in letters.chars() {
                match (letter.to_digit(10), Motion::of_letter(letter)) {
                    (Some(digit), _) => {
                        repeats = Some(MOST_REPEATS.min(repeats.unwrap_or(0) * 10 + digit as usize))
                    }
                    (_, Some(_)) => {
                        keys.extend(std::iter::repeat_n(letter, repeats.take().unwrap_or(1)))
                    }
                    _ => return Err(Refused::NoKey(letter).to_string()),
                }
            }
        }
        if repeats.is_some() || keys.is_empty() {
            return Err("a key is U, D, L, R or X, with any number before it, such as 3R".into());
        }
        Ok(keys)
    }

    fn describe(_: &Puzzle, _: &State, letter: &char) -> String {
        letter.to_string()
    }
}

fn heading(dx: f64, dy: f64) -> Option<Motion> {
    Direction::of_movement(dx, dy).map(Motion::towards)
}

/// A step from the middle of the players towards a point, or their action if it is right there.
fn tapped(puzzle: &Puzzle, state: &State, [x, y]: [f64; 2]) -> Option<Motion> {
    let board = state.board(puzzle);
    let players = Vec::from_iter(board.players(&puzzle.game).map(|cell| board.place(cell)));
    let off = |length: f64, along: fn(&(usize, usize)) -> usize| {
        length / f64::from(UNIT)
            - 0.5
            - players.iter().map(along).sum::<usize>() as f64 / players.len() as f64
    };
    let (dx, dy) = (off(x, |it| it.0), off(y, |it| it.1));
    if dx.abs() < 0.5 && dy.abs() < 0.5 { Some(Motion::Action) } else { heading(dx, dy) }
}
