//! A level's map by the plain rules: every state that play can reach, and its distance from the end.

use std::{
    fmt,
    hash::{BuildHasher, Hash},
};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

use super::Play;
use crate::json::Json;

/// The distance of a state that no way leads on from.
const LOST: u32 = u32::MAX;
/// A map's moves may outnumber `max_states` this many times, which bounds its memory.
const MOVES_PER_STATE: u64 = 64;

/// A name for a folded state. It holds within one run of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(u64);

/// States are numbered from the start, which is 0, outwards.
pub struct Map {
    /// False if it was cut short. Then `layers` count from the start, and not from the end.
    pub is_whole: bool,
    /// The states at each distance.
    pub layers: Vec<Vec<u32>>,
    /// The states from which the level cannot be solved.
    pub lost: Vec<u32>,
    /// The states along the solution, as far as the map goes.
    pub way: Vec<u32>,
    pub spots: Vec<Spot>,
    links: Links,
}

/// Every state from which a level can be solved, by the fewest moves that it takes.
pub struct Distances {
    pub layers: Vec<Vec<Json>>,
    /// How many more states play can reach.
    pub lost: usize,
}

/// For each state, a list of others.
#[derive(Default)]
struct Links {
    ends: Vec<usize>,
    targets: Vec<u32>,
}

pub(super) struct Explored<F: Play> {
    states: IndexSet<F::State, FxBuildHasher>,
    links: Links,
    /// The first state at each distance from the start, and one past the last whole layer.
    layer_starts: Vec<u32>,
    is_whole: bool,
}

impl<F: Play> Explored<F> {
    pub fn new(puzzle: &F::Puzzle, max_states: u64) -> Self {
        let mut states = IndexSet::from_iter([F::fold(puzzle, &F::start(puzzle))]);
        let (mut links, mut layer_starts) = (Links::default(), vec![0]);
        let mut at = 0;
        while at < states.len() {
            if layer_starts.last() == Some(&(at as u32)) {
                layer_starts.push(states.len() as u32);
            }
            for next in Self::onward(puzzle, &states[at]) {
                links.targets.push(states.insert_full(next).0 as u32);
            }
            links.ends.push(links.targets.len());
            if (states.len() as u64).max(links.targets.len() as u64 / MOVES_PER_STATE) > max_states
            {
                return Self { states, links, layer_starts, is_whole: false };
            }
            at += 1;
        }
        Self { states, links, layer_starts, is_whole: true }
    }

    /// Where depth stops counting before play ends, the map ends at the first way out. Past that,
    /// loose pieces have more states than anybody can chart.
    fn onward(puzzle: &F::Puzzle, state: &F::State) -> Vec<F::State> {
        let is_out = |state: &F::State| F::is_goal(puzzle, state) && !F::is_solved(puzzle, state);
        let mut neighbours = if is_out(state) { Vec::new() } else { F::neighbours(puzzle, state) };
        if neighbours.iter().any(is_out) {
            neighbours.retain(is_out);
        }
        neighbours
    }

    /// The map's state for one that a move leads to. It may list a goal in another form.
    fn find(&self, puzzle: &F::Puzzle, from: u32, state: &F::State) -> Option<u32> {
        let is_goal = |at: &u32| F::is_goal(puzzle, &self.states[*at as usize]);
        let other = || self.links.of(from).iter().copied().find(is_goal);
        let same = self.states.get_index_of(&F::fold(puzzle, state)).map(|at| at as u32);
        same.or_else(|| other().filter(|_| F::is_goal(puzzle, state)))
    }

    /// The states by distance from the end, and the lost ones.
    fn spread(&self, puzzle: &F::Puzzle) -> (Vec<Vec<u32>>, Vec<u32>) {
        let sources = self.links.reversed();
        let mut distances = vec![LOST; self.states.len()];
        let all = || 0..self.states.len() as u32;
        let mut layer: Vec<_> =
            all().filter(|&state| F::is_goal(puzzle, &self.states[state as usize])).collect();
        layer.iter().for_each(|&goal| distances[goal as usize] = 0);
        let mut layers = Vec::new();
        while !layer.is_empty() {
            let mut farther = Vec::new();
            for &source in layer.iter().flat_map(|&state| sources.of(state)) {
                if distances[source as usize] == LOST {
                    distances[source as usize] = layers.len() as u32 + 1;
                    farther.push(source);
                }
            }
            layers.push(std::mem::replace(&mut layer, farther));
        }
        (layers, all().filter(|&state| distances[state as usize] == LOST).collect())
    }

    pub fn into_map(self, puzzle: &F::Puzzle, witness: &[F::Move]) -> Map {
        let (layers, lost) = if self.is_whole {
            self.spread(puzzle)
        } else {
            let layers = self.layer_starts.windows(2).map(|ends| (ends[0]..ends[1]).collect());
            (layers.collect(), Vec::new())
        };
        let (mut way, mut state) = (vec![0], F::start(puzzle));
        for chosen in witness {
            let Ok(step) = F::apply(puzzle, &state, chosen) else { break };
            state = step.state;
            if step.cost > 0 {
                let Some(at) = self.find(puzzle, way[way.len() - 1], &state) else { break };
                way.push(at);
            }
        }
        let spots = self.states.iter().map(Spot::of).collect();
        Map { is_whole: self.is_whole, layers, lost, way, spots, links: self.links }
    }

    pub fn into_distances(self, puzzle: &F::Puzzle) -> Option<Distances> {
        let (layers, lost) = self.is_whole.then(|| self.spread(puzzle))?;
        let listed = |state: &u32| F::listed(puzzle, &self.states[*state as usize]);
        let layers = layers.iter().map(|layer| layer.iter().map(listed).collect()).collect();
        Some(Distances { layers, lost: lost.len() })
    }
}

impl Map {
    /// The states that one move leads to.
    pub fn neighbours(&self, state: u32) -> &[u32] {
        self.links.of(state)
    }
}

impl Links {
    fn of(&self, state: u32) -> &[u32] {
        let state = state as usize;
        let Some(&end) = self.ends.get(state) else { return &[] };
        &self.targets[state.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    /// The same links the other way round, by a counting sort.
    fn reversed(&self) -> Self {
        let mut ends = vec![0; self.ends.len()];
        self.targets.iter().for_each(|&target| ends[target as usize] += 1);
        ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut targets = vec![0; self.targets.len()];
        for source in 0..self.ends.len() as u32 {
            for &target in self.of(source) {
                targets[ends[target as usize]] = source;
                ends[target as usize] += 1;
            }
        }
        Self { ends, targets }
    }
}

impl Spot {
    pub(super) fn of(folded: &impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(folded))
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", self.0)
    }
}

impl Serialize for Spot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
