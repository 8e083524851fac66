//! Evaluates up to 256 additions to a box in one search of its map.
//!
//! A new panel, wall or pin, or a shorter groove, only takes arrangements and moves away. So each
//! can be one bit of a bit-parallel breadth-first search from the open arrangements, over the links
//! that are already there. The last layer that has a bit is the depth of the deepest map that its
//! addition leaves.

use levelmill_kit::{bits::ones, budget::Budget, watch};

use super::{
    Map,
    bits::{Bits, WORDS},
    grow, with_kernel,
};
use crate::puzzle::{LID, MOST_PANELS};

/// The additions on trial, a bit each. A new panel has a bit for each of its stops.
#[derive(Default)]
pub struct Trials {
    pub present: Bits,
    /// For each panel and stop: the trials that it rules out while it stands there, and the new
    /// pins that are then locked.
    pub barred: [[Bits; 8]; MOST_PANELS],
    /// For each panel, the trials that pin it.
    pub pinning: [Bits; MOST_PANELS],
    /// For each word, how many bits apart a new panel's stops are.
    pub pitch: Bits,
    /// The stops that a new panel can slide to from the stop before.
    pub joined: Bits,
}

/// An arrangement that is as far from open as a trial gets.
#[derive(Clone, Copy)]
pub struct Finding {
    pub word: usize,
    pub bit: u8,
    pub depth: u32,
    pub state: usize,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The trials that allow this arrangement. A new pin allows all of them.
    fits: Bits,
    unseen: Bits,
    /// The trials that get here in the next layer.
    arriving: Bits,
}

#[derive(Clone, Copy, Default)]
struct Hop {
    to: u32,
    panel: u8,
    /// 1 if it starts a slide, and 0 if it goes on from the hop before.
    starts: u8,
}

#[derive(Default)]
pub struct Sweep {
    nodes: Vec<Node>,
    /// For each arrangement, the new pins that are released there.
    released: Vec<Bits>,
    hops: Vec<Hop>,
    /// Where each arrangement's hops begin.
    first_hop: Vec<u32>,
    layer: Vec<(usize, Bits)>,
    next: Vec<u32>,
    /// In rising depth.
    pub findings: Vec<Finding>,
}

impl Sweep {
    /// Needs only the links of the map. Trials that get past `most_moves` are not reported.
    pub fn run(
        &mut self,
        map: &Map,
        trials: &Trials,
        open: u8,
        most_moves: u32,
        budget: &mut Budget,
    ) {
        with_kernel!(|_| self.search(map, trials, open, most_moves, budget));
    }

    #[inline(always)]
    fn search(
        &mut self,
        map: &Map,
        trials: &Trials,
        open: u8,
        most_moves: u32,
        budget: &mut Budget,
    ) {
        let mut waiting = self.prepare(map, trials, open);
        let (mut alive, mut visits) = (Bits::default(), 0);
        self.findings.clear();
        self.layer.clear();
        for depth in 0.. {
            let next = &self.next[..waiting];
            let living = next
                .iter()
                .fold(Bits::default(), |all, &state| all | self.nodes[state as usize].arriving);
            self.report(alive & !living, depth);
            if waiting == 0 || depth > most_moves {
                break;
            }
            alive = living;
            self.layer.clear();
            for &state in &self.next[..waiting] {
                let arriving = std::mem::take(&mut self.nodes[state as usize].arriving);
                self.layer.push((state as usize, arriving));
            }
            if visits >> 13 != (visits + waiting) >> 13 {
                watch::pulse();
            }
            visits += waiting;
            waiting = self.advance(trials);
        }
        budget.charge(200 + 6 * map.states() as u64 + 5 * visits as u64);
    }

