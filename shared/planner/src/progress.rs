//! How far each chapter has got, and a guess at the rest. No decision depends on this.

use std::sync::Arc;

use levelmill_family::search::Tally;
use levelmill_kit::budget::TICKS_PER_EFFORT;
use levelmill_registry::Registry;
use serde::{Deserialize, Serialize};

use crate::{
    Planner, UnitId,
    plan::{Plan, Slot},
};

/// What some units did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    pub units: u64,
    pub ticks: u64,
    pub deepest: u32,
    pub turned_away: Tally,
}

impl Stats {
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.units += other.units;
        self.ticks = self.ticks.saturating_add(other.ticks);
        self.deepest = self.deepest.max(other.deepest);
        self.turned_away.absorb(&other.turned_away);
    }

    /// What was added after an earlier state.
    pub(crate) fn since(&self, earlier: &Self) -> Self {
        let mut turned_away = Tally::default();
        for (reason, times) in self.turned_away.ranked() {
            turned_away.add(reason, times.saturating_sub(earlier.turned_away.get(reason)));
        }
        Self {
            units: self.units.saturating_sub(earlier.units),
            ticks: self.ticks.saturating_sub(earlier.ticks),
            deepest: self.deepest,
            turned_away,
        }
    }

    pub fn effort(&self) -> u64 {
        self.ticks.div_ceil(TICKS_PER_EFFORT)
    }
}

/// One chapter.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// How many levels the job is to have: fewer than the chapter's, in a sample.
    pub wanted: u32,
    /// The levels that are settled, or among a hunt's best so far, and the greatest depth of those.
    pub found: u32,
    pub best: u32,
    /// The slots whose effort ran out.
    pub gaps: u32,
    pub stats: Stats,
    pub effort_left: u64,
}

/// How a slot stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Open,
    Gap,
    Depth(u32),
}

/// What it takes to draw a job's ramps.
pub struct Depths {
    pub plan: Arc<Plan>,
    /// One for each slot but the hunts.
    pub slots: Vec<Mark>,
    /// For each hunt, the depths of its picks, the best first.
    pub hunts: Vec<Vec<u32>>,
}

/// Counts that are kept as the job goes, so that no status has to walk its slots.
pub(crate) struct Tallies {
    chapters: Vec<ChapterTally>,
    marks: Vec<Mark>,
}

#[derive(Clone, Default)]
struct ChapterTally {
    progress: Progress,
    /// Its slots but for a hunt, and how many of them are settled or have their candidates.
    slots: u32,
    supplied: u32,
    /// A guess at the effort of one level, until there is one.
    typical: u64,
}

impl Tallies {
    pub fn new(plan: &Plan, registry: Registry) -> Self {
        let mut chapters = vec![ChapterTally::default(); plan.chapters.len()];
        for placed in &plan.given {
            let progress = &mut chapters[placed.chapter as usize].progress;
            (progress.wanted, progress.found) = (progress.wanted + 1, progress.found + 1);
            progress.best = progress.best.max(placed.level.depth);
        }
        let is_alike =
            |a: &Slot, b: &Slot| (a.chapter, a.alternative) == (b.chapter, b.alternative);
        for slots in plan.slots.chunk_by(is_alike) {
            let (last, count) = (&slots[slots.len() - 1], slots.len() as u32);
            let (tally, chapter) = (&mut chapters[last.chapter as usize], plan.chapter_of(last));
            if last.goal.hunt {
                tally.progress.wanted += plan.hunted(last);
            } else if let Ok(family) = registry.get(&chapter.family) {
                tally.progress.wanted += if last.alternative == 0 { count } else { 0 };
                tally.slots += count;
                tally.typical = family.typical_effort(chapter, last.goal);
            }
        }
        let slots = chapters.iter().map(|tally| tally.slots as usize).sum();
        Self { chapters, marks: vec![Mark::Open; slots] }
    }

    pub fn absorb(&mut self, chapter: usize, stats: &Stats) {
        self.chapters[chapter].progress.stats.absorb(stats);
    }

    pub fn on_review(
        &mut self,
        chapter: usize,
        had_enough: bool,
        has_enough: bool,
        dropped: &Stats,
    ) {
        self.absorb(chapter, dropped);
        let supplied = &mut self.chapters[chapter].supplied;
        *supplied = *supplied + u32::from(has_enough) - u32::from(had_enough);
    }

    pub fn on_settled(&mut self, plan: &Plan, slot: u32, depth: Option<u32>, had_enough: bool) {
        let Slot { chapter, alternative, .. } = plan.slots[slot as usize];
        let ChapterTally { progress, supplied, .. } = &mut self.chapters[chapter as usize];
        *supplied += u32::from(!had_enough);
        if alternative == 0 {
            *if depth.is_some() { &mut progress.found } else { &mut progress.gaps } += 1;
            progress.best = progress.best.max(depth.unwrap_or(0));
        }
        self.marks[slot as usize] = depth.map_or(Mark::Gap, Mark::Depth);
    }
}

impl Planner {
    pub fn progress(&self) -> Vec<Progress> {
        let of_slots = |ChapterTally { progress, slots, supplied, typical }: &ChapterTally| {
            let each = progress.stats.effort().checked_div((*supplied).into()).unwrap_or(*typical);
            let effort_left = each.max(1).saturating_mul((slots - supplied).into());
            Progress { effort_left, ..progress.clone() }
        };
        let mut chapters: Vec<_> = self.tallies.chapters.iter().map(of_slots).collect();
        for (&slot, hunt) in self.open.range(self.first_hunt..) {
            let (progress, hunt) = (&mut chapters[self.chapter_at(slot)], &hunt.stream);
            progress.found = progress.wanted.min(progress.found + hunt.entries().len() as u32);
            let best = hunt.entries().next().map_or(0, |best| best.candidate().depth);
            progress.best = progress.best.max(best);
            progress.effort_left = self.limit(slot).saturating_sub(hunt.window().spent());
        }
        chapters
    }

    pub fn depths(&self) -> Depths {
        let hunts = self.open.range(self.first_hunt..).map(|(_, hunt)| {
            hunt.stream.likely_picks().map(|entry| entry.candidate().depth).collect()
        });
        Depths {
            plan: self.plan.clone(),
            slots: self.tallies.marks.clone(),
            hunts: hunts.collect(),
        }
    }

    /// A guess at the effort that a unit will take, which is often far below its budget.
    pub fn likely_effort(&self, unit: UnitId) -> u64 {
        let Some(stream) = self.open.get(&unit.slot).map(|open| &open.stream) else { return 1 };
        let stats = &self.tallies.chapters[self.chapter_at(unit.slot)].progress.stats;
        // Until a chapter has results, too high a guess is safer: one worker would take all of it.
        let unknown = || (2 * stream.schedule().typical()).max(25);
        let usual = stats.effort().checked_div(stats.units).unwrap_or_else(unknown);
        let budget = stream.window().unit(unit.index).map_or(1, |(_, budget)| budget);
        usual.max(stream.stats().effort()).clamp(1, budget)
    }
}
