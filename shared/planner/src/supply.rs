//! Which unit to run next, and which are out.

use levelmill_family::search::WorkRequest;

use crate::{Planner, UnitId, lane::Want};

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
            let lanes = self.lanes.iter().filter(|lane| serves(lane.family));
            let (want, slot) = lanes.filter_map(|lane| lane.first_want()).min()?;
            if want != Want::Needed && urgency == Urgency::Needed {
                return None;
            }
            let lane = self.lane_at(slot);
            if self.lanes[lane].unopened() == Some(slot) {
                self.lanes[lane].opened += 1;
                self.stream(slot);
                self.review(slot);
                continue;
            }
            let limit = self.limit(slot);
            let index = self.stream(slot).window().first_free(limit);
            index.into_iter().for_each(|index| self.stream(slot).take(index));
            self.review(slot);
            if let Some(index) = index {
                return Some(UnitId { slot, index });
            }
        }
    }

    /// The families that have a chapter that is not finished.
    pub fn open_families(&self) -> impl Iterator<Item = &'static str> {
        self.lanes.iter().filter(|lane| !lane.is_finished()).map(|lane| lane.family)
    }

    /// What to search, for a unit whose result could still be read.
    pub fn work(&self, unit: UnitId) -> Option<Work> {
        let stream = &self.open.get(&unit.slot)?.stream;
        let (request, _) = stream.request(unit.index)?;
        Some(Work { stamp: stream.stamp(&request), request })
    }

    /// Whether a unit that is out should go on.
    pub fn matters(&self, unit: UnitId) -> bool {
        let open = self.open.get(&unit.slot);
        open.map_or(self.is_unsettled(unit.slot), |open| open.stream.awaits(unit.index))
    }

    /// Whether its slot has found what it wants, so that a unit's thread is better used elsewhere.
    /// The unit is run again if the slot turns out to need it.
    pub fn can_spare(&self, unit: UnitId) -> bool {
        self.open.get(&unit.slot).is_some_and(|open| open.has_enough)
    }

    /// Somebody is already working on a unit that this planner did not hand out.
    pub fn on_taken(&mut self, unit: UnitId) {
        if self.is_unsettled(unit.slot) {
            self.stream(unit.slot).take(unit.index);
            self.review(unit.slot);
        }
    }

    /// A unit that was out will not arrive, and is to be run again.
    pub fn on_lost(&mut self, unit: UnitId) {
        if let Some(open) =
            self.open.get_mut(&unit.slot).filter(|open| open.stream.awaits(unit.index))
        {
            open.stream.lose(unit.index);
            self.review(unit.slot);
        }
    }

    /// How many slots wait for a unit that they are sure to need.
    pub fn needed(&self) -> usize {
        self.lanes.iter().map(|lane| lane.needed + lane.slots.len() - lane.opened).sum()
    }

    /// How many more threads could be busy now: one for each slot, which may need no second unit,
    /// and one for each unit that a hunt has ready.
    pub fn backlog(&self) -> usize {
        let ready = |&hunt: &u32| {
            let open = &self.open[&hunt];
            open.stream.window().free_units(self.limit(hunt)) - usize::from(open.want.is_some())
        };
        let of_lane = |lane: &crate::Lane| {
            let hunts: usize = lane.open_hunts.iter().map(ready).sum();
            lane.wants.len() + lane.slots.len() - lane.opened + hunts
        };
        self.lanes.iter().map(of_lane).sum()
    }
}
