//! The states of one search, in the order in which they were found.

use levelmill_kit::watch;

/// A longer state is stored as the words in which it differs from the first.
const LONGEST_PLAIN: usize = 24;
const FIRST_SLOTS: usize = 1 << 10;

#[derive(Default)]
pub struct Table {
    /// 0, or the high half of a hash above a state's number from 1.
    slots: Vec<u64>,
    spare_slots: Vec<u64>,
    words: Vec<u64>,
    /// Where each state begins in `words`, and where the last ends.
    bounds: Vec<usize>,
    first: Vec<u64>,
    packed: Vec<u64>,
}

impl Table {
    /// Begins anew, with this as state 0.
    pub fn restart(&mut self, first: &[u64]) {
        self.slots.clear();
        self.slots.resize(FIRST_SLOTS, 0);
        self.words.clear();
        self.bounds.clear();
        self.bounds.push(0);
        self.first.clear();
        self.first.extend_from_slice(first);
        self.find(first, true);
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The number of a state. One that is not known gets the next, if it is to be `added`.
    #[inline]
    pub fn find(&mut self, state: &[u64], adds: bool) -> Option<usize> {
        if state.len() > LONGEST_PLAIN {
            self.pack(state);
        }
        let state = if state.len() > LONGEST_PLAIN { &self.packed } else { state };
        let (hash, mask) = (hash(state) & !0 << 32, self.slots.len() - 1);
        let mut at = (hash >> 32) as usize & mask;
        while let slot @ 1.. = self.slots[at] {
            let number = slot as u32 as usize - 1;
            let difference =
                || self.stored(number).iter().zip(state).fold(0, |all, (a, b)| all | a ^ b);
            // Of two packed states, neither can be the beginning of the other.
            if slot >> 32 == hash >> 32 && difference() == 0 {
                return Some(number);
            }
            at = (at + 1) & mask;
        }
        if !adds {
            return None;
        }
        self.words.extend_from_slice(state);
        self.bounds.push(self.words.len());
        self.slots[at] = hash | self.len() as u64;
        if self.len() > mask / 2 {
            self.grow();
        }
        Some(self.len() - 1)
    }

    #[inline]
    pub fn read(&self, number: usize, state: &mut [u64]) {
        let stored = self.stored(number);
        if state.len() <= LONGEST_PLAIN {
            return state.copy_from_slice(stored);
        }
        state.copy_from_slice(&self.first);
        let mut stored = stored.iter().copied();
        for part in state.chunks_mut(64) {
            for at in levelmill_kit::bits::ones(stored.next().unwrap_or(0)) {
                part[at as usize] = stored.next().unwrap_or(0);
            }
        }
    }

    #[inline]
    fn stored(&self, number: usize) -> &[u64] {
        &self.words[self.bounds[number]..self.bounds[number + 1]]
    }

    /// For every 64 words: a mask of those that differ, and then those.
    fn pack(&mut self, state: &[u64]) {
        self.packed.clear();
        for (part, first) in state.chunks(64).zip(self.first.chunks(64)) {
            let mask = self.packed.len();
            self.packed.push(0);
            for (at, &word) in part.iter().enumerate().filter(|&(at, &word)| word != first[at]) {
                self.packed[mask] |= 1 << at;
                self.packed.push(word);
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let size = self.slots.len() * if self.slots.len() < 1 << 16 { 4 } else { 2 };
        self.spare_slots.clear();
        watch::resize(&mut self.spare_slots, size, 0);
        std::mem::swap(&mut self.slots, &mut self.spare_slots);
        for part in watch::parts(0..self.spare_slots.len()) {
            for &slot in self.spare_slots[part].iter().filter(|&&slot| slot != 0) {
                let mut at = (slot >> 32) as usize & (size - 1);
                while self.slots[at] != 0 {
                    at = (at + 1) & (size - 1);
                }
                self.slots[at] = slot;
            }
        }
    }
}

#[inline]
fn hash(words: &[u64]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    const OTHER: u64 = 0xd6e8_feb8_6659_fd93;
    let fold = |hash: u64, &[first, second]: &[u64; 2]| {
        let product = u128::from(hash ^ first) * u128::from(OTHER ^ second);
        product as u64 ^ (product >> 64) as u64
    };
    let (pairs, rest) = words.as_chunks();
    let last = [rest.first().copied().unwrap_or(0), 0];
    fold(pairs.iter().fold(ODD, fold), &last).wrapping_mul(ODD)
}
