//! When two levels are alike, and when they are the same.

use levelmill_family::{Rules, likeness::Sketch};
use levelmill_kit::grid::Symmetry;

use crate::{
    Sokoban,
    puzzle::{Cell, Puzzle},
    rules::Walks,
};

/// The eight cells around a cell.
const RING: [(i32, i32); 8] =
    [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)];

/// Numbers the cells of the image from the corner of its goals, wherever the room lies.
fn numbering(symmetry: Symmetry, puzzle: &Puzzle) -> impl Fn(Cell) -> u32 {
    let goals = puzzle.goals().iter().map(|&goal| symmetry.offset(puzzle.place(goal)));
    let (left, top) = goals.fold((i32::MAX, i32::MAX), |(a, b), (x, y)| (a.min(x), b.min(y)));
    move |cell| {
        let (x, y) = symmetry.offset(puzzle.place(cell));
        ((y - top + 128) << 8 | (x - left + 128)) as u32
    }
}

/// A feature is a cell's kind and which of its eight neighbours are floor. It has no position, so
/// it survives moving the room or a part of it.
pub fn sketch(puzzle: &Puzzle) -> Sketch {
    let image = |symmetry: Symmetry| {
        let ring = RING.map(|offset| symmetry.offset(offset));
        let feature = |kind: u32, cell: Cell| {
            let (x, y) = puzzle.place(cell);
            let is_floor = ring.map(|(dx, dy)| puzzle.floor_at(x + dx, y + dy).is_some());
            is_floor.into_iter().fold(kind, |bits, floor| bits << 1 | u32::from(floor))
        };
        let mut features: Vec<_> = puzzle.floor().map(|cell| feature(0, cell)).collect();
        features.extend(puzzle.goals().iter().map(|&cell| feature(1, cell)));
        features.extend(puzzle.boxes().iter().map(|&cell| feature(2, cell)));
        features.sort_unstable();
        // Repeats are numbered, since a sketch is a set.
        let repeats = features.chunk_by(u32::eq).flat_map(|same| same.iter().zip(0..));
        repeats.map(|(feature, repeat)| feature << 16 | repeat).collect()
    };
    Sketch::new(0, Symmetry::all().map(image).collect())
}

pub fn canonical(puzzle: &Puzzle) -> Vec<u8> {
    let mut walks = Walks::default();
    let walks = walks.of(puzzle, &Sokoban::start(puzzle));
    let contents = |cell: Cell| {
        let has_box = puzzle.boxes().binary_search(&cell).is_ok();
        u32::from(puzzle.is_goal(cell)) << 2
            | u32::from(has_box) << 1
            | u32::from(walks.reach(cell))
    };
    let cells: Vec<_> = puzzle.floor().map(|cell| (cell, contents(cell))).collect();
    let image = |symmetry: Symmetry| {
        let number = numbering(symmetry, puzzle);
        let mut image: Vec<_> =
            cells.iter().map(|&(cell, holds)| number(cell) << 3 | holds).collect();
        image.sort_unstable();
        image
    };
    Symmetry::all().map(image).min().into_iter().flatten().flat_map(u32::to_le_bytes).collect()
}
