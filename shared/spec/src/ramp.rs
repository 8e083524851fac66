//! The rules between chapters, above all that a track never drops.

use std::collections::{BTreeMap, BTreeSet};

use levelmill_family::{
    chapter::{Chapter, Defect},
    search::DEPTH,
};
use levelmill_kit::{limits, text::printable};

/// What is wrong between chapters, with the position of the chapter to blame.
pub fn ramp_defects(chapters: &[Chapter]) -> Vec<(usize, Defect)> {
    let mut defects = Vec::new();
    let mut names = BTreeSet::new();
    let mut last_on_track: BTreeMap<&str, &Chapter> = BTreeMap::new();
    let mut room = Some(limits::LEVELS);
    for (position, chapter) in chapters.iter().enumerate() {
        let asked = &chapter.requirements;
        if !names.insert(&chapter.name) {
            let cause = format!("two chapters are named \"{}\"", printable(&chapter.name));
            defects.push((position, Defect::new("name", cause, "give each its own name")));
        }
        if let Some(left) = room {
            let each = asked.alternatives.saturating_add(1);
            room = left.checked_sub(asked.levels.saturating_mul(each));
            if room.is_none() {
                let counted = if each > 1 { ", with their alternatives" } else { "" };
                let cause =
                    format!("the campaign has more than {} levels{counted}", limits::LEVELS);
                defects.push((position, Defect::new("levels", cause, "split it into several")));
            }
        }
        if let Some(before) = last_on_track.insert(&asked.track, chapter) {
            defects.extend(succession_defect(before, chapter).map(|defect| (position, defect)));
        }
    }
    defects
}

fn succession_defect(before: &Chapter, chapter: &Chapter) -> Option<Defect> {
    let (earlier, name) = (printable(&before.name), printable(&chapter.name));
    let (track, metric) = (printable(&chapter.requirements.track), &chapter.requirements.order_by);
    let own_track = "give it a `track` of its own";
    if before.is_hunt() {
        let cause =
            format!("chapter \"{name}\" follows the hunt \"{earlier}\" on track \"{track}\"");
        return Some(Defect::new(
            "name",
            cause,
            format!("a hunt comes last: move this chapter up, or {own_track}"),
        ));
    }
    if before.requirements.order_by != *metric {
        let theirs = &before.requirements.order_by;
        let cause = format!(
            "chapter \"{name}\" is ordered by {metric}, but \"{earlier}\" on the same track \"{track}\" by {theirs}"
        );
        return Some(Defect::new("order_by", cause, format!("order both alike, or {own_track}")));
    }
    let (stood, starts) = (before.ramp()?.max, chapter.ramp()?.min);
    (starts < stood).then(|| {
        Defect::new(
            if metric == DEPTH { DEPTH } else { "require" },
            format!(
                "the ramp drops: chapter \"{name}\" starts at {metric} {starts}, below the {stood} where \"{earlier}\" ends"
            ),
            format!("start it at {stood} or more; or, to begin a new mechanic on easy levels, {own_track}"),
        )
    })
}
