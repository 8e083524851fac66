//! Which unit to run next, and which are out.

use super::{Planner, UnitId};
use crate::search::Order;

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

impl Planner {
    /// Hands out a unit. It stays out until it arrives or is lost.
    pub fn next_unit(&mut self, urgency: Urgency) -> Option<UnitId> {
        loop {
            let needed = self.starved.first().copied().filter(|&slot| self.is_in_sight(slot));
            let slot =
                needed.or_else(|| (urgency == Urgency::Spare).then(|| self.spare_slot())?)?;
            self.open(slot);
            let limit = self.limit(slot);
            let index = self.open(slot).hand_out(limit);
            self.review(slot);
            if let Some(index) = index {
                return Some(UnitId { slot, index });
            }
        }
    }

    fn is_in_sight(&self, slot: u32) -> bool {
        self.asked_before[slot as usize] - self.asked_before[self.frontier() as usize] < LOOKAHEAD
    }

    fn spare_slot(&self) -> Option<u32> {
        let hunts = self.open_to_spares.range(self.first_hunt..).copied();
        hunts.min_by_key(|hunt| self.streams[hunt].handed_out()).or_else(|| {
            let nearest = self.open_to_spares.iter().copied().take(SPARE_SLOTS);
            nearest.min_by_key(|slot| self.streams[slot].units_out())
        })
    }

    /// What to search, for a unit whose result could still be read.
    pub fn order(&self, unit: UnitId) -> Option<Order> {
        self.streams.get(&unit.slot)?.order(unit.index)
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
