//! A room's map: every state that can be solved, found by pulling boxes off their goals.
//!
//! A layer is worked in batches, one stage at a time. No stage branches on whether a state is new,
//! since that branch would be mispredicted half of the time.

use std::ops::Range;

use levelmill_kit::{bits::ones, budget::Budget, grid::Direction, watch};

use super::{Cells, Room, cells::LANES, vector};

/// The states that are expanded together.
const BATCH: usize = 128;
const STATES_PER_PULSE: usize = 1 << 12;
const LEAST_SLOTS: usize = 1 << 10;
/// Up to this many slots the table is kept sparse, so that a probe seldom takes a second step.
const SPARSE_SLOTS: usize = 1 << 15;
const LAYER_TICKS: u64 = 20;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position<C> {
    pub boxes: C,
    /// Where the player can walk.
    pub region: C,
}

#[derive(Default)]
pub struct Map<C> {
    /// The first `len` are the map, nearest to solved first. Each has its slot in the table.
    states: Vec<Position<C>>,
    slots: Vec<u32>,
    len: usize,
    /// For each depth, the number of states up to and including it.
    layer_ends: Vec<u32>,
    /// One slot for each set of boxes, with all its regions together, so that a state that was seen
    /// before is known without a flood. A `StateTable` would need the region first.
    table: Vec<Position<C>>,
    /// The part of the table that is in use, a power of two.
    table_len: usize,
    usual_len: usize,
    /// The boxes and the player after each pull of a batch.
    pulls: Vec<(C, C)>,
    /// The player and the open floor after each pull that led somewhere new.
    players: Vec<C>,
    open: Vec<C>,
    /// The states of each slot as a chain, once [`Self::index`] has been called.
    heads: Vec<u32>,
    chain: Vec<u32>,
}

impl<C: Cells> Map<C> {
    /// Maps a room with at least one goal. It gives up, and returns false, as soon as the states
    /// up to some depth outnumber what `most_states` allows for that depth.
    pub fn explore(
        &mut self,
        room: Room<C>,
        most_states: &dyn Fn(u32) -> usize,
        budget: &mut Budget,
    ) -> bool {
        let whole = vector::spread(self, room, most_states);
        budget.charge(self.len as u64 * C::TICKS / 4 + self.layer_ends.len() as u64 * LAYER_TICKS);
        whole
    }

    pub fn states(&self) -> &[Position<C>] {
        &self.states[..self.len]
    }

    pub fn deepest(&self) -> u32 {
        self.layer_ends.len() as u32 - 1
    }

    /// The numbers of the states at this depth.
    pub fn layer(&self, depth: u32) -> Range<usize> {
        let start = depth.checked_sub(1).map_or(0, |above| self.layer_ends[above as usize]);
        start as usize..self.layer_ends[depth as usize] as usize
    }

    pub fn depth_of(&self, state: usize) -> u32 {
        self.layer_ends.partition_point(|&end| end as usize <= state) as u32
    }

    /// Makes [`Self::find`] work on this map.
    pub fn index(&mut self) {
        if !self.chain.is_empty() {
            return;
        }
        watch::resize(&mut self.heads, self.table.len(), NONE);
        for part in watch::parts(0..self.len) {
            self.slots[part].iter().for_each(|&slot| self.heads[slot as usize] = NONE);
        }
        for part in watch::parts(0..self.len) {
            for (state, &slot) in (part.start as u32..).zip(&self.slots[part]) {
                self.chain.push(std::mem::replace(&mut self.heads[slot as usize], state));
            }
        }
    }

    /// The number of a state, if it can be solved.
    pub fn find(&self, boxes: C, player: C) -> Option<usize> {
        let slot = probe(&self.table[..self.table_len], boxes);
        let mut state = self.table[slot].region.meets(player).then(|| self.heads[slot])? as usize;
        while !self.states[state].region.meets(player) {
            state = self.chain[state] as usize;
        }
        Some(state)
    }

