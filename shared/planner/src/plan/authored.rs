//! The designer's own puzzles, proven like the rest.

use std::{
    collections::{BTreeSet, HashMap, hash_map::Entry},
    sync::Arc,
};

use levelmill_campaign::{Campaign, Level};
use levelmill_family::{
    About,
    chapter::{Chapter, Defect, Depth, Similarity},
    likeness::LikenessIndex,
    search::DEPTH,
};
use levelmill_kit::{
    budget::CancelToken,
    limits,
    range::Range,
    text::{grouped, printable},
};
use levelmill_registry::{
    AnyFamily, AnyPuzzle, Registry,
    collection::{self, AnyReading},
};
use levelmill_spec::authored_chapter;
use levelmill_verify::confirm_depth;
use rayon::prelude::*;

use super::{Placed, Plan, Proven, remedy};

/// How many puzzles are in memory at a time.
const BATCH: usize = 1_024;
const MOST_NOTES: usize = 10;

/// A file of puzzles, and the family that they must be of.
#[derive(Clone, Copy)]
struct Source<'a> {
    bytes: &'a [u8],
    family: Option<&'a dyn AnyFamily>,
    registry: Registry,
    token: &'a Arc<CancelToken>,
}

impl Source<'_> {
    /// `before` is how many levels the campaign has without these. The first few notes on how they
    /// were read are passed on.
    fn count(self, before: u32, mut note: impl FnMut(String)) -> Result<usize, String> {
        let (mut count, mut noted) = (0, 0);
        collection::read_each(self.bytes, self.family, self.registry, |reading| {
            count += 1;
            if let Some(text) = reading.note.as_ref().filter(|_| noted < MOST_NOTES) {
                note(format!("{}: {}", place_of(&reading), printable(text)));
                noted += 1;
            }
        })?;
        if count > limits::LEVELS.saturating_sub(before) as usize {
            let [count, most] = [count as u64, limits::LEVELS.into()].map(grouped);
            return Err(format!("its {count} puzzles take the campaign past {most} levels"));
        }
        Ok(count)
    }

    /// What `prove` makes of each puzzle, with its place. `failed` is told of each that fails, and
    /// ends the work with an error.
    fn prove_all<T: Send>(
        self,
        prove: impl Fn(&AnyReading) -> Result<T, String> + Sync,
        mut failed: impl FnMut(String) -> Result<(), String>,
    ) -> Result<Vec<(T, String)>, String> {
        let prove = |reading: &AnyReading| {
            levelmill_memory::run(self.token, || prove(reading)).map_err(|it| it.to_string())?
        };
        let placed = |reading: AnyReading| match prove(&reading) {
            Ok(proven) => Ok((proven, place_of(&reading))),
            Err(cause) => Err(format!("{}: {cause}", place_of(&reading))),
        };
        let (mut batch, mut all) = (Vec::new(), Vec::new());
        let mut flush = |batch: &mut Vec<_>| {
            let proven: Vec<_> = batch.par_drain(..).map(&placed).collect();
            let mut take =
                |proven: Result<_, _>| proven.map(|it| all.push(it)).or_else(&mut failed);
            proven.into_iter().try_for_each(&mut take)
        };
        let mut outcome = Ok(());
        collection::read_each(self.bytes, self.family, self.registry, |reading| {
            if outcome.is_ok() {
                batch.push(reading);
            }
            if batch.len() == BATCH {
                outcome = flush(&mut batch);
            }
        })?;
        outcome.and_then(|()| flush(&mut batch))?;
        Ok(all)
    }
}

/// A file that a spec names, and where the notes on how it was read go.
pub(super) struct Named<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
    pub notes: &'a mut Vec<String>,
}

