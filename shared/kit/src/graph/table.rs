//! A hash set that numbers its members.
#![warn(missing_docs)]

use std::{
    hash::{Hash, Hasher},
    ops::Deref,
};

use rustc_hash::FxHasher;

use crate::watch;

const FIRST_BITS: u32 = 6;
/// Below this size a table is kept sparse, which spares probes. Above it, memory matters more.
const LARGE_BITS: u32 = 18;

/// The states that a search has seen, numbered from 0 in the order that they came. It reads as a
/// slice of them, so it is also the queue of a breadth-first search.
#[derive(Clone, Debug)]
pub struct StateTable<S> {
    states: Vec<S>,
    /// Open addressing. A slot holds `base` plus a state's number, so raising `base` empties all.
    slots: Vec<u32>,
    base: u32,
    bits: u32,
    /// With more states than this, the table grows.
    most: usize,
    is_watched: bool,
}

impl<S> Default for StateTable<S> {
    fn default() -> Self {
        let (states, slots) = (Vec::new(), Vec::new());
        let mut table = Self { states, slots, base: 0, bits: 0, most: 0, is_watched: false };
        table.empty_slots(FIRST_BITS);
        table
    }
}

impl<S> StateTable<S> {
    /// A table that pulses while it grows, so that its search may end there.
    #[doc(hidden)]
    pub fn watched() -> Self {
        Self { is_watched: true, ..Self::default() }
    }

    fn empty_slots(&mut self, bits: u32) {
        self.base += self.states.len() as u32 + 1;
        if self.base > u32::MAX / 2 {
            self.slots.fill(0);
            self.base = 1;
        }
        (self.bits, self.most) = (bits, 1 << (bits - if bits < LARGE_BITS { 3 } else { 1 }));
        if self.slots.len() < 1 << bits {
            let resize = if self.is_watched { watch::resize } else { Vec::resize };
            resize(&mut self.slots, 1 << bits, 0);
        }
    }
}

impl<S: Eq + Hash> StateTable<S> {
    /// Returns the state's number, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, state: S) -> (usize, bool) {
        match self.probe(&state) {
            Ok(number) => (number, false),
            Err(slot) => {
                let number = self.states.len();
                self.slots[slot] = self.base + number as u32;
                self.states.push(state);
                if number >= self.most {
                    self.grow();
                }
                (number, true)
            }
        }
    }

    /// The state's number, if it has been inserted.
    #[inline]
    pub fn number(&self, state: &S) -> Option<usize> {
        self.probe(state).ok()
    }

    /// Forgets every state, and keeps the memory for the next search.
    pub fn clear(&mut self) {
        self.clear_for(0);
    }

    /// Clears the table, and sizes it so that this many states need no growth.
    #[doc(hidden)]
    pub fn clear_for(&mut self, states: usize) {
        self.empty_slots((8 * states).next_power_of_two().ilog2().max(FIRST_BITS));
        self.states.clear();
    }

    /// Reads the slots of several states at once, so that their cache misses overlap.
    #[doc(hidden)]
    #[inline(always)]
    pub fn prefetch(&self, states: &[S]) {
        if self.bits >= LARGE_BITS && !self.states.is_empty() {
            let is_known = |state: &&S| {
                let number = self.slots[self.home(state)].wrapping_sub(self.base) as usize;
                self.states[number.min(self.states.len() - 1)] == **state
            };
            std::hint::black_box(states.iter().filter(is_known).count());
        }
    }

    /// The state's number, or else the free slot for it.
    #[inline(always)]
    fn probe(&self, state: &S) -> Result<usize, usize> {
        let mut slot = self.home(state);
        loop {
            let number = self.slots[slot].wrapping_sub(self.base) as usize;
            match self.states.get(number) {
                Some(known) if known == state => return Ok(number),
                Some(_) => slot = (slot + 1) & ((1 << self.bits) - 1),
                None => return Err(slot),
            }
        }
    }

    #[inline(always)]
    fn home(&self, state: &S) -> usize {
        // A constant, since building a hasher is a call where `rustc_hash` is not optimised.
        let mut hasher = const { FxHasher::with_seed(0) };
        state.hash(&mut hasher);
        let hash = hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (hash >> (64 - self.bits)) as usize
    }

    #[cold]
    fn grow(&mut self) {
        self.empty_slots(self.bits + 2);
        for (state, entry) in self.states.iter().zip(self.base..) {
            if self.is_watched {
                watch::pulse_at((entry - self.base) as usize);
            }
            let mut slot = self.home(state);
            while self.slots[slot] >= self.base {
                slot = (slot + 1) & ((1 << self.bits) - 1);
            }
            self.slots[slot] = entry;
        }
    }
}

impl<S> Deref for StateTable<S> {
    type Target = [S];

    fn deref(&self) -> &[S] {
        &self.states
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_outlast_growth_and_not_clearing() {
        let mut table = StateTable::default();
        for round in 0..3 {
            assert!((0..5_000).all(|n| table.insert(n * 7 + round) == (n, true)));
            assert!((0..5_000).all(|n| table.insert(n * 7 + round) == (n, false)));
            assert_eq!((table[9], table.number(&(round + 1))), (63 + round, None));
            table.prefetch(&[round]);
            if round == 0 {
                table.clear()
            } else {
                table.clear_for(1 << 16)
            }
            table.prefetch(&[round]);
            assert_eq!(table.number(&round), None);
        }
    }
}
