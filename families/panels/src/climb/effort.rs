//! A rough guess at what a level costs.

use levelmill_family::{
    chapter::ChapterConfig,
    search::{DEPTH, Goal},
};

use crate::{puzzle::Shape, settings::Settings};

/// The deepest 6×6 Rush Hour board without walls, known from enumerating them all.
const DEEPEST_RUSH_HOUR: u64 = 51;
/// For a depth out of reach. It makes the default effort a few seconds: enough to show how far the
/// search gets.
const OUT_OF_REACH: u64 = 100;

pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    if goal.hunt {
        return 500;
    }
    let settings = &config.settings;
    let depth = if config.order_by == DEPTH { goal.window.min } else { config.depth.min.max(20) };
    let reach = reach(settings);
    if depth > 2 * reach + 4 || (is_small_rush_hour(settings) && depth > DEEPEST_RUSH_HOUR) {
        return OUT_OF_REACH;
    }
    let extras = usize::from(config.minimal) + config.require.len() + settings.new_shapes().count();
    let demands = 1 + 4 * extras as u64;
    let plain = demands * 1500 * depth.pow(5) / reach.pow(5);
    if settings.polish == Some(false) { plain } else { 2 * plain + depth.pow(2) / 16 }
        .clamp(1, 20_000)
}

/// About the depth that a second of climbing gets to.
pub fn reach(settings: &Settings) -> u64 {
    let room = settings.area().min(4 * settings.panel_range().max);
    let mechanics = 4 * settings.pins.max.min(8) + settings.short_grooves.max.min(8);
    (room.saturating_sub(12) * (22 + mechanics) * 3 / 40).max(3)
}

fn is_small_rush_hour(settings: &Settings) -> bool {
    let (width, height) = settings.sides();
    (width, height) == (6, 6)
        && settings.shapes.iter().all(|&shape| shape <= Shape::Long)
        && settings.walls.max + settings.pins.max + settings.short_grooves.max == 0
}
