//! The two ways to find a board: packing it backwards, and climbing it for turns.

mod effort;
mod lock;
mod packed;

use levelmill_family::search::{SearchContext, climb};
use levelmill_kit::range::Range;

pub use self::effort::typical_effort;
use crate::{
    Hexpack,
    core::Lanes,
    settings::{Asked, Kind},
};

/// What one unit is after.
#[derive(Clone, Copy)]
struct Aim {
    asked: Asked,
    lanes: &'static Lanes,
    counts: Range,
    /// The depth past which a board is no better.
    enough: u32,
    max_states: u64,
}

pub fn search(context: &mut SearchContext<'_, Hexpack>) {
    let (config, depths) = (context.config, context.depths());
    let asked = Asked::of(config);
    let Some(counts) = asked.counts(config, context.goal.window) else { return };
    let enough = if context.goal.hunt { depths.max } else { depths.min };
    let aim = Aim {
        asked,
        lanes: Lanes::of(asked.grid),
        counts,
        enough: enough.min(asked.most_turns(counts.max)) as u32,
        max_states: config.max_states,
    };
    match asked.kind {
        Kind::Packed => climb(context, &mut packed::Packer::new(aim)),
        Kind::Lock => climb(context, &mut lock::Locksmith::new(aim, config)),
    }
}
