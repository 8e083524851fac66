//! How many moves each brick still needs, from tables that look at one brick at a time.

use levelmill_kit::{
    grid::{Cells, Direction},
    rng::log2,
};

use super::{
    board::{Board, Piece, Shape},
    moves::Occupancy,
    packed::{Bytes, GONE, LOOSE, Packed, QUEUED},
};

/// What the exit table adds where a brick cannot get out without another as a stop.
const STOP_COST: u8 = 1;

/// The slides that a brick needs, by its top left cell; 0 where it cannot leave.
pub type Slides = [u8; 64];

/// The moves that each brick still needs, indexed by its byte in the packed state.
pub struct Estimates(Vec<[u8; 128]>);

impl Estimates {
    /// Lets a brick stop anywhere, so it is never too high: the exact search rests on it.
    pub fn lower_bounds(board: &Board) -> Self {
        Self::of(board, |piece| piece.shape.free_slides(board.walls, piece.all_exits()))
    }

    /// The exit table: each brick's glides with the others taken away. It can be too high, since
    /// they serve as stops, so it only ever orders a search.
    pub fn exit_table(board: &Board) -> Self {
        Self::of(board, |piece| {
            let least = piece.shape.free_slides(board.walls, piece.all_exits());
            let alone = piece.shape.lone_glides(board.walls, piece.all_exits());
            std::array::from_fn(|at| if alone[at] > 0 { alone[at] } else { least[at] + STOP_COST })
        })
    }

    fn of(board: &Board, slides: impl Fn(&Piece) -> Slides) -> Self {
        let by_byte = |piece: &Piece| {
            let slides = slides(piece);
            let mut table = [0; 128];
            table[QUEUED.into()..LOOSE.into()].fill(slides[usize::from(piece.home)]);
            table[LOOSE.into()..].copy_from_slice(&slides);
            table
        };
        Self(board.pieces.iter().map(by_byte).collect())
    }

    pub fn at(&self, state: &Bytes) -> usize {
        self.total(Packed::<4>::of(state))
    }

    #[inline(always)]
    pub(super) fn total<const W: usize>(&self, state: Packed<W>) -> usize {
        let each = self.0.iter().enumerate();
        each.map(|(slot, table)| usize::from(table[usize::from(state.get(slot)) % 128])).sum()
    }
}

impl Piece {
    fn all_exits(&self) -> u32 {
        self.exits.iter().fold(0, |all, exits| all | exits)
    }
}

impl Board {
    /// The moves that the bricks would need if each were alone and could stop anywhere.
    pub fn direct_moves(&self) -> u32 {
        Estimates::lower_bounds(self).at(&self.start) as u32
    }

    /// The logarithm, in 256ths, of the states that the map would have if bricks could overlap.
    pub fn looseness(&self) -> i64 {
        self.pieces.iter().map(|piece| log2(piece.shape.fits(self.walls).count().into())).sum()
    }

    /// A brick that could reach no gate even if it stopped wherever it liked.
    pub fn walled_in(&self) -> Option<usize> {
        (0..self.pieces.len()).find(|&slot| {
            let piece = &self.pieces[slot];
            let mut layers = piece.shape.layers(self.walls, piece.all_exits());
            self.start[slot] != GONE && !layers.any(|layer| layer.bits() >> piece.home & 1 == 1)
        })
    }

    /// The glides that a brick needs with the others taken away, if it can do without them.
    pub fn lone_glides(&self, brick: usize) -> Option<u32> {
        let piece = &self.pieces[brick];
        let glides = piece.shape.lone_glides(self.walls, piece.all_exits());
        Some(glides[usize::from(piece.home)].into()).filter(|&glides| glides > 0)
    }
}

/// Spreads along one direction through `open` cells.
fn run(mut cells: Cells, open: Cells, direction: Direction) -> Cells {
    for _ in 1..8 {
        cells |= cells.shifted(direction) & open;
    }
    cells
}

impl Shape {
    /// The top left cells where it fits.
    pub fn fits(&self, obstacles: u64) -> Cells {
        let across = (0..self.w).fold(0, |all, x| all | obstacles >> x);
        let blocked = (0..self.h).fold(0, |all, y| all | across >> (8 * y));
        let [across, down] = self.last.map(|last| last as u8 + 1);
        Cells::rectangle(0, 0, across, down) & !Cells::from_bits(blocked)
    }

    /// The cells that are one, two, … slides from leaving, if it may stop anywhere.
    fn layers(&self, walls: u64, exits: u32) -> impl Iterator<Item = Cells> {
        let open = self.fits(walls);
        let [top, bottom, left, right] = exits.to_le_bytes().map(u64::from);
        let column = |rows: u64| (0..8).fold(0, |all, y| all | (rows >> y & 1) << (8 * y));
        let gate_fronts = [
            (top, Direction::Down),
            (bottom << (8 * self.last[1]), Direction::Up),
            (column(left), Direction::Right),
            (column(right) << self.last[0], Direction::Left),
        ];
        let first = gate_fronts.iter().fold(Cells::NONE, |all, &(cells, inwards)| {
            all | run(Cells::from_bits(cells) & open, open, inwards)
        });
        let mut seen = first;
        std::iter::successors(Some(first), move |&layer| {
            let wider = Direction::ALL.iter().fold(seen, |all, &d| all | run(layer, open, d));
            let next = wider & !seen;
            seen = wider;
            (next != Cells::NONE).then_some(next)
        })
    }

    fn free_slides(&self, walls: u64, exits: u32) -> Slides {
        let mut slides = [0; 64];
        for (layer, needed) in self.layers(walls, exits).zip(1..) {
            layer.iter().for_each(|(x, y)| slides[usize::from(8 * y + x)] = needed);
        }
        slides
    }

    /// The glides that it needs to leave, among obstacles that stand still.
    pub fn lone_glides(&self, obstacles: u64, exits: u32) -> Slides {
        let taken = Occupancy::new(obstacles);
        let mut by_byte = [0; 128];
        by_byte[usize::from(GONE)] = 1;
        let cells = self.fits(obstacles).iter().map(|(x, y)| 8 * y + x);
        let mut open: Vec<_> =
            cells.map(|cell| (LOOSE + cell, self.glides(cell.into(), taken, exits))).collect();
        for nearer in 1u8.. {
            let before = open.len();
            open.retain(|&(byte, ends)| {
                let arrives = ends.iter().any(|&end| by_byte[usize::from(end)] == nearer);
                by_byte[usize::from(byte)] = if arrives { nearer + 1 } else { 0 };
                !arrives
            });
            if open.len() == before {
                break;
            }
        }
        std::array::from_fn(|cell| by_byte[usize::from(LOOSE) + cell].saturating_sub(1))
    }
}
