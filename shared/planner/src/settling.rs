//! Takes in results, hands out proofs, and settles slots in order.

use std::sync::Arc;

use crate::{Arrival, Entry, Planner, Settlement, Stats, claims::Taken, field::Choice};

impl Planner {
    /// Takes in a worker's result, and says whether it was new and could still matter.
    pub fn on_arrival(&mut self, arrival: Arrival) -> bool {
        let unit = arrival.unit;
        if self.is_unsettled(unit.slot) && !self.stream(unit.slot).is_within_reach(unit.index) {
            self.review(unit.slot);
            return false;
        }
        self.receive(arrival)
    }

    pub(crate) fn receive(&mut self, arrival: Arrival) -> bool {
        let slot = arrival.unit.slot;
        if !self.is_unsettled(slot) {
            return false;
        }
        let gained = self.stream(slot).receive(arrival);
        gained.iter().for_each(|gained| self.tallies.absorb(self.chapter_at(slot), gained));
        if !matches!(self.review(slot), Choice::Settle(..))
            && let Some(checkpoint) = self.stream(slot).due_checkpoint()
        {
            self.checkpoints.insert(slot, checkpoint);
        }
        self.advance_lane(self.lane_at(slot));
        gained.is_some()
    }

    /// A likely pick of a family that `serves` accepts. [`Self::on_proved`] is due once it has a proof.
    pub fn next_proof(&mut self, serves: impl Fn(&str) -> bool) -> Option<Arc<Entry>> {
        loop {
            let lanes = self.lanes.iter().filter(|lane| serves(lane.family));
            let slot = *lanes.filter_map(|lane| lane.unproven.first()).min()?;
            if let Choice::Prove(entry) = self.review(slot) {
                entry.begin();
                self.review(slot);
                return Some(entry);
            }
            self.advance();
        }
    }

    pub fn has_unproven(&self) -> bool {
        self.lanes.iter().any(|lane| !lane.unproven.is_empty())
    }

    pub fn on_proved(&mut self, slot: u32) {
        self.review(slot);
        self.advance();
    }

    /// Settles as many slots as can be.
    pub fn advance(&mut self) {
        (0..self.lanes.len()).for_each(|lane| self.advance_lane(lane));
    }

    fn advance_lane(&mut self, lane: usize) {
        while let Some(slot) = self.lanes[lane].frontier()
            && let Choice::Settle(pick, turned_away) = self.review(slot)
        {
            let stream = &self.open[&slot].stream;
            stream.withdraw(&mut self.claims);
            let placed = pick.and_then(|(entry, seen)| {
                let placed = entry.placed(stream.slot())?;
                self.claims
                    .settle(Taken::of(&placed, entry.sketch().clone(), entry.chapter()), seen);
                Some(placed)
            });
            let (mut stats, passed_over) =
                (stream.stats().clone(), Stats { turned_away, ..Stats::default() });
            stats.absorb(&passed_over);
            self.tallies.absorb(self.chapter_at(slot), &passed_over);
            self.close(slot, Settlement { placed, stats });
        }
    }

    /// Settles the slot at a lane's frontier.
    pub(crate) fn close(&mut self, slot: u32, settlement: Settlement) {
        let (chapter, at, open) =
            (self.chapter_at(slot), self.lane_at(slot), self.open.remove(&slot));
        let lane = &mut self.lanes[at];
        lane.refile(slot, open.as_ref().and_then(|open| open.want), None);
        lane.unproven.remove(&slot);
        lane.settled += 1;
        lane.opened = lane.opened.max(lane.settled);
        let next = lane.frontier().map(|next| self.plan.slots[next as usize].chapter as usize);
        let counts = settlement.placed.is_none() && next == Some(chapter);
        lane.gaps_in_a_row = if counts { lane.gaps_in_a_row + 1 } else { 0 };
        let depth = settlement.placed.as_ref().map(|placed| placed.level.depth);
        self.tallies.on_settled(&self.plan, slot, depth, open.is_some_and(|open| open.has_enough));
        self.checkpoints.remove(&slot);
        self.settled_ahead.insert(slot, Arc::new(settlement));
        while let Some(next) = self.settled_ahead.remove(&(self.settled.len() as u32)) {
            self.settled.push(next);
        }
    }
}
