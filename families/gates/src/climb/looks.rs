//! How far a board is from one that a designer would ship: one that is crowded with bricks, which
//! get in each other's way, and not a maze of walls.

use levelmill_family::{chapter::ChapterConfig, walkthrough::IDLE_PIECES};
use levelmill_kit::range::Range;

use super::parts;
use crate::{
    core::{Bytes, GONE, LOOSE},
    puzzle::Setup,
    settings::{Resolved, Settings},
};

/// The share of a board that its bricks should cover, once the depth has room for them.
const MOST_PERCENT: u64 = 50;
/// What each blemish takes off the score. A move of depth is 1,024.
pub const PER_BARE_CELL: u32 = 900;
const PER_WALL: u32 = 600;
const PER_IDLE_BRICK: u32 = 2_500;

#[derive(Clone, Copy)]
pub struct Looks {
    /// The fewest cells under bricks.
    covered: u32,
    /// The most walls.
    pub walls: Range,
    minds_idle: bool,
}

impl Looks {
    pub fn of(config: &ChapterConfig<Settings>, settings: &Resolved, depth: u64) -> Self {
        let drawn = settings.template.as_ref().map_or(0, |template| template.setup.walls.len());
        let open = u64::from(settings.open_cells().count());
        let percent = (15 + 5 * depth.min(100) / 2).min(MOST_PERCENT);
        let few = (drawn as u64 + open / 9).clamp(settings.walls.min, settings.walls.max);
        Self {
            covered: (settings.cells() * percent / 100) as u32,
            walls: Range {
                max: if config.steers("walls") { settings.walls.max } else { few },
                ..settings.walls
            },
            minds_idle: !config.steers(IDLE_PIECES.name),
        }
    }

    pub fn of_board(self, setup: &Setup) -> u32 {
        let bricks = parts::covered(setup) & !setup.wall_cells();
        let surplus_walls = (setup.walls.len() as u64).saturating_sub(self.walls.max) as u32;
        self.covered.saturating_sub(bricks.count()) * PER_BARE_CELL + surplus_walls * PER_WALL
    }

    /// A brick that only leaves fills the board, but adds nothing to think about. One is allowed.
    pub fn of_path(self, start: &Bytes, path: &[Bytes], bricks: usize) -> u32 {
        // Identical bricks trade slots, so bricks are told by their cells.
        let corners = |state: &Bytes| -> u64 {
            state[..bricks].iter().filter_map(|byte| Some(1 << byte.checked_sub(LOOSE)?)).sum()
        };
        let gone = |state: &Bytes| state[..bricks].iter().filter(|&&byte| byte == GONE).count();
        let (mut unmoved, mut before, mut idle) = (corners(start), start, 0u32);
        for state in path {
            idle += u32::from(unmoved & !corners(state) != 0 && gone(state) > gone(before));
            (unmoved, before) = (unmoved & corners(state), state);
        }
        idle.saturating_sub(1) * u32::from(self.minds_idle) * PER_IDLE_BRICK
    }
}