    #[inline(always)]
    pub(super) fn spread(&mut self, room: Room<C>, most_states: &dyn Fn(u32) -> usize) -> bool {
        let most_pulls = 4 * room.goals.count() as usize;
        self.begin(room);
        let mut done = 0;
        while done < self.len {
            let end = self.len;
            self.layer_ends.push(end as u32);
            let most = most_states(self.layer_ends.len() as u32);
            while done < end {
                let batch = done..end.min(done + BATCH);
                if done / STATES_PER_PULSE != batch.end / STATES_PER_PULSE {
                    watch::pulse();
                }
                done = batch.end;
                let scratch = batch.len() * most_pulls + LANES;
                if self.pulls.len() < scratch {
                    self.pulls.resize(scratch, Default::default());
                    self.players.resize(scratch, C::default());
                    self.open.resize(scratch, C::default());
                }
                let mut listed = self.pull(batch.clone(), Direction::Left, 0);
                listed = self.pull(batch.clone(), Direction::Up, listed);
                listed = self.pull(batch.clone(), Direction::Right, listed);
                listed = self.pull(batch, Direction::Down, listed);
                let kept = self.sift(room.floor, listed);
                self.make_room(kept);
                self.admit(room.floor, kept);
                if self.len > end && self.len > most {
                    return false;
                }
            }
        }
        true
    }

    /// Forgets the last map, and enters the solved states.
    fn begin(&mut self, room: Room<C>) {
        self.empty_table();
        // A climb's maps are of similar sizes. A table no larger than they need stays in the cache.
        self.usual_len = (3 * self.usual_len + self.len) / 4;
        self.len = 0;
        self.layer_ends.clear();
        self.chain.clear();
        self.resize_table((6 * self.usual_len).clamp(LEAST_SLOTS, SPARSE_SLOTS));
        let open = room.floor & !room.goals;
        self.make_room(open.count() as usize);
        let slot = probe(&self.table[..self.table_len], room.goals);
        self.table[slot] = Position { boxes: room.goals, region: open };
        let mut rest = open;
        while !rest.is_empty() {
            let region = rest.only_first().flood(open);
            rest = rest ^ region;
            self.states[self.len] = Position { boxes: room.goals, region };
            self.slots[self.len] = slot as u32;
            self.len += 1;
        }
    }

    fn empty_table(&mut self) {
        let table = &mut self.table[..];
        for part in watch::parts(0..self.len) {
            self.slots[part].iter().for_each(|&slot| table[slot as usize] = Position::default());
        }
    }

