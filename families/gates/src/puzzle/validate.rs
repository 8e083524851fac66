//! What makes a setup a legal board.

use levelmill_kit::grid::Cells;

use super::{Gate, MAX_BRICKS, MAX_GATES, MAX_ICE, MAX_PERIOD, Setup, Timer};
use crate::grid::MAX_SIDE;

const MIN_SIDE: u8 = 1;
const MAX_BRICK_SIDE: u8 = 7;

/// What messages call bricks and gates.
pub trait Names {
    fn brick(&self, number: usize) -> String;
    fn gate(&self, number: usize) -> String;
}

pub struct Numbers;

impl Names for Numbers {
    fn brick(&self, number: usize) -> String {
        format!("brick {number}")
    }

    fn gate(&self, number: usize) -> String {
        format!("gate {number}")
    }
}

/// Everything that is wrong with a setup.
pub fn defects(setup: &Setup, names: &impl Names) -> Vec<String> {
    if setup.bricks.is_empty() {
        return vec!["the board starts with no brick on it".into()];
    }
    template_defects(setup, names)
}

/// The same for a template, which may leave all the bricks to the search.
pub fn template_defects(setup: &Setup, names: &impl Names) -> Vec<String> {
    if let Some(defect) = size_defect(setup) {
        return vec![defect];
    }
    let mut defects = Vec::new();
    floor_defects(setup, names, &mut defects);
    gate_defects(setup, names, &mut defects);
    if let Some(empty) = setup.generators.iter().find(|generator| generator.queue.is_empty()) {
        defects.push(format!("the generator at {},{} has an empty queue", empty.x, empty.y));
    }
    if defects.is_empty() && setup.period() > MAX_PERIOD.into() {
        let period = setup.period();
        defects.push(format!("the gates' common period is {period}, and {MAX_PERIOD} is the most"));
    }
    defects
}

fn size_defect(setup: &Setup) -> Option<String> {
    let Setup { width, height, .. } = *setup;
    let (bricks, gates) = (setup.brick_count(), setup.gates.len());
    let off_board = setup.walls.iter().find(|&&[x, y]| x >= width || y >= height);
    if [width, height].iter().any(|side| !(MIN_SIDE..=MAX_SIDE).contains(side)) {
        Some(format!("the board is {width}×{height}, and a side is {MIN_SIDE} to {MAX_SIDE} cells"))
    } else if bricks > MAX_BRICKS {
        Some(format!("there are {bricks} bricks, and {MAX_BRICKS} is the most"))
    } else if gates > MAX_GATES {
        Some(format!("there are {gates} gates, and {MAX_GATES} is the most"))
    } else {
        off_board.map(|[x, y]| format!("the wall at {x},{y} is off the board"))
    }
}

fn floor_defects(setup: &Setup, names: &impl Names, defects: &mut Vec<String>) {
    let walls = setup.wall_cells();
    let mut taken = [Cells::NONE; MAX_BRICKS];
    for (number, brick) in setup.all_bricks().enumerate() {
        let mut report = |what: &str| defects.push(format!("{} {what}", names.brick(number)));
        if brick.ice > MAX_ICE {
            report(&format!("has {} layers of ice, and {MAX_ICE} is the most", brick.ice));
        }
        if [brick.w, brick.h].iter().any(|side| !(1..=MAX_BRICK_SIDE).contains(side)) {
            report(&format!("is {}×{}, and a side is 1 to {MAX_BRICK_SIDE}", brick.w, brick.h));
        } else if brick.x.saturating_add(brick.w) > setup.width
            || brick.y.saturating_add(brick.h) > setup.height
        {
            report("is off the board");
        } else if brick.rect().cells().meets(walls) {
            report("is on a wall");
        } else if number < setup.bricks.len() {
            taken[number] = brick.rect().cells();
            if let Some(other) = taken[..number].iter().position(|c| c.meets(taken[number])) {
                report(&format!("overlaps {}", names.brick(other)));
            }
        }
    }
}

fn gate_defects(setup: &Setup, names: &impl Names, defects: &mut Vec<String>) {
    let end = |gate: &Gate| gate.at.saturating_add(gate.length);
    for (number, gate) in setup.gates.iter().enumerate() {
        let mut report = |what: &str| defects.push(format!("{} {what}", names.gate(number)));
        let clash = setup.gates[..number].iter().position(|other| {
            other.side == gate.side && other.at < end(gate) && gate.at < end(other)
        });
        if gate.length == 0 {
            report("has no length");
        } else if end(gate) > setup.side_length(gate.side) {
            report(&format!("runs past the end of the {} side", gate.side.name()));
        } else if let Some(other) = clash {
            report(&format!("overlaps {}", names.gate(other)));
        }
        if !(1..=usize::from(MAX_PERIOD)).contains(&gate.colours.len()) {
            report(&format!("has {} colours, and needs 1 to {MAX_PERIOD}", gate.colours.len()));
        } else if gate.is_cycling() && gate.colours.iter().all(|&c| c == gate.colours[0]) {
            report("cycles through one colour only");
        }
        if let Some(key) = gate.key.filter(|&key| usize::from(key) >= setup.brick_count()) {
            report(&format!("has the key {key}, and there is no such brick"));
        }
        match gate.timer {
            Some(Timer { period, .. }) if !(2..=MAX_PERIOD).contains(&period) => {
                report(&format!("has the period {period}, and needs 2 to {MAX_PERIOD}"));
            }
            Some(Timer { period, open, .. }) if !(1..period).contains(&open) => {
                report(&format!("is open for {open} of {period} moves, and needs some, not all"));
            }
            Some(Timer { period, offset, .. }) if offset >= period => {
                report(&format!("has the offset {offset}, which must be less than its period"));
            }
            _ => {}
        }
    }
}