/// Proves a file's puzzles, and makes the chapter's `levels` and ramp say what they are. `before`
/// is how many levels the earlier chapters have.
pub(super) fn place(
    chapter: &mut Chapter,
    Named { path, bytes, notes }: Named<'_>,
    before: u32,
    levels_stated: bool,
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<Vec<Proven>, Defect> {
    let wrong = |cause: String, fix: &str| {
        Defect::new("puzzles", format!("{path}: {cause}"), remedy(&cause, fix))
    };
    let unusable = |cause| wrong(cause, "check the file, and the chapter's `family`");
    let family = Some(registry.get(&chapter.family).map_err(unusable)?);
    let source = Source { bytes, family, registry, token };
    let count = source
        .count(before, |it| notes.push(format!("{}: {it}", printable(path))))
        .map_err(unusable)?;
    if levels_stated && count != chapter.requirements.levels as usize {
        let cause = format!("{path} has {count} puzzles");
        return Err(Defect::new("levels", cause, "leave `levels` out"));
    }
    let proven = (source.prove_all(|reading| prove_read(chapter, reading), Err))
        .map_err(|cause| wrong(cause, "correct the puzzle, or take it out"))?;
    let (levels, places): (Vec<_>, Vec<_>) = proven.into_iter().unzip();
    let metric = chapter.requirements.order_by.clone();
    for (pair, place) in levels.windows(2).zip(&places[1..]) {
        let [stood, value] =
            [&pair[0], &pair[1]].map(|(level, _)| level.value(&metric).unwrap_or(0));
        if value < stood {
            let cause = format!("{place}: the ramp drops from {metric} {stood} to {value}");
            return Err(wrong(cause, "put the puzzles in rising order, or split them over tracks"));
        }
    }
    describe(chapter, &levels);
    Ok(levels)
}

/// Proves the one puzzle of a file, for a slot of a generated chapter.
pub(super) fn one(
    chapter: &Chapter,
    Named { path, bytes, notes }: Named<'_>,
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<Proven, Defect> {
    let wrong = |cause: String, fix: &str| {
        Defect::new("own", format!("{path}: {cause}"), remedy(&cause, fix))
    };
    let unusable = |cause| wrong(cause, "check the file, and the chapter's `family`");
    let family = registry.get(&chapter.family).map_err(unusable)?;
    let source = Source { bytes, family: Some(family), registry, token };
    let count =
        source.count(0, |it| notes.push(format!("{}: {it}", printable(path)))).map_err(unusable)?;
    if count > 1 {
        let cause = format!("it has {count} puzzles, and a slot takes one");
        return Err(wrong(cause, "give each a file, or the file a chapter with `puzzles`"));
    }
    let exempt = chapter.for_exempt(family.about());
    let mut proven = (source.prove_all(|reading| prove_read(&exempt, reading), Err))
        .map_err(|cause| wrong(cause, "correct the puzzle, or take it out"))?;
    let ((level, key), _) = proven.remove(0);
    Ok((Level { name: level.title().map(str::to_owned), own: true, ..level }, key))
}

fn place_of(reading: &AnyReading) -> String {
    let line = if reading.line > 0 { format!(" (line {})", reading.line) } else { String::new() };
    format!("puzzle {}{line}", printable(&reading.name))
}

fn prove_read(chapter: &Chapter, reading: &AnyReading) -> Result<Proven, String> {
    let (level, key) = prove(chapter, &**reading.puzzle.as_ref()?)?;
    Ok((Level { name: Some(reading.name.clone()), ..level }, key))
}

/// The level that a puzzle makes in a chapter, without a number, and its canonical key.
pub fn prove(chapter: &Chapter, puzzle: &dyn AnyPuzzle) -> Result<(Level, String), String> {
    let asked = &chapter.requirements;
    let candidate = puzzle.appraise(chapter).map_err(|failure| failure.detail)?;
    chapter.breach(&candidate).map_or(Ok(()), Err)?;
    candidate
        .value(&asked.order_by)
        .ok_or_else(|| format!("its {} is not known", asked.order_by))?;
    if candidate.proven {
        confirm_depth(puzzle, candidate.depth, asked.max_states)?;
    }
    Ok((Level::new(puzzle.id(), 0, candidate), puzzle.key(asked.max_states)))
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
/// Returns the index of them all.
pub(super) fn check_given(
    plan: &Plan,
    registry: Registry,
) -> Result<LikenessIndex, (usize, Defect)> {
    let mut index = LikenessIndex::default();
    let rejected: BTreeSet<_> = plan.rejected.iter().map(|rejected| &rejected.id).collect();
    let shunned: BTreeSet<_> = plan.avoided.iter().map(|shunned| &shunned.key).collect();
    for placed in &plan.given {
        let (level, position) = (&placed.level, placed.chapter as usize);
        let title = level
            .name
            .as_ref()
            .map_or(format!(" ({})", level.id), |name| format!(" (puzzle {name})"));
        let key = if level.own { "own" } else { "puzzles" };
        let wrong = |cause: String, fix| {
            Err((position, Defect::new(key, format!("level {}{title} {cause}", level.number), fix)))
        };
        let Ok(puzzle) = registry.puzzle(&level.puzzle) else { continue };
        let sketch = puzzle.sketch();
        let standing = plan.chapters[position].standing(level.number);
        if rejected.contains(&level.id) || shunned.contains(&placed.key) {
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
            return wrong(
                cause,
                "take one of them out or reject it, or raise the chapter's `max_similarity`",
            );
        }
        index.insert(Arc::new(sketch.for_index()), &placed.key, standing);
    }
    Ok(index)
}

/// A campaign of authored puzzles: a chapter for each family, in rising depth. `unfit` is told of
/// each puzzle that cannot be a level, and ends the work with an error or has it left out.
pub fn campaign_of(
    name: &str,
    bytes: &[u8],
    family: Option<&dyn AnyFamily>,
    max_states: Option<u64>,
    registry: Registry,
    note: impl FnMut(String),
    mut unfit: impl FnMut(String) -> Result<(), String>,
) -> Result<Campaign, String> {
    let chapter_of = |about: &About| {
        let mut chapter = authored_chapter(about);
        chapter.requirements.max_similarity = Similarity(1000);
        chapter.requirements.max_states = max_states.unwrap_or(about.solve_states);
        chapter
    };
    let source = Source { bytes, family, registry, token: &Arc::default() };
    source.count(0, note)?;
    let prove = |reading: &AnyReading| {
        let about = reading.puzzle.as_ref()?.about();
        Ok((about.name, prove_read(&chapter_of(about), reading)?))
    };
    let (mut proven, mut places) = (Vec::new(), HashMap::new());
    for ((family, (level, key)), place) in source.prove_all(prove, &mut unfit)? {
        match places.entry(key) {
            Entry::Occupied(first) => {
                unfit(format!("{place}: it is a duplicate of {}", first.get()))?
            }
            Entry::Vacant(entry) => {
                proven.push((family, (level, entry.key().clone())));
                entry.insert(place);
            }
        }
    }
    if proven.is_empty() {
        return Err("none of its puzzles can be a level".into());
    }
    let mut plan = Plan::empty(name, 0);
    for about in registry.all().map(|family| family.about()) {
        let own = proven.extract_if(.., |(family, _)| *family == about.name);
        let mut levels: Vec<_> = own.map(|(_, level)| level).collect();
        if levels.is_empty() {
            continue;
        }
        let mut chapter = chapter_of(about);
        levels.sort_by_key(|(level, _)| level.depth);
        describe(&mut chapter, &levels);
        registry.resolve(&mut chapter).map_err(|defects| defects[0].cause.clone())?;
        for (level, key) in levels {
            let (chapter, number) = (plan.chapters.len() as u32, plan.given.len() as u32 + 1);
            let level = Level { number, ..level };
            plan.given.push(Placed { chapter, key, level, is_alternative: false });
        }
        plan.chapters.push(Arc::new(chapter));
    }
    plan.seal(registry);
    let campaign = plan.campaign([], registry);
    campaign.check_bounds().map_err(|cause| format!("its campaign is too large: {cause}"))?;
    Ok(campaign)
}
