//! The solver's working board: one state at a time, as flags on cells.

use levelmill_kit::grid::Direction;

use super::distances::NEVER;
use crate::puzzle::{Cell, DIRECTIONS, Puzzle};

pub(super) const WALL: u8 = 1;
pub(super) const BOX: u8 = 2;
pub(super) const GOAL: u8 = 4;
/// A box here could reach some goal if it were alone.
pub(super) const LIVE: u8 = 8;
/// The player can walk here.
pub(super) const REGION: u8 = 16;
/// A scratch flag, which each query clears again.
pub(super) const MARK: u8 = 32;
/// Belongs to a corral that has been looked at.
pub(super) const TRIED: u8 = 64;

pub(super) struct Board {
    flags: Vec<u8>,
    /// What a step adds to a cell, indexed by [`Direction`].
    steps: [i16; 4],
    pub boxes: Vec<Cell>,
    region: Vec<Cell>,
    /// The least cell of the region, which stands for all of it.
    corner: Cell,
    marked: Vec<Cell>,
    pending: Vec<Cell>,
    /// The cells visited so far.
    pub work: u64,
}

impl Board {
    pub fn new(puzzle: &Puzzle, nearest_goal: &[u16]) -> Self {
        let flags = (0..).zip(nearest_goal).map(|(cell, &pushes)| match pushes {
            _ if !puzzle.is_floor(cell) => WALL,
            0 => GOAL | LIVE,
            NEVER => 0,
            _ => LIVE,
        });
        let width = puzzle.size()[0] as i16;
        Self {
            flags: flags.collect(),
            steps: [-width, width, -1, 1],
            boxes: Vec::new(),
            region: Vec::new(),
            corner: 0,
            marked: Vec::new(),
            pending: Vec::new(),
            work: 0,
        }
    }

    #[inline]
    pub fn beside(&self, cell: Cell, direction: Direction) -> Cell {
        cell.wrapping_add_signed(self.steps[direction as usize])
    }

    #[inline]
    pub fn has(&self, cell: Cell, any_of: u8) -> bool {
        self.flags[usize::from(cell)] & any_of != 0
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, flags: u8) {
        self.flags[usize::from(cell)] |= flags;
    }

    #[inline]
    pub fn clear(&mut self, cell: Cell, flags: u8) {
        self.flags[usize::from(cell)] &= !flags;
    }

    pub fn is_live(&self, cell: Cell) -> bool {
        self.has(cell, LIVE)
    }

    pub fn set_boxes(&mut self, boxes: &[Cell]) {
        for cell in self.boxes.drain(..) {
            self.flags[usize::from(cell)] &= !BOX;
        }
        self.boxes.extend(boxes);
        boxes.iter().for_each(|&cell| self.set(cell, BOX));
    }

    /// Moves a box, and leaves the region as it was.
    pub fn move_box(&mut self, moved: usize, to: Cell) {
        self.clear(self.boxes[moved], BOX);
        self.set(to, BOX);
        self.boxes[moved] = to;
    }

    /// Finds the player's region, and returns its corner.
    pub fn set_player(&mut self, player: Cell) -> Cell {
        let mut region = std::mem::take(&mut self.region);
        region.iter().for_each(|&cell| self.clear(cell, REGION));
        self.corner = self.flood(player, REGION, &mut region);
        self.region = region;
        self.corner
    }

    /// Flags and lists the cells that can be walked to, and returns the least.
    fn flood(&mut self, from: Cell, flag: u8, cells: &mut Vec<Cell>) -> Cell {
        cells.clear();
        cells.push(from);
        self.set(from, flag);
        let (mut done, mut least) = (0, from);
        while let Some(&cell) = cells.get(done) {
            (done, least) = (done + 1, least.min(cell));
            for direction in DIRECTIONS {
                let next = self.beside(cell, direction);
                if !self.has(next, WALL | BOX | flag) {
                    self.set(next, flag);
                    cells.push(next);
                }
            }
        }
        self.work += done as u64;
        least
    }

