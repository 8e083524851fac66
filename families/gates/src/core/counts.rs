//! Counting a board's states and its stuck ones, in far less memory than its map would take.

use levelmill_kit::{
    graph::StateTable,
    watch::{self, pulse_at},
};

use super::{board::Board, packed::Packed, restart};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateCounts {
    pub states: u64,
    /// The states from which the board cannot be cleared.
    pub stuck: u64,
}

#[derive(Default)]
pub struct Counter {
    pub moves_seen: u64,
    /// The most moves from the start of the last count that cannot get stuck.
    pub safe_moves: u32,
}

impl Counter {
    pub fn count<const W: usize, const PLAIN: bool>(
        &mut self,
        table: &mut StateTable<Packed<W>>,
        board: &Board,
        max_states: u64,
    ) -> Option<StateCounts> {
        restart(table, board.first());
        self.moves_seen = 0;
        let mut successors = [Packed::EMPTY; 128];
        let (mut done, mut layer_ends) = (0, vec![1]);
        while let Some(&state) = table.get(done) {
            pulse_at(done);
            if layer_ends.last() == Some(&done) {
                layer_ends.push(table.len());
            }
            let count = board.successors::<W, PLAIN>(state, &mut successors);
            table.prefetch(&successors[..count]);
            for &next in &successors[..count] {
                table.insert(next);
            }
            self.moves_seen += count as u64;
            if table.len() as u64 > max_states {
                return None;
            }
            done += 1;
        }
        let is_clearable = clearable::<W, PLAIN>(table, board);
        let stuck = (0..done).filter(|&state| !is_clearable[state]);
        self.safe_moves = stuck.clone().next().map_or(u32::MAX, |nearest| {
            layer_ends.partition_point(|&end| end <= nearest).saturating_sub(1) as u32
        });
        Some(StateCounts { states: done as u64, stuck: stuck.count() as u64 })
    }
}

/// Flags the clearable states. Going from the last state to the first, most have a move to one that is
/// already known to be clearable. Only the others keep their reverse edges, along which the flag
/// spreads when a successor turns out to be clearable.
fn clearable<const W: usize, const PLAIN: bool>(
    table: &mut StateTable<Packed<W>>,
    board: &Board,
) -> Vec<bool> {
    let (states, bricks) = (table.len(), board.brick_mask());
    let mut is_clearable = Vec::with_capacity(states);
    for part in watch::parts(0..states) {
        is_clearable.extend(table[part].iter().map(|state| state.masked(bricks) == Packed::EMPTY));
    }
    let (mut last_waiter, mut waiters) = (watch::filled(NONE, states), Vec::<[u32; 2]>::new());
    let (mut successors, mut numbers, mut newly_clearable) =
        ([Packed::EMPTY; 128], Vec::new(), Vec::new());
    let mut spread = 0;
    for from in (0..states).rev() {
        pulse_at(from);
        let count = board.successors::<W, PLAIN>(table[from], &mut successors);
        numbers.clear();
        let found = successors[..count].iter().any(|&next| {
            let (to, _) = table.insert(next);
            numbers.push(to);
            is_clearable[to]
        });
        if found {
            newly_clearable.push(from);
        } else {
            for &to in &numbers {
                let before = std::mem::replace(&mut last_waiter[to], waiters.len() as u32);
                waiters.push([from as u32, before]);
            }
        }
        while let Some(state) = newly_clearable.pop() {
            pulse_at(spread);
            spread += 1;
            is_clearable[state] = true;
            let mut waiter = std::mem::replace(&mut last_waiter[state], NONE);
            while let Some(&[other, before]) = waiters.get(waiter as usize) {
                newly_clearable.extend((!is_clearable[other as usize]).then_some(other as usize));
                waiter = before;
            }
        }
    }
    is_clearable
}
