//! Every state that a start leads to, with the moves between them and their costs.

use std::{collections::BTreeMap, hash::Hash};

use super::StateTable;
use crate::watch::{self, pulse_at};

/// Moves may outnumber `max_states` this many times, which bounds a graph's memory.
const MOVES_PER_STATE: u64 = 64;

/// States are numbered breadth first from the start, which is 0.
pub struct Graph<S> {
    pub states: StateTable<S>,
    pub links: Links,
    /// The first state at each number of moves from the start, and one past the last whole layer.
    pub layer_starts: Vec<u32>,
    /// False if it was cut short.
    pub is_whole: bool,
}

/// For each state, a list of others.
#[derive(Default)]
pub struct Links {
    ends: Vec<usize>,
    targets: Vec<u32>,
    /// Beside `targets`. Most games have no cost but 1, so the last run of those is left out.
    costs: Vec<u32>,
}

impl<S: Eq + Hash> Graph<S> {
    /// `edges` gives a state's neighbours with their costs, or `None` to stop.
    pub fn explore(
        start: S,
        max_states: u64,
        mut edges: impl FnMut(&S) -> Option<Vec<(S, u32)>>,
    ) -> Self {
        let (mut states, mut links) = (StateTable::watched(), Links::default());
        states.insert(start);
        let (mut layer_starts, mut at) = (vec![0], 0);
        while at < states.len() {
            if layer_starts.last() == Some(&(at as u32)) {
                layer_starts.push(states.len() as u32);
            }
            let Some(edges) = edges(&states[at]) else { break };
            for (next, cost) in edges {
                links.targets.push(states.insert(next).0 as u32);
                links.set_cost(links.targets.len() - 1, cost);
            }
            links.ends.push(links.targets.len());
            if (states.len() as u64).max(links.targets.len() as u64 / MOVES_PER_STATE) > max_states
            {
                break;
            }
            at += 1;
        }
        Self { is_whole: at == states.len(), states, links, layer_starts }
    }

    /// Each state that can reach a goal, with the least cost of that, nearest first. In a graph that
    /// was cut short, there may be more such states, and cheaper paths.
    pub fn distances(&self, is_goal: impl Fn(&S) -> bool) -> Vec<(u32, u32)> {
        let sources = self.links.reversed(self.states.len());
        let mut least = watch::filled(u32::MAX, self.states.len());
        let all = watch::parts(0..self.states.len()).flatten();
        let goals = Vec::from_iter(all.filter(|&at| is_goal(&self.states[at])).map(|at| at as u32));
        goals.iter().for_each(|&goal| least[goal as usize] = 0);
        let (mut queue, mut found) = (BTreeMap::from([(0u32, goals)]), Vec::new());
        while let Some((distance, layer)) = queue.pop_first() {
            for state in layer {
                if least[state as usize] < distance {
                    continue;
                }
                pulse_at(found.len());
                found.push((state, distance));
                for (source, cost) in sources.edges(state) {
                    let through = distance.saturating_add(cost);
                    if through < least[source as usize] {
                        least[source as usize] = through;
                        queue.entry(through).or_default().push(source);
                    }
                }
            }
        }
        found
    }
}

impl Links {
    /// The states that one move leads to.
    pub fn of(&self, state: u32) -> &[u32] {
        &self.targets[self.span(state)]
    }

    /// The same, each with its move's cost.
    pub fn edges(&self, state: u32) -> impl Iterator<Item = (u32, u32)> {
        self.span(state).map(|at| (self.targets[at], self.costs.get(at).copied().unwrap_or(1)))
    }

    fn span(&self, state: u32) -> std::ops::Range<usize> {
        let state = state as usize;
        let Some(&end) = self.ends.get(state) else { return 0..0 };
        state.checked_sub(1).map_or(0, |before| self.ends[before])..end
    }

    fn set_cost(&mut self, at: usize, cost: u32) {
        if cost != 1 {
            let len = self.costs.len().max(at + 1);
            watch::resize(&mut self.costs, len, 1);
            self.costs[at] = cost;
        }
    }

    /// The same links the other way round, by a counting sort.
    fn reversed(&self, states: usize) -> Self {
        let mut ends = watch::filled(0, states);
        for part in watch::parts(0..self.targets.len()) {
            self.targets[part].iter().for_each(|&target| ends[target as usize] += 1);
        }
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let targets = watch::filled(0, self.targets.len());
        let mut reversed = Self { ends, targets, costs: Vec::new() };
        for source in 0..self.ends.len() as u32 {
            pulse_at(source as usize);
            for (target, cost) in self.edges(source) {
                let at = reversed.ends[target as usize];
                reversed.ends[target as usize] += 1;
                reversed.targets[at] = source;
                reversed.set_cost(at, cost);
            }
        }
        reversed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges(state: &char) -> Option<Vec<(char, u32)>> {
        Some(match state {
            'a' => vec![('z', 9), ('b', 1), ('x', 1)],
            'b' => vec![('c', 0)],
            'c' => vec![('z', 2), ('b', 0)],
            _ => Vec::new(),
        })
    }

    #[test]
    fn distances_follow_costs_and_leave_out_dead_ends() {
        let graph = Graph::explore('a', 5, edges);
        let named = |(state, distance): (u32, u32)| (graph.states[state as usize], distance);
        let distances = graph.distances(|state| *state == 'z').into_iter().map(named);
        assert_eq!(Vec::from_iter(distances), [('z', 0), ('c', 2), ('b', 2), ('a', 3)]);
        let part = Graph::explore('a', 4, edges);
        assert!(graph.is_whole && !part.is_whole);
        assert_eq!(part.distances(|state| *state == 'z'), [(1, 0), (0, 9)]);
    }
}
