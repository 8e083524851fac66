//! A level's map by the plain rules: every state that play can reach, and its distance from the end.

use std::{
    fmt,
    hash::{BuildHasher, Hash},
};

use levelmill_family::Play;
use levelmill_kit::{
    graph::{Graph, Links},
    json::Json,
    limits,
};
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

/// A hash of a normalised state. It holds within one run of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(u64);

/// States are numbered from the start, which is 0, outwards.
pub struct Map {
    /// False if it was cut short. Then `layers` count moves from the start, and not depth to the end.
    pub is_whole: bool,
    /// The states at each distance.
    pub layers: Vec<Vec<u32>>,
    /// The states from which the level cannot be solved.
    pub lost: Vec<u32>,
    /// The states along the solution, as far as the map goes.
    pub path: Vec<u32>,
    pub spots: Vec<Spot>,
    links: Links,
}

/// Every state from which a level can be solved, by the fewest moves that it takes.
pub struct Distances {
    pub layers: Vec<Vec<Json>>,
    /// How many more states play can reach.
    pub lost: usize,
}

pub(crate) struct Explored<F: Play>(Graph<F::State>);

impl<F: Play> Explored<F> {
    pub fn new(puzzle: &F::Puzzle, max_states: u64) -> Self {
        let start = F::normalise(puzzle, &F::start(puzzle));
        let mut graph = Graph::explore(start, max_states, |state| Some(Self::edges(puzzle, state)));
        // There is a layer for every distance, so costs must not make that number huge.
        let is_dear = |state| graph.links.edges(state).any(|(_, cost)| cost > 1);
        if graph.is_whole && (0..graph.states.len() as u32).any(is_dear) {
            let farthest = graph.distances(|state| F::is_goal(puzzle, state)).pop();
            graph.is_whole = farthest.is_none_or(|(_, far)| u64::from(far) <= limits::DEPTH);
        }
        Self(graph)
    }

    /// Where depth stops counting before play ends, the map ends at the first way out. Past that,
    /// loose pieces have more states than anybody can chart.
    fn edges(puzzle: &F::Puzzle, state: &F::State) -> Vec<(F::State, u32)> {
        let is_out = |state: &F::State| F::is_goal(puzzle, state) && !F::is_solved(puzzle, state);
        let mut edges = if is_out(state) { Vec::new() } else { F::edges(puzzle, state) };
        if edges.iter().any(|(next, _)| is_out(next)) {
            edges.retain(|(next, _)| is_out(next));
        }
        edges
    }

    /// The map's state for one that a move leads to. It may list a goal in another form.
    fn find(&self, puzzle: &F::Puzzle, from: u32, state: &F::State) -> Option<u32> {
        let Graph { states, links, .. } = &self.0;
        let is_goal = |at: &u32| F::is_goal(puzzle, &states[*at as usize]);
        let other = || links.of(from).iter().copied().find(is_goal);
        let same = states.number(&F::normalise(puzzle, state)).map(|at| at as u32);
        same.or_else(|| other().filter(|_| F::is_goal(puzzle, state)))
    }

    /// The states by distance from the end, and the lost ones.
    fn layers(&self, puzzle: &F::Puzzle) -> (Vec<Vec<u32>>, Vec<u32>) {
        let (mut layers, mut is_lost) = (Vec::new(), vec![true; self.0.states.len()]);
        for (state, distance) in self.0.distances(|state| F::is_goal(puzzle, state)) {
            layers.resize(distance as usize + 1, Vec::new());
            layers[distance as usize].push(state);
            is_lost[state as usize] = false;
        }
        (layers, (0..is_lost.len() as u32).filter(|&state| is_lost[state as usize]).collect())
    }

    pub fn into_map(self, puzzle: &F::Puzzle, witness: &[F::Move]) -> Map {
        let (layers, lost) = if self.0.is_whole {
            self.layers(puzzle)
        } else {
            let layers = self.0.layer_starts.windows(2).map(|ends| (ends[0]..ends[1]).collect());
            (layers.collect(), Vec::new())
        };
        let (mut path, mut state) = (vec![0], F::start(puzzle));
        for chosen in witness {
            let Ok(step) = F::apply(puzzle, &state, chosen) else { break };
            state = step.state;
            if step.cost > 0 {
                let Some(at) = self.find(puzzle, path[path.len() - 1], &state) else { break };
                path.push(at);
            }
        }
        let Graph { states, links, is_whole, .. } = self.0;
        Map { is_whole, layers, lost, path, spots: states.iter().map(Spot::of).collect(), links }
    }

    pub fn into_distances(self, puzzle: &F::Puzzle) -> Option<Distances> {
        let (layers, lost) = self.0.is_whole.then(|| self.layers(puzzle))?;
        let listed = |state: &u32| F::listed(puzzle, &self.0.states[*state as usize]);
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

impl Spot {
    pub(crate) fn of(normalised: &impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(normalised))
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
