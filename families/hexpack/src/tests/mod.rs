mod campaigns;
mod chapters;
mod formats;
mod play;
mod properties;
mod rules;

use levelmill_shared::{
    family::{Formats, Registry},
    play::Play,
    spec::Chapter,
    testkit,
};

use crate::{Hexpack, puzzle::Puzzle, rules::Move};

/// Piece 1 is in the way of piece 0.
const BLOCKED: &str = "
    . . .
   . . . .
  . → ↗ . .
   . . . .
    . . .";

fn registry() -> Registry {
    static FAMILIES: [&dyn levelmill_shared::family::AnyFamily; 1] = [crate::FAMILY];
    Registry(&FAMILIES)
}

fn board(picture: &str) -> Puzzle {
    Hexpack::read(picture).remove(0).puzzle.unwrap()
}

fn moves(line: &str) -> Vec<Move> {
    use levelmill_shared::family::Rules;
    let any = board(BLOCKED);
    Hexpack::parse_moves(&any, &Hexpack::start(&any), line).unwrap()
}

/// A spec of one chapter, from keys with semicolons between them.
fn spec_text(keys: &str) -> String {
    format!("[[chapter]]\nname = \"Test\"\n{}\n", keys.replace(';', "\n"))
}

fn chapter(keys: &str) -> Chapter {
    testkit::spec(registry(), &spec_text(keys)).chapters.remove(0)
}
