//! The chapter keys, their defaults, and what they ask of a board.

use levelmill_family::{chapter::ChapterConfig, search::DEPTH};
use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    grid::Grid,
    metrics::{DENSITY, PIECES, RELEASE},
};

/// The most turns in a row that may free nothing for the bot.
pub const MOST_BLIND_STREAK: u64 = 1;
/// The fewest pieces that each of the bot's turns frees in a lock.
pub const RELEASE_GATE: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "HexpackKind")]
pub enum Kind {
    /// Built backwards to a density.
    Packed,
    /// Climbed for turns, and held to the release gate.
    Lock,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "HexpackSettings")]
pub struct Settings {
    /// Left out, "packed" in a chapter ordered by density or pieces, and "lock" in any other.
    pub kind: Option<Kind>,
    /// The steps from the centre to the rim. Left out, the smallest from 3 that suits the chapter.
    #[schemars(range(min = 2, max = 6))]
    pub radius: Option<u64>,
    /// How many pieces. Left out, any number that fits inside the rim.
    pub pieces: Option<Range>,
    /// `false` skips polishing, for speed: the obvious turn is then nearly always the best.
    pub polish: Option<bool>,
}

/// The settings with every default filled in.
#[derive(Clone, Copy, Debug)]
pub struct Resolved {
    pub kind: Kind,
    pub grid: Grid,
    /// As `pieces` has it, before any bound on a metric.
    pub pieces: Range,
    /// The fewest pieces that each of the bot's turns must free in a lock.
    pub release: u64,
}

impl Resolved {
    pub fn of(config: &ChapterConfig<Settings>) -> Self {
        let settings = &config.settings;
        let by_crowding = [DENSITY, PIECES].contains(&config.order_by.as_str());
        let kind = settings.kind.unwrap_or(if by_crowding { Kind::Packed } else { Kind::Lock });
        let grid =
            settings.radius.and_then(Grid::new).unwrap_or_else(|| suitable_grid(config, kind));
        let pieces = settings.pieces.unwrap_or(Range::new(1, grid.interior()));
        let release = config.require.get(RELEASE).map_or(0, |range| range.min).max(RELEASE_GATE);
        Self { kind, grid, pieces, release }
    }

    /// The numbers of pieces that suit a level with this window on its track.
    pub fn counts(&self, config: &ChapterConfig<Settings>, window: Range) -> Option<Range> {
        let bounds = config.require.iter().map(|(name, range)| (name.as_str(), *range));
        let bounds = bounds.chain([(config.order_by.as_str(), window)]);
        let suits = |count: &u64| {
            bounds.clone().all(|(name, range)| match name {
                DENSITY => range.contains(self.grid.density(*count)),
                PIECES => range.contains(*count),
                _ => true,
            })
        };
        let mut counts = (self.pieces.min..=self.pieces.max).filter(suits);
        let least = counts.next()?;
        Some(Range::new(least, counts.next_back().unwrap_or(least)))
    }

    /// An upper bound on the bot's turns, for a board of this many pieces that passes the checks.
    pub fn most_turns(&self, pieces: u64) -> u64 {
        match self.kind {
            Kind::Lock => pieces / self.release,
            Kind::Packed => pieces * (1 + MOST_BLIND_STREAK),
        }
    }
}

fn suitable_grid(config: &ChapterConfig<Settings>, kind: Kind) -> Grid {
    let turns = config.demand(DEPTH, config.depth);
    let required = config.require.get(PIECES).map(|&range| config.demand(PIECES, range));
    let pieces = config.settings.pieces.map(|range| range.max).max(required).unwrap_or(0);
    // On radius 3 a hunt reaches the limit at once.
    let smallest = if config.hunt { 4 } else { 3 };
    let suits = |grid: &Grid| {
        grid.radius() >= smallest && grid.interior() >= pieces && easy_depth(*grid, kind) >= turns
    };
    Grid::all().find(suits).or(Grid::all().last()).expect("there are radii")
}

/// The depth that a search reaches in a fraction of a second.
pub fn easy_depth(grid: Grid, kind: Kind) -> u64 {
    let by_radius = match kind {
        Kind::Lock => [3, 9, 16, 23, 29],
        Kind::Packed => [7, 14, 18, 22, 26],
    };
    by_radius[grid.radius() as usize - 2]
}
