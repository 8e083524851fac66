//! One board, from its letters and back.

use std::collections::BTreeMap;

use levelmill_family::{Family, chapter::template::OPEN};
use levelmill_kit::{budget::Budget, grid::Cells, text::count, verdict::Verdict};

use super::{
    Flaw, legend, lid,
    lines::Entry,
    row::{EMPTY, Row, WALL},
};
use crate::{
    Panels,
    core::{Map, START},
    draw::grid,
    puzzle::{Axis, Form, MOST_PANELS, Panel, Puzzle, SIDES},
    template::Template,
};

/// What a grid and its legend have.
pub struct Drawing {
    pub template: Template,
    /// What the file calls each panel.
    pub labels: Vec<String>,
    pub note: Option<String>,
}

pub fn read(entry: &Entry) -> Result<Drawing, Flaw> {
    let mut drawing = entry.flaw.clone().map_or_else(|| read_drawing(entry, false), Err)?;
    if !entry.names.is_empty() {
        drawing.labels.clone_from(&entry.names);
    }
    Ok(drawing)
}

/// Only a template may have `?` cells, or lack a lid.
pub fn read_drawing(entry: &Entry, is_template: bool) -> Result<Drawing, Flaw> {
    let rows = &entry.rows;
    let (width, height) = sides(rows)?;
    let line_of = |y: u8| rows[usize::from(y).min(rows.len() - 1)].line;
    let mut letters: BTreeMap<char, Cells> = BTreeMap::new();
    for (&cell, at) in rows.iter().flat_map(|row| &row.cells).zip(0u8..) {
        let (x, y) = (at % width, at / width);
        let cell = if EMPTY.contains(cell) && !is_template { '.' } else { cell };
        let is_known = cell.is_ascii_alphabetic() || cell == '.' || (cell == WALL && !is_template);
        if !(is_known || is_template && cell == OPEN) {
            let cause = format!(
                "{cell:?} at ({x}, {y}) is no cell: write a letter for a panel, `o` or `.` for an \
                 empty cell and `x` for a wall"
            );
            return Err((line_of(y), cause));
        }
        *letters.entry(cell).or_default() |= Cells::at(x, y);
    }
    let open = letters.remove(&OPEN).unwrap_or_default();
    let notes = legend::read(&entry.legend)?;
    let axis_of = |letter| notes.iter().find(|note| note.letter == letter).and_then(|it| it.axis);
    let mut puzzle = Puzzle { width, height, walls: Cells::NONE, panels: Vec::new() };
    // In a board that is all capitals, `O` and `X` that make no panel are `o` and `x`.
    if !letters.keys().any(char::is_ascii_lowercase) {
        for capital in ['O', 'X'] {
            if let Some(&cells) =
                letters.get(&capital).filter(|&&it| panel(&puzzle, it, axis_of(capital)).is_err())
            {
                letters.remove(&capital);
                letters.insert(capital.to_ascii_lowercase(), cells);
            }
        }
    }
    puzzle.walls = letters.remove(&WALL).unwrap_or_default();
    // Beside another mark for empty cells, an `o` that makes a panel is one.
    let has_dots = letters.remove(&'.').is_some() && !is_template;
    letters.retain(|&letter, &mut cells| {
        letter != 'o' || (has_dots && panel(&puzzle, cells, None).is_ok())
    });
    let (lid, note) = match is_template {
        true => (['A', 'a'].into_iter().find(|it| letters.contains_key(it)), None),
        false => lid::choose(&letters, entry, height).map_err(|cause| (line_of(0), cause))?,
    };
    let lid = lid.and_then(|letter| letters.remove_entry(&letter));
    puzzle.walls |= letters.remove(&'x').unwrap_or_default();
    let (has_lid, mut labels) = (lid.is_some(), Vec::new());
    if !has_lid && !is_template {
        return Err((line_of(0), "the board has no lid: write it as `AA` or `XX`".into()));
    } else if !has_lid {
        puzzle.panels.push(puzzle.plain_panel(Form::LID, 0, 0));
        labels.push(OPEN);
    }
    for (letter, cells) in lid.into_iter().chain(letters) {
        let top = cells.iter().next().map_or(0, |(_, y)| y);
        let flaw = |cause| (line_of(top), format!("`{letter}` {cause}"));
        let panel = panel(&puzzle, cells, axis_of(letter)).map_err(flaw)?;
        if labels.is_empty() && panel.form != Form::LID {
            return Err(flaw("is the lid, and must be two cells side by side"));
        } else if labels.len() == MOST_PANELS {
            return Err(flaw("leaves no room for the lid"));
        }
        puzzle.panels.push(panel);
        labels.push(letter);
    }
    legend::apply(&notes, &labels, &mut puzzle)?;
    let labels = labels.into_iter().map(String::from).collect();
    Ok(Drawing {
        template: Template { puzzle, has_lid, open },
        labels,
        note: note.or(entry.note.clone()),
    })
}

