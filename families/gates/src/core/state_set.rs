//! A set of states that stays in the cache: those that differ only in where the first brick stands
//! share an entry, with a bit each.

use levelmill_kit::watch;

use super::packed::{LOOSE, Packed};

const FIRST_SLOTS: usize = 1 << 12;
const CACHED_SLOTS: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    rest: Packed<W>,
    /// Empty in a slot that is free.
    cells: u64,
}

pub struct StateSet<const W: usize> {
    /// Open addressing.
    entries: Vec<Entry<W>>,
    used: usize,
    /// For each entry, the states in those before it, once they have been numbered.
    before: Vec<u32>,
}

/// A state without the cell of its first brick, and that cell as a bit.
#[inline(always)]
fn split<const W: usize>(state: Packed<W>) -> (Packed<W>, u64) {
    let byte = state.get(0);
    let cell = if byte >= LOOSE { byte % 64 } else { 0 };
    (state.flipped(0, cell), 1 << cell)
}

impl<const W: usize> StateSet<W> {
    pub fn new() -> Self {
        Self { entries: Self::free_slots(FIRST_SLOTS), used: 0, before: Vec::new() }
    }

    fn free_slots(slots: usize) -> Vec<Entry<W>> {
        watch::filled(Entry { rest: Packed::EMPTY, cells: 0 }, slots)
    }

    /// Whether the state is new.
    #[inline(always)]
    pub fn insert(&mut self, state: Packed<W>) -> bool {
        let (rest, cell) = split(state);
        let slot = self.slot_of(rest);
        let cells = self.entries[slot].cells;
        self.entries[slot] = Entry { rest, cells: cells | cell };
        self.used += usize::from(cells == 0);
        if self.used * 2 > self.entries.len() {
            self.grow();
        }
        cells & cell == 0
    }

    /// Reads the entries of several states at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn prefetch(&self, states: &[Packed<W>]) {
        if self.entries.len() > CACHED_SLOTS {
            let cells = states.iter().map(|&state| self.entries[self.home(split(state).0)].cells);
            std::hint::black_box(cells.fold(0, |all, cells| all | cells));
        }
    }

    /// Gives each state a number, from 0 up and in no useful order. Nothing may be inserted after.
    pub fn number_all(&mut self) {
        let mut states = 0;
        for part in watch::parts(0..self.entries.len()) {
            self.before.extend(self.entries[part].iter().map(|entry| {
                states += entry.cells.count_ones();
                states - entry.cells.count_ones()
            }));
        }
    }

    /// The number of a state that is in the set.
    #[inline(always)]
    pub fn number(&self, state: Packed<W>) -> usize {
        let (rest, cell) = split(state);
        let slot = self.slot_of(rest);
        (self.before[slot] + (self.entries[slot].cells & (cell - 1)).count_ones()) as usize
    }

    #[inline(always)]
    fn home(&self, rest: Packed<W>) -> usize {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = mix(rest.0.into_iter().fold(0, mix), 0);
        (hash >> (64 - self.entries.len().trailing_zeros())) as usize
    }

    #[inline(always)]
    fn slot_of(&self, rest: Packed<W>) -> usize {
        let mut slot = self.home(rest);
        loop {
            let entry = &self.entries[slot];
            if (entry.rest == rest) | (entry.cells == 0) {
                return slot;
            }
            slot = (slot + 1) & (self.entries.len() - 1);
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = Self::free_slots(4 * self.entries.len());
        let old = std::mem::replace(&mut self.entries, larger);
        for part in watch::parts(0..old.len()) {
            for &entry in old[part].iter().filter(|entry| entry.cells != 0) {
                let slot = self.slot_of(entry.rest);
                self.entries[slot] = entry;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use levelmill_kit::rng::Rng;

    use super::*;

    #[test]
    fn a_set_that_has_grown_knows_each_state_and_gives_it_a_number_of_its_own() {
        let (mut set, mut plain, mut rng) = (StateSet::<2>::new(), HashSet::new(), Rng::new(1));
        for _ in 0..200_000 {
            let bytes = [rng.below(128), rng.below(128), rng.below(128)].map(|byte| byte as u8);
            let state = Packed::EMPTY.with(0, bytes[0]).with(1, bytes[1]).with(9, bytes[2]);
            assert_eq!(set.insert(state), plain.insert(state.0));
        }
        set.number_all();
        let mut numbers = Vec::from_iter(plain.iter().map(|&words| set.number(Packed(words))));
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..plain.len()));
    }
}
