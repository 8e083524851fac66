//! The planner: which unit to run next, and which candidate each slot takes.
//!
//! It is pure and synchronous. Whatever order results arrive in, however often and however late,
//! it settles the same levels, because a slot reads its units in index order and slots settle in
//! the order of the plan.
//!
//! This crate is internal to levelmill and has no stable interface.

mod arrival;
mod choice;
mod entry;
pub mod plan;
mod pool;
mod progress;
mod schedule;
mod settling;
mod snapshot;
mod stream;
mod supply;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use levelmill_family::likeness::{LikenessIndex, Standing};
use levelmill_registry::Registry;
use serde::{Deserialize, Serialize};

pub use self::{
    arrival::{Arrival, Report},
    entry::{Entry, Proof},
    progress::{Progress, Stats},
    snapshot::Snapshot,
    supply::{Urgency, Work},
};
use self::{choice::Choice, stream::Stream};
use crate::plan::{Placed, Plan};

/// Why stored work of a designer's game cannot be used.
pub const OTHER_RULES: &str = "it was made with other rules of its game than this program has";

/// One unit of one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitId {
    /// A position in [`Plan::slots`].
    pub slot: u32,
    pub index: u32,
}

/// What a settled slot got. It never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settlement {
    /// `None` is a gap: the effort ran out.
    pub placed: Option<Placed>,
    pub stats: Stats,
}

pub struct Planner {
    plan: Arc<Plan>,
    registry: Registry,
    /// Slots from here on are hunts.
    first_hunt: u32,
    /// For each slot, the candidates that the slots before it ask for.
    asked_before: Vec<u64>,
    settled: Vec<Arc<Settlement>>,
    index: LikenessIndex,
    streams: BTreeMap<u32, Stream>,
    /// Slots that lack candidates and have no unit out.
    starved: BTreeSet<u32>,
    /// Slots that lack candidates, and could have one more unit out.
    open_to_spares: BTreeSet<u32>,
    /// Slots whose pick wants a proof that nobody has begun.
    unproven: BTreeSet<u32>,
    stats: Vec<Stats>,
    gaps_in_a_row: u32,
    timed: bool,
}

impl Planner {
    pub fn new(plan: Arc<Plan>, registry: Registry) -> Result<Self, String> {
        for chapter in &plan.chapters {
            registry.get(&chapter.family)?;
        }
        if plan.rules != plan.rules_in(registry) {
            return Err(OTHER_RULES.into());
        }
        if plan.slots.iter().any(|slot| slot.chapter as usize >= plan.chapters.len()) {
            return Err("a slot names a chapter that the plan lacks".into());
        }
        let first_hunt = plan.slots.partition_point(|slot| !slot.goal.hunt) as u32;
        let asked = plan.slots.iter().map(|slot| plan.chapter_of(slot).requirements.candidates);
        let asked_before =
            asked.scan(0, |sum, asked| Some(std::mem::replace(sum, *sum + u64::from(asked))));
        let mut planner = Self {
            registry,
            first_hunt,
            asked_before: asked_before.collect(),
            settled: Vec::new(),
            index: LikenessIndex::default(),
            streams: BTreeMap::new(),
            starved: (0..first_hunt).collect(),
            open_to_spares: BTreeSet::new(),
            unproven: BTreeSet::new(),
            stats: vec![Stats::default(); plan.chapters.len()],
            gaps_in_a_row: 0,
            timed: false,
            plan: plan.clone(),
        };
        for avoided in &plan.avoided {
            let sketch = Arc::new(registry.puzzle(&avoided.puzzle)?.sketch());
            planner.index.insert(
                sketch,
                &avoided.key,
                Standing { number: 0, max_similarity: 1000 },
            );
        }
        plan.given.iter().try_for_each(|placed| planner.enter(placed))?;
        for hunt in planner.hunts() {
            planner.open(hunt);
            planner.review(hunt);
        }
        Ok(planner)
    }

    fn enter(&mut self, placed: &Placed) -> Result<(), String> {
        let chapter =
            self.plan.chapters.get(placed.chapter as usize).ok_or("a level has no chapter")?;
        let sketch = Arc::new(self.registry.puzzle(&placed.level.puzzle)?.sketch());
        self.index.insert(sketch, &placed.key, chapter.standing(placed.level.number));
        Ok(())
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    /// The settlements so far, one for each slot before the frontier.
    pub fn settled(&self) -> &[Arc<Settlement>] {
        &self.settled
    }

    fn frontier(&self) -> u32 {
        self.settled.len() as u32
    }

    fn hunts(&self) -> std::ops::Range<u32> {
        self.first_hunt..self.plan.slots.len() as u32
    }

    pub fn is_finished(&self) -> bool {
        self.frontier() == self.first_hunt
            && self.hunts().all(|hunt| self.streams[&hunt].is_hunted(self.limit(hunt)))
    }

    /// With a time limit, a hunt has no default effort.
    pub fn set_timed(&mut self, timed: bool) {
        self.timed = timed;
        self.hunts().for_each(|hunt| self.review(hunt));
    }

    /// The effort after which an open slot gives up. Only at the frontier is it final.
    fn limit(&self, slot: u32) -> u64 {
        let chapter = |slot: u32| self.plan.slots.get(slot as usize).map(|slot| slot.chapter);
        let gaps = if chapter(slot) == chapter(self.frontier()) { self.gaps_in_a_row } else { 0 };
        self.streams[&slot].schedule().limit(self.timed, gaps)
    }

    fn open(&mut self, slot: u32) -> &mut Stream {
        self.streams
            .entry(slot)
            .or_insert_with(|| Stream::new(self.plan.clone(), slot, self.registry))
    }

    fn is_unsettled(&self, slot: u32) -> bool {
        (self.frontier()..self.plan.slots.len() as u32).contains(&slot)
    }

    fn chapter_stats(&mut self, slot: u32) -> &mut Stats {
        &mut self.stats[self.plan.slots[slot as usize].chapter as usize]
    }

    /// What an open slot would do, were it at the frontier.
    fn choice(&mut self, slot: u32) -> Choice {
        let limit = self.limit(slot);
        let Some(stream) = self.streams.get_mut(&slot) else { return Choice::Wait };
        let alike = stream.screen(&self.index, limit);
        let choice = stream.choice(&self.index, limit);
        if alike > 0 {
            self.chapter_stats(slot).turned_away.add(choice::LIKENESS, alike);
        }
        choice
    }

    /// Updates the sets of slots that wait for a unit or a proof.
    fn review(&mut self, slot: u32) {
        if !self.streams.contains_key(&slot) {
            return;
        }
        let choice = self.choice(slot);
        let stream = &self.streams[&slot];
        let is_hunt = slot >= self.first_hunt;
        let can_grow = (is_hunt || matches!(choice, Choice::Search))
            && stream.free_units(self.limit(slot)).next().is_some();
        let starved = can_grow && !is_hunt && !stream.is_next_out();
        let file = |set: &mut BTreeSet<u32>, belongs| {
            if belongs { set.insert(slot) } else { set.remove(&slot) }
        };
        file(&mut self.starved, starved);
        file(&mut self.open_to_spares, can_grow && !starved);
        file(&mut self.unproven, matches!(choice, Choice::Prove(_)));
    }
}
