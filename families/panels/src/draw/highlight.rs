//! Lights the reason for a refusal, or the move of a hint.

use levelmill_family::{
    Highlight,
    svg::{HINT, REFUSAL, Svg},
};

use super::{Area, Labels, bracket, middle, pins};
use crate::{
    Panels,
    puzzle::{Arrangement, Pin, Puzzle},
    rules::{Move, Obstacle, Refusal},
};

/// How far a line keeps from the middle of a letter or a disc.
const ASIDE: i32 = 11;

pub fn draw(
    svg: &mut Svg,
    puzzle: &Puzzle,
    state: Arrangement,
    highlight: &Highlight<'_, Panels>,
    labels: &Labels,
) {
    match highlight {
        Highlight::Refused(_, refusal) => {
            write!(svg, r#"<g stroke="{REFUSAL}" stroke-width="4">"#);
            reason(svg, puzzle, state, refusal, labels);
        }
        Highlight::Hint([first, ..]) => {
            write!(svg, r#"<g stroke="{HINT}" stroke-width="4">"#);
            hint(svg, puzzle, state, first);
        }
        _ => return,
    }
    write!(svg, "</g>");
}

fn outline(svg: &mut Svg, area: Area) {
    write!(svg, r#"<rect {} rx="9"/>"#, area.inset(2));
}

fn reason(svg: &mut Svg, puzzle: &Puzzle, state: Arrangement, refusal: &Refusal, labels: &Labels) {
    let area_of = |panel: usize| Area::of_panel(&puzzle.panels[panel], state.stop(panel));
    match *refusal {
        Refusal::InTheWay { obstacle: Obstacle::Panel(other), .. } => {
            outline(svg, area_of(other.into()))
        }
        Refusal::InTheWay { obstacle: Obstacle::Wall { x, y }, .. } => {
            outline(svg, Area::of_cells((x, y), (1, 1)));
        }
        Refusal::GrooveEnd { panel, direction } => {
            write!(
                svg,
                r#"<path d="{}" stroke-width="7"/>"#,
                bracket(&puzzle.panels[panel], direction)
            );
        }
        Refusal::Pinned { panel, pin } => {
            let (Area { x, y, .. }, (dx, dy)) = (area_of(panel), pins::head(&puzzle.panels[panel]));
            let rings = [(x + dx, y + dy), pins::mark_at(puzzle, pin, pin.ring)];
            let rings = rings.map(|centre| pins::ring_path(centre, labels)).concat();
            outline(svg, area_of(pin.key));
            write!(svg, r#"<path d="{rings}{}"/>"#, line_to_ring(puzzle, pin, state.stop(pin.key)));
        }
        Refusal::NoSuchPanel(_) | Refusal::Standstill(_) => {}
    }
}

/// From a key's disc to its ring. It runs beside the centre line, where letters and marks are.
fn line_to_ring(puzzle: &Puzzle, pin: Pin, stop: u8) -> String {
    let key = &puzzle.panels[pin.key];
    let axis = key.form.axis;
    let across = middle(key) + axis.orient(ASIDE, -ASIDE).0;
    let [from, to] = [stop, pin.ring].map(|stop| {
        let (x, y) = pins::mark_at(puzzle, pin, stop);
        axis.orient(x, y).0
    });
    let clear_of_disc = from + ASIDE * (to - from).signum();
    let [(x1, y1), (x2, y2)] = [clear_of_disc, to].map(|along| axis.orient(along, across));
    format!("M{x1} {y1}L{x2} {y2}")
}

fn hint(svg: &mut Svg, puzzle: &Puzzle, state: Arrangement, &Move { panel: index, to }: &Move) {
    let (Some(panel), Ok(to)) = (puzzle.panels.get(index), u8::try_from(to)) else { return };
    let (now, then) = (Area::of_panel(panel, state.stop(index)), Area::of_panel(panel, to));
    outline(svg, now);
    write!(svg, r#"<rect {} rx="8" stroke-width="2" stroke-dasharray="5 5"/>"#, then.inset(4));
    let sign = if to > state.stop(index) { 1 } else { -1 };
    // From the leading end of the panel to where that end will be.
    let point = |area: Area, behind: i32, aside: i32| {
        let half = panel.form.axis.orient(area.w, area.h).0 / 2;
        let ((x, y), (dx, dy)) =
            (area.centre(), panel.form.axis.orient(sign * (half - behind), aside));
        format!("{} {}", x + dx, y + dy)
    };
    let (tail, tip) = (point(now, 0, 0), point(then, 14, 0));
    write!(
        svg,
        r#"<path d="M{tail}L{tip}M{}L{tip} {}"/>"#,
        point(then, 22, -8),
        point(then, 22, 8)
    );
}
