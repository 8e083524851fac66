//! The keys that name single levels and slots.

use std::collections::{BTreeMap, BTreeSet};

use levelmill_family::chapter::Defect;
use levelmill_kit::text::{count, shortened};

use crate::ChapterKeys;

type Ids = BTreeSet<String>;

pub(crate) fn choice_defects(
    keeps: bool,
    reject: &Ids,
    lock: &Ids,
    unlock: &Ids,
    pick: &Ids,
) -> Vec<Defect> {
    let mut defects = Vec::new();
    for (key, ids) in [("lock", lock), ("unlock", unlock), ("pick", pick)] {
        if !keeps && !ids.is_empty() {
            let cause = format!("`{key}` names levels of an earlier edition, and none is kept");
            defects.push(Defect::new(key, cause, "add `keep` with that edition's folder"));
        }
    }
    for (other, ids) in [("reject", reject), ("unlock", unlock)] {
        if let Some(id) = lock.intersection(ids).next() {
            let cause = format!("{id} is in both `lock` and `{other}`");
            defects.push(Defect::new("lock", cause, "take it out of one"));
        }
    }
    defects
}

/// The files of `own` by their slot's index.
pub(crate) fn own_slots(keys: &ChapterKeys) -> Result<BTreeMap<u32, String>, Defect> {
    let (mut own, levels) = (BTreeMap::new(), keys.levels.unwrap_or(1));
    for (place, path) in &keys.own {
        let Some(place) = place.parse().ok().filter(|place| (1..=levels).contains(place)) else {
            let (place, levels) = (shortened(place), count(levels, "level"));
            let cause = format!("`own`: `{place}` is no place in a chapter of {levels}");
            let fix = "count from 1 within the chapter, as in `own = { 3 = \"boss.txt\" }`";
            return Err(Defect::new("own", cause, fix));
        };
        if own.insert(place - 1, path.clone()).is_some() {
            return Err(Defect::new("own", format!("`own` has place {place} twice"), "keep one"));
        }
    }
    Ok(own)
}
