//! A box as SVG: its grooves, walls and panels, then pins and any highlight.

mod highlight;
mod pins;
mod text;

use std::fmt;

use levelmill_family::{
    Highlight,
    svg::{GOAL, GROUND, INK, ROUND_LINES, Svg},
};

pub use self::text::{grid, text};
use crate::{
    Panels,
    puzzle::{Arrangement, LID, Panel, Puzzle, letter},
    rules::{Direction, Position},
};

/// The side of a cell, in the picture's units.
pub const CELL: i32 = 40;

const GROOVE: &str = "#e0d6c3";
const SHORT_GROOVE: &str = "#8a6a3f";
/// By shape, in the order of `Shape`.
const WOODS: [&str; 5] = ["#e6c48c", "#cfa168", "#b7c4a0", "#a9bfd0", "#c5b1cc"];

/// A rectangle, shown as the attributes of a `<rect>`.
#[derive(Clone, Copy)]
struct Area {
    x: i32,
    y: i32,
    w: i32,
    h: i32,
}

impl Area {
    fn of_cells((x, y): (u8, u8), (w, h): (u8, u8)) -> Self {
        let [x, y, w, h] = [x, y, w, h].map(|cells| i32::from(cells) * CELL);
        Self { x, y, w, h }
    }

    fn of_panel(panel: &Panel, stop: u8) -> Self {
        Self::of_cells(panel.corner(stop), panel.form.size())
    }

    fn inset(self, by: i32) -> Self {
        Self { x: self.x + by, y: self.y + by, w: self.w - 2 * by, h: self.h - 2 * by }
    }

    fn centre(self) -> (i32, i32) {
        (self.x + self.w / 2, self.y + self.h / 2)
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"x="{}" y="{}" width="{}" height="{}""#, self.x, self.y, self.w, self.h)
    }
}

