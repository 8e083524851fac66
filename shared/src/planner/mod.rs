//! The planner: which unit to run next, and which candidate each slot takes.
//!
//! It is pure and synchronous. Whatever order results arrive in, however often and however late,
//! it settles the same levels, because a slot reads its units in index order and slots settle in
//! the order of the plan.

mod arrival;
mod choice;
mod draft;
mod entry;
mod lineage;
mod progress;
mod schedule;
mod stream;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

pub use self::{
    arrival::{Arrival, Report},
    draft::Draft,
    entry::{Entry, Proof},
    progress::{Progress, Stats},
};
use self::{choice::Choice, stream::Stream};
use crate::{
    family::Registry,
    likeness::{LikenessIndex, Standing},
    plan::{Placed, Plan},
    search::Order,
};

/// How many candidates the slots from the frontier on may be gathering. It bounds their memory.
const LOOKAHEAD: u64 = 32_768;
/// How far past the frontier likely picks are proven.
const PROOF_LOOKAHEAD: u32 = 64;
/// Slots this far past the frontier are screened again, so that a lookalike is replaced early.
const SCREENED_AHEAD: [u32; 3] = [8, 64, 512];
/// How many slots are looked at for a spare unit.
const SPARE_SLOTS: usize = 64;

/// One unit of one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitId {
    /// A position in [`Plan::slots`].
    pub slot: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// Only a unit whose result a slot will certainly read.
    Needed,
    /// For a thread that would be idle: also hunts, and units that may turn out unneeded.
    Spare,
}

/// The final word on a slot.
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

    /// Whether a hunt goes on until the time limit.
    pub fn is_endless(&self) -> bool {
        self.hunts().any(|hunt| self.limit(hunt) == u64::MAX)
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

    /// Files an open slot under what it needs next.
    fn review(&mut self, slot: u32) {
        if !self.streams.contains_key(&slot) {
            return;
        }
        let choice = self.choice(slot);
        let stream = &self.streams[&slot];
        let is_hunt = slot >= self.first_hunt;
        let can_grow = (is_hunt || matches!(choice, Choice::Search))
            && stream.next_free(self.limit(slot)).is_some();
        let starved = can_grow && !is_hunt && !stream.is_next_out();
        let file = |set: &mut BTreeSet<u32>, belongs| {
            if belongs { set.insert(slot) } else { set.remove(&slot) }
        };
        file(&mut self.starved, starved);
        file(&mut self.open_to_spares, can_grow && !starved);
        file(&mut self.unproven, matches!(choice, Choice::Prove(_)));
    }

    /// How many units could be handed out now, counting one for each slot.
    pub fn backlog(&self) -> usize {
        self.starved.len() + self.open_to_spares.len()
    }
}
