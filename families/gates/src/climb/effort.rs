//! A rough guess at what a level costs.

use levelmill_family::{chapter::ChapterConfig, search::Goal};

use crate::settings::{Resolved, Settings};

/// The effort doubles with every seven moves, and grows with the bricks and the chapter's demands.
pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    let settings = Resolved::of(config);
    let depth = config.least_depth(goal);
    let bricks = settings.fewest_bricks();
    if goal.hunt {
        return 1_000;
    }
    if depth > 10 * settings.cells() {
        return 10;
    }
    let demands = settings.introduces.len() + config.require.len();
    let demands = demands as u64 + 3 * u64::from(settings.never_stuck) + u64::from(config.minimal);
    let doublings = depth / 7 + bricks.saturating_sub(4) * 2 / 3 + demands;
    let plain: u64 = 4 << doublings.min(20);
    if config.settings.polish == Some(false) { plain } else { 2 * plain + 40 }.min(20_000)
}
