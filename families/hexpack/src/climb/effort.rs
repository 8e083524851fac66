//! A rough guess at what a level costs.

use levelmill_family::{chapter::ChapterConfig, search::Goal};

use crate::settings::{Kind, Resolved, Settings, easy_depth};

const MOST: u64 = 20_000;

pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    let Resolved { grid, kind, .. } = Resolved::of(config);
    let easy = easy_depth(grid, kind);
    let turns = if goal.hunt { easy } else { config.least_depth(goal) };
    let at_easy = grid.interior() * grid.interior() / 10;
    let effort = match turns.checked_sub(easy) {
        None => at_easy * turns.pow(4) / easy.pow(4),
        Some(beyond) if beyond <= easy / 2 => at_easy << beyond.div_ceil(2),
        // Out of reach: give up soon.
        Some(_) => at_easy,
    };
    let is_polished = kind == Kind::Lock && !goal.hunt && config.settings.polish != Some(false);
    if is_polished { 2 * effort + turns.min(easy) } else { effort }.clamp(1, MOST)
}