    /// The corner of the player's region, now that a box has been moved from `from` to `to`.
    pub fn corner_after_push(&mut self, from: Cell, to: Cell) -> Cell {
        let opens_more = DIRECTIONS
            .iter()
            .any(|&direction| !self.has(self.beside(from, direction), WALL | BOX | REGION));
        if !opens_more && to != self.corner && !(self.has(to, REGION) && self.may_divide(to)) {
            return self.corner.min(from);
        }
        let mut cells = std::mem::take(&mut self.marked);
        let corner = self.flood(from, MARK, &mut cells);
        cells.iter().for_each(|&cell| self.clear(cell, MARK));
        self.marked = cells;
        corner
    }

    /// Whether the free neighbours of a cell fail to connect through its diagonal ones.
    fn may_divide(&self, cell: Cell) -> bool {
        let free = |cell| !self.has(cell, WALL | BOX);
        let ends_a_stretch = |&side: &usize| {
            let (direction, next) = (DIRECTIONS[side], DIRECTIONS[(side + 1) % 4]);
            let beside = self.beside(cell, direction);
            free(beside) && !(free(self.beside(beside, next)) && free(self.beside(cell, next)))
        };
        (0..4).filter(ends_a_stretch).count() > 1
    }

    /// Whether a box could slide along some axis if only the flagged cells were in its way.
    fn can_slide(&self, cell: Cell, obstacles: u8) -> bool {
        [Direction::Left, Direction::Up].into_iter().any(|direction| {
            let sides = [direction, direction.opposite()]
                .map(|direction| self.flags[usize::from(self.beside(cell, direction))]);
            (sides[0] | sides[1]) & (obstacles | LIVE) == LIVE
        })
    }

    /// Marks the frozen boxes among those connected to this one, and calls `ask` while they are
    /// marked.
    fn frozen(&mut self, cell: Cell, ask: impl FnOnce(&Self) -> bool) -> bool {
        if self.can_slide(cell, WALL | BOX) {
            return false;
        }
        self.marked.clear();
        self.pending.push(cell);
        while let Some(cell) = self.pending.pop() {
            if self.has(cell, BOX) && !self.has(cell, MARK) {
                self.set(cell, MARK);
                self.marked.push(cell);
                self.pending.extend(self.steps.map(|step| cell.wrapping_add_signed(step)));
            }
        }
        self.thaw(ask)
    }

    /// Lists the boxes that are frozen on their goals.
    pub fn frozen_home(&mut self, frozen: &mut Vec<Cell>) {
        self.marked.clear();
        for at in 0..self.boxes.len() {
            let cell = self.boxes[at];
            if self.has(cell, GOAL) && !self.can_slide(cell, WALL | BOX) {
                self.set(cell, MARK);
                self.marked.push(cell);
            }
        }
        frozen.clear();
        self.thaw(|board| {
            frozen.extend(board.marked.iter().filter(|&&cell| board.has(cell, MARK)))
        });
    }

    /// The marked boxes count as frozen. One that could slide thaws, and may thaw its neighbours.
    fn thaw<T>(&mut self, ask: impl FnOnce(&Self) -> T) -> T {
        self.pending.extend(&self.marked);
        while let Some(cell) = self.pending.pop() {
            if self.has(cell, MARK) && self.can_slide(cell, WALL | MARK) {
                self.clear(cell, MARK);
                self.pending.extend(self.steps.map(|step| cell.wrapping_add_signed(step)));
            }
        }
        self.work += 4 * self.marked.len() as u64;
        let answer = ask(self);
        for &cell in &self.marked {
            self.flags[usize::from(cell)] &= !MARK;
        }
        answer
    }

    /// Whether this box is frozen off its goal.
    pub fn is_stuck(&mut self, cell: Cell) -> bool {
        !self.has(cell, GOAL) && self.frozen(cell, |board| board.has(cell, MARK))
    }

    /// Whether this box is frozen off its goal, or keeps another so.
    pub fn jams(&mut self, cell: Cell) -> bool {
        self.frozen(cell, |board| {
            board.marked.iter().any(|&cell| board.has(cell, MARK) && !board.has(cell, GOAL))
        })
    }
}
