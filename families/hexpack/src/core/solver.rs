//! The fewest turns, breadth first.
//!
//! Taking a piece off never hurts. So a state is dominated by one with the same way out and a
//! subset of its pieces, reached no later, and just a handful of states a turn are worth keeping.

use levelmill_kit::{verdict::Verdict, watch};

use super::{Board, Cells, way_out_after};
use crate::grid::{Heading, Turn};

#[derive(Clone, Copy)]
struct Node {
    left: Cells,
    /// Its index in `parents`.
    step: u32,
    depth: u32,
}

/// Scratch memory, which each search starts by clearing.
#[derive(Default)]
pub struct Solver {
    /// For each way out, the states that no other dominates. The newest come last.
    fronts: [Vec<Node>; 6],
    /// For each state but the start, the step before it and the turn from there.
    parents: Vec<(u32, Turn)>,
    states: u64,
}

const START: u32 = u32::MAX;

impl Solver {
    pub fn depth(&mut self, board: &Board, max_states: u64) -> Verdict<u32> {
        self.fronts.iter_mut().for_each(Vec::clear);
        self.parents.clear();
        self.states = 0;
        let left = board.sweep(board.pieces(), board.way_out);
        if left.is_empty() {
            return Verdict::Solved(0);
        }
        self.fronts[board.way_out.index()].push(Node { left, step: START, depth: 0 });
        let mut depth = 0;
        loop {
            // A turn changes the parity of the way out, so a layer never disturbs its own fronts.
            let parity = (board.way_out.index() + depth as usize) % 2;
            let before = self.states;
            for way_out in [0, 2, 4].map(|even| Heading::ALL[even + parity]) {
                for position in (0..self.fronts[way_out.index()].len()).rev() {
                    let node = self.fronts[way_out.index()][position];
                    if node.depth != depth {
                        break;
                    }
                    self.states += 1;
                    watch::pulse_at(self.states as usize);
                    if self.expand(board, node, way_out) {
                        return self.solved(parity, depth, before, max_states);
                    }
                }
            }
            if self.states > max_states {
                return Verdict::Unknown;
            }
            if self.states == before {
                return Verdict::Unsolvable;
            }
            depth += 1;
        }
    }

    /// The last layer counts in full, so that the verdict does not depend on the order in it.
    fn solved(&mut self, parity: usize, depth: u32, before: u64, max_states: u64) -> Verdict<u32> {
        let nodes = self.fronts.iter().skip(parity).step_by(2).flatten();
        self.states = before + nodes.filter(|node| node.depth == depth).count() as u64;
        if self.states > max_states { Verdict::Unknown } else { Verdict::Solved(depth + 1) }
    }

    /// Returns whether one of the two turns clears the board.
    #[inline]
    fn expand(&mut self, board: &Board, node: Node, way_out: Heading) -> bool {
        for turn in Turn::BOTH {
            let way_out = way_out_after(way_out, turn);
            let left = board.sweep(node.left, way_out);
            let front = &mut self.fronts[way_out.index()];
            if front.iter().any(|known| known.left.is_within(left)) {
                continue;
            }
            front.retain(|known| !left.is_within(known.left));
            front.push(Node { left, step: self.parents.len() as u32, depth: node.depth + 1 });
            self.parents.push((node.step, turn));
            if left.is_empty() {
                return true;
            }
        }
        false
    }

    /// A shortest list of turns.
    pub fn turns(&mut self, board: &Board, max_states: u64) -> Verdict<Vec<Turn>> {
        self.depth(board, max_states).map(|_| {
            let earlier = |&(step, _): &(u32, Turn)| self.parents.get(step as usize).copied();
            let steps = std::iter::successors(self.parents.last().copied(), earlier);
            let mut turns: Vec<_> = steps.map(|(_, turn)| turn).collect();
            turns.reverse();
            turns
        })
    }

    /// What the last search cost.
    pub fn ticks(&self, board: &Board) -> u64 {
        self.states * (5 + u64::from(board.pieces().count()) / 14)
    }
}
