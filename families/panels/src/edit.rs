//! Editing a box on its picture.

use levelmill_family::{Stroke, Tool};
use levelmill_kit::grid::Cells;

use crate::{
    draw::CELL,
    puzzle::{Axis, Form, LID, MOST_PANELS, Panel, Pin, Puzzle, letter},
};

pub const TOOLS: &[Tool] = &[
    Tool { name: "Move", help: "Drag a panel to any empty place." },
    Tool {
        name: "Panel",
        help: "Drag over empty cells to add a panel. Tap a block to turn its axis.",
    },
    Tool { name: "Wall", help: "Tap a cell to add or remove a wall." },
    Tool {
        name: "Groove",
        help: "Drag from a panel to the last cell that it may reach. Tap it for a full groove.",
    },
    Tool {
        name: "Pin",
        help: "Drag from a panel to its key, which sets the ring where the key stands now. Tap it to unpin it.",
    },
    Tool { name: "Erase", help: "Tap a panel to take it out." },
];

type Cell = (u8, u8);

pub fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
    let on_board = |(x, y): (i32, i32)| {
        let cell = u8::try_from(x).ok().zip(u8::try_from(y).ok());
        cell.filter(|&(x, y)| x < puzzle.width && y < puzzle.height).ok_or("that is off the board")
    };
    let [from, to] = stroke.cells(CELL).map(on_board);
    let (from, to, mut next) = (from?, to?, puzzle.clone());
    match (tool, panel_at(puzzle, from)) {
        ("Wall", None) if puzzle.walls.meets(at(from)) => next.walls = next.walls & !at(from),
        ("Wall", None) => next.walls |= at(from),
        ("Wall", Some(index)) => return Err(format!("{} is in the way", letter(index))),
        ("Panel", None) => add(&mut next, from, to)?,
        ("Panel", Some(index)) => turn(&mut next, index)?,
        (_, None) => return Err("begin on a panel".into()),
        ("Move", Some(index)) => shift(&mut next, index, from, to)?,
        ("Groove", Some(index)) => end_groove(&mut next, index, from, to)?,
        ("Pin", Some(index)) => pin(&mut next, index, panel_at(puzzle, to))?,
        (_, Some(LID)) => return Err("a box needs its lid".into()),
        (_, Some(index)) => next.remove(index),
    }
    Ok(next)
}

fn at((x, y): Cell) -> Cells {
    Cells::at(x, y)
}

fn panel_at(puzzle: &Puzzle, cell: Cell) -> Option<usize> {
    puzzle.panels.iter().position(|panel| panel.cells(panel.stop).meets(at(cell)))
}

/// `own` are the cells that the panel leaves.
fn check_room(puzzle: &Puzzle, panel: &Panel, own: Cells) -> Result<(), &'static str> {
    let is_blocked = panel.cells(panel.stop).meets(!(puzzle.empty_cells() | own));
    if is_blocked { Err("something is in the way") } else { Ok(()) }
}

fn add(puzzle: &mut Puzzle, from: Cell, to: Cell) -> Result<(), &'static str> {
    let (w, h) = (from.0.abs_diff(to.0) + 1, from.1.abs_diff(to.1) + 1);
    let form = Form::of(if w < h { Axis::Y } else { Axis::X }, w.into(), h.into());
    let form = form.ok_or("a panel is 2, 3 or 4 cells in a line, or 2×2, 2×3 or 3×2")?;
    let panel = puzzle.plain_panel(form, from.0.min(to.0), from.1.min(to.1));
    check_room(puzzle, &panel, Cells::NONE)?;
    if puzzle.panels.len() == MOST_PANELS {
        return Err("the box has as many panels as it can");
    }
    puzzle.panels.push(panel);
    Ok(())
}

fn turn(puzzle: &mut Puzzle, index: usize) -> Result<(), &'static str> {
    let old = puzzle.panels[index];
    let ((w, h), (x, y)) = (old.form.size(), old.corner(old.stop));
    let form = Form::of(old.form.axis.orient(Axis::Y, Axis::X).0, w.into(), h.into());
    let form = form.ok_or("only a block can slide the other way")?;
    puzzle.panels[index] = Panel { pin: old.pin, ..puzzle.plain_panel(form, x, y) };
    Ok(())
}

fn shift(puzzle: &mut Puzzle, index: usize, from: Cell, to: Cell) -> Result<(), &'static str> {
    let old = puzzle.panels[index];
    let ((w, h), (x, y)) = (old.form.size(), old.corner(old.stop));
    let x = (x + to.0).saturating_sub(from.0).min(puzzle.width - w);
    let y = (y + to.1).saturating_sub(from.1).min(puzzle.height - h);
    let mut new = Panel { pin: old.pin, ..puzzle.plain_panel(old.form, x, y) };
    if old.groove.contains(new.stop) {
        new.groove = old.groove;
    }
    check_room(puzzle, &new, old.cells(old.stop))?;
    puzzle.panels[index] = new;
    Ok(())
}

fn end_groove(puzzle: &mut Puzzle, index: usize, from: Cell, to: Cell) -> Result<(), &'static str> {
    let Panel { form, stop, mut groove, .. } = puzzle.panels[index];
    let [start, end] = [from, to].map(|(x, y)| form.axis.orient(x, y).0);
    match end.cmp(&start) {
        std::cmp::Ordering::Equal => groove = puzzle.full_groove(form),
        std::cmp::Ordering::Less => groove.first = end.min(stop),
        _ if index == LID => return Err("the lid's groove must reach the right side"),
        _ => groove.last = (end + 1).saturating_sub(form.length).max(stop),
    }
    if puzzle.rings_of(index).any(|ring| !groove.contains(ring)) {
        return Err("it is a key, and could then not reach its ring");
    }
    puzzle.panels[index].groove = groove;
    Ok(())
}

fn pin(puzzle: &mut Puzzle, index: usize, key: Option<usize>) -> Result<(), &'static str> {
    let key = key.ok_or("end on the panel that is to be the key")?;
    if puzzle.keys_of(key).any(|other| other == index) {
        return Err("that would make a loop of keys");
    }
    puzzle.panels[index].pin = (key != index).then(|| Pin { key, ring: puzzle.panels[key].stop });
    Ok(())
}
