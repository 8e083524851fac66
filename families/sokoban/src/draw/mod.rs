//! A level as SVG.

mod text;

use levelmill_family::{
    Highlight,
    svg::{GOAL, GROUND, HINT, INK, REFUSAL, ROUND_LINES, Svg},
};
use levelmill_kit::grid::Direction;

pub use self::text::text;
use crate::{
    Sokoban,
    puzzle::{Cell, DIRECTIONS, Puzzle, direction_of},
    rules::{Blocked, State},
    solver,
};

/// The side of a cell. The cell at (x, y) starts at (x, y) times this, however the view is cut.
pub const UNIT: i32 = 40;

fn centre(puzzle: &Puzzle, cell: Cell) -> (i32, i32) {
    let (x, y) = puzzle.place(cell);
    (x * UNIT + UNIT / 2, y * UNIT + UNIT / 2)
}

pub fn picture(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Sokoban>) -> String {
    let [(left, top), (right, bottom)] = puzzle.bounds();
    let margin = UNIT / 2 + 1;
    let [width, height] = [right - left, bottom - top].map(|span| (span + 1) * UNIT + 2 * margin);
    let mut svg = Svg::new([left * UNIT - margin, top * UNIT - margin, width, height], ROUND_LINES);
    write!(svg, "{}", room(puzzle));
    let dead = solver::dead_boxes(puzzle, state);
    for (piece, &cell) in state.boxes.iter().enumerate() {
        let ((x, y), look) =
            (centre(puzzle, cell), box_look(puzzle.is_goal(cell), dead.contains(&cell)));
        write!(svg, r#"<g data-piece="{piece}" transform="translate({x} {y})">{look}</g>"#);
    }
    let (x, y) = centre(puzzle, state.player);
    write!(
        svg,
        r##"<g data-part="player" transform="translate({x} {y})"><circle r="12" fill="#3a6ea5" stroke="#24466b" stroke-width="2"/><path d="M-4-4v1m8-1v1" stroke="#fff" stroke-width="3.5"/><path d="M-5 3q5 5 10 0" fill="none" stroke="#fff" stroke-width="2"/></g>"##
    );
    let marks = match highlight {
        Highlight::None | Highlight::Selected(_) => String::new(),
        Highlight::Refused(_, blocked) => refusal(puzzle, state, *blocked),
        Highlight::Hint(letters) => hint(puzzle, state, letters),
    };
    write!(svg, "{marks}");
    svg.finish()
}

/// The wall is the floor's own outline, drawn thick, so solid rock around the room takes no ink.
fn room(puzzle: &Puzzle) -> String {
    let is_floor = |x, y| puzzle.floor_at(x, y).is_some();
    let (mut floor, mut rock, mut tiles) = (String::new(), String::new(), String::new());
    let [(left, top), (right, bottom)] = puzzle.bounds();
    for y in top..=bottom {
        let columns: Vec<_> = (left..=right).collect();
        for run in columns.chunk_by(|&a, &b| is_floor(a, y) == is_floor(b, y)) {
            if is_floor(run[0], y) {
                floor += &format!("M{} {y}h{n}v1h-{n}z", run[0], n = run.len());
            }
        }
        for x in columns {
            let between = |dx, dy| is_floor(x - dx, y - dy) && is_floor(x + dx, y + dy);
            let hemmed = || {
                DIRECTIONS.iter().all(|direction| {
                    let (dx, dy) = direction.offset();
                    (1..=3).any(|far| is_floor(x + dx * far, y + dy * far))
                })
            };
            if is_floor(x, y) {
                tiles.extend(((x + y) % 2 == 0).then(|| format!("M{x} {y}h1v1h-1z")));
            } else if between(1, 0) || between(0, 1) || hemmed() {
                rock += &format!("M{x} {y}h1v1h-1z");
            }
        }
    }
    let ring = |&goal: &Cell| {
        let (x, y) = centre(puzzle, goal);
        format!(
            r#"<circle cx="{x}" cy="{y}" r="15"/><circle cx="{x}" cy="{y}" r="3" fill="{GOAL}"/>"#
        )
    };
    let goals: String = puzzle.goals().iter().map(ring).collect();
    format!(
        r##"<g transform="scale({UNIT})"><path d="{floor}{rock}" fill="{INK}" stroke="{INK}" stroke-width="1.02"/><path d="{floor}" fill="{GROUND}"/><path d="{tiles}" fill="#ebe4d6"/></g><g fill="none" stroke="{GOAL}" stroke-width="2.5">{goals}</g>"##
    )
}

/// A crate with slats, with a tick on a goal, or greyed and crossed out when it is lost.
fn box_look(on_goal: bool, dead: bool) -> String {
    let (fill, edge, mark, ink, width) = match (on_goal, dead) {
        (true, _) => (GOAL, "#9e3417", "M-8 1l6 6 10-13", "#fff", 4),
        (_, true) => ("#d9d4cf", REFUSAL, "M-8-8 8 8M8-8-8 8", REFUSAL, 4),
        _ => ("#e9b45f", "#96631e", "M-10-10h20v20h-20zM-10 10 10-10", "#96631e", 2),
    };
    format!(
        r#"<rect x="-16" y="-16" width="32" height="32" rx="5" fill="{fill}" stroke="{edge}" stroke-width="2"/><path d="{mark}" fill="none" stroke="{ink}" stroke-width="{width}"/>"#
    )
}

fn refusal(puzzle: &Puzzle, state: &State, blocked: Blocked) -> String {
    let (Blocked::Wall(cell) | Blocked::WallBehind(cell) | Blocked::BoxBehind(cell)) = blocked
    else {
        return String::new();
    };
    let ((x, y), (from_x, from_y)) = (centre(puzzle, cell), centre(puzzle, state.player));
    let (dx, dy) = ((x - from_x).signum(), (y - from_y).signum());
    // A bar across the face that was run into.
    let (face_x, face_y) = (x - dx * (UNIT / 2 - 3), y - dy * (UNIT / 2 - 3));
    let bar = format!("M{} {}l{} {}", face_x - 15 * dy, face_y - 15 * dx, 30 * dy, 30 * dx);
    format!(
        r##"<path d="{bar}" stroke="#fff" stroke-width="11"/><path d="{bar}" stroke="{REFUSAL}" stroke-width="7"/>"##
    )
}

/// The walk as dots, and the first push as an arrow.
fn hint(puzzle: &Puzzle, state: &State, letters: &[char]) -> String {
    let (mut x, mut y) = centre(puzzle, state.player);
    let (mut walk, mut arrow) = (format!("M{x} {y}"), String::new());
    for &letter in letters {
        let Some((dx, dy)) = direction_of(letter).map(Direction::offset) else { break };
        (x, y) = (x + dx * UNIT, y + dy * UNIT);
        walk += &format!("L{x} {y}");
        if letter.is_uppercase() {
            let (tip_x, tip_y) = (x + dx * UNIT, y + dy * UNIT);
            let barb = |side: i32| {
                format!("{} {}", tip_x - 9 * (dx + side * dy), tip_y - 9 * (dy + side * dx))
            };
            arrow = format!("M{x} {y}L{tip_x} {tip_y}M{}L{tip_x} {tip_y}L{}", barb(1), barb(-1));
            break;
        }
    }
    format!(
        r##"<g fill="none" stroke="{HINT}" stroke-width="5" pointer-events="none"><path d="{walk}" stroke-dasharray="0 10"/><path d="{arrow}" stroke="#fff" stroke-width="9"/><path d="{arrow}"/></g>"##
    )
}
