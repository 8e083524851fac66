//! A gate in the frame, with what it will do on the next moves shown outside it.

use levelmill_family::svg::{GROUND, INK, Svg};

use super::{
    CELL, FRAME,
    marks::{self, shades},
};
use crate::{
    grid::Side,
    puzzle::{Gate, Puzzle, letter},
    rules::State,
};

/// The room outside the frame for the row of a gate's coming moves.
pub const FORECAST: i32 = 18;

pub fn has_clock(gate: &Gate) -> bool {
    gate.is_cycling() || gate.timer.is_some()
}

/// The point that is `along` a gate's side, and `out` from the board's edge.
fn point(puzzle: &Puzzle, gate: &Gate, along: i32, out: i32) -> [i32; 2] {
    match gate.side {
        Side::Top => [along, -out],
        Side::Bottom => [along, CELL * i32::from(puzzle.height) + out],
        Side::Left => [-out, along],
        Side::Right => [CELL * i32::from(puzzle.width) + out, along],
    }
}

fn ends(gate: &Gate) -> [i32; 2] {
    [gate.at, gate.at + gate.length].map(|cell| CELL * i32::from(cell))
}

pub fn bounds(puzzle: &Puzzle, gate: &Gate) -> [i32; 4] {
    let [first, last] = ends(gate);
    let ([x, y], [to_x, to_y]) =
        (point(puzzle, gate, first + 2, 0), point(puzzle, gate, last - 2, FRAME));
    [x.min(to_x), y.min(to_y), (x - to_x).abs(), (y - to_y).abs()]
}

pub fn draw(svg: &mut Svg, puzzle: &Puzzle, state: &State, gate: &Gate) {
    let colour = gate.colour(state.clock);
    let [first, last] = ends(gate);
    let (middle, fill) = ((first + last) / 2, shades(colour)[0]);
    let key = state.missing_key(gate);
    if key.is_none() && gate.is_on_time(state.clock) {
        marks::filled(svg, bounds(puzzle, gate), 3, fill);
        marks::symbol(svg, colour, point(puzzle, gate, middle, FRAME / 2), 9, "#fff");
    } else {
        let [x, y, w, h] = bounds(puzzle, gate);
        let paint =
            format_args!(r#"fill="{INK}" stroke="{fill}" stroke-width="3" stroke-dasharray="5 2""#);
        marks::rect(svg, [x + 2, y + 2, w - 4, h - 4], 2, paint);
        let aside = if key.is_some() { 12 } else { 0 };
        marks::symbol(svg, colour, point(puzzle, gate, middle + aside, FRAME / 2), 7, fill);
    }
    if let Some(key) = key {
        marks::lock(svg, point(puzzle, gate, middle - 7, FRAME / 2 - 3), letter(key));
    }
    if has_clock(gate) {
        forecast(svg, puzzle, state, gate);
    }
}

/// One mark for each move of the gate's period: its colour then, or a cross where it is shut. The
/// ring is on the coming move.
fn forecast(svg: &mut Svg, puzzle: &Puzzle, state: &State, gate: &Gate) {
    let repeats = |moves: &u8| {
        usize::from(*moves).is_multiple_of(gate.colours.len())
            && gate.timer.is_none_or(|t| moves.is_multiple_of(t.period))
    };
    let period = (1..u8::MAX).find(repeats).unwrap_or(1);
    let [first, last] = ends(gate);
    let pitch = ((last - first + 8) / i32::from(period)).clamp(6, 14);
    for clock in 0..period {
        let along = (first + last + pitch * (2 * i32::from(clock) + 1 - i32::from(period))) / 2;
        let at @ [x, y] = point(puzzle, gate, along, FRAME + FORECAST / 2);
        if clock == state.clock % period {
            marks::disc(svg, at, pitch / 2 + 2, INK);
        }
        marks::disc(svg, at, pitch / 2, GROUND);
        if gate.is_on_time(clock) {
            marks::symbol(svg, gate.colour(clock), at, pitch / 2, shades(gate.colour(clock))[0]);
        } else {
            write!(
                svg,
                r##"<path d="M{x} {y}m-2-2l4 4m0-4l-4 4" stroke="#77707f" stroke-width="1.5"/>"##
            );
        }
    }
}
