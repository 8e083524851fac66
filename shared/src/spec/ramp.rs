//! Ramps: the window of each level, and the rule that a track never drops.

use std::collections::{BTreeMap, BTreeSet};

use super::{Chapter, Depth};
use crate::{
    family::{Brief, Defect},
    limits,
    range::Range,
    search::DEPTH,
    text::printable,
};

impl Chapter {
    /// The range that the chapter climbs through on its track. A hunt has none.
    pub fn ramp(&self) -> Option<Range> {
        let asked = &self.requirements;
        match asked.depth {
            _ if asked.order_by != DEPTH => asked.require.get(&asked.order_by).copied(),
            Some(Depth::Within(range)) => Some(range),
            _ => None,
        }
    }

    /// Where level `index` (from 0) must lie: between its own mark and the next level's.
    pub fn window(&self, index: u32) -> Option<Range> {
        let levels = if self.requirements.authored { 1 } else { self.requirements.levels };
        Some(window_on(self.ramp()?, levels, index))
    }
}

impl<S> Brief<S> {
    /// The window of each level, in the metric that orders the chapter. A hunt has one.
    pub fn windows(&self) -> impl Iterator<Item = Range> + use<S> {
        let by_metric = self.require.get(&self.order_by).filter(|_| self.order_by != DEPTH);
        let (ramp, levels) =
            (*by_metric.unwrap_or(&self.depth), if self.hunt { 1 } else { self.levels });
        (0..levels).map(move |index| window_on(ramp, levels, index))
    }
}

fn window_on(ramp: Range, levels: u32, index: u32) -> Range {
    if levels <= 1 {
        return ramp;
    }
    let mark = |index: u32| {
        if index >= levels - 1 {
            return ramp.max;
        }
        let span = u128::from(ramp.max - ramp.min) + 1;
        ramp.min + (u128::from(index) * span / u128::from(levels)) as u64
    };
    Range::new(mark(index), mark(index.saturating_add(1)))
}

/// What is wrong between chapters, with the position of the chapter to blame.
pub(crate) fn ramp_defects(chapters: &[Chapter]) -> Vec<(usize, Defect)> {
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
            room = left.checked_sub(asked.levels);
            if room.is_none() {
                let cause = format!("the campaign has more than {} levels", limits::LEVELS);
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

#[cfg(test)]
mod tests {
    use super::*;

    fn windows(min: u64, max: u64, levels: u32) -> Vec<[u64; 2]> {
        (0..levels).map(|index| window_on(Range::new(min, max), levels, index).into()).collect()
    }

    #[test]
    fn a_level_lies_between_its_mark_and_the_next() {
        assert_eq!(windows(18, 24, 4), [[18, 19], [19, 21], [21, 24], [24, 24]]);
        assert_eq!(windows(2, 3, 4), [[2, 2], [2, 3], [3, 3], [3, 3]]);
        assert_eq!(windows(5, 9, 1), [[5, 9]]);
        assert_eq!(windows(0, u64::MAX, 2), [[0, u64::MAX], [u64::MAX, u64::MAX]]);
    }
}
