//! The framed picture of a board: its walls, and where each letter stands.

use std::collections::BTreeMap;

use levelmill_family::chapter::template::OPEN;

use super::line::{Line, ParseError};
use crate::grid::{MAX_SIDE, Rect};

pub struct Picture {
    pub width: u8,
    pub height: u8,
    pub walls: Vec<[u8; 2]>,
    /// Capitals are bricks, and small letters gates. Each has the line where it first stands.
    pub letters: BTreeMap<char, (Rect, usize)>,
    /// A template's `?` cells, those of the frame too.
    pub open: Vec<[i8; 2]>,
}

/// Reads the rows from the top of the frame to its bottom. Spaces between cells mean nothing.
pub fn read(rows: &[Line], is_template: bool) -> Result<Picture, ParseError> {
    let marks = |row: &Line| row.text.chars().filter(|c| !c.is_whitespace()).collect::<Vec<_>>();
    let (width, height) = (marks(&rows[0]).len() - 2, rows.len() - 2);
    if [width, height].iter().any(|side| !(1..=usize::from(MAX_SIDE)).contains(side)) {
        let cause = format!("the board is {width}×{height}, and a side is 1 to {MAX_SIDE} cells");
        return Err(rows[0].error(cause));
    }
    let (mut walls, mut open) = (Vec::new(), Vec::new());
    let mut cells: BTreeMap<char, (Vec<[i8; 2]>, usize)> = BTreeMap::new();
    for (row, y) in rows.iter().zip(-1i8..) {
        let marks = marks(row);
        if marks.len() != width + 2 {
            let (found, wanted) = (marks.len(), width + 2);
            let cause = format!("this row has {found} marks, and the top of the frame {wanted}");
            return Err(row.error(cause + "; write `.` for an empty cell"));
        }
        for (mark, x) in marks.into_iter().zip(-1i8..) {
            let is_inside = (0..width as i8).contains(&x) && (0..height as i8).contains(&y);
            match (mark, is_inside) {
                ('.', true) | ('+' | '-' | '|' | '#', false) => {}
                (OPEN, _) if is_template => open.push([x, y]),
                ('#', true) => walls.push([x as u8, y as u8]),
                ('A'..='Z', true) | ('a'..='z', false) => {
                    cells.entry(mark).or_insert((Vec::new(), row.number)).0.push([x, y]);
                }
                (_, true) => {
                    let known = "a cell is `.`, `#` or a brick's capital letter";
                    return Err(row.error(format!("{mark:?} stands on the board, but {known}")));
                }
                (_, false) => {
                    let known = "the frame is `-`, `|` or a gate's small letter";
                    return Err(row.error(format!("{mark:?} stands in the frame, but {known}")));
                }
            }
        }
    }
    let letters = cells.into_iter().map(|(letter, (cells, line))| {
        let ([x, y], [right, bottom]) = (cells[0], cells[cells.len() - 1]);
        let rect = Rect { x, y, w: right - x + 1, h: bottom - y + 1 };
        let filled = (y..=bottom).flat_map(|y| (x..=right).map(move |x| [x, y]));
        if filled.eq(cells) {
            return Ok((letter, (rect, line)));
        }
        let (thing, shape) =
            if letter.is_ascii_uppercase() { ("brick", "rectangle") } else { ("gate", "stretch") };
        let cause =
            format!("{thing} {letter} is not one {shape}; give each {thing} its own letter");
        Err(ParseError { line, cause })
    });
    let letters = letters.collect::<Result<_, _>>()?;
    Ok(Picture { width: width as u8, height: height as u8, walls, letters, open })
}
