//! Counting a board's states and its stuck ones, in far less memory than its map would take.

use levelmill_kit::watch::{self, pulse_at};

use super::{Estimates, board::Board, packed::Packed, state_set::StateSet};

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
        board: &Board,
        max_states: u64,
    ) -> Option<StateCounts> {
        let (mut set, mut states) = (StateSet::new(), vec![board.first()]);
        set.insert(states[0]);
        self.moves_seen = 0;
        let mut successors = [Packed::EMPTY; 128];
        let (mut done, mut layer_ends) = (0, vec![1]);
        while let Some(&state) = states.get(done) {
            pulse_at(done);
            if layer_ends.last() == Some(&done) {
                layer_ends.push(states.len());
            }
            let count = board.successors::<W, PLAIN>(state, &mut successors);
            set.prefetch(&successors[..count]);
            let mut new = 0;
            for at in 0..count {
                let next = successors[at % 128];
                successors[new % 128] = next;
                new += usize::from(set.insert(next));
            }
            states.extend_from_slice(&successors[..new]);
            self.moves_seen += count as u64;
            if states.len() as u64 > max_states {
                return None;
            }
            done += 1;
        }
        set.number_all();
        let is_clearable = clearable::<W, PLAIN>(&states, &set, board);
        let stuck = is_clearable.iter().filter(|&&is_clearable| !is_clearable).count() as u64;
        let mut suspects = watch::parts(0..if stuck > 0 { done } else { 0 }).flatten();
        let nearest = suspects.find(|&at| !is_clearable[set.number(states[at])]);
        self.safe_moves = nearest.map_or(u32::MAX, |nearest| {
            layer_ends.partition_point(|&end| end <= nearest).saturating_sub(1) as u32
        });
        Some(StateCounts { states: done as u64, stuck })
    }
}

/// The states by the moves that their bricks would need alone, and then the last found first.
fn nearest_first<const W: usize>(
    states: &[Packed<W>],
    board: &Board,
) -> impl Iterator<Item = Packed<W>> {
    let (estimates, mut buckets) = (Estimates::exit_table(board), Vec::<Vec<Packed<W>>>::new());
    for (turn, &state) in states.iter().rev().enumerate() {
        pulse_at(turn);
        let estimate = estimates.total(state);
        buckets.resize_with(buckets.len().max(estimate + 1), Vec::new);
        buckets[estimate].push(state);
    }
    buckets.into_iter().flatten()
}

/// Flags the clearable states, by number. Taken nearest first, most have a move to one that is
/// already known to be clearable. Only the others keep their reverse edges, along which the flag
/// spreads when a successor turns out to be clearable.
fn clearable<const W: usize, const PLAIN: bool>(
    states: &[Packed<W>],
    set: &StateSet<W>,
    board: &Board,
) -> Vec<bool> {
    let (mut is_clearable, bricks) = (watch::filled(false, states.len()), board.brick_mask());
    let (mut last_waiter, mut waiters) =
        (watch::filled(NONE, states.len()), Vec::<[u32; 2]>::new());
    let (mut successors, mut numbers, mut newly_clearable) =
        ([Packed::EMPTY; 128], Vec::new(), Vec::new());
    let mut spread = 0;
    for (turn, state) in nearest_first(states, board).enumerate() {
        pulse_at(turn);
        let (from, count) =
            (set.number(state), board.successors::<W, PLAIN>(state, &mut successors));
        numbers.clear();
        let found = state.masked(bricks) == Packed::EMPTY
            || successors[..count].iter().any(|&next| {
                let to = set.number(next);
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
