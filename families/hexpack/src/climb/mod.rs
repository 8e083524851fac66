//! The two searches: packing a board backwards, and climbing it for turns.

mod effort;
mod lock;
mod packed;

use levelmill_family::search::{SearchContext, climb, climb_and_polish};
use levelmill_kit::range::Range;

pub use self::effort::typical_effort;
use crate::{
    Hexpack,
    core::Lanes,
    metrics::{BOT_TURNS, DETOUR},
    settings::{Kind, Resolved},
};

/// What one unit searches for.
#[derive(Clone, Copy)]
struct Target {
    settings: Resolved,
    lanes: &'static Lanes,
    counts: Range,
    /// The depth past which a board is no better.
    enough: u32,
    max_states: u64,
}

pub fn search(context: &mut SearchContext<'_, Hexpack>) {
    let (config, depths) = (context.config, context.depths());
    let settings = Resolved::of(config);
    let Some(counts) = settings.counts(config, context.goal.window) else { return };
    let enough = if context.goal.hunt { depths.max } else { depths.min };
    let target = Target {
        settings,
        lanes: Lanes::of(settings.grid),
        counts,
        enough: enough.min(settings.most_turns(counts.max)) as u32,
        max_states: config.max_states,
    };
    match settings.kind {
        Kind::Packed => climb(context, &mut packed::PackClimber::new(target)),
        Kind::Lock => {
            let is_steered = [DETOUR, BOT_TURNS].iter().any(|metric| config.steers(metric));
            let polish = if is_steered { Some(false) } else { config.settings.polish };
            climb_and_polish(context, &mut lock::LockClimber::new(target, config), polish);
        }
    }
}
