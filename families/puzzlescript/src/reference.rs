//! The second solver: breadth first over the plain engine.

use levelmill_family::Rules;
use levelmill_kit::{
    graph::{Flood, watched_breadth_first},
    verdict::Verdict,
    watch,
};

use crate::{
    PuzzleScript,
    interpreter::MOST_WORK,
    puzzle::Puzzle,
    rules::{Phase, Refused, State, Stepper},
};

/// The cells that a search may look at for each state that it may have. It is a thousand times the
/// core's allowance, so that a level which the core solves can be proven.
const WORK_PER_STATE: u64 = 20_000_000;

/// A turn that is cut short could lead anywhere, so it makes the whole answer unknown.
pub fn depth(puzzle: &Puzzle, max_states: u64) -> Verdict<u32> {
    let (start, mut stepper) = (PuzzleScript::start(puzzle), Stepper::new(puzzle));
    let most_work = max_states.saturating_mul(WORK_PER_STATE).saturating_add(MOST_WORK);
    let mut is_cut_short = false;
    let neighbours = |state: &State| {
        let mut found = Vec::new();
        for &key in puzzle.game.keys() {
            is_cut_short |= stepper.world.work > most_work;
            if is_cut_short {
                break;
            }
            match stepper.press(state, key) {
                Ok(next) => found.push(next),
                Err(refused) => is_cut_short = refused == Refused::TooLong,
            }
            watch::pulse();
        }
        found
    };
    match watched_breadth_first([start], max_states, neighbours, |it| it.phase == Phase::Won) {
        Flood::Found(depth) if !is_cut_short => Verdict::Solved(depth),
        Flood::Exhausted { .. } if !is_cut_short => Verdict::Unsolvable,
        _ => Verdict::Unknown,
    }
}
