//! The default search: A* over normalised states. With no lower bound it is Dijkstra's, and with
//! equal costs it takes them breadth first.

use std::collections::BTreeMap;

use levelmill_family::{Search, SolveOptions};
use levelmill_kit::{
    graph::{Graph, StateTable},
    verdict::Verdict,
};

use super::{
    puzzle::{Puzzle, Solution},
    rules::{depth_of, edges},
};
use crate::{Game, StateBudget};

/// The cheapest known path to a state.
#[derive(Clone, Copy)]
struct Node {
    cost: u32,
    parent: u32,
}

pub fn search<G: Game>(
    game: &G,
    from: &G::State,
    budget: &mut StateBudget<'_>,
) -> Verdict<Vec<G::Move>> {
    if game.is_won(from) {
        return Verdict::Solved(Vec::new());
    }
    let mut states = StateTable::watched();
    states.insert(game.normalise(from.clone()));
    let mut nodes = vec![Node { cost: 0, parent: 0 }];
    // By cost plus lower bound. Within one bucket the newest goes first, which is nearest a win.
    let mut queue = BTreeMap::from([(0u32, vec![(0, 0)])]);
    let mut won: Option<usize> = None;
    _ = budget.spend(1);
    while let Some(mut bucket) = queue.first_entry()
        && won.is_none_or(|won| nodes[won].cost > *bucket.key())
    {
        let Some((at, cost)) = bucket.get_mut().pop() else {
            bucket.remove();
            continue;
        };
        if nodes[at as usize].cost < cost {
            continue;
        }
        let edges = edges(game, &states[at as usize]);
        budget.try_moves(edges.len());
        for (next, step) in edges {
            let ((next, is_new), cost) = (states.insert(next), cost.saturating_add(step));
            let node = Node { cost, parent: at };
            if is_new && !budget.spend(1) {
                return Verdict::Unknown;
            } else if is_new {
                nodes.push(node);
            } else if cost < nodes[next].cost {
                nodes[next] = node;
            } else {
                continue;
            }
            if !game.is_won(&states[next]) {
                let estimate = cost.saturating_add(game.lower_bound(&states[next]));
                queue.entry(estimate).or_default().push((next as u32, cost));
            } else if won.is_none_or(|won| cost < nodes[won].cost) {
                won = Some(next);
            }
        }
    }
    let Some(won) = won else { return Verdict::Unsolvable };
    let back = std::iter::successors(Some(won), |&at| Some(nodes[at].parent as usize));
    let path: Vec<_> = back.take_while(|&at| at != 0).map(|at| &states[at]).collect();
    witness(game, from.clone(), path.into_iter().rev()).map_or(Verdict::Unknown, Verdict::Solved)
}

/// The moves that follow a path of normalised states. They exist unless `normalise` is wrong.
fn witness<'a, G: Game>(
    game: &G,
    mut state: G::State,
    path: impl Iterator<Item = &'a G::State>,
) -> Option<Vec<G::Move>> {
    let step = |wanted: &G::State| {
        let leads_on = |(_, next): &(G::Move, G::State)| game.normalise(next.clone()) == *wanted;
        let moves = game.moves(&state).into_iter().filter(leads_on);
        let (chosen, next) = moves.min_by_key(|(chosen, _)| game.cost(&state, chosen))?;
        state = next;
        Some(chosen)
    };
    path.map(step).collect()
}

/// The states nearest the start, as many as the budget allows. Play ends at a win, but `past_wins`
/// goes on, to states that could be other starts.
pub fn explore<G: Game>(
    game: &G,
    past_wins: bool,
    budget: &mut StateBudget<'_>,
) -> Graph<G::State> {
    Graph::explore(game.normalise(game.start()), budget.max_states(), |state| {
        let edges = if past_wins || !game.is_won(state) { edges(game, state) } else { Vec::new() };
        budget.try_moves(edges.len());
        budget.spend(1).then_some(edges)
    })
}

/// Every state that play can reach, if the budget allows.
pub fn map<G: Game>(game: &G, budget: &mut StateBudget<'_>) -> Option<Graph<G::State>> {
    Some(explore(game, false, budget)).filter(|graph| graph.is_whole)
}

pub fn solve<G: Game>(
    Puzzle { game, .. }: &Puzzle<G>,
    options: &SolveOptions,
) -> Search<Solution<G::Move>> {
    let verdict =
        StateBudget::alone(options.max_states, |budget| game.solve(&game.start(), budget));
    let mut facts = Vec::new();
    if options.map
        && let Some(graph) = StateBudget::alone(options.max_states, |budget| map(game, budget))
    {
        let deepest =
            graph.distances(|state| game.is_won(state)).pop().map(|(_, distance)| distance);
        facts = vec![("states", graph.states.len().into()), ("deepest", deepest.into())];
    }
    Search::exact(verdict.map(Solution), facts)
}

/// Always the default search, so it is a second opinion only on a game that has its own solver.
pub fn reference_depth<G: Game>(Puzzle { game, .. }: &Puzzle<G>, max_states: u64) -> Verdict<u32> {
    match StateBudget::alone(max_states, |budget| search(game, &game.start(), budget)) {
        Verdict::Solved(moves) => depth_of(game, &moves).map_or(Verdict::Unknown, Verdict::Solved),
        other => other.map(|_| 0),
    }
}