fn sides(rows: &[Row]) -> Result<(u8, u8), Flaw> {
    let (first, length) = (rows[0].line, rows[0].cells.len());
    if rows.len() == 1 {
        let side = SIDES.into_iter().find(|&side| usize::from(side * side) == length);
        return side.map(|side| (side, side)).ok_or_else(|| {
            let has = count(length, "cell");
            (
                first,
                format!(
                    "a board on one line has 9, 16, 25, 36, 49 or 64 cells, and this has {has}"
                ),
            )
        });
    }
    if let Some(row) = rows.iter().find(|row| row.cells.len() != length) {
        let has = count(row.cells.len(), "cell");
        return Err((row.line, format!("this row has {has}, and the grid's first has {length}")));
    }
    let side = |side| u8::try_from(side).ok().filter(|side| SIDES.contains(side));
    side(length).zip(side(rows.len())).ok_or_else(|| {
        let size = format!("{length}×{}", rows.len());
        (first, format!("the grid is {size}, and must be 3×3 to 8×8, with a blank line after it"))
    })
}

fn panel(board: &Puzzle, cells: Cells, named: Option<Axis>) -> Result<Panel, &'static str> {
    let (x, y) = cells.iter().next().unwrap_or_default();
    let (right, bottom) = cells.iter().last().unwrap_or_default();
    let (w, h) = (right.saturating_sub(x) + 1, bottom - y + 1);
    if cells != Cells::rectangle(x, y, w, h) {
        return Err("is not one straight run of cells: give each panel a letter of its own");
    }
    let axis = match (w, h) {
        (1, 1) => return Err("is a single cell: a panel has 2 to 4, and a wall is `x`"),
        (_, 1) => Axis::X,
        (1, _) => Axis::Y,
        _ => {
            named.ok_or("is a block: say under the grid which way it slides, as in `B: axis x`")?
        }
    };
    if named.is_some_and(|named| named != axis) {
        return Err("is one cell wide, so it slides along its length: leave its `axis` out");
    }
    let too_large = if w.min(h) == 1 { "is longer than 4 cells" } else { "is larger than 2×3" };
    let form = Form::of(axis, w.into(), h.into()).ok_or(too_large)?;
    Ok(board.plain_panel(form, x, y))
}

/// The rows of a box, if letters can say all that there is to it.
pub fn write(puzzle: &Puzzle) -> Option<Vec<String>> {
    let is_plain =
        |it: &Panel| it.form.breadth == 1 && it.pin.is_none() && !puzzle.has_short_groove(it);
    puzzle.panels.iter().all(is_plain).then(|| grid(puzzle, puzzle.start(), 'o', 'x'))
}

/// `MOVES BOARD STATES`, or the board alone if those are not known.
pub fn database_line(puzzle: &Puzzle, board: &str, map: &mut Map) -> String {
    match map.build(puzzle, Panels::ABOUT.solve_states, &mut Budget::unlimited()) {
        Verdict::Solved(_) => format!("{:02} {board} {}\n", map.distance(START), map.states()),
        _ => format!("{board}\n"),
    }
}
