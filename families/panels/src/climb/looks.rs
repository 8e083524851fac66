//! How far a box is from one that a designer would ship.
//!
//! The aims follow the medians of Michael Fogleman's Rush Hour database, whose boxes have no panel
//! to spare, and are roomier and have larger maps than a climb for depth gives.

use levelmill_family::{chapter::ChapterConfig, walkthrough::IDLE_PIECES};
use levelmill_kit::rng::log2;

use crate::{
    metrics::{DENSITY, STATES},
    settings::Settings,
};

/// Depths, and the density that suits each. Deep boxes need their crowd.
const DENSITIES: [(u64, u64); 6] = [(0, 22), (5, 36), (13, 58), (24, 69), (45, 77), (100, 86)];
/// A box may be this much more crowded at no cost.
const DENSITY_SLACK: u64 = 4;
/// No box needs a larger map than this to give a player room to stray.
const LARGE_MAP: u64 = 1_500;

/// What each halving of a map that is too small takes off the score.
const PER_HALVING: i64 = 300;

#[derive(Clone, Copy)]
pub struct Looks {
    pub density: u32,
    /// The least size of a map.
    pub states: u64,
    /// The depth that this is for.
    depth: u64,
    /// What a panel costs that a shortest solution leaves where it is.
    pub per_idle_panel: u32,
    /// What it costs on top if the box is as deep without it.
    pub per_spare_panel: u32,
    per_percent: u32,
    /// Whether a box with a spare panel or a crowd is not yet worth offering.
    pub insists: bool,
    /// A few panels on a large board, whose maps are large without being out of hand.
    pub is_airy: bool,
}

impl Looks {
    /// A climb adds depth most easily by crowding, so it is held back harder than polishing is.
    pub fn of(config: &ChapterConfig<Settings>, depth: u64, is_polishing: bool) -> Self {
        let settings = &config.settings;
        let (area, fewest) = (settings.area().min(36), settings.panel_range().min);
        let percent = |cells: u64| 100 * cells / settings.area();
        let is_airy = is_airy(config, depth);
        let usual =
            if is_airy { density_at(depth) * 36 / settings.area() } else { density_at(depth) };
        let density = usual.max(percent(fewest * 5 / 2)) + percent(settings.walls.min) / 2;
        let area = if is_airy { settings.area() } else { area };
        let states = (6 * depth.min(100).pow(2)).min(LARGE_MAP) * area.pow(3) / 36u64.pow(3);
        // A hunt's finds only lose their spare panels.
        let is_free = |metric| !config.hunt && !config.steers(metric);
        let (per_idle_panel, per_spare_panel, per_percent) =
            if is_polishing { (150, 800, 40) } else { (500, 0, 25) };
        Self {
            density: if is_free(DENSITY) { (density + DENSITY_SLACK).min(100) as u32 } else { 100 },
            states: if is_free(STATES) { states.min(config.max_states / 2) } else { 0 },
            per_idle_panel: if config.steers(IDLE_PIECES.name) { 0 } else { per_idle_panel },
            per_spare_panel,
            per_percent,
            depth: if is_polishing { 0 } else { depth },
            is_airy,
            insists: !is_polishing
                && is_free(DENSITY)
                && is_free(IDLE_PIECES.name)
                && fewest <= settings.fixed_panels() as u64 + 3 + depth / 3,
        }
    }

    pub fn crowding(self, density: u32) -> u32 {
        density.saturating_sub(self.density) * self.per_percent
    }

    /// The least size of a map on the way up, where a large one would only slow the climb.
    pub fn states_at(self, depth: u32) -> u64 {
        let (depth, aim) = (u64::from(depth).clamp(1, self.depth.max(1)), self.depth.max(1));
        (0..4).fold(self.states, |states, _| states * depth / aim)
    }

    pub fn narrowness(self, states: u64, depth: u32) -> u32 {
        ((log2(self.states_at(depth)) - log2(states)).max(0) * PER_HALVING / 256) as u32
    }
}

/// Whether the board is larger than 6×6, and the panels that suit the depth there would have a map
/// within `max_states` here. If not, only a crowd keeps the map small.
fn is_airy(config: &ChapterConfig<Settings>, depth: u64) -> bool {
    let (settings, panels) = (&config.settings, density_at(depth) * 36 / 240);
    let stops = settings.area().isqrt() - 2;
    let loose = panels.saturating_sub(settings.pins.max.min(3));
    settings.area() > 36 && stops.saturating_pow(loose as u32) / 8 <= config.max_states
}

fn density_at(depth: u64) -> u64 {
    let span = DENSITIES.iter().zip(&DENSITIES[1..]).find(|(_, to)| depth < to.0);
    span.map_or(100, |(from, to)| from.1 + (to.1 - from.1) * (depth - from.0) / (to.0 - from.0))
}
