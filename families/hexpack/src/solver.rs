//! Solving any valid puzzle with the core, for `solve` and for hints.

use levelmill_family::{Rules, Search, SolveOptions};
use levelmill_kit::verdict::Verdict;

use crate::{
    Hexpack,
    core::{Board, Solver},
    metrics::{self, Scorecard},
    puzzle::Puzzle,
    rules::{Move, State},
};

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<Vec<Move>> {
    let game = metrics::bot_moves(puzzle);
    let bot = Scorecard::of(puzzle, &game);
    let density = puzzle.grid().density(puzzle.pieces().len() as u64);
    let mut facts = vec![(metrics::DENSITY, density.into())];
    if bot.cleared {
        facts.push((metrics::BOT_TURNS, bot.turns.into()));
        facts.push((metrics::BLIND_STREAK, bot.blind_streak.into()));
        facts.push((metrics::RELEASE, bot.release.into()));
    }
    if options.quick && bot.cleared {
        return Search { verdict: Verdict::Solved(game), proven: false, facts };
    }
    let verdict = solve_from(puzzle, &Hexpack::start(puzzle), options.max_states);
    Search::exact(verdict, facts)
}

/// A shortest path from a state of play.
pub fn solve_from(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<Move>> {
    let board = Board::in_play(puzzle, state);
    Solver::default().turns(&board, max_states).map(|turns| board.moves(puzzle, &turns))
}
