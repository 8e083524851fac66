//! The temperature over the course of a restart.
//!
//! At any steady temperature a puzzle either freezes within a tenth of a second or falls back to a
//! few moves. So a restart heats it, to undo some of what it has grown, and lets it cool slowly.

use levelmill_family::search::{AnnealingSchedule, Fitness};
use levelmill_kit::{budget::TICKS_PER_EFFORT, rng::Rng};

use crate::{settings::Settings, space};

/// The temperature given to the shared climb. The floors that it draws are scaled down from this.
const HOTTEST: i64 = 256;

pub(super) struct Cooling {
    /// The restart begins from a puzzle that has been climbed before.
    pub is_reheated: bool,
    /// Added at the start, and gone after three quarters of `ticks`.
    extra: i64,
    /// The temperature that it cools to, or less for a shallow puzzle.
    base: i64,
    ticks: u64,
}

impl Cooling {
    pub fn fresh(settings: &Settings) -> Self {
        let effort = u64::from(space::volume(settings.size())) * (settings.pieces.max + 4) / 32;
        Self { is_reheated: false, extra: 0, base: 44, ticks: effort * TICKS_PER_EFFORT }
    }

    /// The best schedule depends on a puzzle's size and depth, so each restart draws its own.
    pub fn reheated(rng: &mut Rng) -> Self {
        Self {
            is_reheated: true,
            extra: [0, 40, 80, 130][rng.index(4)],
            base: rng.between(42, 66).into(),
            ticks: [40, 80, 160, 240][rng.index(4)] * TICKS_PER_EFFORT,
        }
    }

    pub fn polishing() -> Self {
        Self { is_reheated: true, extra: 0, base: 44, ticks: 50 * TICKS_PER_EFFORT }
    }

    pub fn schedule(&self) -> AnnealingSchedule {
        AnnealingSchedule { temperature: HOTTEST as u32, patience: self.ticks }
    }

    /// Scales the shared climb's floor to the temperature `elapsed` ticks into the restart.
    pub fn floor(&self, from: Fitness, floor: i64, elapsed: u64) -> i64 {
        let cooling = self.ticks * 3 / 4;
        let left = (256 * cooling.saturating_sub(elapsed) / cooling) as i64;
        // Shallow puzzles far outnumber deep ones, so a shallow climb only rises when it is cold.
        let base = self.base.min(28 + 2 * i64::from(from.depth));
        let temperature = base + ((self.extra * left * left) >> 16);
        from.score - from.score.saturating_sub(floor).saturating_mul(temperature) / HOTTEST
    }
}
