//! The scene for the 3D board. It lists the legal slides, so that the board needs no rules.

use levelmill_family::Highlight;
use serde_json::{Value, json};

use super::COLOURS;
use crate::{
    Interlock,
    puzzle::Puzzle,
    rules::{Gaps, Refusal, State},
    space::Direction,
};

pub fn scene(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Interlock>) -> Value {
    let piece = |piece: usize| {
        json!({
            "colour": COLOURS[piece],
            "voxels": puzzle.pieces()[piece].points().collect::<Vec<_>>(),
            "offset": state.offsets[piece],
        })
    };
    let mut slides = Vec::new();
    for part in &state.parts {
        for direction in Direction::ALL {
            let gaps = Gaps::new(puzzle, state, part.pieces, direction);
            for group in part.pieces.subgroups() {
                let room =
                    gaps.collision(group).map(|collision| collision.room.min(u8::MAX.into()));
                if room != Some(0) {
                    slides.push(json!({ "pieces": group, "direction": direction, "room": room }));
                }
            }
        }
    }
    let (hint, blocker) = match highlight {
        Highlight::Hint(moves) => (moves.first(), None),
        Highlight::Refused(_, Refusal::Blocked(collision)) => (None, Some(collision.by + 1)),
        _ => (None, None),
    };
    json!({
        "size": puzzle.size(),
        "pieces": puzzle.everything().pieces().map(piece).collect::<Vec<_>>(),
        "parts": state.parts,
        "slides": slides,
        "hint": hint,
        "blocker": blocker,
    })
}
