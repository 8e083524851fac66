//! Playing on the page and in the terminal.

use levelmill_family::{Highlight, Input, Play, Stroke, Tool, typed_words};
use levelmill_kit::{grid::Direction, json::Json};

use crate::{
    Sokoban,
    draw::{self, UNIT},
    puzzle::{Cell, DIRECTIONS, MOST_SIDE, Puzzle, direction_of},
    rules::{Blocked, State, Walks},
};

impl Play for Sokoban {
    const HOW_TO_PLAY: &'static str = "Push every box onto a ring. Walk with the arrow keys or by \
        clicking the floor, and drag a box to push it. Only pushes count.";
    const HOW_TO_TYPE: &'static str = "Type steps as l, u, r and d, such as `rrdl` or `3r d`. \
        Walking into a box pushes it.";

    fn draw(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Self>) -> String {
        draw::picture(puzzle, state, highlight)
    }

    fn tools(_: &Puzzle) -> &'static [Tool] {
        crate::edit::TOOLS
    }

    fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
        crate::edit::edit(puzzle, tool, stroke)
    }

    fn listed(_: &Puzzle, state: &State) -> Json {
        Json::of(state)
    }

    fn text(puzzle: &Puzzle, state: &State) -> String {
        draw::text(puzzle, state)
    }

    fn offered(puzzle: &Puzzle, state: &State) -> Vec<char> {
        DIRECTIONS.into_iter().flat_map(|direction| state.spell(puzzle, [direction])).collect()
    }

    fn interpret(puzzle: &Puzzle, state: &State, gesture: &Input) -> Vec<char> {
        let path = match *gesture {
            Input::Arrow { dx, dy, .. } => {
                Direction::of_movement(dx.into(), dy.into()).map(|direction| vec![direction])
            }
            Input::Drag { piece, dx, dy } => drag(puzzle, state, piece, dx, dy),
            Input::Tap { piece: Some(piece), .. } => nudge(puzzle, state, piece),
            Input::Tap { piece: None, x, y } => {
                let [x, y] = [x, y].map(|length| (length / f64::from(UNIT)).floor() as i32);
                puzzle.floor_at(x, y).and_then(|cell| walk(puzzle, state, cell))
            }
            _ => None,
        };
        state.spell(puzzle, path.unwrap_or_default())
    }

    fn parse_moves(puzzle: &Puzzle, state: &State, line: &str) -> Result<Vec<char>, String> {
        let (mut path, mut count) = (Vec::new(), None);
        for word in typed_words(line) {
            let spelled_out = DIRECTIONS.iter().any(|it| word.eq_ignore_ascii_case(it.name()));
            for symbol in word.chars().take(if spelled_out { 1 } else { usize::MAX }) {
                if let Some(digit) = symbol.to_digit(10) {
                    count = Some((count.unwrap_or(0) * 10 + digit as usize).min(MOST_SIDE));
                } else {
                    let direction =
                        direction_of(symbol).ok_or_else(|| Blocked::NoMove(symbol).to_string())?;
                    path.extend(std::iter::repeat_n(direction, count.take().unwrap_or(1)));
                }
            }
        }
        if count.is_some() || path.is_empty() {
            return Err("a step is l, u, r or d, with any number before it, such as 3r".into());
        }
        Ok(state.spell(puzzle, path))
    }

    fn describe(_: &Puzzle, _: &State, letter: &char) -> String {
        letter.to_string()
    }
}

fn walk(puzzle: &Puzzle, state: &State, to: Cell) -> Option<Vec<Direction>> {
    Walks::default().of(puzzle, state).path_to(puzzle, to)
}

/// Walks behind a box, and pushes it as far as it was dragged.
fn drag(puzzle: &Puzzle, state: &State, piece: usize, dx: f64, dy: f64) -> Option<Vec<Direction>> {
    let (direction, cells) =
        (Direction::of_movement(dx, dy)?, dx.abs().max(dy.abs()) / f64::from(UNIT));
    let pushes = Some((cells + 0.6) as usize).filter(|&pushes| pushes > 0)?;
    let mut path =
        walk(puzzle, state, puzzle.beside(*state.boxes.get(piece)?, direction.opposite()))?;
    path.extend(std::iter::repeat_n(direction, pushes.min(MOST_SIDE)));
    Some(path)
}

/// Pushes a box that the player stands beside, or else walks up to it.
fn nudge(puzzle: &Puzzle, state: &State, piece: usize) -> Option<Vec<Direction>> {
    let cell = *state.boxes.get(piece)?;
    let approach = |direction: Direction| {
        Some((walk(puzzle, state, puzzle.beside(cell, direction.opposite()))?, direction))
    };
    let (path, direction) =
        DIRECTIONS.into_iter().filter_map(approach).min_by_key(|(path, _)| path.len())?;
    Some(if path.is_empty() { vec![direction] } else { path })
}