    /// Makes room for this many more states.
    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        let most = self.len + more;
        if most >= self.states.len() {
            watch::resize(&mut self.states, most + most / 4 + 1, Position::default());
            watch::resize(&mut self.slots, self.states.len(), 0);
        }
        if most * 4 > self.table_len * 3
            || (self.len * 3 > self.table_len && self.table_len < SPARSE_SLOTS)
        {
            self.resize_table((most * 4 / 3 + 1).max(self.table_len * 2));
        }
    }

    fn resize_table(&mut self, slots: usize) {
        self.table_len = slots.next_power_of_two();
        if self.table_len > self.table.len() {
            // The old table goes first, so that the two are never held together.
            self.table = Vec::new();
            watch::resize(&mut self.table, self.table_len, Position::default());
        } else {
            self.empty_table();
        }
        let table = &mut self.table[..self.table_len];
        for part in watch::parts(0..self.len) {
            for (state, home) in self.states[part.clone()].iter().zip(&mut self.slots[part]) {
                let slot = probe(table, state.boxes);
                table[slot] =
                    Position { boxes: state.boxes, region: table[slot].region | state.region };
                *home = slot as u32;
            }
        }
    }

    /// Adds the batch's pulls in one direction to the `listed` ones, and returns the new count.
    #[inline(always)]
    fn pull(&mut self, batch: Range<usize>, direction: Direction, listed: usize) -> usize {
        let (back, pulls) = (direction.opposite(), &mut self.pulls[..]);
        let mut end = listed;
        // At first an entry holds a state's boxes and those of them that can be pulled.
        for &Position { boxes, region } in &self.states[batch] {
            let movable = boxes & (region & region.step(back)).step(back);
            pulls[end] = (boxes, movable);
            end += usize::from(!movable.is_empty());
        }
        let mut done = listed;
        while done < end {
            let (boxes, movable) = pulls[done];
            let from = movable.only_first();
            let to = from.step(direction);
            pulls[end] = (boxes, movable ^ from);
            end += usize::from(movable != from);
            pulls[done] = (boxes ^ from ^ to, to.step(direction));
            done += 1;
        }
        end
    }

    /// Keeps the pulls that lead to no known state, and returns how many they are.
    #[inline(always)]
    fn sift(&mut self, floor: C, listed: usize) -> usize {
        let (table, mut kept) = (&self.table[..self.table_len], 0);
        for pulls in self.pulls[..listed].chunks(64) {
            let mut fresh = 0u64;
            for &(boxes, player) in pulls.iter().rev() {
                fresh = fresh << 1 | u64::from(!table[probe(table, boxes)].region.meets(player));
            }
            let room = self.players[kept..].iter_mut().zip(&mut self.open[kept..]);
            for (at, (player, open)) in ones(fresh).map(|at| at as usize).zip(room) {
                (*player, *open) = (pulls[at].1, floor ^ pulls[at].0);
                kept += 1;
            }
        }
        kept
    }

    /// Finds the regions of the kept pulls, and enters each state once.
    #[inline(always)]
    fn admit(&mut self, floor: C, kept: usize) {
        self.players[kept..kept + LANES].fill(C::default());
        let lanes = self.players.as_chunks_mut().0.iter_mut().zip(self.open.as_chunks().0);
        for (players, open) in lanes.take(kept.div_ceil(LANES)) {
            C::flood_each(players, open);
        }
        let (table, mut homes, mut len) = (&mut self.table[..self.table_len], [0; 64], self.len);
        for (regions, open) in self.players[..kept].chunks(64).zip(self.open[..kept].chunks(64)) {
            let mut fresh = 0u64;
            for (at, ((&region, &open), home)) in
                regions.iter().zip(open).zip(&mut homes).enumerate()
            {
                let boxes = floor ^ open;
                let slot = probe(table, boxes);
                let seen = table[slot].region;
                table[slot] = Position { boxes, region: seen | region };
                *home = slot as u32;
                fresh |= u64::from(!seen.meets(region)) << at;
            }
            let room = self.states[len..].iter_mut().zip(&mut self.slots[len..]);
            for (at, (state, slot)) in ones(fresh).map(|at| at as usize).zip(room) {
                (*state, *slot) =
                    (Position { boxes: floor ^ open[at], region: regions[at] }, homes[at]);
                len += 1;
            }
        }
        self.len = len;
    }
}

/// The slot that holds these boxes, or the empty one where they belong.
#[inline(always)]
fn probe<C: Cells>(table: &[Position<C>], boxes: C) -> usize {
    let mut slot = (boxes.mix() >> (64 - table.len().trailing_zeros())) as usize;
    // All sets have equally many boxes, so only the same one and the empty one lie within ours.
    while table[slot].boxes.meets(!boxes) {
        slot = (slot + 1) & (table.len() - 1);
    }
    slot
}

#[cfg(test)]
mod tests {
    use levelmill_testkit::property;

    use super::*;
    use crate::{
        core::{Narrow, Setup},
        tests::random_puzzle,
    };

    #[test]
    fn the_vector_path_and_the_portable_one_give_the_same_map() {
        let (mut chosen, mut portable) = (Map::default(), Map::default());
        property(200, |rng| {
            let puzzle = random_puzzle(rng);
            let room = Setup::<Narrow>::of(&puzzle).unwrap().room;
            assert!(vector::spread(&mut chosen, room, &|_| usize::MAX));
            assert!(portable.spread(room, &|_| usize::MAX));
            assert_eq!(chosen.states(), portable.states());
        });
    }
}
