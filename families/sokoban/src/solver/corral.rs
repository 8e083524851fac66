//! Corrals: floor that the player is shut out of, with the boxes that fence it.
//!
//! Take a corral that is not finished, so that one of its boxes has to move some day. If every
//! push that could be the first to move one leads inwards and can be made right now, then it can
//! be moved to the front of any solution, and no other push need be tried. If there is no such
//! push at all, the level is lost.

use super::board::{BOX, Board, GOAL, LIVE, MARK, REGION, TRIED, WALL};
use crate::puzzle::{Cell, DIRECTIONS, Push};

#[derive(Default)]
pub(super) struct Corrals {
    /// The floor and the boxes of the corral in hand. They are marked on the board.
    members: Vec<Cell>,
    tried: Vec<Cell>,
    inward: Vec<Push>,
}

impl Corrals {
    /// Narrows the pushes to those into one corral, if that is enough.
    pub fn narrow(&mut self, board: &mut Board, pushes: &mut Vec<Push>) {
        for fence in 0..board.boxes.len() {
            for direction in DIRECTIONS {
                let seed = board.beside(board.boxes[fence], direction);
                if pushes.is_empty() || board.has(seed, WALL | BOX | REGION | TRIED) {
                    continue;
                }
                if self.must_be_opened(board, seed) && self.inward.len() < pushes.len() {
                    pushes.clone_from(&self.inward);
                }
                board.work += 2 * self.members.len() as u64;
                for cell in self.members.drain(..) {
                    board.clear(cell, MARK);
                    board.set(cell, TRIED);
                    self.tried.push(cell);
                }
            }
        }
        self.tried.drain(..).for_each(|cell| board.clear(cell, TRIED));
    }

    /// Grows a corral by whatever hinders its pushes, until they all lead inwards or one leads out.
    fn must_be_opened(&mut self, board: &mut Board, seed: Cell) -> bool {
        self.inward.clear();
        self.take_in(board, seed);
        let (mut done, mut unfinished) = (0, false);
        while let Some(&from) = self.members.get(done) {
            done += 1;
            unfinished |= board.has(from, BOX) != board.has(from, GOAL);
            if !board.has(from, BOX) {
                continue;
            }
            for direction in DIRECTIONS {
                let (stance, to) =
                    (board.beside(from, direction.opposite()), board.beside(from, direction));
                let fenced = board.has(to, BOX) && board.has(to, MARK);
                if board.has(stance, WALL | MARK) || !board.has(to, LIVE) || fenced {
                    continue;
                }
                if !board.has(stance, REGION) {
                    self.take_in(board, stance);
                } else if board.has(to, REGION) {
                    return false;
                } else {
                    self.take_in(board, to);
                    self.inward.extend((!board.has(to, BOX)).then_some(Push { from, direction }));
                }
            }
        }
        unfinished
    }

    /// Adds a box, or a stretch of floor with the boxes around it.
    fn take_in(&mut self, board: &mut Board, cell: Cell) {
        let mut done = self.members.len();
        self.add(board, cell);
        while let Some(&cell) = self.members.get(done) {
            done += 1;
            if !board.has(cell, BOX) {
                for direction in DIRECTIONS {
                    self.add(board, board.beside(cell, direction));
                }
            }
        }
    }

    fn add(&mut self, board: &mut Board, cell: Cell) {
        if !board.has(cell, WALL | MARK) {
            board.set(cell, MARK);
            self.members.push(cell);
        }
    }
}
