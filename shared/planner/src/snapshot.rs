//! The campaign as it stands: settled levels, provisional ones past them, and the hunts' best.

use std::sync::Arc;

use levelmill_campaign::Campaign;
use levelmill_family::likeness::LikenessIndex;
use levelmill_registry::Registry;
use rayon::prelude::*;

use crate::{
    Entry, Planner, Settlement,
    choice::{Choice, choose},
    plan::{Placed, Plan, Slot},
};

/// A copy of what the planner knows, so that proofs can run while it goes on.
pub struct Snapshot {
    plan: Arc<Plan>,
    registry: Registry,
    settled: Vec<Arc<Settlement>>,
    index: LikenessIndex,
    open: Vec<Open>,
}

struct Open {
    slot: Slot,
    entries: Vec<Arc<Entry>>,
    spent: u64,
    limit: u64,
}

impl Planner {
    pub fn snapshot(&self) -> Snapshot {
        let open = self.streams.iter().map(|(&slot, stream)| Open {
            limit: self.limit(slot),
            slot: stream.slot().clone(),
            entries: stream.entries().to_vec(),
            spent: stream.spent(),
        });
        Snapshot {
            plan: self.plan.clone(),
            registry: self.registry,
            settled: self.settled.clone(),
            index: self.index.clone(),
            open: open.collect(),
        }
    }
}

impl Snapshot {
    /// Proves whatever it picks, so it blocks.
    pub fn assemble(mut self) -> Campaign {
        let open = std::mem::take(&mut self.open);
        let likely = open.iter().flat_map(|open| {
            let levels = if open.slot.goal.hunt {
                self.plan.chapter_of(&open.slot).requirements.levels
            } else {
                1
            };
            open.entries.iter().take(levels as usize)
        });
        likely.collect::<Vec<_>>().into_par_iter().for_each(|entry| _ = entry.prove());

        let mut made: Vec<_> =
            self.settled.iter().filter_map(|settled| settled.placed.clone()).collect();
        for open in &open {
            if open.slot.goal.hunt {
                made.extend(self.deepest(open));
            } else {
                made.extend(self.provisional(open));
            }
        }
        let mut campaign = self.plan.campaign(made, self.registry);
        for hunt in open.iter().filter(|open| open.slot.goal.hunt) {
            if let Some(asked) = &mut campaign.chapters[hunt.slot.chapter as usize].requirements {
                asked.effort = Some(hunt.spent).filter(|&spent| spent > 0);
            }
        }
        campaign
    }

    fn is_unlike(&self, entry: &Entry, slot: &Slot) -> bool {
        self.index.lookalike(entry.sketch(), entry.chapter().standing(slot.number)).is_none()
    }

    fn place(&mut self, entry: &Entry, slot: &Slot) -> Option<Placed> {
        let placed =
            entry.placed(slot).filter(|placed| self.index.duplicate(&placed.key).is_none())?;
        self.index.insert(
            entry.sketch().clone(),
            &placed.key,
            entry.chapter().standing(slot.number),
        );
        Some(placed)
    }

    /// An unsettled slot gets a level only once it has all its candidates, so that a snapshot
    /// without gaps is the campaign that the job will end in.
    fn provisional(&mut self, Open { slot, entries, spent, limit }: &Open) -> Option<Placed> {
        let counts =
            |entry: &&Arc<Entry>| entry.spent_before() < *limit && self.is_unlike(entry, slot);
        let entries: Vec<_> = entries.iter().filter(counts).cloned().collect();
        let candidates = self.plan.chapter_of(slot).requirements.candidates as usize;
        loop {
            match choose(&entries, candidates, &self.index, spent >= limit, |entry| {
                entry.proof().is_some()
            }) {
                Choice::Settle(pick, _) => return self.place(&*pick?, slot),
                Choice::Prove(entry) => _ = entry.prove(),
                Choice::Wait | Choice::Search => return None,
            }
        }
    }

    fn deepest(&mut self, Open { slot, entries, .. }: &Open) -> Vec<Placed> {
        let levels = self.plan.chapter_of(slot).requirements.levels as usize;
        let mut picks = Vec::new();
        for entry in entries {
            if picks.len() < levels && self.is_unlike(entry, slot) {
                entry.prove();
                picks.extend(self.place(entry, slot));
            }
        }
        picks.reverse();
        for (placed, number) in picks.iter_mut().zip(slot.number..) {
            placed.level.number = number;
        }
        picks
    }
}
