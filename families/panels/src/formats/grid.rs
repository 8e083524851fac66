//! From the rows of a grid as they are written to its cells: without frames, rules and comments.

use super::row::{EMPTY, Row, WALL};
use crate::puzzle::SIDES;

/// What is left may be nothing, if all of it was comments.
pub fn settled(mut rows: Vec<Row>) -> Vec<Row> {
    let is_all = |row: &Row, mark| row.inner.is_none() && row.cells.iter().all(|&it| it == mark);
    for mark in ['-', '_'] {
        if rows.iter().all(|row| is_all(row, mark) || !row.cells.contains(&mark)) {
            rows.retain(|row| !is_all(row, mark));
        }
    }
    drop_comments(&mut rows);
    // A row of walls at the top or the bottom is the same as none.
    let has_lid = |row: Option<&Row>| row.is_some_and(|row| is_all(row, WALL));
    let is_framed = has_lid(rows.first()) && has_lid(rows.last());
    let frame = rows.first().map_or(0, |row| row.cells.len());
    while rows.pop_if(|row| is_all(row, WALL)).is_some() {}
    rows.drain(..rows.iter().take_while(|row| is_all(row, WALL)).count());
    let width = rows.first().map_or(0, |row| row.cells.len());
    rows.retain(|row| !is_all(row, WALL) || row.cells.len() == width);
    if is_framed {
        take_off_walls(&mut rows, frame);
    }
    fill_spaces(&mut rows);
    find_exit_letter(&mut rows);
    if rows.len() < usize::from(*SIDES.start()) {
        rows.retain(|row| row.cells.first() != Some(&WALL) || row.cells.contains(&'.'));
    }
    rows
}

/// After a `#`, letters that no other cell has are a word.
fn drop_comments(rows: &mut Vec<Row>) {
    let mut counts = [0; 128];
    rows.iter().flat_map(|row| &row.cells).for_each(|&cell| counts[cell as usize % 128] += 1);
    rows.retain(|Row { cells, .. }| {
        let is_lone = |it: &&char| {
            it.is_ascii_alphabetic() && !"oxOX".contains(**it) && counts[**it as usize] == 1
        };
        let has_gaps = cells.iter().any(|&cell| EMPTY.contains(cell));
        cells.first() != Some(&WALL)
            || cells.iter().filter(is_lone).count() <= usize::from(has_gaps)
    });
}

/// Takes the two sides off a frame of this width, if it has one gap at most, on the right.
fn take_off_walls(rows: &mut [Row], frame: usize) {
    let is_open = |row: &Row| row.cells.len() < frame || row.cells.last() != Some(&WALL);
    let is_whole = |row: &Row| {
        row.cells.first() == Some(&WALL) && (frame - 1..=frame).contains(&row.cells.len())
    };
    if frame > 2 && rows.iter().all(is_whole) && rows.iter().filter(|row| is_open(row)).count() <= 1
    {
        for row in rows {
            row.has_exit |= is_open(row);
            row.cells = row.cells[1..frame - 1].to_vec();
        }
    }
}

/// Within a frame and with no mark for them, empty cells are spaces. Cells may be spaced out too.
fn fill_spaces(rows: &mut [Row]) {
    let is_marked =
        |row: &Row| row.inner.is_none() || row.cells.iter().any(|&it| EMPTY.contains(it));
    if rows.iter().any(is_marked)
        || rows.windows(2).all(|it| it[0].cells.len() == it[1].cells.len())
    {
        return;
    }
    let inners = || rows.iter().filter_map(|row| row.inner.as_ref());
    let is_used =
        |at: &usize| inners().any(|row| row.get(*at).is_some_and(|it| !it.is_whitespace()));
    let width = inners().map(Vec::len).max().unwrap_or(0);
    let (first, step) = match (0..width).find(is_used) {
        Some(used) if width > usize::from(*SIDES.end()) => {
            let is_regular =
                |step: &usize| (0..width).filter(is_used).all(|at| at % step == used % step);
            let step = [4, 3, 2].into_iter().find(is_regular).unwrap_or(1);
            (used % step, step)
        }
        _ => (0, 1),
    };
    for row in rows {
        let cell = |at| {
            row.inner.as_ref().and_then(|it| it.get(at)).filter(|it: &&char| !it.is_whitespace())
        };
        row.cells =
            (first..width).step_by(step).map(|at| cell(at).copied().unwrap_or('.')).collect();
    }
}

/// One row may have a `K` or an `E` beyond the others' end.
fn find_exit_letter(rows: &mut [Row]) {
    let width = rows.iter().map(|row| row.cells.len()).min().unwrap_or(0);
    let cells = |letter| rows.iter().flat_map(|row| &row.cells).filter(|&&it| it == letter).count();
    let longer = Vec::from_iter((0..rows.len()).filter(|&at| rows[at].cells.len() > width));
    if let [at] = longer[..]
        && let [letter @ ('K' | 'E')] = rows[at].cells[width..]
        && cells(letter) == 1
    {
        rows[at].cells.pop();
        rows[at].has_exit = true;
    }
}
