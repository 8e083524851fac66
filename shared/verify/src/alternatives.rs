//! The promises of the alternatives: any of them can take its slot.

use std::collections::{BTreeSet, HashMap};

use levelmill_campaign::{Alternatives, Campaign, Level};
use levelmill_family::{
    chapter::Depth,
    likeness::{LikenessIndex, Standing},
};

use crate::{Examined, Finding, Ramp, Rung, rooms};

/// Each alternative with the position of the chapter that has its slot.
pub(crate) fn by_chapter<'a>(
    campaign: &Campaign,
    alternatives: &'a Alternatives,
    findings: &mut Vec<Finding>,
) -> Vec<(usize, &'a Level)> {
    let firsts = Vec::from_iter(campaign.first_numbers());
    let locate = |level: &'a Level| {
        let number = u64::from(level.number);
        let position = firsts.partition_point(|&first| first <= number).checked_sub(1)?;
        let (chapter, index) = (&campaign.chapters[position], number - firsts[position]);
        let is_breather = chapter.requirements.as_ref()?.is_breather(index as u32);
        (index < chapter.slots().into() && is_breather == level.breather)
            .then_some((position, level))
    };
    let mut stray = |level: &Level| {
        let found = Finding::new("number", "the campaign has no such slot");
        let (id, level) = (Some(level.id.clone()), Some(level.number));
        findings.push(Finding { level, id, is_alternative: true, ..found });
    };
    let located = alternatives.levels().map(|level| locate(level).ok_or_else(|| stray(level)));
    located.flatten().collect()
}

pub(crate) fn examine(
    campaign: &Campaign,
    of_levels: &[Examined],
    alternatives: &[(usize, &Level)],
    of_alternatives: &[Examined],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    if alternatives.is_empty() {
        return findings;
    }
    let own =
        campaign.chapters.iter().enumerate().flat_map(|(position, chapter)| {
            chapter.levels.iter().map(move |level| (position, level))
        });
    let all = own.chain(alternatives.iter().copied()).zip(of_levels.iter().chain(of_alternatives));
    let rejected: BTreeSet<_> = campaign.rejected.iter().map(|rejected| &rejected.id).collect();
    let (mut index, mut rungs, mut values) = (LikenessIndex::default(), Vec::new(), Vec::new());
    for (at, ((position, level), Examined(known))) in all.enumerate() {
        let chapter = &campaign.chapters[position];
        let (Some(asked), Some((sketch, key))) = (&chapter.requirements, known) else { continue };
        let is_alternative = at >= of_levels.len();
        let standing = Standing { number: level.number, max_similarity: asked.max_similarity.0 };
        let value = level.value(level.ordered_by(&asked.order_by));
        let ramp = Ramp::of(asked, position, level.breather);
        let is_hunt = asked.depth == Some(Depth::Deepest);
        if is_alternative {
            let place =
                |found: Finding| Finding { is_alternative, ..found.in_level(chapter, level) };
            let lookalike = || index.lookalike(sketch, standing).map(|other| other.number);
            if let Some(other) = index.duplicate(key).or_else(lookalike) {
                let detail = format!("it is too like level {other}, or an alternative to it");
                findings.push(place(Finding::new("likeness", detail)));
            }
            if rejected.contains(&level.id) {
                findings.push(place(Finding::new("rejected", "it is a rejected level")));
            }
            values.push((level.number, value, place(Finding::new("ramp", ""))));
            // It stands for a slot that may be a gap, and bounds no other.
            rungs.push((level.number, Rung { ramp, floor: 0, ceiling: u64::MAX, is_hunt }));
        } else {
            let value = value.unwrap_or(0);
            rungs.push((level.number, Rung { ramp, floor: value, ceiling: value, is_hunt }));
        }
        index.insert(sketch.clone(), key, standing);
    }
    // The sort is stable, so a slot's level is the one that stays.
    rungs.sort_by_key(|&(number, _)| number);
    rungs.dedup_by_key(|&mut (number, _)| number);
    let (numbers, rungs): (Vec<_>, Vec<_>) = rungs.into_iter().unzip();
    let rooms: HashMap<_, _> = numbers.into_iter().zip(rooms(&rungs)).collect();
    for (number, value, found) in values {
        if !value.is_some_and(|value| rooms[&number].contains(value)) {
            findings.push(Finding { detail: "in its slot it would drop the ramp".into(), ..found });
        }
    }
    findings
}
