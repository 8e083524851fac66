//! All the shortest solutions from one state, as a graph that is far smaller than the map.

use levelmill_kit::{budget::Budget, watch};

use super::{Cells, Map, Position};
use crate::{
    puzzle::{Cell, DIRECTIONS, Push},
    stats::{Link, SolutionStats},
};

const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
pub struct SolutionGraph<C> {
    /// The start first, and the others in the order that they are reached.
    nodes: Vec<Position<C>>,
    /// The number that each node has in the map.
    states: Vec<u32>,
    /// The solved nodes are this one and those after it.
    first_solved: u32,
    links: Vec<Link>,
    node_of_state: Vec<u32>,
    arrivals: Vec<C>,
}

impl<C: Cells> SolutionGraph<C> {
    /// Follows every push that leads one nearer to solved. The map has been indexed.
    pub fn trace(&mut self, map: &Map<C>, start: usize, budget: &mut Budget) {
        for state in self.states.drain(..) {
            self.node_of_state[state as usize] = UNSEEN;
        }
        let states = self.node_of_state.len().max(map.states().len());
        watch::resize(&mut self.node_of_state, states, UNSEEN);
        self.nodes.clear();
        self.links.clear();
        self.node(map, start);
        let mut done = 0;
        for depth in (0..map.depth_of(start)).rev() {
            let (nearer, end) = (map.layer(depth), self.nodes.len());
            for before in done..end {
                watch::pulse_at(before);
                let Position { boxes, region } = self.nodes[before];
                for direction in DIRECTIONS {
                    for from in
                        (boxes & region.step(direction) & !boxes.step(direction.opposite())).each()
                    {
                        let to = from.step(direction);
                        let found = map.find(boxes ^ from ^ to, from);
                        if let Some(state) = found.filter(|state| nearer.contains(state)) {
                            let push = Push { from: from.first() as Cell, direction };
                            let (before, after) = (before as u32, self.node(map, state));
                            self.links.push(Link { before, after, push, to: to.first() as Cell });
                        }
                    }
                }
            }
            done = end;
        }
        self.first_solved = done as u32;
        budget.charge((map.states().len() as u64 / 32 + self.nodes.len() as u64) * C::TICKS);
    }

    fn node(&mut self, map: &Map<C>, state: usize) -> u32 {
        if self.node_of_state[state] == UNSEEN {
            self.node_of_state[state] = self.nodes.len() as u32;
            self.nodes.push(map.states()[state]);
            self.states.push(state as u32);
        }
        self.node_of_state[state]
    }

    /// Its pushes name cells by their index in the bitboard.
    pub fn stats(&self, budget: &mut Budget) -> SolutionStats {
        budget.charge(20 + 2 * self.links.len() as u64);
        SolutionStats::of(&self.links, self.nodes.len(), |node| node >= self.first_solved)
    }

    /// The same, with the pushes that are as good as the solution's.
    pub fn stats_with_alternatives(&self, budget: &mut Budget) -> SolutionStats {
        budget.charge(20 + 3 * self.links.len() as u64);
        let is_solved = |node| node >= self.first_solved;
        SolutionStats::with_alternatives(&self.links, self.nodes.len(), is_solved)
    }

    /// Where the player stands for the first push of one of the solutions.
    pub fn first_stance(&self) -> C {
        self.links.first().map_or(self.nodes[0].region.only_first(), |Link { push, .. }| {
            C::at(push.from.into()).step(push.direction.opposite())
        })
    }

    /// Whether some shortest solution keeps to `floor`. A box off it must stay where it is.
    pub fn keeps_to(&mut self, floor: C, player: C, budget: &mut Budget) -> bool {
        self.arrivals.clear();
        watch::resize(&mut self.arrivals, self.nodes.len(), C::default());
        self.arrivals[0] = player;
        let (mut farthest, mut floods) = (0, 1);
        for links in self.links.chunk_by(|a, b| a.before == b.before) {
            let node = links[0].before;
            if node > farthest {
                break;
            }
            let arrivals = self.arrivals[node as usize];
            if arrivals.is_empty() {
                continue;
            }
            let region = arrivals.flood(floor & !self.nodes[node as usize].boxes);
            floods += 1;
            watch::pulse_at(floods as usize);
            for &Link { after, push, to, .. } in links {
                let from = C::at(push.from.into());
                if (region.step(push.direction) & floor).meets(from)
                    && floor.meets(C::at(to.into()))
                {
                    self.arrivals[after as usize] = self.arrivals[after as usize] | from;
                    farthest = farthest.max(after);
                }
            }
        }
        budget.charge(floods * C::TICKS / 4);
        farthest >= self.first_solved
    }
}
