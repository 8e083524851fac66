//! Finds every arrangement of a map, and links each to those one step away.
//!
//! A step changes the sum of all stops by one, so steps only ever join neighbouring layers of a
//! breadth-first flood. Each arrangement remembers the steps that it was reached by, and all its
//! other steps lead to the next layer. So every link is looked up once, in a table that holds a
//! single layer and stays in the cache.
//!
//! A layer is worked in several flat loops, since in none of them a turn has to wait for the last.

use levelmill_kit::watch;

use super::{
    Cap, Map,
    board::{Board, Kernel, STEPS, Taken},
    grow,
    links::Lead,
};
use crate::puzzle::Arrangement;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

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

/// How a flood ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// It met an open arrangement within [`Cap::shortcut`]. The map is sound as far as it goes.
    Shortcut,
    TooLarge,
}

/// The memory that only the flood needs.
#[derive(Default)]
pub struct Frontier {
    /// For each hash, the last lead in the queue that ends on it. It is written before it is read.
    table: Vec<u32>,
    /// The two words that each lead in the queue ends on.
    ends: [Vec<u64>; 2],
    /// One lead to each arrangement of the new layer.
    finders: Vec<u32>,
    /// Every other lead, with the finder that ends where it does.
    joiners: Vec<[u32; 2]>,
    /// For each arrangement of the new layer, the steps back to the last.
    came_by: Vec<u64>,
    /// The taken cells of each arrangement in the new layer, and in the last.
    taken: [Vec<Taken>; 2],
}

/// The arrangement that a lead ends on.
#[inline(always)]
fn end_of<const WIDE: bool>(lead: u32, lows: &[u64], highs: &[u64]) -> [u64; 2] {
    let (from, step) = (Lead::<WIDE>(lead).from(), Lead::<WIDE>(lead).step());
    let high = if WIDE { highs[from].wrapping_add(DELTAS[1][step]) } else { 0 };
    [lows[from].wrapping_add(DELTAS[0][step]), high]
}

impl Map {
    #[inline(always)]
    pub(super) fn flood<const WIDE: bool>(
        &mut self,
        kernel: impl Kernel,
        board: &Board,
        cap: Cap,
    ) -> Extent {
        (self.len, self.layer_width, self.panels, self.wide) = (0, 1, board.panels, WIDE);
        self.links.begin(board.panels);
        self.make_room::<WIDE>(1);
        self.len = 1;
        [self.low[0], self.high[0]] = board.start.words();
        self.steps[0] = kernel.free_steps::<WIDE>(board, board.start, board.taken_at_start);
        grow(&mut self.frontier.taken[0], 1);
        grow(&mut self.frontier.came_by, 1);
        (self.frontier.taken[0][0], self.frontier.came_by[0]) = (board.taken_at_start, 0);
        let (mut layer, mut steps) = (0, 0);
        loop {
            let is_open = |low: &u64| low & 7 == u64::from(board.open);
            if steps < cap.shortcut && self.low[layer..self.len].iter().any(is_open) {
                let came_by = &self.frontier.came_by[..self.len - layer];
                self.steps[layer..self.len].copy_from_slice(came_by);
                return Extent::Shortcut;
            }
            let listed = self.list_onward::<WIDE>(kernel, layer);
            if listed == 0 {
                return Extent::Whole;
            }
            let (found, joiners) = self.sort_out::<WIDE>(listed);
            if (self.len + found) as u64 > cap.states || found > cap.layer_width {
                self.len += found;
                return Extent::TooLarge;
            }
            self.enter::<WIDE>(kernel, board, found, layer);
            self.join::<WIDE>(joiners);
            if layer >> 10 != self.len >> 10 {
                watch::pulse();
            }
            (layer, steps) = (self.len, steps + 1);
            (self.len, self.layer_width) = (layer + found, self.layer_width.max(found));
        }
    }

    #[inline(always)]
    fn make_room<const WIDE: bool>(&mut self, states: usize) {
        if self.low.len() < states {
            for words in [&mut self.low, &mut self.high, &mut self.steps] {
                grow(words, states);
            }
        }
        self.links.make_room::<WIDE>(states, self.len);
    }

    /// Lists the leads out of the last layer, and returns how many there are.
    #[inline(always)]
    fn list_onward<const WIDE: bool>(&mut self, kernel: impl Kernel, layer: usize) -> usize {
        let mut listed = 0;
        for part in watch::parts(layer..self.len) {
            grow(&mut self.queue, listed + part.len() * 2 * self.panels + STEPS);
            let (queue, came_by) =
                (&mut self.queue[..], &self.frontier.came_by[part.start - layer..]);
            for ((state, steps), came_by) in part.clone().zip(&self.steps[part]).zip(came_by) {
                let out = queue[listed..].first_chunk_mut().expect("it was grown");
                listed += kernel.list::<WIDE>(steps & !came_by, Lead::<WIDE>::new(state, 0).0, out);
            }
        }
        listed
    }