pub fn picture(puzzle: &Puzzle, state: Arrangement, highlight: Highlight<'_, Panels>) -> String {
    let board = Area::of_cells((0, 0), (puzzle.width, puzzle.height));
    let Area { x, y, w, h } = board.inset(-12);
    let lettering = r#"font-size="13" font-weight="600" text-anchor="middle""#;
    let mut svg = Svg::new([x, y, w, h], &format!("{lettering} {ROUND_LINES}"));
    write!(svg, r#"<rect {} rx="14" fill="{INK}"/>"#, board.inset(-12));
    write!(svg, r#"<rect {} rx="6" fill="{GROUND}"/>"#, board.inset(-2));
    let exit = i32::from(puzzle.panels[LID].lane) * CELL;
    write!(svg, r#"<path d="M{} {}h12v36h-12z" fill="{GROUND}"/>"#, board.w, exit + 2);
    write!(svg, r#"<path d="M{} {}l7 8-7 8z" fill="{GOAL}"/>"#, board.w + 3, exit + 12);
    grooves(&mut svg, puzzle);
    for cell in puzzle.walls.iter() {
        let wall = Area::of_cells(cell, (1, 1)).inset(2);
        write!(svg, r#"<rect {wall} rx="4" fill="{INK}"/>"#);
        let (x, y) = (wall.x + 11, wall.y + 11);
        write!(
            svg,
            r##"<path d="M{x} {y}l14 14m0-14l-14 14" stroke="#6b6776" stroke-width="3"/>"##
        );
    }
    let position = Position::new(puzzle, state);
    for index in 0..puzzle.panels.len() {
        panel(&mut svg, puzzle, state, &position, index);
    }
    write!(svg, r#"<g pointer-events="none" fill="none">"#);
    groove_ends(&mut svg, puzzle);
    pins::rings(&mut svg, puzzle, state);
    highlight::draw(&mut svg, puzzle, state, &highlight);
    pins::ring_numbers(&mut svg, puzzle, state);
    write!(svg, "</g>");
    svg.finish()
}

/// Where a panel's centre line lies, across its axis.
fn middle(panel: &Panel) -> i32 {
    i32::from(panel.lane) * CELL + i32::from(panel.form.breadth) * CELL / 2
}

/// The two ends of a groove's centre line, `margin` inside the cells that it spans.
fn groove_line(panel: &Panel, margin: i32) -> [(i32, i32); 2] {
    let first = i32::from(panel.groove.first) * CELL + margin;
    let last = i32::from(panel.groove.last + panel.form.length) * CELL - margin;
    [first, last].map(|along| panel.form.axis.orient(along, middle(panel)))
}

fn grooves(svg: &mut Svg, puzzle: &Puzzle) {
    for (short, colour, width) in [(false, GROOVE, 9), (true, SHORT_GROOVE, 3)] {
        let mut path = String::new();
        for panel in puzzle.panels.iter().filter(|it| puzzle.has_short_groove(it) == short) {
            let [(x1, y1), (x2, y2)] = groove_line(panel, if short { 14 } else { 12 });
            path += &format!("M{x1} {y1}L{x2} {y2}");
        }
        if !path.is_empty() {
            write!(svg, r#"<path d="{path}" stroke="{colour}" stroke-width="{width}"/>"#);
        }
    }
}

/// A point at one end of a groove: so far `inward` from it, and `aside` its centre line.
fn near_end(panel: &Panel, direction: Direction, inward: i32, aside: i32) -> (i32, i32) {
    let (x, y) = groove_line(panel, 1 + inward)[direction as usize];
    let (dx, dy) = panel.form.axis.orient(0, aside);
    (x + dx, y + dy)
}

/// A bracket across one end of a groove. Its middle is left out, for a panel's letter may be there.
fn bracket(panel: &Panel, direction: Direction) -> String {
    let corner = |side: i32| {
        let points = [(6, 16), (0, 16), (0, 9)];
        let points = points.map(|(inward, aside)| near_end(panel, direction, inward, side * aside));
        format!("M{}", points.map(|(x, y)| format!("{x} {y}")).join(" "))
    };
    corner(-1) + &corner(1)
}

/// The ends of short grooves lie above the panels, each with its panel's letter, so none hides.
fn groove_ends(svg: &mut Svg, puzzle: &Puzzle) {
    for (index, panel) in puzzle.panels.iter().enumerate() {
        let full = puzzle.full_groove(panel.form);
        let is_cut = [panel.groove.first != full.first, panel.groove.last != full.last];
        for direction in Direction::BOTH.into_iter().filter(|&it| is_cut[it as usize]) {
            let (path, name) = (bracket(panel, direction), letter(index));
            write!(svg, r#"<path d="{path}" stroke="{INK}" stroke-width="3"/>"#);
            let (x, y) = near_end(panel, direction, 7, -11);
            write!(svg, r#"<circle cx="{x}" cy="{y}" r="5.5" fill="{INK}"/>"#);
            write!(svg, r##"<text x="{x}" y="{}" font-size="8" fill="#fff">{name}</text>"##, y + 3);
        }
    }
}

fn panel(svg: &mut Svg, puzzle: &Puzzle, state: Arrangement, position: &Position, index: usize) {
    let panel = &puzzle.panels[index];
    let Area { x, y, .. } = Area::of_panel(panel, state.stop(index));
    let [back, forth] = Direction::BOTH.map(|it| position.reach(index, it).count() as i32 * CELL);
    let ((left, right), (up, down)) = panel.form.axis.orient((back, forth), (0, 0));
    write!(svg, r#"<g data-piece="{index}" data-reach="{left} {right} {up} {down}" "#);
    write!(svg, r#"transform="translate({x} {y})">"#);
    let body = Area::of_cells((0, 0), panel.form.size()).inset(3);
    let (wood, ink) =
        if index == LID { (GOAL, "#fff") } else { (WOODS[panel.form.shape() as usize], INK) };
    write!(svg, r#"<rect {body} rx="8" fill="{wood}" stroke="{INK}" stroke-opacity=".55"/>"#);
    let (x, y) = body.centre();
    if panel.form.breadth > 1 {
        // A block's outline does not tell its axis.
        let arrows = panel
            .form
            .axis
            .orient("m-13-5l-5 5 5 5m26 0l5-5-5-5", "m-5-13l5-5 5 5m0 26l-5 5-5-5")
            .0;
        write!(svg, r#"<path d="M{x} {y}{arrows}" fill="none" stroke="{INK}" stroke-width="2"/>"#);
    }
    write!(svg, r#"<text x="{x}" y="{}" fill="{ink}">{}</text>"#, y + 5, letter(index));
    pins::marks(svg, puzzle, state, index);
    write!(svg, "</g>");
}
