//! How long a level takes to find.

use levelmill_shared::{
    family::Brief,
    search::{DEPTH, Goal},
};

use crate::{
    grid::Grid,
    settings::{Asked, Kind, Settings},
};

const MOST: u64 = 20_000;

/// The depth that a search reaches in a fraction of a second.
pub fn easy_depth(grid: Grid, kind: Kind) -> u64 {
    let by_radius = match kind {
        Kind::Lock => [3, 9, 16, 23, 29],
        Kind::Packed => [7, 14, 18, 22, 26],
    };
    by_radius[grid.radius() as usize - 2]
}

pub fn typical(brief: &Brief<Settings>, goal: Goal) -> u64 {
    let Asked { grid, kind, .. } = Asked::of(brief);
    let easy = easy_depth(grid, kind);
    let turns = match brief.order_by.as_str() {
        _ if goal.hunt => easy,
        DEPTH => goal.window.min,
        _ => brief.depth.min,
    };
    let at_easy = grid.interior() * grid.interior() / 10;
    let effort = match turns.checked_sub(easy) {
        None => at_easy * turns.pow(4) / easy.pow(4),
        Some(beyond) if beyond <= easy / 2 => at_easy << beyond.div_ceil(2),
        // Out of reach: give up soon.
        Some(_) => at_easy,
    };
    effort.clamp(1, MOST)
}
