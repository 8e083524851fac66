//! Editing a board on its picture.

use levelmill_family::{Stroke, Tool};

use crate::{
    draw::CELL,
    grid::{Colour, Rect, Side},
    puzzle::{
        Brick, Gate, Puzzle, Setup, letter,
        validate::{self, Names},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool { name: "Move", help: "Drag a brick to any empty place, or a gate along the frame." },
    Tool { name: "Add", help: "Drag over empty cells for a brick, or along the frame for a gate." },
    Tool { name: "Colour", help: "Tap a brick or a gate for the next colour." },
    Tool { name: "Wall", help: "Tap a cell to add or remove a wall." },
    Tool { name: "Ice", help: "Tap a brick for one more layer, or after three for none." },
    Tool { name: "Erase", help: "Tap a brick or a gate to take it out." },
];

const OFF: &str = "that is off the board";

/// The picture shows the letters of bricks, and none of gates.
struct Letters;

impl Names for Letters {
    fn brick(&self, number: usize) -> String {
        format!("brick {}", letter(number))
    }

    fn gate(&self, _: usize) -> String {
        "a gate".into()
    }
}

pub fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
    let Rect { w, h, .. } = puzzle.area();
    // The frame is thinner than a cell, and all that lies beyond it counts as the frame.
    let [from, to] = stroke.cells(CELL).map(|(x, y)| {
        let (x, y) = (x.clamp(-1, w.into()) as i8, y.clamp(-1, h.into()) as i8);
        Rect { x, y, w: 1, h: 1 }
    });
    let mut setup = Setup::clone(puzzle);
    let brick = setup.bricks.iter().position(|brick| brick.rect().holds(from));
    let gate = setup.gates.iter().position(|gate| setup.gate_rect(gate).holds(from));
    match (brick, gate) {
        (Some(brick), _) => edit_brick(&mut setup, tool, brick, from, to)?,
        (_, Some(gate)) => edit_gate(&mut setup, tool, gate, from, to)?,
        _ => add(&mut setup, tool, from, to)?,
    }
    let defects = validate::defects(&setup, &Letters);
    if defects.is_empty() { setup.try_into() } else { Err(defects.join("; ")) }
}

/// The colours in use, and one more.
fn next_colour(setup: &Setup, colour: Colour) -> Colour {
    let is_used = |colour: &Colour| setup.gates.iter().any(|gate| gate.colours.contains(colour));
    let fresh = Colour::ALL.into_iter().find(|colour| !is_used(colour));
    let later = Colour::ALL.into_iter().cycle().skip(colour as usize + 1);
    later.take(Colour::ALL.len()).find(|it| is_used(it) || Some(*it) == fresh).unwrap_or(colour)
}

fn edit_brick(
    setup: &mut Setup,
    tool: &str,
    number: usize,
    from: Rect,
    to: Rect,
) -> Result<(), &'static str> {
    let mut brick = setup.bricks[number];
    match tool {
        "Move" => {
            let shifted = |at: u8, by: i8, last: u8| at.saturating_add_signed(by).min(last);
            brick.x = shifted(brick.x, to.x - from.x, setup.width - brick.w);
            brick.y = shifted(brick.y, to.y - from.y, setup.height - brick.h);
        }
        "Colour" => brick.colour = next_colour(setup, brick.colour),
        "Ice" => brick.ice = if brick.ice < 3 { brick.ice + 1 } else { 0 },
        "Erase" => {
            setup.bricks.remove(number);
            for gate in &mut setup.gates {
                let key = gate.key.filter(|&key| usize::from(key) != number);
                gate.key = key.map(|key| key - u8::from(usize::from(key) > number));
            }
            return Ok(());
        }
        _ => return Err("a brick is in the way"),
    }
    setup.bricks[number] = brick;
    Ok(())
}

/// The side of the frame that a cell is on, and its place along that.
fn on_frame(setup: &Setup, Rect { x, y, .. }: Rect) -> Result<(Side, u8), &'static str> {
    let Rect { w, h, .. } = setup.area();
    match ((0..w).contains(&x), (0..h).contains(&y)) {
        (true, false) => Ok((if y < 0 { Side::Top } else { Side::Bottom }, x as u8)),
        (false, true) => Ok((if x < 0 { Side::Left } else { Side::Right }, y as u8)),
        _ => Err("a gate lies on one side of the frame"),
    }
}

fn edit_gate(
    setup: &mut Setup,
    tool: &str,
    number: usize,
    from: Rect,
    to: Rect,
) -> Result<(), &'static str> {
    let mut gate = setup.gates[number].clone();
    match tool {
        "Move" => {
            let ((_, held), (side, at)) = (on_frame(setup, from)?, on_frame(setup, to)?);
            let last = setup.side_length(side).saturating_sub(gate.length);
            (gate.side, gate.at) = (side, (gate.at + at).saturating_sub(held).min(last));
        }
        "Colour" => gate.colours[0] = next_colour(setup, gate.colours[0]),
        "Erase" => {
            setup.gates.remove(number);
            return Ok(());
        }
        _ => return Err("a gate is in the way"),
    }
    setup.gates[number] = gate;
    Ok(())
}

fn add(setup: &mut Setup, tool: &str, from: Rect, to: Rect) -> Result<(), &'static str> {
    let colour = setup.gates.first().map_or(Colour::ALL[0], |gate| gate.colours[0]);
    let [x, y] = [from.x.min(to.x) as u8, from.y.min(to.y) as u8];
    let [w, h] = [from.x.abs_diff(to.x) + 1, from.y.abs_diff(to.y) + 1];
    match (tool, setup.area().holds(from), setup.area().holds(to)) {
        ("Add", true, true) => {
            // Queued bricks are numbered after those on the board.
            let keys = setup.gates.iter_mut().filter_map(|gate| gate.key.as_mut());
            keys.filter(|key| usize::from(**key) >= setup.bricks.len()).for_each(|key| *key += 1);
            setup.bricks.push(Brick { colour, x, y, w, h, ice: 0 });
        }
        ("Add", false, _) => {
            let (side, start) = on_frame(setup, from)?;
            let (_, end) = on_frame(setup, to).ok().filter(|end| end.0 == side).ok_or(OFF)?;
            let (at, length) = (start.min(end), start.abs_diff(end) + 1);
            let colours = vec![colour];
            setup.gates.push(Gate { side, at, length, colours, key: None, timer: None });
        }
        ("Wall", true, _) => {
            let wall = [from.x as u8, from.y as u8];
            match setup.walls.iter().position(|&other| other == wall) {
                Some(at) => _ = setup.walls.remove(at),
                None => setup.walls.push(wall),
            }
        }
        ("Add" | "Wall", ..) => return Err(OFF),
        _ => return Err("begin on a brick or a gate"),
    }
    Ok(())
}
