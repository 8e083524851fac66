//! A rough guess at what a level costs.

use levelmill_family::{chapter::ChapterConfig, search::Goal};

use crate::settings::{Asked, Settings};

/// It doubles with every few moves, and sooner with more bricks or more to get right.
pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    let asked = Asked::of(config);
    let depth = config.least_depth(goal);
    let bricks = asked.fewest_bricks();
    if goal.hunt {
        return 1_000;
    }
    if depth > 10 * asked.cells() {
        return 10;
    }
    let demands = asked.introduces.len() + config.require.len();
    let demands = demands as u64 + 3 * u64::from(asked.never_stuck) + u64::from(config.minimal);
    let doublings = depth / 7 + bricks.saturating_sub(4) * 2 / 3 + demands;
    (4 << doublings.min(20)).min(20_000)
}
