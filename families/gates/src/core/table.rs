//! The states that a search has seen, numbered in the order that it met them.

use super::packed::Packed;

const FIRST_BITS: u32 = 12;

#[derive(Default)]
pub struct Table<const W: usize> {
    pub states: Vec<Packed<W>>,
    /// Open addressing. A slot holds `base` plus a state's number, so raising `base` empties it.
    slots: Vec<u32>,
    base: u32,
    bits: u32,
}

impl<const W: usize> Table<W> {
    /// Forgets every state, and stores the start as number 0.
    pub fn restart(&mut self, start: Packed<W>) {
        self.empty_slots(FIRST_BITS);
        self.states.clear();
        self.number(start);
    }

    fn empty_slots(&mut self, bits: u32) {
        self.base += self.states.len() as u32 + 1;
        if self.base > u32::MAX / 2 {
            self.slots.fill(0);
            self.base = 1;
        }
        self.bits = bits;
        if self.slots.len() < 1 << bits {
            self.slots.resize(1 << bits, 0);
        }
    }

    /// Makes room for the successors of one state. A small table stays sparse, which spares probes.
    #[inline(always)]
    pub fn make_room(&mut self) {
        let is_small = self.bits < 18;
        if self.states.len() << if is_small { 3 } else { 1 } > 1 << self.bits {
            self.grow(self.bits + 2);
        }
    }

    #[cold]
    fn grow(&mut self, bits: u32) {
        self.empty_slots(bits);
        for (state, entry) in self.states.iter().zip(self.base..) {
            let mut at = (state.hash() >> (64 - bits)) as usize;
            while self.slots[at] >= self.base {
                at = (at + 1) & ((1 << bits) - 1);
            }
            self.slots[at] = entry;
        }
    }

    /// Touches the slots of several states at once, so that their cache misses overlap.
    #[inline(always)]
    pub fn warm(&self, states: &[Packed<W>]) {
        if self.bits >= 18 {
            let slots = states.iter().map(|s| self.slots[(s.hash() >> (64 - self.bits)) as usize]);
            let known = slots
                .map(|slot| (slot.wrapping_sub(self.base) as usize).min(self.states.len() - 1));
            std::hint::black_box(known.fold(0, |all, number| all ^ self.states[number].0[0]));
        }
    }

    /// A state's number, and whether it is new.
    #[inline(always)]
    pub fn number(&mut self, state: Packed<W>) -> (usize, bool) {
        let mut at = (state.hash() >> (64 - self.bits)) as usize;
        loop {
            let number = self.slots[at].wrapping_sub(self.base) as usize;
            match self.states.get(number) {
                Some(&known) if known == state => return (number, false),
                Some(_) => at = (at + 1) & ((1 << self.bits) - 1),
                None => {
                    self.slots[at] = self.base + self.states.len() as u32;
                    self.states.push(state);
                    return (self.states.len() - 1, true);
                }
            }
        }
    }
}
