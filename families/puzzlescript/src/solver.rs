//! The answers to `solve` and to hints.

use levelmill_family::{Search, SolveOptions};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    core::{Limits, Program, Solver},
    language::Motion,
    puzzle::Puzzle,
    rules::{Phase, Refused, State},
};

pub fn spelled(keys: &[Motion]) -> String {
    keys.iter().map(|key| key.letter()).collect()
}

pub fn solve(puzzle: &Puzzle, options: &SolveOptions) -> Search<String> {
    let (board, mut solver) = (puzzle.board(), Solver::default());
    let program = Program::new(&puzzle.game, board.slots.iter().copied(), None);
    let limits = Limits { maps: options.map, ..Limits::within(options.max_states) };
    let report = solver.solve(&program, &board, limits, &mut Budget::unlimited());
    let mut facts =
        Vec::from_iter(report.verdict.clone().solved().map(|it| ("changes", it.changes.into())));
    if options.map {
        facts.push(("states", report.farthest.map(|_| report.states).into()));
        facts.push(("farthest", report.farthest.into()));
    }
    if report.verdict == Verdict::Unknown && report.states < options.max_states {
        facts.push(("reason", "its rules take too long".into()));
    }
    Search::exact(report.verdict.map(|_| spelled(&solver.keys())), facts)
}

pub fn solve_from(puzzle: &Puzzle, state: &State, max_states: u64) -> Verdict<Vec<char>> {
    match state.phase {
        Phase::Playing => {}
        Phase::Won => return Verdict::Solved(Vec::new()),
        Phase::Stalled(Refused::TooLong) => return Verdict::Unknown,
        Phase::Stalled(_) => return Verdict::Unsolvable,
    }
    let (level, mut solver) = (puzzle.board(), Solver::default());
    let program = Program::new(&puzzle.game, level.slots.iter().copied(), None);
    let boards = [&state.board(puzzle), &state.checkpoint(puzzle)];
    let report = solver.resume(&program, &level, boards, Limits::within(max_states));
    report.verdict.map(|_| solver.keys().into_iter().map(Motion::letter).collect())
}