    /// Lists the open arrangements as the next layer, and returns how many there are.
    #[inline(always)]
    fn prepare(&mut self, map: &Map, trials: &Trials, open: u8) -> usize {
        let (states, panels) = (map.states(), map.panels);
        let pins = trials.pinning.iter().fold(Bits::default(), |all, &pins| all | pins);
        grow(&mut self.nodes, states);
        grow(&mut self.released, states);
        grow(&mut self.next, states + 1);
        grow(&mut self.first_hop, states + 1);
        let (mut waiting, mut hops) = (0, 0);
        for state in 0..states {
            watch::pulse_at(state);
            let at = map.arrangement(state);
            let mut barred = !trials.present;
            for (panel, stops) in trials.barred.iter().enumerate().take(panels) {
                barred = barred | stops[usize::from(at.stop(panel))];
            }
            let fits = !barred | pins;
            let is_open = at.stop(LID) == open;
            let arriving = if is_open { fits } else { Bits::default() };
            self.nodes[state] = Node { fits, unseen: fits & !arriving, arriving };
            self.released[state] = !barred;
            self.next[waiting] = state as u32;
            waiting += usize::from(is_open);
            // A box has fewer moves than this: each panel has at most six.
            grow(&mut self.hops, hops + 6 * MOST_PANELS);
            let mut last_step = usize::MAX;
            for (step, to) in map.hops(state) {
                let starts = u8::from(step != last_step);
                self.hops[hops] = Hop { to: to as u32, panel: (step / 2) as u8, starts };
                (hops, last_step) = (hops + 1, step);
            }
            self.first_hop[state + 1] = hops as u32;
        }
        waiting
    }

    /// Makes every move from the layer, and returns the size of the next.
    #[inline(always)]
    fn advance(&mut self, trials: &Trials) -> usize {
        let (nodes, next) = (&mut self.nodes[..], &mut self.next[..]);
        let mut waiting = 0;
        for &(state, here) in &self.layer {
            let slid = slide_new_panels(here, nodes[state].fits, trials);
            nodes[state].reach(slid, state as u32, next, &mut waiting);
            let (locked, mut moving) = (here & !self.released[state], here);
            for hop in
                &self.hops[self.first_hop[state] as usize..self.first_hop[state + 1] as usize]
            {
                let node = &mut nodes[hop.to as usize];
                let starting = Bits([u64::from(hop.starts).wrapping_neg(); WORDS]);
                let pinned = locked & trials.pinning[usize::from(hop.panel) % MOST_PANELS];
                moving = (moving | here & starting) & !pinned & node.fits;
                node.reach(moving, hop.to, next, &mut waiting);
            }
        }
        waiting
    }

    /// Notes the trials that did not get from the layer before to `depth`.
    #[inline(always)]
    fn report(&mut self, mut dead: Bits, depth: u32) {
        for &(state, here) in &self.layer {
            if !dead.any() {
                break;
            }
            for (word, bits) in (dead & here).0.into_iter().enumerate() {
                for bit in ones(bits) {
                    self.findings.push(Finding { word, bit: bit as u8, depth: depth - 1, state });
                }
            }
            dead = dead & !here;
        }
    }
}

impl Node {
    #[inline(always)]
    fn reach(&mut self, trials: Bits, state: u32, next: &mut [u32], waiting: &mut usize) {
        let new = trials & self.unseen;
        next[*waiting] = state;
        *waiting += usize::from(new.any() & !self.arriving.any());
        self.arriving = self.arriving | new;
        self.unseen = self.unseen & !trials;
    }
}

/// Every stop that a new panel can slide to, by doubling the distance three times.
#[inline(always)]
fn slide_new_panels(from: Bits, fits: Bits, trials: &Trials) -> Bits {
    let mut pitch = trials.pitch;
    let mut clear = fits & fits.up(pitch) & trials.joined;
    let (mut forth, mut back) = (from, from);
    for _ in 0..3 {
        forth = forth | forth.up(pitch) & clear;
        back = back | (back & clear).down(pitch);
        clear = clear & clear.up(pitch);
        pitch = pitch.up(Bits([1; WORDS]));
    }
    forth | back
}
