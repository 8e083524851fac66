//! The campaign as it stands: settled levels, provisional ones past them, and the hunts' best.

use std::{convert::Infallible, sync::Arc};

use levelmill_campaign::Campaign;
use levelmill_family::search::Tally;
use levelmill_kit::budget::CancelToken;
use levelmill_memory::Stopped;
use levelmill_registry::Registry;
use rayon::prelude::*;

use crate::{
    Entry, Planner, Settlement,
    claims::{Claims, Seen, Taken},
    field::{Choice, Field, Terms},
    plan::{Placed, Plan, Slot},
};

/// A copy of what the planner knows, so that proofs can run while it goes on.
pub struct Snapshot {
    plan: Arc<Plan>,
    registry: Registry,
    settled: Vec<Arc<Settlement>>,
    /// What the open slots' picks have to be unlike.
    levels: Vec<Taken>,
    claims: Claims,
    open: Vec<Open>,
    unproven: Vec<Arc<Entry>>,
}

type Prover<'a, E> = &'a (dyn Fn(&Entry) -> Result<(), E> + Sync);

struct Open {
    slot: Slot,
    entries: Vec<Arc<Entry>>,
    spent: u64,
    terms: Terms,
}

impl Planner {
    pub fn snapshot(&self) -> Snapshot {
        let streams = || self.open.iter().map(|(&slot, open)| (slot, &open.stream));
        let open = streams().map(|(slot, stream)| Open {
            slot: stream.slot().clone(),
            entries: stream.entries().cloned().collect(),
            spent: stream.window().position().spent,
            terms: Terms {
                is_begun: |entry| entry.proof().is_some(),
                ..stream.terms(self.limit(slot), true)
            },
        });
        let likely = streams().flat_map(|(_, stream)| stream.likely_picks());
        Snapshot {
            plan: self.plan.clone(),
            registry: self.registry,
            settled: self.settled.iter().chain(self.settled_ahead.values()).cloned().collect(),
            levels: if self.open.is_empty() { Vec::new() } else { self.claims.levels().to_vec() },
            claims: Claims::default(),
            open: open.collect(),
            unproven: likely.filter(|entry| entry.proof().is_none()).cloned().collect(),
        }
    }
}

impl Snapshot {
    /// Proves whatever it picks, so it blocks.
    pub fn assemble(self) -> Campaign {
        let Ok(campaign) = self.assemble_by::<Infallible>(&|entry| Ok(_ = entry.prove()));
        campaign
    }

    /// The same within the memory budget, and until the token is cancelled.
    pub fn assemble_until(self, token: &Arc<CancelToken>) -> Result<Campaign, Stopped> {
        self.assemble_by(&|entry| match entry.proof() {
            Some(_) => Ok(()),
            None => levelmill_memory::run(token, || _ = entry.prove()),
        })
    }

    fn assemble_by<E: Send>(mut self, prove: Prover<'_, E>) -> Result<Campaign, E> {
        self.unproven.par_iter().try_for_each(|entry| prove(entry))?;
        self.levels.drain(..).for_each(|level| self.claims.settle(level, Seen::Not));
        let open = std::mem::take(&mut self.open);
        let mut made: Vec<_> =
            self.settled.iter().filter_map(|settled| settled.placed.clone()).collect();
        for open in &open {
            if open.slot.goal.hunt {
                made.extend(self.deepest(open, prove)?);
            } else {
                made.extend(self.provisional(open, prove)?);
            }
        }
        let mut campaign = self.plan.campaign(made, self.registry);
        for hunt in open.iter().filter(|open| open.slot.goal.hunt) {
            if let Some(asked) = &mut campaign.chapters[hunt.slot.chapter as usize].requirements {
                asked.effort = Some(hunt.spent).filter(|&spent| spent > 0);
            }
        }
        Ok(campaign)
    }

    fn place(&mut self, entry: &Entry, seen: Seen, open: &Open) -> Option<Placed> {
        let placed = entry.placed(&open.slot).filter(|placed| !self.claims.has_key(&placed.key))?;
        let (sketch, key) = (entry.sketch().clone(), placed.key.as_str().into());
        self.claims.settle(Taken { sketch, key, standing: open.terms.standing }, seen);
        Some(placed)
    }

    /// An unsettled slot gets a level only once it has all its candidates, so that a snapshot
    /// without gaps is the campaign that the job will end in.
    fn provisional<E>(&mut self, open: &Open, prove: Prover<'_, E>) -> Result<Option<Placed>, E> {
        let mut field = Field::default();
        open.entries.iter().for_each(|entry| field.push(entry.clone()));
        let pick = loop {
            match field.choose(open.terms, &mut self.claims, &mut Tally::default()) {
                Choice::Settle(pick, _) => break pick,
                Choice::Prove(entry) => prove(&entry)?,
                Choice::Wait | Choice::Search(_) => break None,
            }
        };
        field.withdraw(&mut self.claims);
        Ok(pick.and_then(|(entry, seen)| self.place(&entry, seen, open)))
    }

    fn deepest<E>(&mut self, open: &Open, prove: Prover<'_, E>) -> Result<Vec<Placed>, E> {
        let Open { slot, entries, terms, .. } = open;
        let levels = self.plan.chapter_of(slot).requirements.levels as usize;
        let mut picks = Vec::new();
        for entry in entries {
            if picks.len() < levels
                && !self.claims.is_like_a_level(entry.sketch(), terms.standing, 0)
            {
                prove(entry)?;
                picks.extend(self.place(entry, Seen::Not, open));
            }
        }
        picks.reverse();
        for (placed, number) in picks.iter_mut().zip(slot.number..) {
            placed.level.number = number;
        }
        Ok(picks)
    }
}
