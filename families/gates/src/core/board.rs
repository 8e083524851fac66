//! A setup compiled into masks, perhaps with something taken away.

use super::packed::{Bytes, GONE, LOOSE, Packed, QUEUED, loose_at};
use crate::{
    grid::{Colour, Rect},
    mechanic::Mechanic,
    puzzle::{Brick, Gate, MAX_PERIOD, Setup},
};

pub(super) const NO_TWIN: u8 = u8::MAX;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// A brick's size, as masks for the top left corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub w: u32,
    pub h: u32,
    pub cells: u64,
    /// As many whole columns as it is wide, and as it is high.
    pub(super) lanes: [u64; 2],
    /// The last x and the last y that keep it on the board.
    pub(super) last: [u32; 2],
}

impl Shape {
    pub fn new(setup: &Setup, w: u8, h: u8) -> Self {
        Self {
            w: w.into(),
            h: h.into(),
            cells: Rect::new(0, 0, w, h).cells().bits(),
            lanes: [w, h].map(|side| FIRST_COLUMN * ((1 << side) - 1)),
            last: [setup.width - w, setup.height - h].map(u32::from),
        }
    }

    /// The lanes through a gate: bit 8 × side + the brick's first column or row.
    fn lanes_through(&self, gate: &Gate) -> u32 {
        let face = if gate.side.runs_along_x() { self.w } else { self.h };
        let lanes = (u32::from(gate.length) + 1).saturating_sub(face);
        ((1 << lanes) - 1) << (8 * gate.side as u8 + gate.at)
    }

    /// The lanes through every gate that ever takes this colour.
    pub fn lanes_for(&self, setup: &Setup, colour: Colour) -> u32 {
        let gates = setup.gates.iter().filter(|gate| gate.colours.contains(&colour));
        gates.fold(0, |lanes, gate| lanes | self.lanes_through(gate))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    pub shape: Shape,
    /// The lanes that it can leave by, at each reading of the clock, locks aside.
    pub exits: [u32; MAX_PERIOD as usize],
    /// Where it starts or appears: the cell, all its cells, and its byte.
    pub home: u8,
    pub home_cells: u64,
    pub fresh: u8,
    /// The slots of the identical bricks before it and after it.
    pub twins: [u8; 2],
}

#[derive(Clone, Debug)]
pub struct Board {
    pub(super) pieces: Vec<Piece>,
    pub(super) walls: u64,
    pub(super) period: u8,
    /// A key's slot, and the lanes that are shut until it is gone.
    pub(super) locks: Vec<(usize, u32)>,
    pub(super) iced: Vec<usize>,
    pub(super) queues: Vec<std::ops::Range<usize>>,
    pub start: Bytes,
}

impl Board {
    pub fn new(setup: &Setup) -> Self {
        Self::without(setup, &[])
    }

    pub fn without(setup: &Setup, taken: &[Mechanic]) -> Self {
        let has = |mechanic| !taken.contains(&mechanic);
        let ticks = |gate: &Gate| {
            has(Mechanic::CyclingGate) && gate.is_cycling()
                || has(Mechanic::TimedGate) && gate.timer.is_some()
        };
        let period = if setup.gates.iter().any(ticks) { setup.period() as u8 } else { 1 };
        let locked = setup.gates.iter().filter(|_| has(Mechanic::Key));
        let border = |gate| Shape::new(setup, 1, 1).lanes_through(gate);
        let mut board = Self {
            pieces: Vec::with_capacity(setup.brick_count()),
            walls: setup.wall_cells().bits(),
            period,
            locks: locked.filter_map(|gate| Some((gate.key?.into(), border(gate)))).collect(),
            iced: Vec::new(),
            queues: setup.queues().map(|(_, slots)| slots).collect(),
            start: Bytes::default(),
        };
        for (slot, brick) in setup.all_bricks().enumerate() {
            let piece = Piece::new(setup, brick, period, taken);
            board.start[slot] = if slot < setup.bricks.len() {
                piece.fresh
            } else if has(Mechanic::Generator) {
                QUEUED
            } else {
                GONE
            };
            if piece.fresh < LOOSE {
                board.iced.push(slot);
            }
            board.pieces.push(piece);
        }
        board.link_twins(setup);
        board
    }

    fn link_twins(&mut self, setup: &Setup) {
        let mut kinds = [None; 32];
        for (slot, brick) in setup.all_bricks().enumerate() {
            if self.locks.iter().any(|&(key, _)| key == slot) {
                continue;
            }
            kinds[slot] = Some((brick.colour, brick.w, brick.h));
            if let Some(before) = kinds[..slot].iter().rposition(|&kind| kind == kinds[slot]) {
                self.pieces[slot].twins[0] = before as u8;
                self.pieces[before].twins[1] = slot as u8;
            }
        }
    }

    pub fn starting_at(self, start: Bytes) -> Self {
        Self { start, ..self }
    }

    pub fn without_brick(mut self, brick: usize) -> Self {
        self.start[brick] = GONE;
        self
    }

    /// The bytes that a state takes.
    pub(super) fn size(&self) -> usize {
        self.pieces.len() + usize::from(self.period > 1)
    }

    pub(super) fn is_plain(&self) -> bool {
        self.period == 1 && self.locks.is_empty() && self.iced.is_empty() && self.queues.is_empty()
    }

    /// The start, with identical bricks in order.
    pub(super) fn first<const W: usize>(&self) -> Packed<W> {
        let mut state = Packed::of(&self.start);
        // `placed` does not reorder queued bricks, so mark all as queued and place them one by one.
        for slot in 0..self.pieces.len() {
            state = state.with(slot, QUEUED);
        }
        (0..self.pieces.len()).fold(state, |state, slot| self.placed(state, slot, self.start[slot]))
    }

    /// A state is clear if nothing of it is left under this mask.
    pub(super) fn brick_mask<const W: usize>(&self) -> Packed<W> {
        Packed::of(&std::array::from_fn(|slot| if slot < self.pieces.len() { u8::MAX } else { 0 }))
    }
}

impl Piece {
    fn new(setup: &Setup, brick: Brick, period: u8, taken: &[Mechanic]) -> Self {
        let shape = Shape::new(setup, brick.w, brick.h);
        let mut exits = [0; MAX_PERIOD as usize];
        for gate in setup.gates.iter().filter(|gate| gate.colours.contains(&brick.colour)) {
            for clock in 0..period {
                if (taken.contains(&Mechanic::CyclingGate) || gate.colour(clock) == brick.colour)
                    && (taken.contains(&Mechanic::TimedGate) || gate.is_on_time(clock))
                {
                    exits[usize::from(clock)] |= shape.lanes_through(gate);
                }
            }
        }
        let is_iced = brick.ice > 0 && !taken.contains(&Mechanic::Ice);
        let loose = loose_at(brick.x, brick.y);
        Self {
            shape,
            exits,
            home: loose - LOOSE,
            home_cells: brick.rect().cells().bits(),
            fresh: if is_iced { QUEUED + brick.ice } else { loose },
            twins: [NO_TWIN; 2],
        }
    }
}
