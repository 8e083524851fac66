//! The fast core: a board as one set of cells for each heading.

mod bot;
mod cells;
mod solver;

pub use self::{
    bot::run_bot,
    cells::{CellIndex, Cells, Lanes},
    solver::Solver,
};
use crate::{
    grid::{Heading, Symmetry, Turn},
    puzzle::{Piece, Puzzle},
    rules::{Move, State},
};

#[derive(Clone, Copy, Debug)]
pub struct Board {
    pub lanes: &'static Lanes,
    pub way_out: Heading,
    pieces: Cells,
    /// A piece that points off the rim is in none of these, since it can never leave.
    facing: [Cells; 6],
}

/// The way out after a turn. It moves through the headings against the board's rotation.
#[inline]
pub const fn way_out_after(way_out: Heading, turn: Turn) -> Heading {
    use Heading::*;
    match turn {
        Turn::Right => [Ne, E, Se, Sw, W, Nw][way_out.index()],
        Turn::Left => [Se, Sw, W, Nw, Ne, E][way_out.index()],
    }
}

impl Board {
    pub fn empty(lanes: &'static Lanes) -> Self {
        Self { lanes, way_out: Heading::E, pieces: Cells::NONE, facing: [Cells::NONE; 6] }
    }

    pub fn of(puzzle: &Puzzle) -> Self {
        Self::holding(Lanes::of(puzzle.grid()), puzzle.pieces().iter().copied())
    }

    pub fn in_play(puzzle: &Puzzle, state: &State) -> Self {
        let pieces = state.pieces().map(|number| puzzle.pieces()[number]);
        Self { way_out: state.way_out(), ..Self::holding(Lanes::of(puzzle.grid()), pieces) }
    }

    fn holding(lanes: &'static Lanes, pieces: impl Iterator<Item = Piece>) -> Self {
        let mut board = Self::empty(lanes);
        pieces.for_each(|piece| board.put(lanes.index(piece.cell), piece.heading));
        board
    }

    pub fn pieces(&self) -> Cells {
        self.pieces
    }

    /// For two boards of one radius.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.way_out, self.pieces, self.facing) == (other.way_out, other.pieces, other.facing)
    }

    pub fn heading_at(&self, index: CellIndex) -> Option<Heading> {
        Heading::ALL.into_iter().find(|heading| self.facing[heading.index()].has(index))
    }

    /// The cell must be empty.
    pub fn put(&mut self, index: CellIndex, heading: Heading) {
        self.pieces = self.pieces | Cells::only(index);
        if !self.lanes.ahead(index, heading).is_empty() {
            self.facing[heading.index()] = self.facing[heading.index()] | Cells::only(index);
        }
    }

    pub fn take(&mut self, cells: Cells) {
        self.pieces = self.pieces - cells;
        self.facing = self.facing.map(|facing| facing - cells);
    }

    /// The free ones among the pieces that are `left`.
    #[inline]
    pub fn free(&self, left: Cells, way_out: Heading) -> Cells {
        self.lanes.open(left & self.facing[way_out.index()], way_out, left)
    }

    /// What is left when nothing more can be tapped. Pieces in one lane leave one after another,
    /// so only those of other headings hold any back, and one pass is enough.
    #[inline]
    pub fn sweep(&self, left: Cells, way_out: Heading) -> Cells {
        let facing = self.facing[way_out.index()];
        left - self.lanes.open(left & facing, way_out, left - facing)
    }

    /// The board once nothing more can be tapped.
    pub fn swept(mut self) -> Self {
        self.take(self.pieces - self.sweep(self.pieces, self.way_out));
        self
    }

    pub fn facing(self, way_out: Heading) -> Self {
        Self { way_out, ..self }
    }

    /// These turns, with a tap on every piece as soon as it is free. The board is `puzzle`'s.
    pub fn moves(&self, puzzle: &Puzzle, turns: &[Turn]) -> Vec<Move> {
        let (mut left, mut way_out) = (self.pieces, self.way_out);
        let (mut moves, mut turns) = (Vec::new(), turns.iter());
        loop {
            let free = self.free(left, way_out);
            if free.is_empty() {
                let Some(&turn) = turns.next() else { return moves };
                way_out = way_out_after(way_out, turn);
                moves.push(Move::Turn(turn));
            }
            let pieces = free.indices().filter_map(|index| puzzle.piece_at(self.lanes.cell(index)));
            moves.extend(pieces.map(Move::Tap));
            left = left - free;
        }
    }

    /// The board laid so that its way out is east. It must have a piece that can leave.
    pub fn puzzle(&self) -> Puzzle {
        let grid = self.lanes.grid;
        let to_east = Symmetry::rotation(-(self.way_out.index() as i64));
        let piece = |index| {
            let piece = Piece { cell: self.lanes.cell(index), heading: self.heading_at(index)? };
            Some(piece.under(to_east, grid))
        };
        let mut pieces: Vec<_> = self.pieces.indices().filter_map(piece).collect();
        pieces.sort_unstable();
        Puzzle::new(grid, pieces).expect("indices name distinct cells of the board")
    }
}
