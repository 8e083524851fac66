//! A box turned so that its exit is on another side, for a game that wants it there.

use levelmill_kit::grid::Direction;

use crate::{
    puzzle::{Axis, Form, Groove, Panel, Pin, Puzzle},
    rules::Move,
};

pub fn turned(puzzle: &Puzzle, solution: &[Move], exit: Direction) -> (Puzzle, Vec<Move>) {
    // Whether x and y then run backwards, and whether they change places.
    let (flips, swaps) = match exit {
        Direction::Right => ((false, false), false),
        Direction::Left => ((true, true), false),
        Direction::Up => ((true, false), true),
        Direction::Down => ((false, true), true),
    };
    let other = |axis: Axis| axis.orient(Axis::Y, Axis::X).0;
    let place = |axis: Axis, at: u8, size: u8| {
        if axis.orient(flips.0, flips.1).0 { puzzle.extent(axis) - size - at } else { at }
    };
    let stop_of = |panel: usize, stop: u8| {
        let form = puzzle.panels[panel].form;
        place(form.axis, stop, form.length)
    };
    let panel = |(index, &Panel { form, lane, stop, groove, pin }): (usize, &Panel)| {
        let [a, b] = [groove.first, groove.last].map(|end| stop_of(index, end));
        Panel {
            form: Form { axis: if swaps { other(form.axis) } else { form.axis }, ..form },
            lane: place(other(form.axis), lane, form.breadth),
            stop: stop_of(index, stop),
            groove: Groove { first: a.min(b), last: a.max(b) },
            pin: pin.map(|Pin { key, ring }| Pin { key, ring: stop_of(key, ring) }),
        }
    };
    let pair = |x, y| if swaps { (y, x) } else { (x, y) };
    let wall = |(x, y)| pair(place(Axis::X, x, 1), place(Axis::Y, y, 1));
    let ((width, height), walls) =
        (pair(puzzle.width, puzzle.height), puzzle.walls.iter().map(wall).collect());
    let panels = puzzle.panels.iter().enumerate().map(panel).collect();
    let moves = solution
        .iter()
        .map(|&Move { panel, to }| Move { panel, to: stop_of(panel, to as u8).into() });
    (Puzzle { width, height, walls, panels }, moves.collect())
}
