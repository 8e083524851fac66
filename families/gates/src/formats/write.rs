//! A state in the text form. It reads back as a board that starts from that state.

use std::fmt::Write;

use crate::{
    grid::Rect,
    puzzle::{Brick, Puzzle, Timer, gate_letter, letter},
    rules::{Place, State},
};

pub fn write(puzzle: &Puzzle, state: &State) -> String {
    let mut text = String::new();
    let Rect { w: width, h: height, .. } = puzzle.area();
    for y in -1..=height {
        for x in -1..=width {
            text.push(mark(puzzle, state, Rect { x, y, w: 1, h: 1 }));
            text.push(if x == width { '\n' } else { ' ' });
        }
    }
    // Writing to a string cannot fail.
    for (number, (&Brick { colour, w, h, ice, .. }, &place)) in
        puzzle.numbered().iter().zip(&state.places).enumerate()
    {
        let (size, ice) = match place {
            Place::Gone => continue,
            Place::Queued => (format!(" {w}x{h}"), ice),
            Place::On { ice, .. } => (String::new(), ice),
        };
        let ice = if ice > 0 { format!(", ice {ice}") } else { String::new() };
        let _ = writeln!(text, "{}: {colour}{size}{ice}", letter(number));
    }
    for (number, gate) in puzzle.gates.iter().enumerate() {
        let _ = write!(text, "{}:", gate_letter(number));
        for later in 0..gate.colours.len() as u8 {
            let _ = write!(text, " {}", gate.colour(state.clock + later));
        }
        if let Some(key) = state.missing_key(gate) {
            let _ = write!(text, ", key {}", letter(key));
        }
        if let Some(Timer { period, open, offset }) = gate.timer {
            let offset = (offset + state.clock) % period;
            let now = if gate.is_on_time(state.clock) { "open" } else { "shut" };
            let _ = write!(text, ", period {period} open {open} offset {offset}  ; {now} now");
        }
        text.push('\n');
    }
    for (generator, numbers) in puzzle.queues() {
        let waiting = numbers.filter(|&number| state.places[number] == Place::Queued);
        let waiting: String = waiting.flat_map(|number| [' ', letter(number)]).collect();
        if !waiting.is_empty() {
            let _ = writeln!(text, "queue {},{}:{waiting}", generator.x, generator.y);
        }
    }
    text
}

fn mark(puzzle: &Puzzle, state: &State, cell: Rect) -> char {
    let area = puzzle.area();
    if let Some(gate) = puzzle.gates.iter().position(|gate| puzzle.gate_rect(gate).holds(cell)) {
        return gate_letter(gate);
    }
    match ((0..area.w).contains(&cell.x), (0..area.h).contains(&cell.y)) {
        (false, false) => '+',
        (true, false) => '-',
        (false, true) => '|',
        _ if cell.cells().meets(puzzle.walled()) => '#',
        _ => state.bricks_in(puzzle, cell).next().map_or('.', letter),
    }
}
