//! The whole map of a board: every state in reach, and its distance from clear.

use levelmill_kit::{
    graph::StateTable,
    watch::{self, pulse_at},
};

use super::{
    board::Board,
    counts::StateCounts,
    packed::{Bytes, LOOSE, Packed},
    restart,
};

const NONE: u32 = u32::MAX;
/// A map is also too big once it has this many moves for each state allowed.
const MOVES_PER_STATE: u64 = 20;
const MOST_MOVES: u64 = 100_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Map {
    pub counts: StateCounts,
    /// The greatest distance from clear, if the board can be cleared.
    pub deepest: Option<u32>,
    /// The start's own distance.
    pub depth: Option<u32>,
    /// Of the states that differ from the start only in where bricks stand, the farthest from
    /// clear that is within the depth asked for, and its distance.
    pub best_start: Option<(Bytes, u32)>,
}

#[derive(Default)]
pub struct Mapper {
    /// Moves cannot be undone, so the reverse edges are stored: for each state, the head of a
    /// linked list in `arrivals`.
    last_arrival: Vec<u32>,
    /// The state that a move comes from, and the arrival before it.
    arrivals: Vec<[u32; 2]>,
    distances: Vec<u32>,
    queue: Vec<u32>,
}

impl Mapper {
    pub fn moves_seen(&self) -> u64 {
        self.arrivals.len() as u64
    }

    pub fn map<const W: usize, const PLAIN: bool>(
        &mut self,
        table: &mut StateTable<Packed<W>>,
        board: &Board,
        max_states: u64,
        max_depth: u32,
    ) -> Option<Map> {
        self.explore::<W, PLAIN>(table, board, max_states)?;
        self.spread_from_clear(table, board.brick_mask());
        let start = table[0];
        let fixed = Packed::of(&start.bytes().map(|b| if b >= LOOSE { LOOSE } else { u8::MAX }));
        let mut from_farthest =
            self.queue.iter().rev().map(|&n| (table[n as usize], self.distances[n as usize]));
        Some(Map {
            counts: StateCounts {
                states: table.len() as u64,
                stuck: (table.len() - self.queue.len()) as u64,
            },
            deepest: self.queue.last().map(|&last| self.distances[last as usize]),
            depth: Some(self.distances[0]).filter(|&depth| depth != NONE),
            best_start: from_farthest
                .find(|&(state, depth)| {
                    depth <= max_depth && state.masked(fixed) == start.masked(fixed)
                })
                .map(|(state, depth)| (state.bytes(), depth)),
        })
    }

    fn explore<const W: usize, const PLAIN: bool>(
        &mut self,
        table: &mut StateTable<Packed<W>>,
        board: &Board,
        max_states: u64,
    ) -> Option<()> {
        restart(table, board.first());
        self.arrivals.clear();
        self.last_arrival.clear();
        self.last_arrival.push(NONE);
        let mut successors = [Packed::EMPTY; 128];
        let mut from = 0;
        while let Some(&state) = table.get(from) {
            pulse_at(from);
            let count = board.successors::<W, PLAIN>(state, &mut successors);
            for &next in &successors[..count] {
                let (to, is_new) = table.insert(next);
                let arrival = self.arrivals.len() as u32;
                let before = if is_new {
                    self.last_arrival.push(arrival);
                    NONE
                } else {
                    std::mem::replace(&mut self.last_arrival[to], arrival)
                };
                self.arrivals.push([from as u32, before]);
            }
            if table.len() as u64 > max_states
                || self.moves_seen() > MOST_MOVES.min(max_states * MOVES_PER_STATE)
            {
                return None;
            }
            from += 1;
        }
        Some(())
    }

    fn spread_from_clear<const W: usize>(&mut self, states: &[Packed<W>], bricks: Packed<W>) {
        self.distances.clear();
        watch::resize(&mut self.distances, states.len(), NONE);
        self.queue.clear();
        for (number, state) in states.iter().enumerate() {
            if state.masked(bricks) == Packed::EMPTY {
                self.distances[number] = 0;
                self.queue.push(number as u32);
            }
        }
        let mut done = 0;
        while let Some(&to) = self.queue.get(done) {
            pulse_at(done);
            let distance = self.distances[to as usize] + 1;
            let mut arrival = self.last_arrival[to as usize];
            while let Some(&[from, before]) = self.arrivals.get(arrival as usize) {
                if self.distances[from as usize] == NONE {
                    self.distances[from as usize] = distance;
                    self.queue.push(from);
                }
                arrival = before;
            }
            done += 1;
        }
    }
}
