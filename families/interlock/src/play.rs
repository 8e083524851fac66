//! Playing on the page and in the terminal.

use levelmill_family::{Highlight, Input, Play};
use levelmill_kit::{json::Json, text::printable};
use serde_json::Value;

use crate::{
    Interlock, draw,
    moves::Move,
    puzzle::Puzzle,
    rules::{Gaps, State},
    space::Direction,
};

impl Play for Interlock {
    const HOW_TO_PLAY: &'static str = "Take the puzzle apart. Drag beside it to turn it. Tap \
        pieces, or press their numbers, to choose a group; then drag the group or use the arrows.";
    const HOW_TO_TYPE: &'static str = "Type the pieces, a direction and a distance: `13+x2` slides \
        pieces 1 and 3 two voxels right, and `2-z out` takes piece 2 out at the front.";
    const BOARD_SCRIPTS: &'static [(&'static str, &'static str)] = &[
        ("board.js", include_str!("board/board.js")),
        ("elements.js", include_str!("board/elements.js")),
        ("geometry.js", include_str!("board/geometry.js")),
        ("painter.js", include_str!("board/painter.js")),
        ("pose.js", include_str!("board/pose.js")),
    ];

    fn draw(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Self>) -> String {
        draw::picture(puzzle, state, highlight)
    }

    fn scene(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Self>) -> Value {
        draw::scene(puzzle, state, highlight)
    }

    fn listed(_: &Puzzle, state: &State) -> Json {
        Json::of(state)
    }

    fn text(puzzle: &Puzzle, state: &State) -> String {
        draw::text(puzzle, state)
    }

    fn offered(puzzle: &Puzzle, state: &State) -> Vec<Move> {
        let mut moves = Vec::new();
        for (part, direction) in
            state.parts.iter().flat_map(|it| Direction::ALL.map(|way| (it.pieces, way)))
        {
            let gaps = Gaps::new(puzzle, state, part, direction);
            // Sliding the larger side is sliding the smaller the other way.
            for group in part.subgroups().filter(|group| 2 * group.len() <= part.len()) {
                let slide = |distance| Move { pieces: group.into(), direction, distance };
                match gaps.collision(group) {
                    None => moves.push(slide(None)),
                    Some(stop) => {
                        moves.extend((1..=stop.room.min(255)).map(|far| slide(Some(far as u8))))
                    }
                }
            }
        }
        moves
    }

    fn interpret(_: &Puzzle, _: &State, gesture: &Input) -> Vec<Move> {
        let (piece, (axis, voxels)) = match *gesture {
            Input::Drag { piece, dx, dy } => (piece, draw::dragged(dx, dy)),
            Input::Arrow { piece: Some(piece), dx: 0, dy } => (piece, (1, f64::from(dy))),
            Input::Arrow { piece: Some(piece), dx, .. } => (piece, (0, f64::from(dx))),
            _ => return Vec::new(),
        };
        let (Ok(digit), distance @ 1..) =
            (u8::try_from(piece.saturating_add(1)), voxels.abs().round() as u8)
        else {
            return Vec::new();
        };
        let direction = Direction::along(axis, voxels > 0.0);
        vec![Move { pieces: vec![digit], direction, distance: Some(distance) }]
    }

    fn parse_moves(_: &Puzzle, _: &State, line: &str) -> Result<Vec<Move>, String> {
        let parse = |typed: &str| {
            parse_move(typed).ok_or_else(|| {
                format!(
                    "`{}` is no move; type one such as `13+x2` or `2-z out`, with commas between several",
                    printable(typed.trim())
                )
            })
        };
        line.split([',', ';']).filter(|typed| !typed.trim().is_empty()).map(parse).collect()
    }

    fn describe(_: &Puzzle, _: &State, chosen: &Move) -> String {
        chosen.text(&[])
    }

    fn merge(_: &Puzzle, _: &State, first: &Move, second: &Move) -> Option<Move> {
        let distance = first.distance?.checked_add(second.distance?)?;
        let is_one_slide = (&first.pieces, first.direction) == (&second.pieces, second.direction);
        is_one_slide.then(|| Move { distance: Some(distance), ..first.clone() })
    }
}

/// Without a distance, a group goes one voxel.
fn parse_move(typed: &str) -> Option<Move> {
    let typed = typed.to_ascii_lowercase().split_whitespace().collect::<String>();
    let (digits, rest) = typed.split_at(typed.find(['+', '-'])?);
    let (direction, distance) = Direction::ALL
        .into_iter()
        .find_map(|direction| Some((direction, rest.strip_prefix(&direction.to_string())?)))?;
    let mut pieces: Vec<_> =
        digits.chars().map(|digit| Some(digit.to_digit(10)? as u8)).collect::<Option<_>>()?;
    pieces.sort_unstable();
    pieces.dedup();
    let distance = match distance {
        "" => Some(1),
        "out" => None,
        number => Some(number.parse().ok()?),
    };
    (!pieces.is_empty()).then_some(Move { pieces, direction, distance })
}
