//! Counting a board's states and its stuck ones, in far less memory than its map would take.

use super::{board::Board, packed::Packed, table::Table};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    pub states: u64,
    /// The states from which the board cannot be cleared.
    pub stuck: u64,
}

#[derive(Default)]
pub struct Counter {
    pub moves_seen: u64,
}

impl Counter {
    pub fn count<const W: usize, const PLAIN: bool>(
        &mut self,
        table: &mut Table<W>,
        board: &Board,
        max_states: u64,
    ) -> Option<Census> {
        table.restart(board.first());
        self.moves_seen = 0;
        let mut successors = [Packed::EMPTY; 128];
        let mut done = 0;
        while let Some(&state) = table.states.get(done) {
            table.make_room();
            let count = board.successors::<W, PLAIN>(state, &mut successors);
            table.warm(&successors[..count]);
            for &next in &successors[..count] {
                table.number(next);
            }
            self.moves_seen += count as u64;
            if table.states.len() as u64 > max_states {
                return None;
            }
            done += 1;
        }
        Some(Census { states: done as u64, stuck: stuck::<W, PLAIN>(table, board) })
    }
}

/// Taken last to first, most states have a move to one that is known to be clearable. Only the
/// moves of the others are kept, so that they can be told when one of their successors is.
fn stuck<const W: usize, const PLAIN: bool>(table: &mut Table<W>, board: &Board) -> u64 {
    let (states, bricks) = (table.states.len(), board.brick_mask());
    let mut is_clearable: Vec<_> =
        table.states.iter().map(|state| state.masked(bricks) == Packed::EMPTY).collect();
    let (mut last_waiter, mut waiters) = (vec![NONE; states], Vec::<[u32; 2]>::new());
    let (mut successors, mut numbers, mut told) = ([Packed::EMPTY; 128], Vec::new(), Vec::new());
    for from in (0..states).rev() {
        let count = board.successors::<W, PLAIN>(table.states[from], &mut successors);
        numbers.clear();
        let found = successors[..count].iter().any(|&next| {
            let (to, _) = table.number(next);
            numbers.push(to);
            is_clearable[to]
        });
        if found {
            told.push(from);
        } else {
            for &to in &numbers {
                let before = std::mem::replace(&mut last_waiter[to], waiters.len() as u32);
                waiters.push([from as u32, before]);
            }
        }
        while let Some(state) = told.pop() {
            is_clearable[state] = true;
            let mut waiter = std::mem::replace(&mut last_waiter[state], NONE);
            while let Some(&[other, before]) = waiters.get(waiter as usize) {
                told.extend((!is_clearable[other as usize]).then_some(other as usize));
                waiter = before;
            }
        }
    }
    is_clearable.iter().filter(|&&is_clearable| !is_clearable).count() as u64
}
