//! A rough guess at what a level costs.

use levelmill_family::{chapter::ChapterConfig, search::Goal};

use crate::settings::Settings;

/// Effort grows about as the fourth power of the depth over the depth that a short hunt reaches.
pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    let settings = &config.settings;
    let volume = u64::from(settings.shape().len().max(3));
    if goal.hunt {
        return 500;
    }
    let mut easy_depth = (volume / 3).min(20 + volume / 6);
    if settings.printable {
        easy_depth = easy_depth / 3 + 2;
    }
    if settings.holes().max < 4 || settings.is_closed() {
        easy_depth = (easy_depth * 2 / 3).max(1);
    }
    let depth = config.least_depth(goal);
    if depth > 4 * easy_depth {
        return 100;
    }
    // Printable pieces take long to get past depth 1, and longest when they are few.
    let first_lock = if settings.printable { 1_000 / settings.pieces.max.max(1) } else { 1 };
    let base = first_lock + volume * settings.pieces.max.pow(2) / 400;
    let is_demanding = config.minimal || !config.require.is_empty() || !config.prefer.is_empty();
    let plain =
        (base + 1_000 * depth.pow(4) / easy_depth.pow(4)) * if is_demanding { 4 } else { 1 };
    if settings.polish == Some(false) { plain } else { 3 * plain }.min(20_000)
}
