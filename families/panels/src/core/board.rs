//! A box compiled into tables, and the portable test of which steps are free.
//!
//! A *step* takes one panel one stop: step `2p` takes panel `p` back, and `2p + 1` forth.

use levelmill_kit::bits::ones;

use crate::puzzle::{Arrangement, Axis, MOST_PANELS, Puzzle};

pub const STEPS: usize = 2 * MOST_PANELS;

/// The taken cells twice over: eight bytes of rows, then eight of columns. Whatever its shape
/// and axis, a panel then finds all the cells that a step enters in one byte.
pub type Taken = u128;

/// As the `key` of a step: it has no pin. A byte shuffle reads this index as stop 0.
pub const NO_KEY: u8 = 0x80;

pub struct Board {
    pub panels: usize,
    /// Where the lid stands when the box is open.
    pub open: u8,
    /// For each panel and stop, the cells that change between it and the next stop.
    flips: [[Taken; 8]; MOST_PANELS],
    /// For each panel and stop, the cells that a step back and one forth enter. Where the groove
    /// ends, it is all of them.
    entered: [[[u64; 2]; 8]; MOST_PANELS],
    /// A bit for each panel that has a pin.
    pinned: u64,
    /// For each step, what to add to the stop to get the byte of [`Taken`] that it enters.
    pub ahead: [u8; STEPS],
    /// The bits of that byte which must be clear.
    pub face: [u8; STEPS],
    /// The stop at which the groove ends. Steps of panels that do not exist end at 0.
    pub end: [u8; STEPS],
    pub key: [u8; STEPS],
    pub ring: [u8; STEPS],
    pub start: Arrangement,
    pub taken_at_start: Taken,
}

impl Board {
    pub fn new(puzzle: &Puzzle) -> Self {
        let walls = puzzle.walls.iter().map(|(x, y)| 1 << (y * 8 + x) | 1 << (64 + x * 8 + y));
        let mut board = Self {
            panels: puzzle.panels.len(),
            open: puzzle.open_stop(),
            entered: [[[u64::MAX; 2]; 8]; MOST_PANELS],
            pinned: 0,
            flips: [[0; 8]; MOST_PANELS],
            ahead: [0; STEPS],
            face: [0; STEPS],
            end: [0; STEPS],
            key: [NO_KEY; STEPS],
            ring: [0; STEPS],
            start: puzzle.start(),
            taken_at_start: walls.sum(),
        };
        for (index, panel) in puzzle.panels.iter().enumerate() {
            let (form, groove) = (panel.form, panel.groove);
            let face = ((1 << form.breadth) - 1) << panel.lane;
            let across = (0x01_0101_u64 >> (8 * (3 - form.breadth))) << (8 * panel.lane);
            let slice = |at: u8| {
                let (rows, columns) = form.axis.orient(across << at, u64::from(face) << (8 * at));
                Taken::from(rows) | Taken::from(columns) << 64
            };
            for at in panel.stop..panel.stop + form.length {
                board.taken_at_start |= slice(at);
            }
            for stop in groove.first..groove.last {
                let (left, entered, stop) =
                    (slice(stop), slice(stop + form.length), usize::from(stop));
                board.flips[index][stop] = left | entered;
                board.entered[index][stop][1] = entered as u64;
                board.entered[index][stop + 1][0] = left as u64;
            }
            let half: u8 = if form.axis == Axis::X { 8 } else { 0 };
            let both = 2 * index..2 * index + 2;
            board.ahead[both.clone()].copy_from_slice(&[half.wrapping_sub(1), half + form.length]);
            board.end[both.clone()].copy_from_slice(&[groove.first, groove.last]);
            board.face[both.clone()].fill(face);
            if let Some(pin) = panel.pin {
                board.pinned |= 1 << index;
                board.key[both.clone()].fill(pin.key as u8);
                board.ring[both].fill(pin.ring);
            }
        }
        board
    }

    /// The cells that change when a step is made from `stop`.
    #[inline(always)]
    pub fn flip(&self, step: usize, stop: u8) -> Taken {
        self.flips[step / 2 % MOST_PANELS][(usize::from(stop) + step % 2).wrapping_sub(1) % 8]
    }

    #[inline(always)]
    pub fn is_free(&self, step: usize, arrangement: Arrangement, taken: Taken) -> bool {
        let (stop, key) = (arrangement.stop(step / 2), self.key[step]);
        let entered = taken.to_le_bytes()[usize::from(stop.wrapping_add(self.ahead[step]) % 16)];
        (entered & self.face[step] == 0)
            & (stop != self.end[step])
            & ((key == NO_KEY) | (arrangement.stop(key.into()) == self.ring[step]))
    }
}

/// The part of mapping that has a vector form. Every kernel gives the same answers.
pub trait Kernel: Copy {
    /// One bit for each step that is free. `WIDE` boxes have more than 16 panels.
    fn free_steps<const WIDE: bool>(self, board: &Board, at: Arrangement, taken: Taken) -> u64;

    /// Writes `base + step` for each of `steps`, in rising order, and returns how many they are. It
    /// may scribble past them. Only the low half of `steps` counts unless the box is `WIDE`.
    fn list<const WIDE: bool>(self, steps: u64, base: u32, out: &mut [u32; STEPS]) -> usize;

    /// A hint that this memory is about to be read.
    fn fetch(self, _address: *const u8) {}
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn free_steps<const WIDE: bool>(self, board: &Board, at: Arrangement, taken: Taken) -> u64 {
        let is_clear = |cells: u64| u64::from(cells & taken as u64 == 0);
        let mut steps = 0;
        for (half, mut stops) in at.words().into_iter().enumerate().take(1 + usize::from(WIDE)) {
            let panels = board.entered[16 * half..]
                .iter()
                .take(board.panels.min(16 * half + 16) - 16 * half);
            for (entered, shift) in panels.zip((32 * half..).step_by(2)) {
                let [back, forth] = entered[stops as usize % 8];
                steps |= (2 * is_clear(forth) + is_clear(back)) << shift;
                stops >>= 4;
            }
        }
        for step in ones(board.pinned).map(|panel| 2 * panel as usize % STEPS) {
            let is_held = at.stop(board.key[step].into()) != board.ring[step];
            steps &= !((3 * u64::from(is_held)) << step);
        }
        steps
    }

    #[inline(always)]
    fn list<const WIDE: bool>(self, steps: u64, base: u32, out: &mut [u32; STEPS]) -> usize {
        let mut written = 0;
        for (byte, first) in
            steps.to_le_bytes().into_iter().zip((base..).step_by(8)).take(if WIDE { 8 } else { 4 })
        {
            let Listing { positions, count } = &LISTINGS[usize::from(byte)];
            out[written..][..8].copy_from_slice(&positions.map(|position| first + position));
            written += usize::from(*count).min(8);
        }
        written
    }
}

/// The positions of a byte's set bits.
struct Listing {
    positions: [u32; 8],
    count: u8,
}

static LISTINGS: [Listing; 256] = {
    let mut table = [const { Listing { positions: [0; 8], count: 0 } }; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (listing, bit) = (&mut table[at / 8], at % 8);
        if (at / 8) >> bit & 1 == 1 {
            listing.positions[listing.count as usize] = bit as u32;
            listing.count += 1;
        }
        at += 1;
    }
    table
};
