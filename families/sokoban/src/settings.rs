//! The keys of a Sokoban chapter.

use levelmill_shared::{
    family::{Brief, Defect},
    range::Range,
    search::{DEPTH, Goal},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::metrics::{BOX_CHANGES, BOX_LINES, BOXES, FLOOR, STATES};

const SIDES: Range = Range::new(3, 18);
pub(crate) const MOST_FLOOR: u64 = (SIDES.max - 2) * (SIDES.max - 2);
pub(crate) const MOST_BOXES: u64 = 16;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The width and height of the board, with its outer wall. The room lies within it.
    pub size: [u32; 2],
    /// How many boxes a level has. Left out, as many as suit the depth.
    pub boxes: Option<Range>,
    /// The most floor cells that could each be walled up without making the level longer.
    pub spare_floor: u32,
    /// The most boxes that a shortest solution can leave where they are.
    pub idle_boxes: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { size: [10, 10], boxes: None, spare_floor: 0, idle_boxes: 0 }
    }
}

impl Settings {
    pub fn boxes(&self) -> Range {
        self.boxes.unwrap_or(Range::new(1, MOST_BOXES))
    }

    /// The size without the outer wall.
    pub fn inside(&self) -> [u32; 2] {
        self.size.map(|side| side.saturating_sub(2))
    }

    pub fn cells(&self) -> u64 {
        self.inside().into_iter().map(u64::from).product()
    }
}

/// The greatest depth that the chapter allows.
fn most_depth(brief: &Brief<Settings>) -> u64 {
    brief.require.get(DEPTH).map_or(brief.depth.max, |range| range.max.min(brief.depth.max))
}

/// The depth that the chapter's shallowest level cannot pass.
fn first_depth(brief: &Brief<Settings>) -> u64 {
    let ramp = brief.order_by == DEPTH && !brief.hunt && brief.levels > 1;
    let rise = (brief.depth.max - brief.depth.min + 1) / u64::from(brief.levels.max(1));
    if ramp { (brief.depth.min + rise).min(most_depth(brief)) } else { most_depth(brief) }
}

pub(crate) fn settle(brief: &mut Brief<Settings>) -> Vec<Defect> {
    let [width, height] = brief.settings.size;
    if !SIDES.contains(width.into()) || !SIDES.contains(height.into()) || width.max(height) < 5 {
        let cause = format!("a board cannot be {width}×{height}");
        let fix =
            format!("keep each side within {SIDES} with its outer wall, and one at 5 or more");
        return vec![Defect::new("size", cause, fix)];
    }
    let suited = suited_boxes(brief);
    let boxes = *brief.settings.boxes.get_or_insert(suited);
    if let Some(defect) = Defect::outside(BOXES, boxes, Range::new(1, MOST_BOXES)) {
        return vec![defect];
    }
    let settings = &brief.settings;
    let mut defects = Vec::new();
    let moving = boxes.min.saturating_sub(settings.idle_boxes.into()).max(1);
    if boxes.min + 2 > settings.cells() {
        let cause = format!("{} boxes cannot move on a {width}×{height} board", boxes.min);
        defects.push(Defect::new(BOXES, cause, "ask for fewer boxes, or a larger `size`"));
    }
    if moving > first_depth(brief) {
        let cause = format!("{moving} boxes have to move, so no level is less than {moving} deep");
        defects.push(Defect::new(
            DEPTH,
            cause,
            format!("start at {moving}, or ask for fewer boxes"),
        ));
    }
    for (key, allowed) in
        [("spare_floor", settings.spare_floor), ("idle_boxes", settings.idle_boxes)]
    {
        if brief.minimal && allowed > 0 {
            let cause = format!("a minimal level has no {}", key.replace('_', " "));
            defects.push(Defect::new(key, cause, format!("leave out `{key}` or `minimal`")));
        }
    }
    let depth = most_depth(brief);
    let possible = [
        (BOXES, boxes),
        (FLOOR, Range::new(boxes.min + 2, settings.cells())),
        (STATES, Range::new(brief.depth.min + 1, brief.max_states)),
        (BOX_LINES, Range::new(moving, depth)),
        (BOX_CHANGES, Range::new(moving - 1, if boxes.max == 1 { 0 } else { depth.max(1) - 1 })),
    ];
    for (name, possible) in possible.into_iter().filter(|(_, range)| range.min <= range.max) {
        let Some(&asked) = brief.require.get(name) else { continue };
        // The last level of a ramp lies at its very end.
        let least = if brief.order_by == name && brief.levels > 1 { asked.max } else { asked.min };
        if least > possible.max || asked.max < possible.min {
            let cause = format!("`{name}` cannot be {asked}: the other keys allow {possible}");
            defects.push(Defect::new("require", cause, "change the range, or the other keys"));
        }
    }
    if brief.depth.min >= brief.max_states {
        let cause = format!("a level of depth {} has more states than that", brief.depth.min);
        defects.push(Defect::new("max_states", cause, "raise `max_states`"));
    }
    defects
}

fn suited_boxes(brief: &Brief<Settings>) -> Range {
    if let Some(asked) = brief.require.get(BOXES) {
        return Range::new(asked.min.clamp(1, MOST_BOXES), asked.max.clamp(1, MOST_BOXES));
    }
    let (least, most) = match most_depth(brief) {
        0..=3 => (1, 2),
        4..=15 => (2, 3),
        16..=40 => (2, 4),
        _ => (3, 4),
    };
    let most = most.min(brief.settings.cells() / 5).max(1);
    Range::new(least.min(most).min(first_depth(brief) / 2).max(1), most)
}

/// About the depth that a second of climbing reaches.
fn reach(settings: &Settings) -> u64 {
    let by_boxes = [0, 42, 70, 92, 110][settings.boxes().max.min(4) as usize];
    (by_boxes * settings.cells().min(100) / 64).max(2)
}

pub(crate) fn typical_effort(brief: &Brief<Settings>, goal: Goal) -> u64 {
    if goal.hunt {
        return 2_000;
    }
    let least = |name: &str| match brief.require.get(name) {
        _ if brief.order_by == name => goal.window.min,
        asked => asked.map_or(0, |range| range.min),
    };
    // As many pushes are about as hard to find as these lines or changes.
    let pushes = [
        brief.depth.min.max(least(DEPTH)),
        least(BOX_LINES).saturating_mul(3),
        least(BOX_CHANGES).saturating_mul(7),
        least(FLOOR).saturating_mul(2),
    ];
    let settings = &brief.settings;
    let percent = pushes.into_iter().max().unwrap_or(0).saturating_mul(100) / reach(settings);
    if percent > 600 {
        return 50;
    }
    let crowd = 1 << settings.boxes().min.saturating_sub(4).min(6);
    let width = if settings.size.iter().any(|&side| side > 10) { 4 } else { 1 };
    // The cost doubles with each tenth of the reach.
    ((1 << (percent / 10).min(15)) * crowd * width / 2).clamp(2, 20_000)
}
