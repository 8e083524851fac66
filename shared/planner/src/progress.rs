//! How far each chapter has got, and a guess at the rest. No decision depends on this.

use levelmill_family::search::Tally;
use levelmill_kit::budget::TICKS_PER_EFFORT;
use serde::{Deserialize, Serialize};

use crate::{Planner, UnitId};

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

    pub fn effort(&self) -> u64 {
        self.ticks.div_ceil(TICKS_PER_EFFORT)
    }
}

/// One chapter.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// How many levels the job is to have: fewer than the chapter's, in a sample.
    pub wanted: u32,
    /// The number and depth of each level that is settled, or among a hunt's best so far.
    pub levels: Vec<(u32, u32)>,
    /// The numbers of the slots whose effort ran out.
    pub gaps: Vec<u32>,
    pub stats: Stats,
    pub effort_left: u64,
}

impl Planner {
    pub fn progress(&self) -> Vec<Progress> {
        let fresh = |stats: &Stats| Progress { stats: stats.clone(), ..Progress::default() };
        let mut chapters: Vec<_> = self.stats.iter().map(fresh).collect();
        for placed in &self.plan.given {
            chapters[placed.chapter as usize].wanted += 1;
            chapters[placed.chapter as usize]
                .levels
                .push((placed.level.number, placed.level.depth));
        }
        let mut found = vec![0; chapters.len()];
        let mut lacking = vec![(0, None); chapters.len()];
        for (slot, position) in self.plan.slots.iter().zip(0..) {
            let at = slot.chapter as usize;
            let (progress, stream) = (&mut chapters[at], self.streams.get(&position));
            if let Some(hunt) = stream.filter(|_| slot.goal.hunt) {
                let levels = self.plan.chapter_of(slot).requirements.levels;
                let best = hunt.entries().iter().take(levels as usize).rev();
                progress
                    .levels
                    .extend((slot.number..).zip(best.map(|entry| entry.candidate().depth)));
                progress.wanted += levels;
                progress.effort_left = self.limit(position).saturating_sub(hunt.spent());
                continue;
            }
            progress.wanted += 1;
            match self.settled.get(position as usize).map(|settled| &settled.placed) {
                Some(Some(placed)) => progress.levels.push((slot.number, placed.level.depth)),
                Some(None) => progress.gaps.push(slot.number),
                None if stream.is_some_and(|stream| !stream.entries().is_empty()) => {}
                None => {
                    lacking[at] = (lacking[at].0 + 1, Some(slot));
                    continue;
                }
            }
            found[at] += 1;
        }
        for ((progress, found), (count, slot)) in chapters.iter_mut().zip(found).zip(lacking) {
            let Some(slot) = slot else { continue };
            let chapter = self.plan.chapter_of(slot);
            let typical = || {
                self.registry
                    .get(&chapter.family)
                    .map_or(0, |family| family.typical_effort(chapter, slot.goal))
            };
            let each = progress.stats.effort().checked_div(found).unwrap_or_else(typical);
            progress.effort_left = each.max(1).saturating_mul(count);
        }
        chapters
    }

    /// A guess at the effort that a unit will take, which is often far below its budget.
    pub fn likely_effort(&self, unit: UnitId) -> u64 {
        let Some(stream) = self.streams.get(&unit.slot) else { return 1 };
        let stats = &self.stats[stream.slot().chapter as usize];
        // Until a chapter has results, too high a guess is safer: one worker would take all of it.
        let unknown = || stream.schedule().typical().saturating_mul(2).max(25);
        let usual = stats.effort().checked_div(stats.units).unwrap_or_else(unknown);
        usual.max(stream.stats().effort()).clamp(1, 2_000)
    }
}
