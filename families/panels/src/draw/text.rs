//! A box for a terminal.

use std::fmt::Write;

use crate::{
    puzzle::{Arrangement, Groove, LID, Panel, Puzzle, letter},
    rules::{Obstacle, Position},
};

pub fn text(puzzle: &Puzzle, state: Arrangement) -> String {
    let mut text = String::new();
    for (row, y) in grid(puzzle, state, '.', '#').iter().zip(0..) {
        text.extend(row.chars().flat_map(|cell| [' ', cell]));
        text += if y == puzzle.panels[LID].lane { " >\n" } else { "\n" };
    }
    for (index, panel) in puzzle.panels.iter().enumerate() {
        let name = letter(index);
        if puzzle.has_short_groove(panel) || panel.form.breadth > 1 {
            let directions = panel.form.axis.orient("left and right", "up and down").0;
            let Groove { first, last } = panel.groove;
            let _ = writeln!(text, "{name} slides {directions} in {}", span(panel, first, last));
        }
        if let Some(pin) = panel.pin {
            let ring = span(&puzzle.panels[pin.key], pin.ring, pin.ring);
            let now = match i32::from(pin.ring) - i32::from(state.stop(pin.key)) {
                0 => "as now".into(),
                by => format!("after {}{by:+}", letter(pin.key)),
            };
            let _ =
                writeln!(text, "{name} moves only while {} is on {ring} ({now})", letter(pin.key));
        }
    }
    text
}

/// The board as rows of letters.
pub fn grid(puzzle: &Puzzle, state: Arrangement, empty: char, wall: char) -> Vec<String> {
    let position = Position::new(puzzle, state);
    let cell = |x, y| match position.at(x, y) {
        Some(Obstacle::Panel(panel)) => letter(panel.into()),
        Some(Obstacle::Wall { .. }) => wall,
        None => empty,
    };
    (0..puzzle.height).map(|y| (0..puzzle.width).map(|x| cell(x, y)).collect()).collect()
}

/// The rows or columns that a panel covers between two stops, counted from 0.
fn span(panel: &Panel, first: u8, last: u8) -> String {
    let unit = panel.form.axis.orient("columns", "rows").0;
    format!("{unit} {first} to {}", last + panel.form.length - 1)
}
