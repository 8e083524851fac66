//! Turning what a player does into moves.

use levelmill_family::{Highlight, Input, Play, Stroke, Tool, typed_words};
use levelmill_kit::{grid::Direction, json::Json, text::printable};

use crate::{
    Gates, draw, formats,
    mechanic::Mechanic,
    puzzle::{Puzzle, letter},
    rules::{Move, Place, State},
};

/// A shorter drag is taken to be accidental.
const LEAST_DRAG: f64 = draw::CELL as f64 / 5.0;

impl Play for Gates {
    const HOW_TO_PLAY: &'static str = "Flick a brick, or pick it and press an arrow key. It glides \
        until something stops it, and leaves through an open gate of its colour. Clear the board.";
    const HOW_TO_TYPE: &'static str =
        "Type a brick's letter and a direction, such as `A left`, or `Al Bu` for two moves.";

    fn draw(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Self>) -> String {
        draw::picture(puzzle, state, highlight)
    }

    fn mechanics(puzzle: &Puzzle) -> Vec<&'static str> {
        Mechanic::ALL.into_iter().filter(|it| it.count(puzzle) > 0).map(Mechanic::help).collect()
    }

    fn tools(_: &Puzzle) -> &'static [Tool] {
        crate::edit::TOOLS
    }

    fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
        crate::edit::edit(puzzle, tool, stroke)
    }

    /// One number for each brick, then the clock. Maps run to a million states, so it is terse.
    fn listed(puzzle: &Puzzle, state: &State) -> Json {
        let number = |&place: &Place| match place {
            Place::Gone => -1,
            Place::Queued => -2,
            Place::On { x, y, ice } => 100 * i32::from(ice) + i32::from(y * puzzle.width + x),
        };
        Json::of(&state.places.iter().map(number).chain([state.clock.into()]).collect::<Vec<_>>())
    }

    fn text(puzzle: &Puzzle, state: &State) -> String {
        formats::write(puzzle, state)
    }

    fn offered(puzzle: &Puzzle, _: &State) -> Vec<Move> {
        let ways = |brick| Direction::ALL.map(|direction| Move { brick, direction });
        (0..puzzle.numbered().len()).flat_map(ways).collect()
    }

    fn interpret(_: &Puzzle, _: &State, gesture: &Input) -> Vec<Move> {
        let (brick, dx, dy) = match *gesture {
            Input::Drag { piece, dx, dy } if dx.abs().max(dy.abs()) >= LEAST_DRAG => {
                (piece, dx, dy)
            }
            Input::Arrow { piece: Some(piece), dx, dy } if (dx, dy) != (0, 0) => {
                (piece, dx.into(), dy.into())
            }
            _ => return Vec::new(),
        };
        let direction = match dx.abs() > dy.abs() {
            true if dx < 0.0 => Direction::Left,
            true => Direction::Right,
            false if dy < 0.0 => Direction::Up,
            false => Direction::Down,
        };
        vec![Move { brick, direction }]
    }

    fn parse_moves(puzzle: &Puzzle, _: &State, line: &str) -> Result<Vec<Move>, String> {
        let line = line.to_lowercase();
        let mut words = typed_words(&line);
        let mut moves = Vec::new();
        while let Some(word) = words.next() {
            let is_named = |&brick: &usize| word.starts_with(letter(brick).to_ascii_lowercase());
            let Some(brick) = (0..puzzle.numbered().len()).find(is_named) else {
                let last = letter(puzzle.numbered().len() - 1);
                return Err(format!("`{}` names no brick; they are A to {last}", printable(word)));
            };
            let name = if word.len() > 1 { Some(&word[1..]) } else { words.next() };
            let direction = Direction::ALL
                .into_iter()
                .find(|d| name.is_some_and(|name| d.name().starts_with(name)));
            let unclear =
                || format!("say which way {} goes: up, down, left or right", letter(brick));
            moves.push(Move { brick, direction: direction.ok_or_else(unclear)? });
        }
        Ok(moves)
    }

    fn describe(_: &Puzzle, _: &State, chosen: &Move) -> String {
        format!("{} {}", letter(chosen.brick), chosen.direction)
    }
}
