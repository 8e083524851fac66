//! The keys of an interlock chapter.

use levelmill_shared::{
    family::{Brief, Defect},
    range::Range,
    search::{DEPTH, Goal},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    metrics,
    puzzle::MOST_PIECES,
    space::{self, Point},
    voxels::MOST_SIDE,
};

const SIDES: Range = Range::new(3, MOST_SIDE as u64);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The box's width, height and layers, each from 3 to 8.
    #[schemars(length(equal = 3))]
    pub size: Vec<u32>,
    /// How many pieces, from 2 to 9.
    pub pieces: Range,
    /// How many voxels of the box are empty. Left out, any number.
    pub holes: Option<Range>,
    /// The fewest voxels in a piece. Left out, a third of the puzzle's average piece.
    pub min_piece: Option<u32>,
    /// Every piece must print without support.
    pub printable: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let pieces = Range::new(3, 4);
        Self { size: vec![4; 3], pieces, holes: None, min_piece: None, printable: false }
    }
}

impl Settings {
    pub fn size(&self) -> Point {
        std::array::from_fn(|axis| self.size.get(axis).map_or(0, |&side| side as i32))
    }

    pub fn holes(&self) -> Range {
        self.holes.unwrap_or(Range::new(0, space::volume(self.size()).into()))
    }

    /// The fewest voxels in a piece, for a puzzle with this many pieces and voxels.
    pub fn least_piece(&self, pieces: usize, voxels: u32) -> u32 {
        self.min_piece.unwrap_or_else(|| voxels.div_ceil(3 * pieces as u32)).max(1)
    }
}

pub(crate) fn settle(brief: &Brief<Settings>) -> Vec<Defect> {
    let settings = &brief.settings;
    let size = if settings.size.len() == 3 {
        let side = |&side: &u32| Defect::outside("size", Range::exactly(side.into()), SIDES);
        settings.size.iter().find_map(side)
    } else {
        let cause = "the `size` of an interlocking puzzle has three numbers";
        Some(Defect::new("size", cause, "write width, height and layers, such as [4, 4, 4]"))
    };
    let pieces = Defect::outside("pieces", settings.pieces, Range::new(2, MOST_PIECES as u64));
    let defects: Vec<_> = [size, pieces].into_iter().flatten().collect();
    if !defects.is_empty() {
        return defects;
    }
    [crowding(settings), solidity(brief), unreachable_metric(brief)].into_iter().flatten().collect()
}

fn crowding(settings: &Settings) -> Option<Defect> {
    let size = settings.size();
    let (volume, name) = (u64::from(space::volume(size)), space::size_text(size));
    let (pieces, least) = (settings.pieces.min, u64::from(settings.min_piece.unwrap_or(1).max(1)));
    if pieces * least > volume {
        let cause = format!("{pieces} pieces of {least} voxels do not fit in a {name} box");
        let fix = format!("lower `min_piece` to {} or less", volume / pieces);
        return Some(Defect::new("min_piece", cause, fix));
    }
    let longest_side = size.into_iter().max().unwrap_or(0) as u64;
    let most_holes = volume - (pieces * least).max(longest_side);
    (settings.holes().min > most_holes).then(|| {
        let cause = format!("{} holes leave too little of a {name} box", settings.holes().min);
        Defect::new("holes", cause, format!("ask for {most_holes} holes or fewer"))
    })
}

/// In a full box, a group that can take one step has nothing ahead of it at all.
fn solidity(brief: &Brief<Settings>) -> Option<Defect> {
    let settings = &brief.settings;
    let needed = settings.pieces.min * u64::from(settings.min_piece.unwrap_or(1));
    let key = match settings.holes().max {
        0 => "holes",
        _ if needed == u64::from(space::volume(settings.size())) => "min_piece",
        _ => return None,
    };
    let last_level = if brief.levels > 1 && brief.order_by == DEPTH { brief.depth.max } else { 0 };
    (brief.hunt || brief.depth.min.max(last_level) > 1).then(|| {
        let cause = "a box without a hole comes apart on the first move or never";
        Defect::new(key, cause, "leave room for a hole, or set `depth = 1`")
    })
}

fn unreachable_metric(brief: &Brief<Settings>) -> Option<Defect> {
    let settings = &brief.settings;
    let at_least = |least| Range::new(least, u64::MAX);
    let possible = [
        (metrics::PIECES, settings.pieces),
        (metrics::HOLES, settings.holes()),
        (metrics::ASSEMBLIES, Range::exactly(1)),
        (metrics::BOX_ASSEMBLIES, Range::new(1, metrics::MOST_COUNTED)),
        (metrics::TOTAL_MOVES, at_least(brief.depth.min + settings.pieces.min - 2)),
    ];
    possible.into_iter().find_map(|(name, possible)| {
        let asked = brief.require.get(name)?;
        let (bound, word) = match () {
            () if asked.max < possible.min => (possible.min, "least"),
            () if asked.min > possible.max => (possible.max, "most"),
            () => return None,
        };
        let cause = format!("`{name}` is at {word} {bound} in this chapter, and never {asked}");
        Some(Defect::new("require", cause, format!("let its range include {bound}")))
    })
}

/// Effort grows about as the fourth power of the depth's share of what a short hunt reaches.
pub(crate) fn typical_effort(brief: &Brief<Settings>, goal: Goal) -> u64 {
    let settings = &brief.settings;
    let volume = u64::from(space::volume(settings.size()));
    if goal.hunt {
        return 500;
    }
    let mut reach = (volume / 3).min(20 + volume / 6);
    if settings.printable {
        reach = reach / 3 + 2;
    }
    if settings.holes().max < 4 {
        reach = reach * 2 / 3;
    }
    let depth = if brief.order_by == DEPTH { goal.window.min } else { brief.depth.min };
    if depth > 4 * reach {
        return 100;
    }
    // Printable pieces take long to get past depth 1, and longest when they are few.
    let first_lock = if settings.printable { 1_000 / settings.pieces.max.max(1) } else { 1 };
    let base = first_lock + volume * settings.pieces.max.pow(2) / 400;
    let fussy = brief.minimal || !brief.require.is_empty() || !brief.prefer.is_empty();
    ((base + 1_000 * depth.pow(4) / reach.pow(4)) * if fussy { 4 } else { 1 }).min(20_000)
}
