//! Finds every arrangement of a map, and links each to those one step away.
//!
//! A step changes the sum of all stops by one, so steps only ever join neighbouring layers of a
//! breadth-first flood. Each arrangement remembers the steps that it was reached by, and all its
//! other steps lead to the next layer. So every link is looked up once, in a table that holds a
//! single layer and stays in the cache. The loops are flat and nearly free of branches.

use std::hint::select_unpredictable;

use levelmill_kit::watch;

use super::{
    Cap, Map,
    board::{Board, Kernel, STEPS, Taken},
    grow,
};
use crate::puzzle::Arrangement;

/// How many links are looked up between two looks at the cap.
const BATCH: usize = 1024;

/// What each step adds to the two words of an arrangement.
static DELTAS: [[u64; STEPS]; 2] = {
    let mut deltas = [[0; STEPS]; 2];
    let mut step = 0;
    while step < STEPS {
        let one: u64 = 1 << (step % 32 / 2 * 4);
        deltas[step / 32][step] = if step % 2 == 1 { one } else { one.wrapping_neg() };
        step += 1;
    }
    deltas
};

/// The memory that only the flood needs.
#[derive(Default)]
pub struct Frontier {
    /// Open addressing. A slot holds `epoch` plus an arrangement's number; anything from before
    /// the layer being filled counts as empty, so the table is hardly ever cleared.
    table: Vec<u32>,
    epoch: u32,
    /// The taken cells of each arrangement in the last layer, and in this one.
    taken: [Vec<Taken>; 2],
}

impl Map {
    /// False if the map is past `cap`.
    #[inline(always)]
    pub(super) fn flood<const WIDE: bool>(
        &mut self,
        kernel: impl Kernel,
        board: &Board,
        cap: Cap,
    ) -> bool {
        let (layer_width, cap) = (cap.layer_width, cap.states as usize);
        let frontier = &mut self.frontier;
        frontier.epoch += self.len as u32;
        if frontier.epoch > u32::MAX / 2 {
            frontier.table.fill(0);
            frontier.epoch = 0;
        }
        (self.len, self.layer_width, self.stride, self.wide) = (1, 1, 2 * board.panels, WIDE);
        self.make_room(1);
        [self.low[0], self.high[0]] = board.start.words();
        self.steps[0] = kernel.free_steps::<WIDE>(board, board.start, board.taken_at_start);
        grow(&mut self.frontier.taken[0], 1);
        self.frontier.taken[0][0] = board.taken_at_start;
        grow(&mut self.queue, STEPS);
        let first = self.queue.first_chunk_mut().expect("it was grown");
        kernel.list::<WIDE>(self.steps[0], 0, first);
        let (mut listed, mut last_layer) = (self.steps[0].count_ones() as usize, 0);
        while listed > 0 {
            let layer = self.len;
            let most = listed.min(cap.saturating_sub(layer) + BATCH);
            let slots = (most * if most < 1 << 12 { 8 } else { 2 }).next_power_of_two();
            grow(&mut self.frontier.table, slots);
            for from in (0..listed).step_by(BATCH) {
                let to = listed.min(from + BATCH);
                let before = self.len;
                self.make_room(before + to - from);
                self.look_up::<WIDE>(from..to, layer, slots);
                if before / BATCH != self.len / BATCH {
                    watch::pulse();
                }
                if self.len > cap || self.len - layer > layer_width {
                    return false;
                }
            }
            self.layer_width = self.layer_width.max(self.len - layer);
            listed = self.list_onward::<WIDE>(kernel, board, last_layer, layer);
            last_layer = layer;
        }
        true
    }

    #[inline(always)]
    fn make_room(&mut self, states: usize) {
        if self.low.len() < states {
            for words in [&mut self.low, &mut self.high, &mut self.steps] {
                grow(words, states);
            }
        }
        grow(&mut self.links, states * self.stride);
    }

    /// Follows a batch of listed steps into the layer that begins at `layer`.
    #[inline(always)]
    fn look_up<const WIDE: bool>(
        &mut self,
        batch: std::ops::Range<usize>,
        layer: usize,
        slots: usize,
    ) {
        let room = self.low.len();
        let (lows, highs) = (&mut self.low[..room], &mut self.high[..room]);
        let (steps, links) = (&mut self.steps[..room], &mut self.links[..]);
        let (table, epoch) = (&mut self.frontier.table[..slots], self.frontier.epoch);
        let (stride, shift) = (self.stride, 64 - slots.trailing_zeros());
        let oldest = epoch + layer as u32;
        let mut len = self.len;
        for &listed in &self.queue[batch] {
            let (from, step) = (listed as usize / STEPS, listed as usize % STEPS);
            let low = lows[from].wrapping_add(DELTAS[0][step]);
            let high = if WIDE { highs[from].wrapping_add(DELTAS[1][step]) } else { 0 };
            // Written as if it were new, so that an empty slot needs no branch of its own.
            (lows[len], steps[len]) = (low, 0);
            if WIDE {
                highs[len] = high;
            }
            let mixed = low.wrapping_add(high.wrapping_mul(0xd6e8_feb8_6659_fd93));
            let mut slot = (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize;
            let to = loop {
                let entry = table[slot];
                let to =
                    select_unpredictable(entry < oldest, len, entry.wrapping_sub(epoch) as usize);
                if lows[to] == low && (!WIDE || highs[to] == high) {
                    break to;
                }
                slot = (slot + 1) & (slots - 1);
            };
            table[slot] = epoch + to as u32;
            len += usize::from(to == len);
            steps[to] |= 1 << (step ^ 1);
            links[from * stride + step] = to as u32;
            links[to * stride + (step ^ 1)] = from as u32;
        }
        self.len = len;
    }

    /// Finds the free steps of the newest layer, and lists those that lead on. Returns how many.
    #[inline(always)]
    fn list_onward<const WIDE: bool>(
        &mut self,
        kernel: impl Kernel,
        board: &Board,
        last_layer: usize,
        layer: usize,
    ) -> usize {
        self.frontier.taken.swap(0, 1);
        let [taken_now, taken_before] = &mut self.frontier.taken;
        grow(taken_now, self.len - layer);
        let mut listed = 0;
        for (state, taken) in (layer..self.len).zip(taken_now) {
            watch::pulse_at(state);
            let at = [self.low[state], if WIDE { self.high[state] } else { 0 }];
            let at = Arrangement::from_words(at);
            let came_by = self.steps[state];
            let back = came_by.trailing_zeros() as usize % if WIDE { STEPS } else { STEPS / 2 };
            let parent = self.links[state * self.stride + back] as usize;
            *taken = taken_before[parent - last_layer] ^ board.flip(back, at.stop(back / 2));
            let free = kernel.free_steps::<WIDE>(board, at, *taken);
            self.steps[state] = free;
            grow(&mut self.queue, listed + STEPS);
            let out = self.queue[listed..].first_chunk_mut().expect("it was grown");
            kernel.list::<WIDE>(free & !came_by, (state * STEPS) as u32, out);
            listed += (free & !came_by).count_ones() as usize;
        }
        listed
    }
}
