//! Spreads distances from the open arrangements, along the links and with no hashing.
//!
//! All stops of one panel along a free stretch are one move apart. A walk along such a line
//! marks it as walked at each arrangement that it passes, so each line is walked once.

use levelmill_kit::watch;

use super::{
    Map,
    board::{Kernel, STEPS},
    grow,
    links::Lead,
};

const STATES_PER_PULSE: usize = 1 << 13;
/// Marks an arrangement that no walk has come to, where a box has no step of this number.
const UNREACHED: u64 = 1 << 63;

impl Map {
    /// The greatest distance, if the box opens at all.
    #[inline(always)]
    pub(super) fn spread<const WIDE: bool>(
        &mut self,
        kernel: impl Kernel,
        open: u8,
    ) -> Option<u32> {
        let len = self.len;
        grow(&mut self.order, len + 1);
        grow(&mut self.distance, len);
        grow(&mut self.unwalked, len);
        let (order, distance) = (&mut self.order[..=len], &mut self.distance[..len]);
        let mut reached = 0;
        for (state, low) in self.low[..len].iter().enumerate() {
            order[reached] = state as u32;
            reached += usize::from(low & 7 == u64::from(open));
        }
        if reached == 0 {
            return None;
        }
        let (unwalked, steps) = (&mut self.unwalked[..len], &self.steps[..len]);
        for part in watch::parts(0..len) {
            for (unwalked, steps) in unwalked[part.clone()].iter_mut().zip(&steps[part]) {
                *unwalked = steps | if WIDE { 0 } else { UNREACHED };
            }
        }
        let (links, stride) = (self.links.rows(), 2 * self.panels);
        let (mut layer, mut depth) = (0, 0);
        while reached < len {
            if layer / STATES_PER_PULSE != reached / STATES_PER_PULSE {
                watch::pulse();
            }
            let mut listed = 0;
            for part in watch::parts(layer..reached) {
                grow(&mut self.queue, listed + part.len() * stride + STEPS);
                let queue = &mut self.queue[..];
                for &state in &order[part] {
                    let steps = std::mem::take(&mut unwalked[state as usize]);
                    distance[state as usize] = depth;
                    let out = queue[listed..].first_chunk_mut().expect("it was grown");
                    listed +=
                        kernel.list::<WIDE>(steps, Lead::<WIDE>::new(state as usize, 0).0, out);
                    kernel.fetch(links.address::<WIDE>(state as usize));
                }
            }
            (layer, depth) = (reached, depth + 1);
            // Each round takes every walk one stop farther, and keeps those that can go on.
            while listed > 0 {
                let (walks, mut kept) = (&mut self.queue[..listed], 0);
                // In a loop of their own, the cache misses overlap.
                for part in watch::parts(0..listed) {
                    for walk in &mut walks[part] {
                        let lead = Lead::<WIDE>(*walk);
                        *walk = Lead::<WIDE>::new(links.get(lead), lead.step()).0;
                    }
                }
                for at in 0..listed {
                    let walk = Lead::<WIDE>(walks[at]);
                    let (to, step) = (walk.from(), walk.step());
                    let onward = unwalked[to];
                    let is_new = if WIDE { onward == steps[to] } else { onward >= UNREACHED };
                    unwalked[to] = onward
                        & if WIDE { OTHER_LINES[step] } else { OTHER_LINES[step] & !UNREACHED };
                    (order[reached], walks[kept]) = (to as u32, walk.0);
                    reached += usize::from(is_new);
                    kept += (onward >> step & 1) as usize;
                }
                listed = kept;
            }
        }
        order[layer..len].iter().for_each(|&state| distance[state as usize] = depth);
        self.farthest = layer;
        Some(depth)
    }
}

/// For each step, the steps of all other panels.
static OTHER_LINES: [u64; STEPS] = {
    let mut lines = [0; STEPS];
    let mut step = 0;
    while step < STEPS {
        lines[step] = !(3 << (step & !1));
        step += 1;
    }
    lines
};