    /// Sorts the listed leads into finders and joiners, and returns how many there are of each.
    /// Those that lose their slot to another arrangement go round again, with another hash.
    #[inline(always)]
    fn sort_out<const WIDE: bool>(&mut self, mut listed: usize) -> (usize, usize) {
        let Frontier { table, ends, finders, joiners, .. } = &mut self.frontier;
        let slots = (listed * if listed < 1 << 10 { 4 } else { 2 }).next_power_of_two();
        grow(table, slots);
        ends.iter_mut().take(1 + usize::from(WIDE)).for_each(|words| grow(words, listed));
        grow(finders, listed);
        grow(joiners, listed);
        let (table, finders, joiners) =
            (&mut table[..slots], &mut finders[..listed], &mut joiners[..listed]);
        let (lows, highs) = (&self.low[..self.len], &self.high[..self.len]);
        let (mut found, mut joined, mut factor) = (0, 0, GOLDEN);
        while listed > 0 {
            let leads = &mut self.queue[..listed];
            let slot_of = |[low, high]: [u64; 2]| {
                let mixed = low.wrapping_add(high.wrapping_mul(0xd6e8_feb8_6659_fd93));
                (mixed.wrapping_mul(factor) >> (64 - slots.trailing_zeros())) as usize
            };
            let [end_lows, end_highs] = ends;
            let (end_lows, end_highs) =
                (&mut end_lows[..listed], &mut end_highs[..if WIDE { listed } else { 0 }]);
            for part in watch::parts(0..listed) {
                for at in part.start..part.end.min(listed) {
                    let end = end_of::<WIDE>(leads[at], lows, highs);
                    (end_lows[at], table[slot_of(end)]) = (end[0], at as u32);
                    if WIDE {
                        end_highs[at] = end[1];
                    }
                }
            }
            let (end, mut lost) =
                (|at: usize| [end_lows[at], if WIDE { end_highs[at] } else { 0 }], 0);
            for part in watch::parts(0..listed) {
                for at in part.start..part.end.min(listed) {
                    // It is this one or a later one, so no lost lead has taken its place.
                    let last = table[slot_of(end(at))] as usize;
                    let (lead, [low, high]) = (leads[at], end(last));
                    if (low ^ end(at)[0]) | (high ^ end(at)[1]) != 0 {
                        leads[lost] = lead;
                        lost += 1;
                        continue;
                    }
                    (finders[found], joiners[joined]) = (lead, [lead, leads[last]]);
                    found += usize::from(at == last);
                    joined += usize::from(at != last);
                }
            }
            (listed, factor) = (lost, factor.wrapping_mul(GOLDEN));
        }
        (found, joined)
    }

    /// Enters the arrangements that were found from the layer that begins at `layer`.
    #[inline(always)]
    fn enter<const WIDE: bool>(
        &mut self,
        kernel: impl Kernel,
        board: &Board,
        found: usize,
        layer: usize,
    ) {
        let len = self.len;
        self.make_room::<WIDE>(len + found);
        let Frontier { taken, came_by, finders, .. } = &mut self.frontier;
        taken.swap(0, 1);
        let [taken, taken_before] = taken;
        grow(taken, found);
        grow(came_by, found);
        let (taken, came_by, finders) =
            (&mut taken[..found], &mut came_by[..found], &finders[..found]);
        let (lows, new_lows) = self.low[..len + found].split_at_mut(len);
        let (highs, new_highs) = self.high[..len + found].split_at_mut(len);
        let (steps, mut links) = (&mut self.steps[len..][..found], self.links.rows());
        let taken_before = &taken_before[..];
        for part in watch::parts(0..found) {
            for new in part.start..part.end.min(found) {
                let lead = Lead::<WIDE>(finders[new]);
                let (from, step) = (lead.from(), lead.step());
                let words = end_of::<WIDE>(finders[new], lows, highs);
                let (at, back) = (Arrangement::from_words(words), step ^ 1);
                taken[new] = taken_before[from - layer] ^ board.flip(back, at.stop(step / 2));
                steps[new] = kernel.free_steps::<WIDE>(board, at, taken[new]);
                (new_lows[new], came_by[new]) = (words[0], 1 << back);
                if WIDE {
                    new_highs[new] = words[1];
                }
                links.join(lead, len + new);
            }
        }
    }

    /// Links each joiner to where its finder ended.
    #[inline(always)]
    fn join<const WIDE: bool>(&mut self, joiners: usize) {
        let (mut links, came_by, len) =
            (self.links.rows(), &mut self.frontier.came_by[..], self.len);
        for part in watch::parts(0..joiners) {
            for joiner in &self.frontier.joiners[part] {
                let [lead, finder] = joiner.map(Lead::<WIDE>);
                let to = links.get(finder);
                came_by[to - len] |= 1 << (lead.step() ^ 1);
                links.join(lead, to);
            }
        }
    }
}
