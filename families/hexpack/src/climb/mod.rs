//! The two ways to find a board: packing it backwards, and climbing it for turns.

mod effort;
mod lock;
mod packed;

use levelmill_shared::{
    range::Range,
    search::{Quest, climb},
};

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

pub fn search(quest: &mut Quest<'_, Hexpack>) {
    let (brief, depths) = (quest.brief, quest.depths());
    let asked = Asked::of(brief);
    let Some(counts) = asked.counts(brief, quest.goal.window) else { return };
    let enough = if quest.goal.hunt { depths.max } else { depths.min };
    let aim = Aim {
        asked,
        lanes: Lanes::of(asked.grid),
        counts,
        enough: enough.min(asked.most_turns(counts.max)) as u32,
        max_states: brief.max_states,
    };
    match asked.kind {
        Kind::Packed => climb(quest, &mut packed::Packer::new(aim)),
        Kind::Lock => climb(quest, &mut lock::Locksmith::new(aim, brief)),
    }
}
