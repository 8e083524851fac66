//! Solving a board: exactly where the budget allows, and else with the quick solver.

use levelmill_family::{Rules, Search, SolveOptions};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    Gates,
    core::{Board, Bytes, Core, bytes_of},
    metrics,
    puzzle::{Named, Puzzle},
    rules::{Move, State, normalised, play},
};

/// Finds by the rules the moves along a path of the core. It ends early if the two disagree.
pub fn witness(puzzle: &Puzzle, mut state: State, path: &[Bytes]) -> Vec<Move> {
    let step = |wanted: &Bytes| {
        let (chosen, next) = state.moves().find_map(|chosen| {
            let (next, _) = play(puzzle, &state, chosen).ok()?;
            (bytes_of(&normalised(puzzle, next.clone())) == *wanted).then_some((chosen, next))
        })?;
        state = next;
        Some(chosen)
    };
    path.iter().map_while(step).collect()
}

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
    let (mut core, board, budget) = (Core::default(), Board::new(puzzle), &mut Budget::unlimited());
    let mut facts = Vec::new();
    let (verdict, proven) = if options.quick {
        let verdict = core.quick(&board, options.max_states, budget);
        (verdict, false)
    } else {
        let exact = core.exact(&board, options.max_states, budget);
        match exact.verdict {
            Verdict::Unknown => {
                facts.push(("at_least", exact.rank.into()));
                (core.quick(&board, options.max_states, budget), false)
            }
            verdict => (verdict, true),
        }
    };
    if let Verdict::Solved(path) = &verdict {
        facts.push(("move_limit", metrics::move_limit(path.len() as u32).into()));
    } else if let Some(brick) = board.walled_in() {
        let reason = format!("{} can reach no gate that would take it", Named(brick));
        facts = vec![("reason", reason.into())];
    }
    if let Some(map) =
        options.map.then(|| core.map(&board, options.max_states, 0, budget)).flatten()
    {
        facts.push(("states", map.counts.states.into()));
        facts.extend(map.deepest.map(|deepest| ("deepest", deepest.into())));
        facts.push(("stuck", metrics::stuck_percent(map.counts).into()));
    }
    let verdict = verdict.map(|path| witness(puzzle, Gates::start(puzzle), &path));
    Search { verdict, proven, facts }
}

/// A shortest path from a state of play. If the start is too big to prove, no level claims the
/// fewest moves, so any path will do.
pub fn solve_from(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<Move>> {
    let (mut core, budget) = (Core::default(), &mut Budget::unlimited());
    let board = Board::new(puzzle).starting_at(bytes_of(state));
    let mut verdict = core.exact(&board, max_states, budget).verdict;
    if verdict == Verdict::Unknown
        && (*state == Gates::start(puzzle)
            || core.exact(&Board::new(puzzle), max_states, budget).verdict == Verdict::Unknown)
    {
        verdict = core.quick(&board, max_states, budget);
    }
    verdict.map(|path| witness(puzzle, state.clone(), &path))
}
