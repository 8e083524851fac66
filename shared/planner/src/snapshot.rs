//! The campaign as it stands: settled levels, provisional ones past them, and the hunts' best.

use std::{collections::HashSet, convert::Infallible, sync::Arc};

use levelmill_campaign::{Alternatives, Campaign, CampaignChapter};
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
        // An alternative is not worth a forecast, so only those that are settled are written.
        let all = || self.open.iter().map(|(&slot, open)| (slot, &open.stream));
        let streams = || all().filter(|(_, stream)| stream.slot().alternative == 0);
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
        let Ok((campaign, _)) = self.assemble_by::<Infallible>(&|entry| Ok(_ = entry.prove()));
        campaign
    }

    /// The same with its alternatives, within the memory budget, and until the token is cancelled.
    pub fn assemble_until(
        self,
        token: &Arc<CancelToken>,
    ) -> Result<(Campaign, Alternatives), Stopped> {
        self.assemble_by(&|entry| match entry.proof() {
            Some(_) => Ok(()),
            None => levelmill_memory::run(token, || _ = entry.prove()),
        })
    }

    fn assemble_by<E: Send>(mut self, prove: Prover<'_, E>) -> Result<(Campaign, Alternatives), E> {
        self.unproven.par_iter().try_for_each(|entry| prove(entry))?;
        let (later, levels): (Vec<_>, Vec<_>) =
            self.levels.drain(..).partition(|it| it.is_alternative);
        levels.into_iter().for_each(|level| self.claims.settle(level, Seen::Not));
        let open = std::mem::take(&mut self.open);
        let settled = self.settled.iter().filter_map(|settled| settled.placed.clone());
        let (mut others, mut made): (Vec<_>, Vec<_>) = settled.partition(|it| it.is_alternative);
        for open in &open {
            if open.slot.goal.hunt {
                made.extend(
                    self.deepest(open, self.plan.hunted(&open.slot), prove)?.into_iter().rev(),
                );
            } else {
                made.extend(self.provisional(open, prove)?);
            }
        }
        let mut ousted = HashSet::new();
        for taken in later {
            if self.claims.has_key(&taken.key)
                || self.claims.is_like_a_level(&taken.sketch, taken.standing, 0)
            {
                ousted.insert(taken.key);
            } else {
                self.claims.settle(taken, Seen::Not);
            }
        }
        others.retain(|placed| !ousted.contains(placed.key.as_str()));
        let mut campaign = self.plan.campaign(made, self.registry);
        for hunt in open.iter().filter(|open| open.slot.goal.hunt) {
            let chapter = &mut campaign.chapters[hunt.slot.chapter as usize];
            others.extend(self.finish_hunt(hunt, chapter, prove)?);
        }
        Ok((campaign, self.plan.with_alternatives(others)))
    }

    /// Numbers a hunt's levels by their depth, and returns their alternatives: the next deepest,
    /// dealt out from the last slot back.
    fn finish_hunt<E>(
        &mut self,
        hunt: &Open,
        chapter: &mut CampaignChapter,
        prove: Prover<'_, E>,
    ) -> Result<Vec<Placed>, E> {
        let Some(asked) = &mut chapter.requirements else { return Ok(Vec::new()) };
        asked.effort = Some(hunt.spent).filter(|&spent| spent > 0);
        chapter.levels.sort_by_key(|level| level.depth);
        let first = hunt.slot.number - hunt.slot.index;
        chapter.levels.iter_mut().zip(first..).for_each(|(level, number)| level.number = number);
        let found = chapter.levels.len() as u32;
        let mut others = self.deepest(hunt, found.saturating_mul(asked.alternatives), prove)?;
        let numbers = (first..first + found).rev().cycle();
        others.iter_mut().zip(numbers).for_each(|(placed, number)| placed.level.number = number);
        Ok(others)
    }

    fn place(&mut self, entry: &Entry, seen: Seen, open: &Open) -> Option<Placed> {
        let placed = entry.placed(&open.slot).filter(|placed| !self.claims.has_key(&placed.key))?;
        self.claims.settle(Taken::of(&placed, entry.sketch().clone(), entry.chapter()), seen);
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

    /// A hunt's best that are like nothing taken so far, the best first.
    fn deepest<E>(
        &mut self,
        open: &Open,
        most: u32,
        prove: Prover<'_, E>,
    ) -> Result<Vec<Placed>, E> {
        let mut picks = Vec::new();
        for entry in &open.entries {
            if picks.len() < most as usize
                && !self.claims.is_like_a_level(entry.sketch(), open.terms.standing, 0)
            {
                prove(entry)?;
                picks.extend(self.place(entry, Seen::Not, open));
            }
        }
        Ok(picks)
    }
}
