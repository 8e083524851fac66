//! The metrics that come of following a game's solution, from its moves and its pictures.

use std::collections::BTreeSet;

use levelmill_family::{
    Metric,
    walkthrough::{
        Appeal, Choice, DIFFICULTY, FORCED_MOVES, IDLE_PIECES, REPEATED_MOVES, SAFE_MOVES, Turn,
        Walkthrough, turns,
    },
};
use levelmill_kit::{budget::Budget, graph::Graph, watch};

use super::{
    Defaults,
    puzzle::{Puzzle, Solution},
    rules::edges,
};
use crate::{Game, picture::Tile};

pub const METRICS: &[Metric] = &[DIFFICULTY, FORCED_MOVES, REPEATED_MOVES, IDLE_PIECES, SAFE_MOVES];

/// What two pictures and a list of moves cost.
const TURN_TICKS: u64 = 300;

/// A whole map, with each state's distance from a win.
pub struct Chart<'a, S> {
    graph: &'a Graph<S>,
    distances: Vec<Option<u32>>,
}

impl<'a, S: Eq + std::hash::Hash> Chart<'a, S> {
    pub fn new(graph: &'a Graph<S>, winnable: &[(u32, u32)]) -> Self {
        let mut distances = watch::filled(None, graph.states.len());
        winnable.iter().for_each(|&(state, distance)| distances[state as usize] = Some(distance));
        Self { graph, distances }
    }

    fn distance(&self, state: &S) -> Option<u32> {
        self.distances[self.graph.states.number(state)?]
    }

    /// States are numbered by their moves from the start, so the first lost one is the nearest.
    fn safe_moves(&self) -> u64 {
        let Some(lost) = self.distances.iter().position(Option::is_none) else { return u64::MAX };
        let layers = self.graph.layer_starts.partition_point(|&first| first as usize <= lost);
        layers.saturating_sub(2) as u64
    }
}

/// Without a chart, only the solution's own moves are known to be right.
pub fn measure<G: Game>(
    puzzle: &Puzzle<G>,
    solution: &Solution<G::Move>,
    chart: Option<&Chart<G::State>>,
    budget: &mut Budget,
) -> Vec<(&'static str, u64)> {
    let game = &puzzle.game;
    let tiles = |state: &G::State| BTreeSet::from_iter(game.picture(state).tiles);
    let pieces = |tiles: &BTreeSet<Tile>| BTreeSet::from_iter(tiles.iter().flat_map(|it| it.piece));
    let mut idle = pieces(&tiles(&game.start()));
    let (has_pieces, mut walkthrough) = (!idle.is_empty(), Walkthrough::default());
    let (mut earlier, mut depth) = (None, 0);
    for Turn { before, chosen, after } in turns::<Defaults<G>>(puzzle, solution) {
        budget.charge_gently(TURN_TICKS);
        depth += u64::from(game.cost(&before, &chosen));
        let (old, new) = (tiles(&before), tiles(&after));
        let action = [&old - &new, &new - &old];
        idle = &(&idle - &pieces(&action[0])) - &pieces(&action[1]);
        let (before, after) = (game.normalise(before), game.normalise(after));
        let (bound, left) = (game.lower_bound(&before), chart.and_then(|it| it.distance(&before)));
        let choice = |(next, cost): (G::State, u32)| {
            let onward = chart.and_then(|chart| chart.distance(&next)?.checked_add(cost));
            let is_right = next == after || (left.is_some() && onward == left);
            let appeal = Appeal::of(game.is_won(&next) || game.lower_bound(&next) < bound);
            (Some(&next) != earlier.as_ref()).then_some(Choice { appeal, is_right })
        };
        walkthrough.add(action, edges(game, &before).into_iter().filter_map(choice), budget);
        earlier = Some(before);
    }
    let mut metrics = Vec::from(walkthrough.metrics());
    metrics.extend(has_pieces.then_some((IDLE_PIECES.name, idle.len() as u64)));
    metrics.extend(chart.map(|chart| (SAFE_MOVES.name, chart.safe_moves().min(depth))));
    metrics.retain(|(name, _)| G::METRICS.iter().all(|own| own.name != *name));
    metrics
}
