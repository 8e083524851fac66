//! When two levels are alike, and when they are the same.

use levelmill_shared::{family::Rules, likeness::Sketch};

use crate::{
    Sokoban,
    puzzle::{Cell, Direction, Puzzle},
    rules::Walks,
};

/// The features of a cell beyond the sixteen ways that walls can surround it.
const GOAL: u32 = 16;
const BOX: u32 = 17;

/// One of the eight mirrors and turns.
#[derive(Clone, Copy)]
struct Symmetry(u8);

impl Symmetry {
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    fn apply(self, (x, y): (i32, i32)) -> (i32, i32) {
        let (x, y) = if self.0 & 4 == 0 { (x, y) } else { (y, x) };
        (if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y })
    }

    /// Numbers the cells of the image from the corner of its goals, which stays put when the
    /// room is moved on its board or gains a cell at its edge.
    fn numbering(self, puzzle: &Puzzle) -> impl Fn(Cell) -> u32 {
        let goals = puzzle.goals().iter().map(|&goal| self.apply(puzzle.place(goal)));
        let (left, top) = goals.fold((i32::MAX, i32::MAX), |(a, b), (x, y)| (a.min(x), b.min(y)));
        move |cell| {
            let (x, y) = self.apply(puzzle.place(cell));
            ((y - top + 128) << 8 | (x - left + 128)) as u32
        }
    }
}

pub(crate) fn sketch(puzzle: &Puzzle) -> Sketch {
    let image = |symmetry: Symmetry| {
        let number = symmetry.numbering(puzzle);
        let side = Direction::ALL.map(|way| {
            let turned = symmetry.apply(way.offset());
            Direction::ALL.iter().position(|other| other.offset() == turned).unwrap_or(0)
        });
        let floor = puzzle.floor().map(|cell| {
            let open =
                Direction::ALL.into_iter().filter(|&way| puzzle.is_floor(puzzle.beside(cell, way)));
            (cell, open.map(|way| 1 << side[way as usize]).sum())
        });
        let goals = puzzle.goals().iter().map(|&cell| (cell, GOAL));
        let boxes = puzzle.boxes().iter().map(|&cell| (cell, BOX));
        floor.chain(goals).chain(boxes).map(|(cell, kind)| number(cell) << 5 | kind).collect()
    };
    Sketch::new(0, Symmetry::all().map(image).collect())
}

pub(crate) fn canonical(puzzle: &Puzzle) -> Vec<u8> {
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
        let number = symmetry.numbering(puzzle);
        let mut image: Vec<_> =
            cells.iter().map(|&(cell, holds)| number(cell) << 3 | holds).collect();
        image.sort_unstable();
        image
    };
    Symmetry::all().map(image).min().into_iter().flatten().flat_map(u32::to_le_bytes).collect()
}
