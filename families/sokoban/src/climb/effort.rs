//! A rough guess at what a level costs.

use levelmill_family::{
    chapter::ChapterConfig,
    search::{DEPTH, Goal},
};

use crate::{
    metrics::{BOX_CHANGES, BOX_LINES, FLOOR},
    settings::Settings,
};

pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    let plain = plain_effort(config, goal);
    let is_plain = goal.hunt || config.settings.polish == Some(false);
    if is_plain {
        plain
    } else {
        (2 * plain + config.least_depth(goal).min(100).pow(2) / 16).min(20_000)
    }
}

/// What the depth alone costs.
pub(super) fn plain_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    if goal.hunt {
        return 2_000;
    }
    let least = |name: &str| match config.require.get(name) {
        _ if config.order_by == name => goal.window.min,
        asked => asked.map_or(0, |range| range.min),
    };
    // As many pushes are about as hard to find as these lines or changes.
    let pushes = [
        config.depth.min.max(least(DEPTH)),
        least(BOX_LINES).saturating_mul(3),
        least(BOX_CHANGES).saturating_mul(7),
        least(FLOOR).saturating_mul(2),
    ];
    let settings = &config.settings;
    let percent = pushes.into_iter().max().unwrap_or(0).saturating_mul(100) / reach(settings);
    if percent > 600 {
        return 50;
    }
    let crowd = 1 << settings.boxes().min.saturating_sub(4).min(6);
    let width = if settings.size.iter().any(|&side| side > 10) { 4 } else { 1 };
    // The cost doubles with each tenth of the reach.
    ((1 << (percent / 10).min(15)) * crowd * width / 2).clamp(2, 20_000)
}

/// About the depth that a second of climbing reaches.
fn reach(settings: &Settings) -> u64 {
    let by_boxes = [0, 42, 70, 92, 110][settings.boxes().max.min(4) as usize];
    (by_boxes * settings.cells().min(100) / 64).max(2)
}
