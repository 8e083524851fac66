//! Best-first search for a path that clears a board: A*, exact or weighted.

use levelmill_kit::{graph::StateTable, verdict::Verdict, watch::pulse_at};

use super::{
    board::Board,
    estimates::Estimates,
    packed::{Bytes, Packed},
    restart,
};

/// A state's rank is `moves` × its moves so far + `estimate` × its estimate.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub moves: usize,
    pub estimate: usize,
}

#[derive(Clone, Debug)]
pub struct SearchResult {
    /// The state after each move, with identical bricks in order.
    pub verdict: Verdict<Vec<Bytes>>,
    /// The rank of the last state taken. In the exact search, no path is shorter than this.
    pub rank: u32,
    pub states: u64,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    moves: u32,
}

#[derive(Default)]
pub struct AStar {
    nodes: Vec<Node>,
    /// The open list, by rank: a state's number and its moves. Each bucket is a stack, so that ties
    /// go to the deeper state.
    waiting: Vec<Vec<[u32; 2]>>,
    moves_seen: u64,
}

impl AStar {
    pub fn moves_seen(&self) -> u64 {
        self.moves_seen
    }

    /// No state is ever pruned, so running out of them shows that the board cannot be cleared.
    pub fn search<const W: usize, const PLAIN: bool>(
        &mut self,
        table: &mut StateTable<Packed<W>>,
        board: &Board,
        (estimates, weights): (&Estimates, Weights),
        max_states: u64,
    ) -> SearchResult {
        let (start, bricks) = (board.first(), board.brick_mask());
        restart(table, start);
        self.nodes.clear();
        self.nodes.push(Node { parent: 0, moves: 0 });
        self.waiting.iter_mut().for_each(Vec::clear);
        self.moves_seen = 0;
        let mut rank = weights.estimate * estimates.total(start);
        self.wait(rank, [0, 0]);
        let mut successors = [Packed::EMPTY; 128];
        let is_exact = weights.moves == weights.estimate;
        let mut turn = 0;
        let verdict = 'search: loop {
            pulse_at(turn);
            turn += 1;
            if start.masked(bricks) == Packed::EMPTY {
                break Verdict::Solved(Vec::new());
            }
            let Some(bucket) = self.waiting.get_mut(rank) else { break Verdict::Unsolvable };
            let Some([parent, moves]) = bucket.pop() else {
                rank += 1;
                continue;
            };
            if self.nodes[parent as usize].moves < moves {
                continue;
            }
            if table.len() as u64 > max_states {
                break Verdict::Unknown;
            }
            let count = board.successors::<W, PLAIN>(table[parent as usize], &mut successors);
            self.moves_seen += count as u64;
            table.prefetch(&successors[..count]);
            let node = Node { parent, moves: moves + 1 };
            for &next in &successors[..count] {
                let (number, is_new) = table.insert(next);
                if is_new {
                    self.nodes.push(node);
                } else if is_exact && node.moves < self.nodes[number].moves {
                    self.nodes[number] = node;
                } else {
                    continue;
                }
                if next.masked(bricks) == Packed::EMPTY {
                    break 'search Verdict::Solved(self.path_to(number, table));
                }
                let own =
                    weights.moves * node.moves as usize + weights.estimate * estimates.total(next);
                self.wait(own, [number as u32, node.moves]);
                rank = rank.min(own);
            }
        };
        SearchResult { verdict, rank: rank as u32, states: table.len() as u64 }
    }

    #[inline(always)]
    fn wait(&mut self, rank: usize, entry: [u32; 2]) {
        if self.waiting.len() <= rank {
            self.waiting.resize_with(rank + 1, Vec::new);
        }
        self.waiting[rank].push(entry);
    }

    fn path_to<const W: usize>(
        &self,
        mut number: usize,
        table: &StateTable<Packed<W>>,
    ) -> Vec<Bytes> {
        let mut path = Vec::with_capacity(self.nodes[number].moves as usize);
        while number != 0 {
            path.push(table[number].bytes());
            number = self.nodes[number].parent as usize;
        }
        path.reverse();
        path
    }
}
