//! Rooms and levels as bitboards, and conversion from and to a [`Puzzle`].

use super::Cells;
use crate::{
    puzzle::{Cell, Puzzle, floor_symbol},
    settings::Settings,
};

/// All that a map depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Room<C> {
    pub floor: C,
    pub goals: C,
}

/// A room with a start. Its floor is enclosed, and has as many boxes as goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setup<C> {
    pub room: Room<C>,
    pub boxes: C,
    pub player: C,
}

impl<C: Cells> Setup<C> {
    /// The puzzle with its floor moved to the top left, if it fits.
    #[cfg(test)]
    pub fn of(puzzle: &Puzzle) -> Option<Self> {
        Self::placed(puzzle, puzzle.bounds()[0])
    }

    /// The puzzle with this cell of the board at the top left, if it fits. No floor lies on the border, so
    /// (1, 1) always leaves all of it in view.
    pub fn placed(puzzle: &Puzzle, (left, top): (i32, i32)) -> Option<Self> {
        let [_, (right, bottom)] = puzzle.bounds();
        if (right - left).max(bottom - top) >= C::SIDE as i32 {
            return None;
        }
        let add = |cells: C, cell: Cell| {
            let (x, y) = puzzle.place(cell);
            cells | C::at((y - top) as u32 * C::SIDE + (x - left) as u32)
        };
        let all = |cells: &[Cell]| cells.iter().copied().fold(C::default(), add);
        Some(Self {
            room: Room {
                floor: puzzle.floor().fold(C::default(), add),
                goals: all(puzzle.goals()),
            },
            boxes: all(puzzle.boxes()),
            player: all(&[puzzle.player()]),
        })
    }

    /// The level on a chapter's board, which has room for it. Unless it is anchored, it is put in
    /// the middle.
    pub fn puzzle(&self, settings: &Settings) -> Puzzle {
        let size = settings.size;
        let places = || self.room.floor.each().map(|cell| <[u32; 2]>::from(cell.place()));
        let [shift_x, shift_y] = [0, 1].map(|axis| {
            let along = || places().map(|place| place[axis] as i32);
            let (low, high) = (along().min().unwrap_or(0), along().max().unwrap_or(0));
            if settings.is_anchored() {
                1
            } else {
                (size[axis] as i32 - (high - low + 1)) / 2 - low
            }
        });
        let mut rows = vec![vec!['#'; size[0] as usize]; size[1] as usize];
        for cell in self.room.floor.each() {
            let (x, y) = cell.place();
            rows[(y as i32 + shift_y) as usize][(x as i32 + shift_x) as usize] = floor_symbol(
                self.room.goals.meets(cell),
                self.boxes.meets(cell),
                self.player.meets(cell),
            );
        }
        if let Some(template) = &settings.drawn {
            template.cut_out(&mut rows);
        }
        let rows: Vec<_> = rows.into_iter().map(String::from_iter).collect();
        Puzzle::new(&rows).expect("a setup is a valid level")
    }
}
