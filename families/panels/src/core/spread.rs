//! Spreads distances from the open arrangements, along the links and with no hashing.
//!
//! All stops of one panel along a free stretch are one move apart. A walk along such a line
//! marks it as walked at each arrangement that it passes, so each line is walked once.

use levelmill_kit::watch;

use super::{
    Map,
    board::{Kernel, STEPS},
    grow,
};

pub const UNREACHED: u32 = u32::MAX;
const STATES_PER_PULSE: usize = 1 << 13;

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
        let (order, distance) = (&mut self.order[..=len], &mut self.distance[..len]);
        let mut reached = 0;
        for (state, (low, distance)) in self.low.iter().zip(&mut *distance).enumerate() {
            let is_open = low & 7 == u64::from(open);
            *distance = if is_open { 0 } else { UNREACHED };
            order[reached] = state as u32;
            reached += usize::from(is_open);
        }
        if reached == 0 {
            return None;
        }
        self.unwalked.clear();
        for part in watch::parts(0..len) {
            self.unwalked.extend_from_slice(&self.steps[part]);
        }
        let (unwalked, links, stride) = (&mut self.unwalked[..len], &self.links[..], self.stride);
        let (mut layer, mut depth) = (0, 0);
        while reached < len {
            if layer / STATES_PER_PULSE != reached / STATES_PER_PULSE {
                watch::pulse();
            }
            let mut listed = 0;
            for &state in &order[layer..reached] {
                let steps = std::mem::take(&mut unwalked[state as usize]);
                grow(&mut self.queue, listed + STEPS);
                let out = self.queue[listed..].first_chunk_mut().expect("it was grown");
                kernel.list::<WIDE>(steps, state * STEPS as u32, out);
                listed += steps.count_ones() as usize;
            }
            (layer, depth) = (reached, depth + 1);
            // Each round takes every walk one stop farther, and keeps those that can go on.
            while listed > 0 {
                let walks = &mut self.queue[..listed];
                // In a loop of their own, the cache misses overlap.
                for part in watch::parts(0..listed) {
                    for walk in &mut walks[part] {
                        let (from, step) = (*walk as usize / STEPS, *walk as usize % STEPS);
                        *walk = links[from * stride + step] * STEPS as u32 + step as u32;
                    }
                }
                grow(&mut self.onward, listed);
                listed = 0;
                let going_on = &mut self.onward[..];
                for &walk in &*walks {
                    let (to, step) = (walk as usize / STEPS, walk as usize % STEPS);
                    let (known, onward) = (distance[to], unwalked[to]);
                    distance[to] = known.min(depth);
                    order[reached] = to as u32;
                    reached += usize::from(known == UNREACHED);
                    unwalked[to] = onward & !(3 << (step & !1));
                    going_on[listed] = walk;
                    listed += (onward >> step & 1) as usize;
                }
                std::mem::swap(&mut self.queue, &mut self.onward);
            }
        }
        self.farthest = layer;
        Some(depth)
    }
}
