//! The promises that levels keep together: numbers, ramps and likeness.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use levelmill_campaign::{Campaign, Level};
use levelmill_family::{
    likeness::{LikenessIndex, Standing},
    search::DEPTH,
};
use levelmill_kit::budget::CancelToken;
use levelmill_registry::Registry;

use crate::{Examined, Finding, Ramp, Standards};

pub(crate) fn examine(
    campaign: &Campaign,
    chapters: &[Option<Standards>],
    examined: &[Examined],
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Vec<Finding> {
    let mut findings = numbering(campaign);
    findings.extend(ramps(campaign, chapters));
    findings.extend(likeness(campaign, examined, registry, token));
    findings
}

fn numbering(campaign: &Campaign) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut has_gaps = false;
    for (chapter, first) in campaign.chapters.iter().zip(campaign.first_numbers()) {
        let (mut least, end) = (first, first + u64::from(chapter.slots()));
        for level in &chapter.levels {
            if (least..end).contains(&u64::from(level.number)) {
                least = u64::from(level.number) + 1;
            } else {
                let detail =
                    format!("the chapter's numbers rise from {first} to {}, each once", end - 1);
                findings.push(Finding::new("number", detail).in_level(chapter, level));
            }
        }
        if chapter.levels.len() < chapter.slots() as usize {
            has_gaps = true;
            if campaign.complete {
                let (has, asked) = (chapter.levels.len(), chapter.slots());
                let detail = format!(
                    "it has {has} of its {asked} levels, but the campaign says that it is complete"
                );
                findings.push(Finding::new("completeness", detail).in_chapter(chapter));
            }
        }
    }
    if !has_gaps && !campaign.complete {
        findings.push(Finding::new(
            "completeness",
            "it says that it is incomplete, but has every level",
        ));
    }
    findings
}

fn ramps(campaign: &Campaign, chapters: &[Option<Standards>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut last_on_ramp: HashMap<Ramp, (&Level, u64)> = HashMap::new();
    let chapters = campaign.chapters.iter().zip(chapters).zip(campaign.first_numbers());
    for (position, ((written, standards), first)) in chapters.enumerate() {
        let chapter = standards.as_ref().map(|standards| &standards.main);
        let asked = chapter.map(|chapter| &chapter.requirements);
        for level in &written.levels {
            let mut find =
                |detail| findings.push(Finding::new("ramp", detail).in_level(written, level));
            let index = u64::from(level.number).saturating_sub(first) as u32;
            if asked.is_some_and(|asked| asked.is_breather(index) != level.breather) {
                let is = if level.breather { "is no" } else { "is a" };
                find(format!("its slot {is} breather's, and its `breather` says otherwise"));
                continue;
            }
            let metric = level.ordered_by(asked.map_or(DEPTH, |asked| &asked.order_by));
            let Some(value) = level.value(metric) else {
                find(format!("it lacks the metric `{metric}` that orders its track"));
                continue;
            };
            let is_bound = !level.is_exempt() && asked.is_some_and(|asked| !asked.arranged);
            if let Some(window) = chapter.filter(|_| is_bound).and_then(|it| it.window(index))
                && !window.contains(value)
            {
                find(format!(
                    "its {metric} is {value}, but its place on the ramp asks for {window}"
                ));
            }
            let ramp = asked.map_or(Ramp::Track(&written.family), |asked| {
                Ramp::of(asked, position, level.breather)
            });
            if let Some((before, stood)) = last_on_ramp.insert(ramp, (level, value))
                && value < stood
            {
                let before = before.number;
                find(format!("{ramp} drops from {metric} {stood} at level {before} to {value}"));
            }
        }
    }
    findings
}

fn likeness(
    campaign: &Campaign,
    examined: &[Examined],
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut index = LikenessIndex::default();
    let levels: Vec<_> = campaign.levels().collect();
    let rejected_ids: BTreeSet<_> = campaign.rejected.iter().map(|rejected| &rejected.id).collect();
    let rejected = campaign
        .rejected
        .iter()
        .filter_map(|rejected| registry.puzzle(rejected.puzzle.as_ref()?).ok());
    let rejected_keys: Result<BTreeSet<_>, _> = rejected
        .map(|puzzle| levelmill_memory::run(token, || puzzle.key(puzzle.about().solve_states)))
        .collect();
    findings.extend(rejected_keys.as_ref().err().map(|&stopped| Finding::unknown(stopped)));
    let rejected_keys = rejected_keys.unwrap_or_default();
    // By position, because the numbers themselves may be what is wrong.
    for (position, (&(chapter, level), examined)) in levels.iter().zip(examined).enumerate() {
        let mut find =
            |kind, detail| findings.push(Finding::new(kind, detail).in_level(chapter, level));
        let key = examined.0.as_ref().map(|(_, key)| key);
        if rejected_ids.contains(&level.id) || key.is_some_and(|key| rejected_keys.contains(key)) {
            find("rejected", "it is one of the campaign's rejected levels".to_owned());
        }
        if let Some(replaced) = level.replaces.as_ref().filter(|id| !rejected_ids.contains(id)) {
            find(
                "rejected",
                format!("it replaces {replaced}, which the campaign does not list as rejected"),
            );
        }
        let Examined(Some((sketch, key))) = examined else { continue };
        let default =
            || registry.get(&chapter.family).map_or(1000, |family| family.about().max_similarity);
        let max_similarity =
            chapter.requirements.as_ref().map_or_else(default, |asked| asked.max_similarity.0);
        let standing = Standing { number: position as u32, max_similarity };
        let number = |position: u32| levels[position as usize].1.number;
        if let Some(twin) = index.duplicate(key) {
            find("likeness", format!("it is a duplicate of level {}", number(twin)));
        } else if let Some(other) = index.lookalike(sketch, standing) {
            let [likeness, most] =
                [other.likeness, max_similarity].map(|share| f64::from(share) / 1000.0);
            let other = number(other.number);
            find(
                "likeness",
                format!(
                    "its likeness to level {other} is {likeness}, above max_similarity = {most}"
                ),
            );
        }
        index.insert(sketch.clone(), key, standing);
    }
    findings
}
