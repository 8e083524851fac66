//! Takes in results, hands out proofs, and settles slots in order.

use std::sync::Arc;

use crate::{Arrival, Entry, Planner, Settlement, choice::Choice};

/// How far past the frontier likely picks are proven.
const PROOF_LOOKAHEAD: u32 = 64;
/// Slots this far past the frontier are screened again, so that a lookalike is replaced early.
const SCREENED_AHEAD: [u32; 3] = [8, 64, 512];

impl Planner {
    /// Takes in a result, and says whether it was new and could still matter.
    pub fn on_arrival(&mut self, arrival: Arrival) -> bool {
        let slot = arrival.unit.slot;
        if !self.is_unsettled(slot) {
            return false;
        }
        let Some(gained) = self.open(slot).receive(arrival) else {
            self.review(slot);
            return false;
        };
        self.chapter_stats(slot).absorb(&gained);
        self.review(slot);
        self.advance();
        true
    }

    /// A likely pick to [`Entry::prove`], after which [`Self::on_proved`] is due.
    pub fn next_proof(&mut self) -> Option<Arc<Entry>> {
        loop {
            let near =
                self.unproven.first().filter(|&slot| slot - self.frontier() < PROOF_LOOKAHEAD);
            let slot = *near.or_else(|| self.unproven.range(self.first_hunt..).next())?;
            let wanted = self.choice(slot);
            if let Choice::Prove(entry) = &wanted {
                entry.begin();
            }
            self.review(slot);
            if let Choice::Prove(entry) = wanted {
                return Some(entry);
            }
        }
    }

    pub fn on_proved(&mut self, slot: u32) {
        self.review(slot);
        self.advance();
    }

    /// Takes over a settlement of the frontier's slot from the store.
    pub fn adopt(&mut self, settlement: Settlement) -> Result<(), String> {
        let slot = self.frontier();
        if slot >= self.first_hunt {
            return Err("more slots are settled than the plan has".into());
        }
        settlement.placed.iter().try_for_each(|placed| self.enter(placed))?;
        if !self.streams.contains_key(&slot) {
            self.chapter_stats(slot).absorb(&settlement.stats);
        }
        self.close_frontier(settlement);
        Ok(())
    }

    /// Settles as many slots as can be.
    pub fn advance(&mut self) {
        while self.frontier() < self.first_hunt && self.streams.contains_key(&self.frontier()) {
            let slot = self.frontier();
            let (pick, passed_over) = match self.choice(slot) {
                Choice::Settle(pick, passed_over) => (pick, passed_over),
                _ => return,
            };
            let placed = pick.and_then(|entry| {
                let placed = entry.placed(&self.plan.slots[slot as usize])?;
                let standing = entry.chapter().standing(placed.level.number);
                self.index.insert(entry.sketch().clone(), &placed.key, standing);
                Some(placed)
            });
            let mut stats = self.streams[&slot].stats().clone();
            stats.turned_away.absorb(&passed_over);
            self.chapter_stats(slot).turned_away.absorb(&passed_over);
            self.close_frontier(Settlement { placed, stats });
        }
    }

    fn close_frontier(&mut self, settlement: Settlement) {
        let slot = self.frontier();
        let [this, next] =
            [slot, slot + 1].map(|at| self.plan.slots.get(at as usize).map(|slot| slot.chapter));
        let counts = settlement.placed.is_none() && this == next;
        self.gaps_in_a_row = if counts { self.gaps_in_a_row + 1 } else { 0 };
        self.settled.push(Arc::new(settlement));
        self.streams.remove(&slot);
        for set in [&mut self.starved, &mut self.open_to_spares, &mut self.unproven] {
            set.remove(&slot);
        }
        for ahead in [1].into_iter().chain(SCREENED_AHEAD) {
            self.review(slot + ahead);
        }
    }
}
