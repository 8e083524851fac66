//! The designer's own puzzles, proven like the rest.

use std::{collections::BTreeSet, sync::Arc};

use levelmill_campaign::{Campaign, Level};
use levelmill_family::{
    chapter::{Chapter, Defect, Depth, Similarity},
    likeness::LikenessIndex,
    search::DEPTH,
};
use levelmill_kit::{range::Range, text::printable};
use levelmill_registry::{
    Registry,
    collection::{self, AnyReading},
};
use levelmill_spec::authored_chapter;
use levelmill_verify::confirm_depth;
use rayon::prelude::*;

use super::Plan;

/// A level without its number yet, and its canonical key.
type Proven = (Level, String);

/// Proves a file's puzzles, and makes the chapter's `levels` and ramp say what they are.
pub(super) fn place(
    chapter: &mut Chapter,
    path: &str,
    bytes: &[u8],
    levels_stated: bool,
    registry: Registry,
) -> Result<Vec<Proven>, Defect> {
    let wrong = |cause: String, fix: &str| Defect::new("puzzles", format!("{path}: {cause}"), fix);
    let readings = (registry.get(&chapter.family))
        .and_then(|family| collection::read(bytes, Some(family), registry))
        .map_err(|cause| wrong(cause, "check the file, and the chapter's `family`"))?;
    if levels_stated && readings.len() != chapter.requirements.levels as usize {
        return Err(Defect::new(
            "levels",
            format!("{path} has {} puzzles", readings.len()),
            "leave `levels` out",
        ));
    }
    let levels = prove_all(chapter, &readings)
        .map_err(|cause| wrong(cause, "correct the puzzle, or take it out"))?;
    let metric = chapter.requirements.order_by.clone();
    for (pair, reading) in levels.windows(2).zip(&readings[1..]) {
        let [stood, value] =
            [&pair[0], &pair[1]].map(|(level, _)| level.value(&metric).unwrap_or(0));
        if value < stood {
            let cause =
                format!("{}: the ramp drops from {metric} {stood} to {value}", place_of(reading));
            return Err(wrong(cause, "put the puzzles in rising order, or split them over tracks"));
        }
    }
    describe(chapter, &levels);
    Ok(levels)
}

fn place_of(reading: &AnyReading) -> String {
    let line = if reading.line > 0 { format!(" (line {})", reading.line) } else { String::new() };
    format!("puzzle {}{line}", printable(&reading.name))
}

fn prove_all(chapter: &Chapter, readings: &[AnyReading]) -> Result<Vec<Proven>, String> {
    let proven: Vec<_> = (readings.par_iter())
        .map(|reading| {
            prove(chapter, reading).map_err(|cause| format!("{}: {cause}", place_of(reading)))
        })
        .collect();
    proven.into_iter().collect()
}

fn prove(chapter: &Chapter, reading: &AnyReading) -> Result<Proven, String> {
    let asked = &chapter.requirements;
    let puzzle = reading.puzzle.clone()?;
    let candidate = puzzle.appraise(chapter).map_err(|failure| failure.detail)?;
    chapter.breach(&candidate).map_or(Ok(()), Err)?;
    candidate
        .value(&asked.order_by)
        .ok_or_else(|| format!("its {} is not known", asked.order_by))?;
    if candidate.proven {
        confirm_depth(&*puzzle, candidate.depth, asked.max_states)?;
    }
    let name = Some(reading.name.clone());
    Ok((Level { name, ..Level::new(puzzle.id(), 0, candidate) }, puzzle.key(asked.max_states)))
}

fn describe(chapter: &mut Chapter, levels: &[Proven]) {
    let span = |metric: &str| {
        let values = || levels.iter().filter_map(|(level, _)| level.value(metric));
        Range::new(values().min().unwrap_or(0), values().max().unwrap_or(0))
    };
    let asked = &mut chapter.requirements;
    asked.levels = levels.len() as u32;
    asked.depth = Some(Depth::Within(span(DEPTH)));
    if asked.order_by != DEPTH {
        asked.require.insert(asked.order_by.clone(), span(&asked.order_by));
    }
}

/// Given levels cannot be swapped for others, so two that are alike are the designer's to mend.
pub(super) fn check_given(plan: &Plan, registry: Registry) -> Result<(), (usize, Defect)> {
    let mut index = LikenessIndex::default();
    let rejected: BTreeSet<_> = plan.rejected.iter().map(|rejected| &rejected.id).collect();
    for placed in &plan.given {
        let (level, position) = (&placed.level, placed.chapter as usize);
        let title = level.name.as_ref().map_or(String::new(), |name| format!(" (puzzle {name})"));
        let wrong = |cause: String, fix| {
            Err((
                position,
                Defect::new("puzzles", format!("level {}{title} {cause}", level.number), fix),
            ))
        };
        let Ok(puzzle) = registry.puzzle(&level.puzzle) else { continue };
        let sketch = Arc::new(puzzle.sketch());
        let standing = plan.chapters[position].standing(level.number);
        if rejected.contains(&level.id) {
            return wrong(
                "is rejected, but it is one of your own".into(),
                "take it out of the file or of `reject`",
            );
        } else if let Some(twin) = index.duplicate(&placed.key) {
            return wrong(format!("is a duplicate of level {twin}"), "take one of them out");
        } else if let Some(other) = index.lookalike(&sketch, standing) {
            let cause = format!(
                "has likeness {} to level {}",
                f64::from(other.likeness) / 1000.0,
                other.number
            );
            return wrong(cause, "take one of them out, or raise the chapter's `max_similarity`");
        }
        index.insert(sketch, &placed.key, standing);
    }
    Ok(())
}

/// A campaign of authored puzzles: a chapter for each family, in rising depth.
pub fn campaign_of(
    name: &str,
    readings: &[AnyReading],
    max_states: Option<u64>,
    registry: Registry,
) -> Result<Campaign, String> {
    let mut plan = Plan::empty(name, 0);
    for about in registry.all().map(|family| family.about()) {
        // An invalid puzzle has no family; the first to meet it reports it.
        let is_own = |reading: &&AnyReading| {
            reading.puzzle.as_ref().map_or(true, |p| p.about().name == about.name)
        };
        let own: Vec<_> = readings.iter().filter(is_own).cloned().collect();
        if own.is_empty() {
            continue;
        }
        let mut chapter = authored_chapter(about);
        chapter.requirements.max_similarity = Similarity(1000);
        chapter.requirements.max_states = max_states.unwrap_or(about.solve_states);
        let mut levels = prove_all(&chapter, &own)?;
        levels.sort_by_key(|(level, _)| level.depth);
        describe(&mut chapter, &levels);
        registry.resolve(&mut chapter).map_err(|defects| defects[0].cause.clone())?;
        plan.give(plan.chapters.len(), plan.given.len() as u32 + 1, levels);
        plan.chapters.push(Arc::new(chapter));
    }
    check_given(&plan, registry).map_err(|(_, defect)| printable(&defect.cause))?;
    plan.seal(registry);
    Ok(plan.campaign([], registry))
}
