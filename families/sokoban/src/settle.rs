//! Filling in a chapter, and refusing one that no room can meet.

use levelmill_shared::{
    family::{Brief, Defect},
    range::Range,
    search::DEPTH,
};

use crate::{
    metrics::{BOX_CHANGES, BOX_LINES, BOXES, FLOOR, STATES},
    settings::{MOST_BOXES, SIDES, Settings},
};

pub fn settle(brief: &mut Brief<Settings>) -> Vec<Defect> {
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
    defects.extend(brief.out_of_reach(possible));
    if brief.depth.min >= brief.max_states {
        let cause = format!("a level of depth {} has more states than that", brief.depth.min);
        defects.push(Defect::new("max_states", cause, "raise `max_states`"));
    }
    defects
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
