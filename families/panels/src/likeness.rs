//! Boxes under the mirrors and turns of their board.

use levelmill_family::likeness::Sketch;
use levelmill_kit::{budget::Budget, grid::Symmetry, verdict::Verdict, watch};

use crate::{
    core::Scratch,
    puzzle::{Arrangement, Axis, Groove, LID, Panel, Pin, Puzzle},
};

/// The symmetries that keep the board's width and height.
pub fn symmetries(puzzle: &Puzzle) -> impl Iterator<Item = Symmetry> {
    Symmetry::all().filter(|symmetry| !symmetry.transpose || puzzle.width == puzzle.height)
}

/// Where something of `length` cells at coordinate `at` on an axis lands.
fn coordinate(symmetry: Symmetry, puzzle: &Puzzle, axis: Axis, at: u8, length: u8) -> u8 {
    let mirrored = axis.orient(symmetry.mirror_x, symmetry.mirror_y).0;
    if mirrored { puzzle.extent(axis) - length - at } else { at }
}

fn stop_in_image(symmetry: Symmetry, puzzle: &Puzzle, panel: &Panel, stop: u8) -> u8 {
    coordinate(symmetry, puzzle, panel.form.axis, stop, panel.form.length)
}

/// The image of a box. Its panel 0 need not be fit for a lid.
pub fn image(symmetry: Symmetry, puzzle: &Puzzle) -> Puzzle {
    let panel = |panel: &Panel| {
        let mut form = panel.form;
        let across = form.axis.orient(Axis::Y, Axis::X).0;
        if symmetry.transpose {
            form.axis = across;
        }
        let [a, b] = [panel.groove.first, panel.groove.last]
            .map(|end| stop_in_image(symmetry, puzzle, panel, end));
        let ring = |pin: Pin| stop_in_image(symmetry, puzzle, &puzzle.panels[pin.key], pin.ring);
        Panel {
            form,
            lane: coordinate(symmetry, puzzle, across, panel.lane, form.breadth),
            stop: stop_in_image(symmetry, puzzle, panel, panel.stop),
            groove: Groove { first: a.min(b), last: a.max(b) },
            pin: panel.pin.map(|pin| Pin { ring: ring(pin), ..pin }),
        }
    };
    let wall = |(x, y)| {
        let x = coordinate(symmetry, puzzle, Axis::X, x, 1);
        let y = coordinate(symmetry, puzzle, Axis::Y, y, 1);
        if symmetry.transpose { (y, x) } else { (x, y) }
    };
    Puzzle {
        walls: puzzle.walls.iter().map(wall).collect(),
        panels: puzzle.panels.iter().map(panel).collect(),
        ..*puzzle
    }
}

pub fn sketch(puzzle: &Puzzle) -> Sketch {
    let feature = |&Panel { form, lane, stop, .. }: &Panel| {
        let parts = [form.axis as u8, form.length, form.breadth, lane, stop];
        parts.into_iter().fold(0, |feature, part| feature << 4 | u32::from(part))
    };
    let features =
        |symmetry: Symmetry| image(symmetry, puzzle).panels.iter().map(feature).collect();
    let class = u64::from(puzzle.width) << 8 | u64::from(puzzle.height);
    Sketch::new(class, symmetries(puzzle).map(features).collect())
}

/// The least description of the box under any symmetry, from any start of its map. If the map has
/// more than `max_states`, only the box's own start is used.
pub fn canonical(puzzle: &Puzzle, max_states: u64) -> Vec<u8> {
    let mut map = Scratch::take();
    let whole = map.build(puzzle, max_states, &mut Budget::unlimited()) != Verdict::Unknown;
    let states = if whole { map.states() } else { 1 };
    let images: Vec<_> = symmetries(puzzle).map(|it| (describe(&image(it, puzzle)), it)).collect();
    let mut least = images.iter().map(|((fixed, _), _)| fixed).min().cloned().unwrap_or_default();
    let least_stops = |((_, order), symmetry): &((_, Vec<usize>), Symmetry)| {
        let stops = |at: Arrangement| {
            order
                .iter()
                .map(move |&it| stop_in_image(*symmetry, puzzle, &puzzle.panels[it], at.stop(it)))
        };
        let arrangements = watch::parts(0..states).flatten().map(|state| map.arrangement(state));
        arrangements.min_by(|&a, &b| stops(a).cmp(stops(b))).map(|at| stops(at).collect::<Vec<_>>())
    };
    let stops =
        images.iter().filter(|((fixed, _), _)| *fixed == least).filter_map(least_stops).min();
    least.extend(stops.unwrap_or_default());
    least
}

/// Encodes what no move changes, and returns the order that it lists the panels in. Panels in one
/// lane never pass each other, so that order is the same in every arrangement.
fn describe(puzzle: &Puzzle) -> (Vec<u8>, Vec<usize>) {
    let panels = &puzzle.panels;
    let mut order: Vec<usize> = (0..panels.len()).collect();
    order.sort_by_key(|&it| (panels[it].form.axis as u8, panels[it].lane, panels[it].stop));
    let mut bytes = vec![puzzle.width, puzzle.height, panels.len() as u8];
    bytes.extend(puzzle.walls.bits().to_le_bytes());
    bytes.extend(order.iter().position(|&panel| panel == LID).map(|rank| rank as u8));
    for &Panel { form, lane, groove, pin, .. } in order.iter().map(|&it| &panels[it]) {
        bytes.extend([form.axis as u8, form.length, form.breadth, lane, groove.first, groove.last]);
        let rank = |key| order.iter().take_while(|&&it| it != key).count() as u8;
        bytes.extend(pin.map_or([u8::MAX; 2], |pin| [rank(pin.key), pin.ring]));
    }
    (bytes, order)
}
