//! A box as SVG: its grooves, walls and panels, then pins and any highlight.

mod highlight;
mod labels;
mod pins;
mod text;

use std::fmt;

use levelmill_family::{
    Highlight,
    svg::{GOAL, GROUND, INK, ROUND_LINES, Svg},
};

use self::labels::Labels;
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
    let mut labels = Labels::of(puzzle, state);
    brackets(&mut svg, puzzle, &labels);
    pins::rings(&mut svg, puzzle, state, &labels);
    highlight::draw(&mut svg, puzzle, state, &highlight, &labels);
    bracket_letters(&mut svg, puzzle, &mut labels);
    pins::ring_numbers(&mut svg, puzzle, state, &mut labels);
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

/// The two corners of a bracket across one end of a groove, each as its middle and its path.
fn corners(panel: &Panel, direction: Direction) -> [((i32, i32), String); 2] {
    [-1, 1].map(|side| {
        let at = |(inward, aside): (i32, i32)| near_end(panel, direction, inward, side * aside);
        let points = [(6, 17), (0, 17), (0, 11)].map(at).map(|(x, y)| format!("{x} {y}"));
        (at((2, 15)), format!("M{}", points.join(" ")))
    })
}

fn bracket(panel: &Panel, direction: Direction) -> String {
    corners(panel, direction).map(|(_, path)| path).concat()
}

/// The ends of grooves that fall short of the frame, each with its panel's position.
fn short_ends(puzzle: &Puzzle) -> impl Iterator<Item = (usize, Direction)> {
    puzzle.panels.iter().enumerate().flat_map(|(index, panel)| {
        let full = puzzle.full_groove(panel.form);
        let is_cut = [panel.groove.first != full.first, panel.groove.last != full.last];
        Direction::BOTH
            .into_iter()
            .filter(move |&it| is_cut[it as usize])
            .map(move |it| (index, it))
    })
}

/// They lie above the panels, so that none hides.
fn brackets(svg: &mut Svg, puzzle: &Puzzle, labels: &Labels) {
    let all = short_ends(puzzle).flat_map(|(index, end)| corners(&puzzle.panels[index], end));
    let clear = all.filter(|&(middle, _)| labels.is_clear(Area::around(middle, 4, 4)));
    let path: String = clear.map(|(_, path)| path).collect();
    if !path.is_empty() {
        write!(svg, r#"<path d="{path}" stroke="{INK}" stroke-width="2.5"/>"#);
    }
}

fn bracket_letters(svg: &mut Svg, puzzle: &Puzzle, labels: &mut Labels) {
    const PLACES: [(i32, i32); 9] =
        [(1, 0), (3, -15), (3, 15), (-1, -15), (-1, 15), (-8, -15), (-8, 15), (12, -17), (12, 17)];
    for (index, end) in short_ends(puzzle) {
        let at = |(inward, aside)| near_end(&puzzle.panels[index], end, inward, aside);
        let ((x, y), name) = (labels.place(6, &PLACES.map(at)), letter(index));
        write!(svg, r#"<circle cx="{x}" cy="{y}" r="6.5" fill="{INK}"/>"#);
        write!(svg, r##"<text x="{x}" y="{}.5" font-size="10" fill="#fff">{name}</text>"##, y + 3);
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
        // A block's outline does not tell its axis. Its centre line is for its letter and its pins.
        let arrows = panel
            .form
            .axis
            .orient("m-7 19l-5 5 5 5m14 0l5-5-5-5m-19 5h24", "m19-7l5-5 5 5m0 14l-5 5-5-5m5-19v24")
            .0;
        write!(svg, r#"<path d="M{x} {y}{arrows}" fill="none" stroke="{INK}" stroke-width="2"/>"#);
    }
    write!(svg, r#"<text x="{x}" y="{}" fill="{ink}">{}</text>"#, y + 5, letter(index));
    pins::marks(svg, puzzle, state, index);
    write!(svg, "</g>");
}
