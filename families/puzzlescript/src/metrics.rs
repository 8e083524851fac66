//! The numbers that a level carries.

use levelmill_family::{
    Metric, Metrics, Rules, metrics_of,
    walkthrough::{Appeal, Choice, DIFFICULTY, FORCED_MOVES, REPEATED_MOVES, Walkthrough},
};
use levelmill_kit::budget::Budget;

use crate::{PuzzleScript, core::Report, language::Motion, puzzle::Puzzle, rules::Stepper};

pub const CHANGES: &str = "changes";
pub const STATES: &str = "states";
pub const CELLS: &str = "cells";

pub const ALL: &[Metric] = &[
    Metric::new(
        CHANGES,
        "the fewest moves of a shortest solution that do more than move the player",
    ),
    Metric::new(STATES, "the states that are nearer to the start than the win is"),
    Metric::new(CELLS, "the width of the board times its height"),
    DIFFICULTY,
    FORCED_MOVES,
    REPEATED_MOVES,
];

/// What the plain engine's work comes to, with the replays that follow an appraisal.
const WORK_PER_TICK: u64 = 3;

/// `right` has, for each of the solution's `keys`, all that are as good.
pub fn measure(
    puzzle: &Puzzle,
    report: &Report,
    keys: &[Motion],
    right: &[[bool; 5]],
    budget: &mut Budget,
) -> Metrics {
    let (mut walkthrough, mut stepper) = (Walkthrough::default(), Stepper::new(puzzle));
    let (mut state, mut last) = (PuzzleScript::start(puzzle), None);
    for (&key, right) in keys.iter().zip(right) {
        let (mut seen, mut choices) = (Vec::from_iter(last.take()), Vec::new());
        for &other in puzzle.game.keys() {
            if let Some(next) = stepper.press(&state, other).ok().filter(|it| !seen.contains(it)) {
                choices.push(Choice { appeal: Appeal::Plain, is_right: right[other as usize] });
                seen.push(next);
            }
        }
        let players = Vec::from_iter(state.board(puzzle).players(&puzzle.game));
        walkthrough.add((players, key.letter()), choices, budget);
        let Ok(next) = stepper.press(&state, key) else { break };
        last = Some(std::mem::replace(&mut state, next));
        budget.charge(std::mem::take(&mut stepper.world.work) / WORK_PER_TICK);
    }
    let changes = report.verdict.clone().solved().map_or(0, |found| found.changes);
    let own = [
        (CHANGES, changes.into()),
        (STATES, report.states),
        (CELLS, puzzle.grid.tiles.len() as u64),
    ];
    metrics_of(own.into_iter().chain(walkthrough.metrics()))
}
