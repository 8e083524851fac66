//! What changed between two campaigns, by the levels' ids.

use std::collections::{HashMap, HashSet};

use levelmill_campaign::{Campaign, Level};
use levelmill_kit::text::{count, printable};
use serde::Serialize;

use crate::export::days;

/// A note on moved levels names this many runs of them.
const RUNS_NAMED: usize = 8;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spot<'a> {
    pub id: &'a str,
    pub number: u32,
    pub chapter: &'a str,
    pub depth: u32,
    /// The chapter's position, and the slot's in that.
    #[serde(skip)]
    slot: (usize, u64),
    #[serde(skip)]
    replaces: Option<&'a str>,
}

#[derive(Debug, Serialize)]
pub struct Pair<'a> {
    pub old: Spot<'a>,
    pub new: Spot<'a>,
}

#[derive(Debug, Default, Serialize)]
pub struct Diff<'a> {
    pub added: Vec<Spot<'a>>,
    pub removed: Vec<Spot<'a>>,
    /// A level that is gone, and the new one in its slot.
    pub replaced: Vec<Pair<'a>>,
    /// A level that has another number or chapter.
    pub moved: Vec<Pair<'a>>,
    pub unchanged: usize,
}

fn spots(campaign: &Campaign) -> Vec<Spot<'_>> {
    let chapters = campaign.chapters.iter().zip(campaign.first_numbers()).enumerate();
    let spots = chapters.flat_map(|(position, (chapter, first))| {
        chapter.levels.iter().map(move |level| Spot {
            id: &level.id,
            number: level.number,
            chapter: &chapter.name,
            depth: level.depth,
            slot: (position, u64::from(level.number).saturating_sub(first)),
            replaces: level.replaces.as_deref(),
        })
    });
    spots.collect()
}

impl<'a> Diff<'a> {
    pub fn between(old: &'a Campaign, new: &'a Campaign) -> Self {
        let (before, after, mut diff) = (spots(old), spots(new), Self::default());
        let mut gone: HashMap<_, _> = before.iter().map(|spot| (spot.id, *spot)).collect();
        let named: HashMap<_, _> =
            old.chapters.iter().map(|chapter| &chapter.name).zip(0..).collect();
        // For each new chapter, the old one that it continues: that of its levels, or of its name.
        let mut origins =
            Vec::from_iter(new.chapters.iter().map(|it| named.get(&it.name).copied()));
        let mut fresh = Vec::new();
        for &new in &after {
            let Some(old) = gone.remove(new.id) else {
                fresh.push(new);
                continue;
            };
            origins[new.slot.0] = Some(old.slot.0);
            if (old.number, old.chapter) == (new.number, new.chapter) {
                diff.unchanged += 1;
            } else {
                diff.moved.push(Pair { old, new });
            }
        }
        let by_slot: HashMap<_, _> = before.iter().map(|spot| (spot.slot, spot.id)).collect();
        let claimed: HashSet<_> = fresh.iter().filter_map(|spot| spot.replaces).collect();
        for new in fresh {
            let in_slot = origins[new.slot.0].and_then(|origin| by_slot.get(&(origin, new.slot.1)));
            let in_slot = in_slot.copied().filter(|id| !claimed.contains(id));
            match new.replaces.into_iter().chain(in_slot).find_map(|id| gone.remove(id)) {
                Some(old) => diff.replaced.push(Pair { old, new }),
                None => diff.added.push(new),
            }
        }
        diff.removed = before.into_iter().filter(|spot| gone.contains_key(spot.id)).collect();
        diff
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let place = |spot: &Spot| format!("level {} in \"{}\"", spot.number, spot.chapter);
        let one = move |word, spot: &Spot| {
            format!("{word:9}{}  {}, depth {}", spot.id, place(spot), spot.depth)
        };
        let added = self.added.iter().map(move |spot| one("added", spot));
        let removed = self.removed.iter().map(move |spot| one("removed", spot));
        let replaced = self.replaced.iter().map(move |Pair { old, new }| {
            format!("{}, by {}, depth {}", one("replaced", old), new.id, new.depth)
        });
        let moved = self.moved.iter().map(move |Pair { old, new }| {
            format!("{:9}{}  {}, now {}", "moved", old.id, place(old), place(new))
        });
        added.chain(removed).chain(replaced).chain(moved).map(|line| printable(&line))
    }

    pub fn summary(&self) -> String {
        let [added, removed] = [&self.added, &self.removed].map(Vec::len);
        let ([replaced, moved], same) =
            ([&self.replaced, &self.moved].map(Vec::len), self.unchanged);
        format!(
            "{added} added, {removed} removed, {replaced} replaced, {moved} moved, {same} unchanged"
        )
    }
}

/// What an edition does to the numbers and the dates of the levels that it keeps. `next` is the
/// edition before any search.
pub fn edition_notes(kept: &Campaign, next: &Campaign) -> Vec<String> {
    let (diff, mut notes) = (Diff::between(kept, next), Vec::new());
    let rejected: HashSet<_> = next.rejected.iter().map(|rejected| rejected.id.as_str()).collect();
    let lost = Vec::from_iter(diff.removed.iter().filter(|spot| !rejected.contains(spot.id)));
    if !lost.is_empty() {
        let numbers = lost.iter().map(|spot| (spot.number, spot.number));
        let runs = runs(numbers, |from, _| from);
        notes.push(format!(
            "Not kept: {}. The old edition still has {}.",
            runs,
            if lost.len() == 1 { "it" } else { "them" }
        ));
    }
    let numbers = diff.moved.iter().map(|Pair { old, new }| (old.number, new.number));
    let mut numbers = Vec::from_iter(numbers.filter(|(old, new)| old != new));
    numbers.sort_unstable();
    if !numbers.is_empty() {
        let runs = runs(numbers.into_iter(), |from, to| format!("{from} will be {to}"));
        notes.push(format!("Numbers move, and ids stay: {runs}."));
    }
    // The first date is not known, and a week has all that differ.
    let mut redated = Vec::new();
    for weekday in 0..7 {
        let after: HashMap<_, _> =
            days(next, weekday).map(|(_, level, day)| (&level.id, day)).collect();
        let moves =
            |(_, level, day): &(_, &Level, _)| after.get(&level.id).is_some_and(|new| new != day);
        redated.extend(days(kept, weekday).filter(moves).map(|(_, level, _)| level.number));
    }
    redated.sort_unstable();
    redated.dedup();
    if !redated.is_empty() {
        let (levels, runs) = (
            count(redated.len(), "level"),
            runs(redated.into_iter().map(|it| (it, it)), |from, _| from),
        );
        notes.push(format!("As dailies, {levels} would get another date: {runs}."));
    }
    notes
}

/// Pairs of numbers in words, with those that run on together as one: "levels 3 to 5, level 9".
fn runs(pairs: impl Iterator<Item = (u32, u32)>, say: impl Fn(String, String) -> String) -> String {
    let pairs = Vec::from_iter(pairs.map(|(old, new)| [old, new].map(u64::from)));
    let runs = Vec::from_iter(pairs.chunk_by(|a, b| a.map(|number| number + 1) == *b));
    let named = runs.iter().take(RUNS_NAMED).map(|run| match run {
        [first, .., last] => say(
            format!("levels {} to {}", first[0], last[0]),
            format!("{} to {}", first[1], last[1]),
        ),
        _ => say(format!("level {}", run[0][0]), run[0][1].to_string()),
    });
    let more: usize = runs.iter().skip(RUNS_NAMED).map(|run| run.len()).sum();
    Vec::from_iter(named.chain((more > 0).then(|| format!("and {more} more")))).join(", ")
}
