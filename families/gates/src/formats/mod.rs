//! The text form: a framed picture of the board, and under it a legend of its letters.

mod legend;
mod line;
mod picture;
mod read;
mod write;

use levelmill_family::{Export, Formats, Found, Rules};

pub use self::{read::read_template, write::write};
use crate::{
    Gates,
    puzzle::{Puzzle, letter},
    rules::Move,
};

impl Formats for Gates {
    const TELLTALE: &'static str = "a frame with `+` at its corners";
    const EXPORTS: &'static [Export] = &[Export {
        name: "gates",
        help: "Gates boards as text, to edit by hand and solve again",
        options: &[],
    }];

    fn recognise(text: &str) -> usize {
        read::recognise(text)
    }

    fn read_each(text: &str, found: Found<'_, Puzzle>) {
        read::read(text, found);
    }

    fn write(puzzle: &Puzzle) -> Option<String> {
        Some(write(puzzle, &Self::start(puzzle)))
    }

    fn notation(_: &Puzzle, solution: &Vec<Move>, labels: &[String]) -> String {
        let word = |&Move { brick, direction }: &Move| {
            let label = labels.get(brick).cloned().unwrap_or_else(|| letter(brick).into());
            format!("{label} {direction}")
        };
        solution.iter().map(word).collect::<Vec<_>>().join(", ")
    }

    fn export(
        _: &str,
        levels: &[(&str, &Puzzle)],
        _: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        let board = |&(title, puzzle): &(&str, &Puzzle)| {
            format!("title: {title}\n{}", write(puzzle, &Self::start(puzzle)))
        };
        let text = levels.iter().map(board).collect::<Vec<_>>().join("\n");
        Ok(vec![("gates.txt".into(), text.into_bytes())])
    }
}
