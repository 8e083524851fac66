//! A state as a byte for each brick, and one more for the clock.

use std::hash::{Hash, Hasher};

use crate::rules::{Place, State};

pub const GONE: u8 = 0;
/// An iced brick has never moved, so its byte is this plus its layers.
pub const QUEUED: u8 = 1;
/// A brick that can move is this plus its top left cell.
pub const LOOSE: u8 = 64;
const LOOSE_FLAGS: u64 = 0x4040_4040_4040_4040;

/// A state of any size, outside the hot loops.
pub type Bytes = [u8; 32];

pub const fn loose_at(x: u8, y: u8) -> u8 {
    LOOSE + 8 * y + x
}

pub fn bytes_of(state: &State) -> Bytes {
    let mut bytes = Bytes::default();
    for (byte, &place) in bytes.iter_mut().zip(&state.places) {
        *byte = match place {
            Place::Gone => GONE,
            Place::Queued => QUEUED,
            Place::On { x, y, ice: 0 } => loose_at(x, y),
            Place::On { ice, .. } => QUEUED + ice,
        };
    }
    bytes[state.places.len()] = state.clock;
    bytes
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packed<const W: usize>(pub [u64; W]);

impl<const W: usize> Packed<W> {
    pub const EMPTY: Self = Self([0; W]);

    pub fn of(bytes: &Bytes) -> Self {
        let (words, _) = bytes.as_chunks();
        Self(std::array::from_fn(|word| u64::from_le_bytes(words[word])))
    }

    pub fn bytes(self) -> Bytes {
        std::array::from_fn(|slot| if slot < 8 * W { self.get(slot) } else { 0 })
    }

    #[inline(always)]
    pub fn get(self, slot: usize) -> u8 {
        (self.0[slot / 8 % W] >> (slot % 8 * 8)) as u8
    }

    /// Changes a byte by exclusive or. Every word is written, which keeps them in registers.
    #[inline(always)]
    pub fn flipped(self, slot: usize, bits: u8) -> Self {
        let bits = u64::from(bits) << (slot % 8 * 8);
        Self(std::array::from_fn(|word| self.0[word] ^ if word == slot / 8 % W { bits } else { 0 }))
    }

    #[inline(always)]
    pub fn with(self, slot: usize, byte: u8) -> Self {
        self.flipped(slot, self.get(slot) ^ byte)
    }

    #[inline(always)]
    pub fn masked(self, mask: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & mask.0[word]))
    }

    /// Calls `visit` with the slot and the cell of each brick that can move.
    #[inline(always)]
    pub fn each_loose(self, mut visit: impl FnMut(usize, u32)) {
        for (word, bytes) in self.0.into_iter().enumerate() {
            let mut flags = bytes & LOOSE_FLAGS;
            while flags != 0 {
                let shift = flags.trailing_zeros() & 56;
                visit(8 * word + shift as usize / 8, (bytes >> shift) as u32 & 63);
                flags &= flags - 1;
            }
        }
    }
}

/// Word by word, without the length that an array would hash first.
impl<const W: usize> Hash for Packed<W> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|&word| hasher.write_u64(word));
    }
}
