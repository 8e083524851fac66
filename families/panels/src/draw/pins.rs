//! Pin heads, key marks and rings. The three parts of a pin share a number and a colour.

use levelmill_family::svg::Svg;

use super::{Area, CELL, Labels};
use crate::puzzle::{Arrangement, Panel, Pin, Puzzle};

const COLOURS: [&str; 6] = ["#2657c9", "#8e2fb0", "#1c7a35", "#b3206b", "#0c6d80", "#6b4a12"];
/// Wide enough to go round a padlock.
const RING: i32 = 15;
/// A point for each hour on a ring's rim.
const HOURS: [(i32, i32); 12] = [
    (0, -15),
    (7, -13),
    (13, -7),
    (15, 0),
    (13, 7),
    (7, 13),
    (0, 15),
    (-7, 13),
    (-13, 7),
    (-15, 0),
    (-13, -7),
    (-7, -13),
];

/// The different pins of a box. Panels with the same key and ring share one.
fn pins(puzzle: &Puzzle) -> Vec<Pin> {
    let mut pins = Vec::new();
    for pin in puzzle.panels.iter().filter_map(|panel| panel.pin) {
        if !pins.contains(&pin) {
            pins.push(pin);
        }
    }
    pins
}

fn colour(number: usize) -> &'static str {
    COLOURS[number % COLOURS.len()]
}

/// A point on a panel, from its top left corner: `along` its axis and `aside` its centre line.
fn point(panel: &Panel, along: i32, aside: i32) -> (i32, i32) {
    panel.form.axis.orient(along, i32::from(panel.form.breadth) * CELL / 2 + aside)
}

/// Where a key carries the mark of a pin. The marks of several pins sit side by side.
fn mark_on_key(puzzle: &Puzzle, pin: Pin) -> (i32, i32) {
    let rings: Vec<_> = pins(puzzle).into_iter().filter(|other| other.key == pin.key).collect();
    let rank = rings.iter().take_while(|&&other| other != pin).count() as i32;
    let spread = rings.len() as i32 - 1;
    let aside = if spread == 0 { 0 } else { rank * 18 / spread - 9 };
    let key = &puzzle.panels[pin.key];
    point(key, i32::from(key.form.length) * CELL - 21, aside)
}

/// Where the mark of a pin is on the board while its key stands on `stop`.
pub fn mark_at(puzzle: &Puzzle, pin: Pin, stop: u8) -> (i32, i32) {
    let (Area { x, y, .. }, (dx, dy)) =
        (Area::of_panel(&puzzle.panels[pin.key], stop), mark_on_key(puzzle, pin));
    (x + dx, y + dy)
}

/// Where a pinned panel has its pin head.
pub fn head(panel: &Panel) -> (i32, i32) {
    point(panel, 21, 0)
}

fn digit(svg: &mut Svg, (x, y): (i32, i32), number: usize, fill: &str) {
    write!(
        svg,
        r#"<text x="{x}" y="{}" font-size="10" fill="{fill}">{}</text>"#,
        y + 4,
        number + 1
    );
}

/// What a panel carries: a padlock for its own pin, and a disc for each pin that it keys.
pub fn marks(svg: &mut Svg, puzzle: &Puzzle, state: Arrangement, index: usize) {
    let panel = &puzzle.panels[index];
    for (number, pin) in pins(puzzle).into_iter().enumerate() {
        let colour = colour(number);
        if panel.pin == Some(pin) {
            let ((x, y), locked) = (head(panel), state.stop(pin.key) != pin.ring);
            let shackle =
                if locked { "m-4-3v-3a4 4 0 0 1 8 0v3" } else { "m-4-3v-5a4 4 0 0 1 8-1" };
            let (fill, ink) = if locked { (colour, "#fff") } else { ("#fff", colour) };
            write!(
                svg,
                r#"<g stroke="{colour}" stroke-width="2"><path d="M{x} {y}{shackle}" fill="none"/>"#
            );
            write!(
                svg,
                r#"<rect {} rx="2" fill="{fill}"/></g>"#,
                Area { x: x - 7, y: y - 3, w: 14, h: 12 }
            );
            digit(svg, (x, y + 3), number, ink);
        }
        if pin.key == index {
            let (x, y) = mark_on_key(puzzle, pin);
            write!(svg, r#"<circle cx="{x}" cy="{y}" r="7" fill="{colour}"/>"#);
            digit(svg, (x, y), number, "#fff");
        }
    }
}

/// A circle that breaks off where it would cross something to read.
pub fn ring_path((x, y): (i32, i32), labels: &Labels) -> String {
    let rim = HOURS.map(|(dx, dy)| (x + dx, y + dy));
    let (mut path, mut pen) = (String::new(), None);
    for (from, to) in rim.into_iter().zip(rim.into_iter().cycle().skip(1)) {
        let middle = (from.0.midpoint(to.0), from.1.midpoint(to.1));
        if [from, middle, to].iter().all(|&point| labels.is_clear(Area::around(point, 1, 1))) {
            if pen.replace(to) != Some(from) {
                path += &format!("M{} {}", from.0, from.1);
            }
            path += &format!("A{RING} {RING} 0 0 1 {} {}", to.0, to.1);
        }
    }
    path
}

/// Each ring lies where its key's disc has to come, above whatever stands there now.
pub fn rings(svg: &mut Svg, puzzle: &Puzzle, state: Arrangement, labels: &Labels) {
    for (number, pin) in pins(puzzle).into_iter().enumerate() {
        let (path, colour) = (ring_path(mark_at(puzzle, pin, pin.ring), labels), colour(number));
        let waiting = state.stop(pin.key) != pin.ring;
        let dashes = if waiting { r#" stroke-dasharray="3 4""# } else { "" };
        write!(svg, r#"<path d="{path}" stroke="{colour}" stroke-width="2.5"{dashes}/>"#);
    }
}

/// The numbers of the rings that still wait for their keys: in the middle if that is free.
pub fn ring_numbers(svg: &mut Svg, puzzle: &Puzzle, state: Arrangement, labels: &mut Labels) {
    const PLACES: [(i32, i32); 13] = [
        (0, 0),
        (14, -12),
        (-14, -12),
        (14, 12),
        (-14, 12),
        (0, -16),
        (0, 16),
        (16, 0),
        (-16, 0),
        (15, -17),
        (-15, -17),
        (15, 17),
        (-15, 17),
    ];
    for (number, pin) in pins(puzzle).into_iter().enumerate() {
        if state.stop(pin.key) != pin.ring {
            let ((x, y), colour) = (mark_at(puzzle, pin, pin.ring), colour(number));
            let (x, y) = labels.place(6, &PLACES.map(|(dx, dy)| (x + dx, y + dy)));
            write!(svg, r##"<circle cx="{x}" cy="{y}" r="6.5" fill="#fff" stroke="{colour}"/>"##);
            digit(svg, (x, y), number, colour);
        }
    }
}
