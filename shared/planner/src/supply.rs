//! Which unit to run next, and which are out.

use std::collections::BTreeSet;

use levelmill_family::search::WorkRequest;

use crate::{Planner, UnitId};

/// How many candidates the slots from the frontier on may be gathering. It bounds their memory.
const LOOKAHEAD: u64 = 32_768;
/// How many slots are looked at for a spare unit.
const SPARE_SLOTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// Only a unit whose result a slot will certainly read.
    Needed,
    /// For a thread that would be idle: also hunts, and units that may turn out unneeded.
    Spare,
}

/// What a worker is sent for a unit.
#[derive(Clone, Debug)]
pub struct Work {
    pub request: WorkRequest,
    /// Comes back with the result; see [`WorkRequest::stamp`].
    pub stamp: u64,
}

impl Planner {
    /// Hands out a unit of a family that `serves` accepts. It stays out until it arrives or is lost.
    pub fn next_unit(&mut self, urgency: Urgency, serves: impl Fn(&str) -> bool) -> Option<UnitId> {
        loop {
            let needed = self
                .served(&self.starved, 0, &serves)
                .next()
                .filter(|&slot| self.is_within_lookahead(slot));
            let slot = needed
                .or_else(|| (urgency == Urgency::Spare).then(|| self.spare_slot(&serves))?)?;
            self.open(slot);
            let limit = self.limit(slot);
            let index = self.open(slot).hand_out(limit);
            self.review(slot);
            if let Some(index) = index {
                return Some(UnitId { slot, index });
            }
        }
    }

    fn is_within_lookahead(&self, slot: u32) -> bool {
        self.asked_before[slot as usize] - self.asked_before[self.frontier() as usize] < LOOKAHEAD
    }

    /// The slots of a set, from `from` on, whose family is served. Other chapters are skipped whole.
    fn served(
        &self,
        slots: &BTreeSet<u32>,
        mut from: u32,
        serves: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            loop {
                let slot = *slots.range(from..).next()?;
                if serves(self.family_of(slot)) {
                    from = slot + 1;
                    return Some(slot);
                }
                from = self.next_chapter(slot);
            }
        })
    }

    fn family_of(&self, slot: u32) -> &str {
        &self.plan.chapter_of(&self.plan.slots[slot as usize]).family
    }

    /// The first slot after those of this one's chapter.
    fn next_chapter(&self, slot: u32) -> u32 {
        let rest = &self.plan.slots[slot as usize..self.first_hunt.max(slot + 1) as usize];
        slot + rest.partition_point(|later| later.chapter == rest[0].chapter) as u32
    }

    /// The family of each chapter that is not finished.
    pub fn open_families(&self) -> impl Iterator<Item = &str> {
        let within = |slot: u32| Some(slot).filter(|&slot| slot < self.first_hunt);
        let chapters = std::iter::successors(within(self.frontier()), move |&slot| {
            within(self.next_chapter(slot))
        });
        let hunts = self.hunts().filter(|hunt| !self.streams[hunt].is_hunted(self.limit(*hunt)));
        chapters.chain(hunts).map(|slot| self.family_of(slot))
    }

    fn spare_slot(&self, serves: impl Fn(&str) -> bool) -> Option<u32> {
        let hunts = self.served(&self.open_to_spares, self.first_hunt, &serves);
        hunts.min_by_key(|hunt| self.streams[hunt].handed_out()).or_else(|| {
            let nearest = self.served(&self.open_to_spares, 0, &serves).take(SPARE_SLOTS);
            nearest.min_by_key(|slot| self.streams[slot].units_out())
        })
    }

    /// What to search, for a unit whose result could still be read.
    pub fn work(&self, unit: UnitId) -> Option<Work> {
        let stream = self.streams.get(&unit.slot)?;
        let request = stream.request(unit.index)?;
        Some(Work { stamp: stream.stamp(&request), request })
    }

    /// Whether a unit that is out should go on.
    pub fn matters(&self, unit: UnitId) -> bool {
        let stream = self.streams.get(&unit.slot);
        stream.map_or(self.is_unsettled(unit.slot), |stream| stream.awaits(unit.index))
    }

    /// Somebody is already working on a unit that this planner did not hand out.
    pub fn on_taken(&mut self, unit: UnitId) {
        if self.is_unsettled(unit.slot) {
            self.open(unit.slot).take(unit.index);
            self.review(unit.slot);
        }
    }

    /// A unit that was out will not arrive, and is to be run again.
    pub fn on_lost(&mut self, unit: UnitId) {
        if let Some(stream) = self.streams.get_mut(&unit.slot) {
            stream.lose(unit.index);
            self.review(unit.slot);
        }
    }

    /// How many more threads could be busy now: one for each slot, which may need no second unit,
    /// and one for each unit that a hunt has ready.
    pub fn backlog(&self) -> usize {
        let slots = self.starved.len() + self.open_to_spares.range(..self.first_hunt).count();
        let ready = |hunt| self.streams[&hunt].free_units(self.limit(hunt)).count();
        slots + self.hunts().map(ready).sum::<usize>()
    }
}
