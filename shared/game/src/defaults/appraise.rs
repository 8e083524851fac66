//! Holding a game's puzzle to its chapter, and measuring it on its map.

use std::hash::Hash;

use levelmill_family::{Appraisal, Failure, Metric, OrFail, chapter::ChapterConfig, metrics_of};
use levelmill_kit::{budget::Budget, graph::Graph, limits, watch};

use super::{
    chapter::Settings,
    puzzle::{Puzzle, Solution},
    rules::after,
    search::{map, search},
    walkthrough::{self, Chart},
};
use crate::{Game, StateBudget};

const BRANCHING: &str = "branching";
const STATES: &str = "states";
const STUCK: &str = "stuck";
const SHORTEST_SOLUTIONS: &str = "shortest_solutions";

pub const METRICS: &[Metric] = &[
    Metric::new(BRANCHING, "legal moves at a step of the solution, on average"),
    Metric::new(STATES, "states in reach of the start; left out if too many to count"),
    Metric::new(STUCK, "percent of those states that cannot be won, rounded up"),
    Metric::new(SHORTEST_SOLUTIONS, "different solutions of the least depth"),
];

pub fn appraise<G: Game>(
    puzzle: &Puzzle<G>,
    config: &ChapterConfig<Settings<G>>,
    budget: &mut Budget,
) -> Result<Appraisal<Solution<G::Move>>, Failure> {
    let game = &puzzle.game;
    if !config.authored {
        game.check(&config.settings.0)
            .map_err(|unmet| Failure::requirement(unmet.key, unmet.cause))?;
    }
    let (start, max_states) = (game.start(), config.max_states);
    let (verdict, _) = StateBudget::run(budget, max_states, |budget| game.solve(&start, budget));
    let solution = Solution(verdict.or_fail(max_states)?);
    let mut measured = vec![(BRANCHING, branching(game, &solution.0))];
    match StateBudget::run(budget, max_states, |budget| map(game, budget)).0 {
        Some(graph) => {
            let distances = graph.distances(|state| game.is_won(state));
            measured.extend(from_map(&graph, &distances));
            let chart = Chart::new(&graph, &distances);
            measured.extend(walkthrough::measure(puzzle, &solution, Some(&chart), budget));
        }
        // The proof runs the default search, and only a whole map shows that it will finish.
        None => {
            _ = StateBudget::run(budget, max_states, |budget| search(game, &start, budget))
                .0
                .or_fail(max_states)?;
            measured.extend(walkthrough::measure(puzzle, &solution, None, budget));
        }
    }
    let own = METRICS
        .iter()
        .chain(G::METRICS)
        .filter_map(|&Metric { name, .. }| Some((name, game.measure(name, &solution.0)?)));
    let metrics = metrics_of(measured.into_iter().chain(own));
    Ok(Appraisal { solution, proven: true, metrics })
}

fn branching<G: Game>(game: &G, solution: &[G::Move]) -> u64 {
    let states = solution.iter().scan(game.start(), |state, chosen| {
        Some(std::mem::replace(state, after(game, state, chosen)?))
    });
    let (moves, steps): (usize, _) =
        (states.map(|state| game.moves(&state).len()).sum(), solution.len());
    ((moves + steps / 2) / steps.max(1)) as u64
}

fn from_map<S: Eq + Hash>(graph: &Graph<S>, distances: &[(u32, u32)]) -> Vec<(&'static str, u64)> {
    let (states, winnable) = (graph.states.len() as u64, distances.len() as u64);
    let mut metrics = vec![(STATES, states), (STUCK, (100 * (states - winnable)).div_ceil(states))];
    metrics.extend(shortest_solutions(graph, distances).map(|count| (SHORTEST_SOLUTIONS, count)));
    metrics
}

/// `None` if a move is free, since free moves can make them endless.
fn shortest_solutions<S>(graph: &Graph<S>, distances: &[(u32, u32)]) -> Option<u64> {
    // Each state's distance and its number of shortest solutions, filled in from the wins outwards.
    let mut known = watch::filled((u32::MAX, 0), graph.states.len());
    for (turn, &(state, distance)) in distances.iter().enumerate() {
        watch::pulse_at(turn);
        let mut count = u64::from(graph.links.of(state).is_empty());
        for (next, cost) in graph.links.edges(state) {
            let (onward, solutions) = known[next as usize];
            if cost == 0 {
                return None;
            } else if onward.checked_add(cost) == Some(distance) {
                count = limits::COUNT.min(count + solutions);
            }
        }
        known[state as usize] = (distance, count);
    }
    Some(known[0].1)
}
