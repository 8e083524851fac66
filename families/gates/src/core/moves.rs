//! Every move from a packed state. A glide is one bit scan along the brick's lane.

use std::hint::select_unpredictable;

use levelmill_kit::grid::{Cells, Direction};

use super::{
    board::{Board, NO_TWIN, Shape},
    packed::{GONE, LOOSE, Packed, QUEUED},
};

/// Room for four moves of every brick.
pub type Successors<const W: usize> = [Packed<W>; 128];

/// The cells that are taken, row by row and column by column.
#[derive(Clone, Copy)]
pub struct Occupancy {
    rows: u64,
    columns: u64,
}

impl Occupancy {
    #[inline(always)]
    pub fn new(rows: u64) -> Self {
        let mut columns = rows;
        for (shift, mask) in
            [(28, 0x0f0f_0f0f_0000_0000), (14, 0x3333_0000_3333_0000), (7, 0x5500_5500_5500_5500)]
        {
            let swapped = mask & (columns ^ columns << shift);
            columns ^= swapped ^ swapped >> shift;
        }
        Self { rows, columns }
    }
}

impl Shape {
    /// The brick's byte after a glide up, down, left and right from `cell`.
    #[inline(always)]
    pub(super) fn glides(&self, cell: u32, taken: Occupancy, exits: u32) -> [u8; 4] {
        let (x, y) = (cell % 8, cell / 8);
        let here = u32::from(LOOSE) + cell;
        let back_and_on = |lane: u64, at: u32, length: u32, last: u32, stride: u32, exits: u32| {
            let behind = lane << (56 - 8 * at) << 8;
            let ahead = lane >> (8 * at) >> (8 * length);
            let back = here - stride * ((behind | 1).leading_zeros() / 8).min(at);
            let on = here + stride * ((ahead | 1 << 63).trailing_zeros() / 8).min(last - at);
            [
                select_unpredictable((behind == 0) & (exits & 1 != 0), GONE, back as u8),
                select_unpredictable((ahead == 0) & (exits & 256 != 0), GONE, on as u8),
            ]
        };
        let (column, row) = (taken.rows & self.lanes[0] << x, taken.columns & self.lanes[1] << y);
        let [up, down] = back_and_on(column, y, self.h, self.last[1], 8, exits >> x);
        let [left, right] = back_and_on(row, x, self.w, self.last[0], 1, exits >> (16 + y));
        [up, down, left, right]
    }
}

#[inline(always)]
fn is_free(byte: u8) -> bool {
    byte == GONE || byte >= LOOSE
}

impl Board {
    /// Writes the states that one move leads to, and says how many there are.
    #[inline(always)]
    pub(super) fn successors<const W: usize, const PLAIN: bool>(
        &self,
        state: Packed<W>,
        out: &mut Successors<W>,
    ) -> usize {
        let mut cells = self.walls;
        state.each_loose(|slot, cell| cells |= self.pieces[slot].shape.cells << cell);
        let (mut clock, mut open, mut frozen, mut ticked) = (0, u32::MAX, 0, state);
        if !PLAIN {
            if self.period > 1 {
                clock = state.get(self.pieces.len());
                let next = if clock + 1 == self.period { 0 } else { clock + 1 };
                ticked = state.with(self.pieces.len(), next);
            }
            for &(key, lanes) in &self.locks {
                open &= !if state.get(key) == GONE { 0 } else { lanes };
            }
            for &slot in &self.iced {
                let is_iced = (QUEUED + 1..LOOSE).contains(&state.get(slot));
                frozen |= if is_iced { self.pieces[slot].home_cells } else { 0 };
            }
            cells |= frozen;
        }
        let taken = Occupancy::new(cells);
        let has_effects = !PLAIN
            && (frozen != 0 || self.queues.iter().any(|slots| state.get(slots.end - 1) == QUEUED));
        let mut count = 0;
        state.each_loose(
            #[inline(always)]
            |slot, cell| {
                let piece = &self.pieces[slot];
                let here = LOOSE + cell as u8;
                let ends = piece.shape.glides(cell, taken, piece.exits[usize::from(clock)] & open);
                if !has_effects && piece.twins == [NO_TWIN; 2] {
                    for end in ends {
                        out[count % 128] = ticked.flipped(slot, here ^ end);
                        count += usize::from(end != here);
                    }
                    return;
                }
                for (direction, end) in Direction::ALL.into_iter().zip(ends) {
                    let mut next = self.placed(ticked, slot, end);
                    if has_effects && end != here {
                        let landed =
                            if end == GONE { 0 } else { piece.shape.cells << (end - LOOSE) };
                        let struck = Cells::from_bits(landed).shifted(direction).bits() & frozen;
                        next = self.after(next, struck, cells ^ piece.shape.cells << cell | landed);
                    }
                    out[count % 128] = next;
                    count += usize::from(end != here);
                }
            },
        );
        count
    }

    /// Chips the ice on the `struck` cells, and lets the generators fill the room that is left.
    #[inline]
    fn after<const W: usize>(
        &self,
        mut state: Packed<W>,
        struck: u64,
        mut cells: u64,
    ) -> Packed<W> {
        if struck != 0 {
            for &slot in &self.iced {
                let (byte, piece) = (state.get(slot), &self.pieces[slot]);
                if (QUEUED + 1..LOOSE).contains(&byte) && piece.home_cells & struck != 0 {
                    let chipped = if byte == QUEUED + 1 { LOOSE + piece.home } else { byte - 1 };
                    state = self.placed(state, slot, chipped);
                }
            }
        }
        for slots in &self.queues {
            let Some(slot) = slots.clone().find(|&slot| state.get(slot) == QUEUED) else {
                continue;
            };
            let piece = &self.pieces[slot];
            if piece.home_cells & cells == 0 {
                cells |= piece.home_cells;
                state = self.placed(state, slot, piece.fresh);
            }
        }
        state
    }

    /// Sets a brick's byte, and keeps identical bricks in order.
    #[inline(always)]
    pub(super) fn placed<const W: usize>(
        &self,
        mut state: Packed<W>,
        mut slot: usize,
        byte: u8,
    ) -> Packed<W> {
        if is_free(byte) {
            for side in 0..2 {
                let mut twin = self.pieces[slot].twins[side];
                while twin != NO_TWIN {
                    let other = state.get(twin.into());
                    let swaps =
                        is_free(other) & if side == 0 { other > byte } else { other < byte };
                    state = select_unpredictable(swaps, state.with(slot, other), state);
                    slot = select_unpredictable(swaps, twin.into(), slot);
                    twin = self.pieces[usize::from(twin)].twins[side];
                }
            }
        }
        state.with(slot, byte)
    }
}
