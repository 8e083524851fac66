//! The picture: a turntable in a frame that is open to the east.
//!
//! The origin is the board's centre, so a plain `rotate` turns it. Neighbours lie 40 apart.

mod text;

use levelmill_family::{
    Highlight,
    svg::{GOAL, GROUND, HINT, INK, REFUSAL, ROUND_LINES, Svg},
};

pub use self::text::text;
use crate::{
    Hexpack,
    grid::{Cell, Grid, Turn},
    puzzle::Puzzle,
    rules::{Move, Refusal, State},
};

const PIT: &str = "#e2d9c8";
/// By heading. East, which leaves first, has the goal colour.
const COLOURS: [&str; 6] = [GOAL, "#c98f0a", "#5a9637", "#2b8cc4", "#4a4fb5", "#a8479f"];
const HEXAGON: &str = "M0-19l16.5 9.5v19L0 19l-16.5-9.5v-19z";
const ARROW: &str = "M-9 0H9M2-7l7 7-7 7";
/// The room for the sign beside the frame.
const CHUTE: i32 = 62;

pub fn centre(grid: Grid, cell: Cell) -> (i32, i32) {
    let (x, y) = (cell.x - grid.radius(), cell.y - grid.radius());
    (40 * x + 20 * y, (y * 3464 + y.signum() * 50) / 100)
}

/// The radius of the turntable.
fn table(grid: Grid) -> i32 {
    40 * grid.radius() + 14
}

