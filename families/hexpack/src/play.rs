//! Playing a board on the page and in the terminal.

use levelmill_family::{Control, Highlight, Input, Play, Stroke, Tool, typed_words};
use levelmill_kit::{json::Json, text::printable};

use crate::{
    Hexpack, draw,
    grid::Turn,
    puzzle::Puzzle,
    rules::{Move, State},
};

fn parse_move(word: &str) -> Option<Move> {
    match word.to_ascii_lowercase().as_str() {
        "l" | "left" => Some(Move::Turn(Turn::Left)),
        "r" | "right" => Some(Move::Turn(Turn::Right)),
        number => number.parse().ok().map(Move::Tap),
    }
}

impl Play for Hexpack {
    const HOW_TO_PLAY: &'static str = "Tap a piece that points to the way out and has a clear \
        lane, and it leaves. Turn the board with the buttons or the left and right arrow keys. \
        Only turns count.";
    const HOW_TO_TYPE: &'static str = "Type a piece's number to tap it, and `left` or `right` to \
        turn the board (right is clockwise): `3 7 right 0`.";
    const CONTROLS: &'static [Control] = &[
        Control { name: Turn::Left.name(), label: "↺ Turn left" },
        Control { name: Turn::Right.name(), label: "↻ Turn right" },
    ];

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

    fn offered(_: &Puzzle, state: &State) -> Vec<Move> {
        state.pieces().map(Move::Tap).chain(Turn::BOTH.map(Move::Turn)).collect()
    }

    fn interpret(_: &Puzzle, _: &State, gesture: &Input) -> Vec<Move> {
        let chosen = match *gesture {
            Input::Tap { piece, .. } => piece.map(Move::Tap),
            Input::Drag { piece, .. } => Some(Move::Tap(piece)),
            Input::Arrow { dx: -1, .. } => Some(Move::Turn(Turn::Left)),
            Input::Arrow { dx: 1, .. } => Some(Move::Turn(Turn::Right)),
            Input::Control { ref name } => {
                Turn::BOTH.into_iter().find(|turn| turn.name() == name).map(Move::Turn)
            }
            _ => None,
        };
        chosen.into_iter().collect()
    }

    fn parse_moves(_: &Puzzle, _: &State, line: &str) -> Result<Vec<Move>, String> {
        let parse = |word| {
            parse_move(word).ok_or_else(|| {
                format!(
                    "`{}` is no move; type a piece's number, `left` or `right`",
                    printable(word)
                )
            })
        };
        typed_words(line).map(parse).collect()
    }

    fn describe(_: &Puzzle, _: &State, chosen: &Move) -> String {
        chosen.to_string()
    }
}
