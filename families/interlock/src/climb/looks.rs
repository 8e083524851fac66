//! How far a puzzle is from one that a designer would ship: a whole shape, with ways to go wrong.

use levelmill_family::chapter::ChapterConfig;
use levelmill_kit::rng::log2;

use crate::{
    core::Separation,
    metrics::{HOLES, STATES},
    settings::Settings,
};

#[derive(Clone, Copy, Default)]
pub(super) struct Looks {
    /// What each hole that shows from outside costs.
    pit: u32,
    /// What it costs to have half the arrangements that suit the depth.
    corridor: u32,
}

impl Looks {
    /// A pit costs a move at depths that a closed skin reaches easily, and less beyond them. While
    /// the depth is still to be found, nothing else counts.
    pub fn of(config: &ChapterConfig<Settings>, depth: u64, is_polishing: bool) -> Self {
        let easy = u64::from(config.settings.shape().len())
            / if config.settings.printable { 16 } else { 7 };
        let pit = (256 * easy.pow(2) / depth.clamp(1, 1_000).pow(2)).clamp(48, 256) as u32;
        let (pit, corridor) = if is_polishing { (2 * pit, 200) } else { (pit, 0) };
        let unless_steered = |metric, cost| if config.steers(metric) { 0 } else { cost };
        Self { pit: unless_steered(HOLES, pit), corridor: unless_steered(STATES, corridor) }
    }

    pub fn pitting(self, pits: u32) -> u32 {
        pits * self.pit
    }

    /// A corridor has one arrangement for each move.
    pub fn narrowness(self, Separation { depth, states, .. }: Separation) -> u32 {
        let suited = u64::from(depth).saturating_sub(1) * 5 / 2;
        (log2(suited.max(1)) - log2(states.max(1).into())).max(0) as u32 * self.corridor / 256
    }
}
