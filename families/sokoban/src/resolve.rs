//! Resolves a chapter's keys, and refuses a chapter that no room can meet.

use levelmill_family::{
    chapter::{
        ChapterConfig, Defect,
        template::{OPEN, surplus_defect, template_defect},
    },
    search::DEPTH,
    walkthrough::IDLE_PIECES,
};
use levelmill_kit::{range::Range, text::count};

use crate::{
    metrics::{BOX_CHANGES, BOX_LINES, BOXES, FLOOR, STATES},
    settings::{MOST_BOXES, SIDES, Settings},
    template::{self, is_box, is_goal},
};

pub fn resolve(config: &mut ChapterConfig<Settings>) -> Vec<Defect> {
    if let Err(defect) = template::resolve(&mut config.settings) {
        return vec![defect];
    }
    config.settings.polish = config.settings.polish.filter(|&polish| !polish);
    let [width, height] = config.settings.size;
    if !SIDES.contains(width.into()) || !SIDES.contains(height.into()) || width.max(height) < 5 {
        let cause = format!("a board cannot be {width}×{height}");
        let fix =
            format!("keep each side within {SIDES} with its outer wall, and one at 5 or more");
        return vec![Defect::new("size", cause, fix)];
    }
    let suited = suited_boxes(config);
    let boxes = *config.settings.boxes.get_or_insert(suited);
    if let Some(defect) = Defect::outside(BOXES, boxes, Range::new(1, MOST_BOXES)) {
        return vec![defect];
    }
    let (drawn, room) = drawn_boxes(&config.settings);
    if let Some(defect) = surplus_defect(BOXES, drawn, boxes) {
        return vec![defect];
    } else if boxes.min.max(drawn) > room {
        let cause =
            format!("it has room for {}, and needs {}", count(room, "goal"), boxes.min.max(drawn));
        return vec![template_defect(cause, "draw more goals or more `?`, or ask for fewer boxes")];
    }
    let boxes =
        *config.settings.boxes.insert(Range::new(boxes.min.max(drawn), boxes.max.min(room)));
    let settings = &config.settings;
    let mut defects = Vec::new();
    let moving = boxes.min.saturating_sub(settings.idle_boxes.into()).max(1);
    if boxes.min + 2 > settings.cells() {
        let cause = format!("{} boxes cannot move on a {width}×{height} board", boxes.min);
        defects.push(Defect::new(BOXES, cause, "ask for fewer boxes, or a larger `size`"));
    }
    if moving > first_depth(config) {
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
        if config.minimal && allowed > 0 {
            let cause = format!("a minimal level has no {}", key.replace('_', " "));
            defects.push(Defect::new(key, cause, format!("leave out `{key}` or `minimal`")));
        }
    }
    let depth = most_depth(config);
    let possible = [
        (BOXES, boxes),
        (FLOOR, Range::new(boxes.min + 2, settings.cells())),
        (IDLE_PIECES.name, Range::new(0, settings.idle_boxes.into())),
        (STATES, Range::new(config.depth.min + 1, config.max_states)),
        (BOX_LINES, Range::new(moving, depth)),
        (BOX_CHANGES, Range::new(moving - 1, if boxes.max == 1 { 0 } else { depth.max(1) - 1 })),
    ];
    defects.extend(config.out_of_reach(possible));
    if config.depth.min >= config.max_states {
        let cause = format!("a level of depth {} has more states than that", config.depth.min);
        defects.push(Defect::new("max_states", cause, "raise `max_states`"));
    }
    defects
}

/// The greatest depth that the chapter allows.
fn most_depth(config: &ChapterConfig<Settings>) -> u64 {
    config.require.get(DEPTH).map_or(config.depth.max, |range| range.max.min(config.depth.max))
}

/// The depth that the chapter's shallowest level cannot pass.
fn first_depth(config: &ChapterConfig<Settings>) -> u64 {
    let ramp = config.order_by == DEPTH && !config.hunt && config.levels > 1;
    let rise = (config.depth.max - config.depth.min + 1) / u64::from(config.levels.max(1));
    if ramp { (config.depth.min + rise).min(most_depth(config)) } else { most_depth(config) }
}

/// The fewest boxes that the template leaves possible, and the most.
fn drawn_boxes(settings: &Settings) -> (u64, u64) {
    let Some(template) = &settings.drawn else { return (0, u64::MAX) };
    let goals = template.count(is_goal);
    (goals.max(template.count(is_box)), goals + template.count(|mark| mark == OPEN))
}

fn suited_boxes(config: &ChapterConfig<Settings>) -> Range {
    if let Some(asked) = config.require.get(BOXES) {
        return Range::new(asked.min.clamp(1, MOST_BOXES), asked.max.clamp(1, MOST_BOXES));
    }
    if let (drawn @ 1.., _) = drawn_boxes(&config.settings) {
        return Range::exactly(drawn);
    }
    let (least, most) = match most_depth(config) {
        0..=3 => (1, 2),
        4..=15 => (2, 3),
        16..=40 => (2, 4),
        _ => (3, 4),
    };
    let most = most.min(config.settings.cells() / 5).max(1);
    Range::new(least.min(most).min(first_depth(config) / 2).max(1), most)
}