pub fn picture(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Hexpack>) -> String {
    let grid = puzzle.grid();
    let half = table(grid) + 20;
    let (width, height, angle) = (2 * half + CHUTE, 2 * half, 60 * state.turned);
    let wrong_way = matches!(highlight, Highlight::Refused(_, Refusal::WrongWay { .. }));
    let frame = frame(grid, COLOURS[state.way_out().index()], wrong_way);
    let (floor, pieces) = (floor(grid), pieces(puzzle, state));
    let (marks, advice) = match highlight {
        Highlight::None | Highlight::Selected(_) => Default::default(),
        Highlight::Refused(_, refusal) => (refusal_marks(puzzle, state, refusal), String::new()),
        Highlight::Hint(moves) => hint_marks(puzzle, moves),
    };
    let mut svg = Svg::new([-half, -half, width, height], ROUND_LINES);
    write!(svg, r#"{frame}<g data-part="board" transform="rotate({angle})">{floor}{pieces}"#);
    write!(svg, r#"<g fill="none" pointer-events="none">{marks}</g></g>{advice}"#);
    svg.finish()
}

/// What stands still: the frame, and the chute in the colour of the pieces that can take it.
fn frame(grid: Grid, colour: &str, lit: bool) -> String {
    let (wall, mouth) = (table(grid) + 9, 35 * grid.radius() - 12);
    let (lip, end) = ((wall * wall - mouth * mouth).isqrt(), wall + CHUTE);
    let (sign, length, tall) = (wall + 10, end - lip, 2 * mouth);
    let (walls, stroke) = if lit { (REFUSAL, REFUSAL) } else { (INK, colour) };
    format!(
        "<path d=\"M{lip}-{mouth}h{length}v{tall}h-{length}z\" fill=\"{colour}\" opacity=\".16\"/>\
         <circle r=\"{wall}\" fill=\"{GROUND}\"/><g fill=\"none\" stroke-width=\"10\">\
         <path d=\"M{lip}-{mouth}A{wall} {wall} 0 1 0 {lip} {mouth}\" stroke=\"{INK}\"/>\
         <path d=\"M{lip}-{mouth}H{end}M{lip} {mouth}H{end}\" stroke=\"{walls}\"/>\
         <path d=\"M{sign} 0h40m-16-17 17 17-17 17\" stroke=\"{stroke}\" stroke-width=\"8\"/></g>\
         <text x=\"{}\" y=\"40\" text-anchor=\"middle\" font-size=\"17\" font-weight=\"700\" \
         fill=\"{INK}\">OUT</text>",
        sign + 21
    )
}

/// A pit for each cell inside the rim, and a dot for each on it.
fn floor(grid: Grid) -> String {
    let (mut pits, mut dots) = (String::new(), String::new());
    for cell in grid.cells() {
        let (x, y) = centre(grid, cell);
        if grid.on_rim(cell) {
            dots += &format!("M{x} {y}h0");
        } else {
            pits += &format!("M{x} {}l14 8v16l-14 8-14-8v-16z", y - 16);
        }
    }
    format!(
        "<g fill=\"{PIT}\" stroke=\"{PIT}\"><path d=\"{pits}\" stroke-width=\"4\"/>\
         <path d=\"{dots}\" stroke-width=\"13\"/></g>"
    )
}

fn pieces(puzzle: &Puzzle, state: &State) -> String {
    let piece = |number: usize| {
        let piece = puzzle.pieces()[number];
        let ((x, y), heading) = (centre(puzzle.grid(), piece.cell), piece.heading.index());
        let (colour, angle) = (COLOURS[heading], 60 * heading);
        format!(
            "<g data-piece=\"{number}\" transform=\"translate({x} {y}) rotate({angle})\">\
             <path d=\"{HEXAGON}\" fill=\"{colour}\" stroke=\"{colour}\"/>\
             <path d=\"{ARROW}\" stroke=\"#fff\"/></g>"
        )
    };
    let pieces: String = state.pieces().map(piece).collect();
    format!("<g fill=\"none\" stroke-width=\"4\">{pieces}</g>")
}

/// A shape over a piece, with a white edge so that it shows on any colour.
fn mark(puzzle: &Puzzle, number: usize, shape: &str, colour: &str) -> String {
    let Some(piece) = puzzle.pieces().get(number) else { return String::new() };
    let ((x, y), angle) = (centre(puzzle.grid(), piece.cell), 60 * piece.heading.index());
    format!(
        "<g transform=\"translate({x} {y}) rotate({angle})\">\
         <path d=\"{shape}\" stroke=\"#fff\" stroke-width=\"9\"/>\
         <path d=\"{shape}\" stroke=\"{colour}\" stroke-width=\"5\"/></g>"
    )
}

/// The tapped piece, its lane to the edge, and a cross on every piece in that lane.
fn refusal_marks(puzzle: &Puzzle, state: &State, refusal: &Refusal) -> String {
    let (Refusal::WrongWay { piece } | Refusal::AtEdge { piece } | Refusal::Blocked { piece, .. }) =
        *refusal
    else {
        return String::new();
    };
    let tapped = puzzle.pieces()[piece];
    let reach = 40 * puzzle.grid().lane(tapped.cell, tapped.heading).count() + 19;
    let mut marks = mark(puzzle, piece, &format!("{HEXAGON}M18 0H{reach}"), REFUSAL);
    for other in puzzle.in_lane_of(tapped).filter(|&other| state.present[other]) {
        marks += &mark(puzzle, other, "M-11-11l22 22m0-22-22 22", REFUSAL);
    }
    marks
}

/// Rings round the pieces to tap, which turn with the board, or else an arrow for the turn.
fn hint_marks(puzzle: &Puzzle, moves: &[Move]) -> (String, String) {
    if let Some(&Move::Turn(turn)) = moves.first() {
        return (String::new(), turn_arrow(puzzle.grid(), turn));
    }
    let ring = |chosen: &Move| match *chosen {
        Move::Tap(piece) => Some(mark(puzzle, piece, HEXAGON, HINT)),
        Move::Turn(_) => None,
    };
    (moves.iter().map_while(ring).collect(), String::new())
}

fn turn_arrow(grid: Grid, turn: Turn) -> String {
    // The arc spans 60° over the top of the board.
    let radius = table(grid) - 12;
    let (x, y, flip) = (radius / 2, radius * 866 / 1000, turn.sixths());
    let shape = format!("M-{x}-{y}A{radius} {radius} 0 0 1 {x}-{y}m-6-21 6 21-21 6");
    format!(
        "<g fill=\"none\" transform=\"scale({flip} 1)\">\
         <path d=\"{shape}\" stroke=\"#fff\" stroke-width=\"14\"/>\
         <path d=\"{shape}\" stroke=\"{HINT}\" stroke-width=\"8\"/></g>"
    )
}
