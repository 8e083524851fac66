//! Best-first search for a way to clear a board: A*, exact or weighted.

use levelmill_kit::verdict::Verdict;

use super::{
    board::Board,
    estimates::Estimates,
    packed::{Bytes, Packed},
    table::Table,
};

/// A state waits under `moves` × its moves so far + `estimate` × its estimate.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    pub moves: usize,
    pub estimate: usize,
}

#[derive(Clone, Debug)]
pub struct Route {
    /// The state after each move, with identical bricks in order.
    pub verdict: Verdict<Vec<Bytes>>,
    /// The rank of the last state taken. In the exact search, no route is shorter than this.
    pub rank: u32,
    pub states: u64,
}

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    moves: u32,
}

#[derive(Default)]
pub struct Router {
    nodes: Vec<Node>,
    /// By rank: a state's number and its moves. The latest is taken first, which dives for the end.
    waiting: Vec<Vec<[u32; 2]>>,
    moves_seen: u64,
}

impl Router {
    pub fn moves_seen(&self) -> u64 {
        self.moves_seen
    }

    /// No state is ever pruned, so running out of them shows that the board cannot be cleared.
    pub fn route<const W: usize, const PLAIN: bool>(
        &mut self,
        table: &mut Table<W>,
        board: &Board,
        (estimates, weights): (&Estimates, Weights),
        max_states: u64,
    ) -> Route {
        let (start, bricks) = (board.first(), board.brick_mask());
        table.restart(start);
        self.nodes.clear();
        self.nodes.push(Node { parent: 0, moves: 0 });
        self.waiting.iter_mut().for_each(Vec::clear);
        self.moves_seen = 0;
        let mut rank = weights.estimate * estimates.total(start);
        self.wait(rank, [0, 0]);
        let mut successors = [Packed::EMPTY; 128];
        let is_exact = weights.moves == weights.estimate;
        let verdict = 'search: loop {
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
            if table.states.len() as u64 > max_states {
                break Verdict::Unknown;
            }
            table.make_room();
            let count =
                board.successors::<W, PLAIN>(table.states[parent as usize], &mut successors);
            self.moves_seen += count as u64;
            table.warm(&successors[..count]);
            let node = Node { parent, moves: moves + 1 };
            for &next in &successors[..count] {
                let (number, is_new) = table.number(next);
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
        Route { verdict, rank: rank as u32, states: table.states.len() as u64 }
    }

    #[inline(always)]
    fn wait(&mut self, rank: usize, entry: [u32; 2]) {
        if self.waiting.len() <= rank {
            self.waiting.resize_with(rank + 1, Vec::new);
        }
        self.waiting[rank].push(entry);
    }

    fn path_to<const W: usize>(&self, mut number: usize, table: &Table<W>) -> Vec<Bytes> {
        let mut path = Vec::with_capacity(self.nodes[number].moves as usize);
        while number != 0 {
            path.push(table.states[number].bytes());
            number = self.nodes[number].parent as usize;
        }
        path.reverse();
        path
    }
}
