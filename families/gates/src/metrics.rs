//! The numbers that a level carries.

use levelmill_family::{
    Metric, Metrics, metrics_of,
    walkthrough::{DIFFICULTY, FORCED_MOVES, IDLE_PIECES, REPEATED_MOVES, SAFE_MOVES},
};

use crate::{
    core::{Board, StateCounts},
    puzzle::Puzzle,
};

pub const DETOUR: &str = "detour";
pub const STATES: &str = "states";
pub const STUCK: &str = "stuck";

pub const ALL: &[Metric] = &[
    Metric::new("bricks", "bricks on the board at the start"),
    Metric::new("colours", "colours among the bricks"),
    Metric::new(
        DETOUR,
        "moves beyond what the bricks would need if each were alone and could stop anywhere",
    ),
    Metric::new("move_limit", "a suggested limit that leaves room for the witness"),
    Metric::new("queued", "bricks that start in a queue"),
    Metric::new(STATES, "states in reach of the start; left out if too many to count"),
    Metric::new(
        STUCK,
        "percent of those states that cannot be cleared, rounded up; left out with `states`",
    ),
    Metric::new("walls", "wall cells"),
    DIFFICULTY,
    FORCED_MOVES,
    REPEATED_MOVES,
    Metric::later(IDLE_PIECES.name, "bricks that leave with their first move"),
    SAFE_MOVES,
];

/// Always above the limit for two stars, so that one star can be earned.
pub fn move_limit(depth: u32) -> u64 {
    let depth = u64::from(depth);
    depth + (depth * 3).div_ceil(5).max(4)
}

/// Rounded up, so that 0 means none.
pub fn stuck_percent(counts: StateCounts) -> u64 {
    (100 * counts.stuck).div_ceil(counts.states)
}

pub fn measure(puzzle: &Puzzle, board: &Board, depth: u32, counts: Option<StateCounts>) -> Metrics {
    let always = [
        ("bricks", puzzle.bricks.len() as u64),
        ("colours", puzzle.colour_count().into()),
        (DETOUR, depth.saturating_sub(board.direct_moves()).into()),
        ("move_limit", move_limit(depth)),
        ("queued", (puzzle.brick_count() - puzzle.bricks.len()) as u64),
        ("walls", puzzle.walls.len() as u64),
    ];
    let mapped =
        counts.into_iter().flat_map(|own| [(STATES, own.states), (STUCK, stuck_percent(own))]);
    metrics_of(always.into_iter().chain(mapped))
}
