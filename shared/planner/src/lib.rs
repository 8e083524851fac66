//! The planner: which unit to run next, and which candidate each slot takes.
//!
//! It is pure and synchronous. Whatever order results arrive in, however often and however late,
//! it settles the same levels, because a slot reads its units in index order and a family's slots
//! settle in the order of the plan.
//!
//! This crate is internal to levelmill and has no stable interface.

mod arrival;
mod claims;
mod entry;
mod field;
mod lane;
pub mod plan;
mod pool;
mod progress;
mod ranking;
mod schedule;
mod settling;
mod snapshot;
mod stored;
mod stream;
mod supply;
#[cfg(test)]
mod tests;
mod window;

use std::{collections::BTreeMap, sync::Arc};

use levelmill_family::likeness::Standing;
use levelmill_registry::Registry;
use serde::{Deserialize, Serialize};

pub use self::{
    arrival::{Arrival, Report},
    entry::{Entry, Proof},
    progress::{Depths, Mark, Progress, Stats},
    snapshot::Snapshot,
    stored::{Stored, Unusable},
    stream::{Checkpoint, Restored},
    supply::{Urgency, Work},
};
use self::{
    claims::{Claims, Seen, Taken},
    field::Choice,
    lane::{Lane, Want},
    progress::Tallies,
    stream::Stream,
};
use crate::plan::{Placed, Plan};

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

/// A slot that is being searched, and how it is filed.
struct Open {
    stream: Stream,
    want: Option<Want>,
    has_enough: bool,
}

pub struct Planner {
    plan: Arc<Plan>,
    registry: Registry,
    /// Slots from here on are hunts.
    first_hunt: u32,
    lanes: Vec<Lane>,
    /// For each chapter, a position in `lanes`.
    lane_of: Vec<usize>,
    /// Settlements in the order of the plan, and those that still have another lane's slot before them.
    settled: Vec<Arc<Settlement>>,
    settled_ahead: BTreeMap<u32, Arc<Settlement>>,
    claims: Claims,
    open: BTreeMap<u32, Open>,
    /// The latest of each slot that the store has not been given.
    checkpoints: BTreeMap<u32, Arc<Checkpoint>>,
    tallies: Tallies,
    timed: bool,
}

impl Planner {
    pub fn new(plan: Arc<Plan>, registry: Registry) -> Result<Self, Unusable> {
        let (mut lanes, mut lane_of) = (Vec::<Lane>::new(), Vec::new());
        for chapter in &plan.chapters {
            let family = registry.get(&chapter.family)?.about().name;
            lane_of.push(lanes.iter().take_while(|lane| lane.family != family).count());
            if lane_of.last() == Some(&lanes.len()) {
                lanes.push(Lane::new(family));
            }
        }
        if plan.rules != plan.rules_in(registry) {
            return Err(Unusable::OtherRules);
        }
        let chapters = plan.slots.iter().map(|slot| slot.chapter);
        let mut chapters = chapters
            .chain(plan.given.iter().chain(&plan.alternatives).map(|placed| placed.chapter));
        if chapters.any(|chapter| chapter as usize >= plan.chapters.len()) {
            return Err(Unusable::Damaged("it names a chapter that the plan lacks".into()));
        }
        let first_hunt = plan.slots.partition_point(|slot| !slot.goal.hunt);
        let (mut held, mut position) = (vec![0; lanes.len()], 0..);
        for slots in plan.slots[..first_hunt].chunk_by(|a, b| a.chapter == b.chapter) {
            let lane = lane_of[slots[0].chapter as usize];
            let each = plan.schedule(&slots[slots.len() - 1], registry).held();
            for slot in position.by_ref().take(slots.len()) {
                lanes[lane].slots.push((slot, held[lane]));
                held[lane] += u64::from(each);
            }
        }
        let mut planner = Self {
            registry,
            first_hunt: first_hunt as u32,
            lanes,
            lane_of,
            settled: Vec::new(),
            settled_ahead: BTreeMap::new(),
            claims: Claims::default(),
            open: BTreeMap::new(),
            checkpoints: BTreeMap::new(),
            tallies: Tallies::new(&plan, registry),
            timed: false,
            plan: plan.clone(),
        };
        for avoided in &plan.avoided {
            let sketch = Arc::new(registry.puzzle(&avoided.puzzle)?.sketch().for_index());
            let standing = Standing { number: 0, max_similarity: 1000 };
            let key = avoided.key.as_str().into();
            planner
                .claims
                .settle(Taken { sketch, key, standing, is_alternative: false }, Seen::Not);
        }
        plan.given.iter().chain(&plan.alternatives).try_for_each(|placed| planner.enter(placed))?;
        for hunt in planner.hunts() {
            planner.stream(hunt);
            planner.review(hunt);
        }
        Ok(planner)
    }

    fn enter(&mut self, placed: &Placed) -> Result<(), String> {
        let chapter =
            self.plan.chapters.get(placed.chapter as usize).ok_or("a level has no chapter")?;
        let sketch = Arc::new(self.registry.puzzle(&placed.level.puzzle)?.sketch());
        self.claims.settle(Taken::of(placed, sketch, chapter), Seen::Not);
        Ok(())
    }

    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    /// The settlements of the plan's first slots, up to the first that has none.
    pub fn settled(&self) -> &[Arc<Settlement>] {
        &self.settled
    }

    fn hunts(&self) -> std::ops::Range<u32> {
        self.first_hunt..self.plan.slots.len() as u32
    }

    pub fn is_finished(&self) -> bool {
        self.lanes.iter().all(Lane::is_finished)
    }

    /// With a time limit, a hunt has no default effort.
    pub fn set_timed(&mut self, timed: bool) {
        if std::mem::replace(&mut self.timed, timed) != timed {
            self.hunts().for_each(|hunt| drop(self.review(hunt)));
        }
    }

    fn chapter_at(&self, slot: u32) -> usize {
        self.plan.slots[slot as usize].chapter as usize
    }

    fn lane_at(&self, slot: u32) -> usize {
        self.lane_of[self.chapter_at(slot)]
    }

    /// The effort after which an open slot gives up. Only at its lane's frontier is it final.
    fn limit(&self, slot: u32) -> u64 {
        let lane = &self.lanes[self.lane_at(slot)];
        let is_near =
            lane.frontier().map(|next| self.chapter_at(next)) == Some(self.chapter_at(slot));
        let gaps = if is_near { lane.gaps_in_a_row } else { 0 };
        self.open[&slot].stream.schedule().limit(self.timed, gaps)
    }

    /// Opens a slot unless it is open. It is then due to be reviewed.
    fn stream(&mut self, slot: u32) -> &mut Stream {
        let fresh = || {
            let stream = Stream::new(self.plan.clone(), slot, self.registry);
            Open { stream, want: None, has_enough: false }
        };
        &mut self.open.entry(slot).or_insert_with(fresh).stream
    }

    fn is_unsettled(&self, slot: u32) -> bool {
        (self.settled.len()..self.plan.slots.len()).contains(&(slot as usize))
            && !self.settled_ahead.contains_key(&slot)
    }

    /// Works out what a slot would do now, and files it so. Slots that lose a claim to it follow.
    fn review(&mut self, slot: u32) -> Choice {
        let choice = self.review_alone(slot);
        while let Some(displaced) = self.claims.next_displaced() {
            self.review_alone(displaced);
        }
        choice
    }

    fn review_alone(&mut self, slot: u32) -> Choice {
        if !self.open.contains_key(&slot) {
            return Choice::Wait;
        }
        let (limit, chapter, lane) = (self.limit(slot), self.chapter_at(slot), self.lane_at(slot));
        let (lane, is_hunt) = (&mut self.lanes[lane], slot >= self.first_hunt);
        let Some(Open { stream, want, has_enough }) = self.open.get_mut(&slot) else {
            return Choice::Wait;
        };
        let terms = stream.terms(limit, lane.frontier() == Some(slot));
        let (choice, dropped) = stream.choose(terms, &mut self.claims);
        let lacking = match choice {
            Choice::Search(lacking) => Some(lacking),
            _ => is_hunt.then_some(1),
        };
        let new = lacking.and_then(|lacking| stream.want(lacking, limit));
        lane.refile(slot, std::mem::replace(want, new), new);
        let file = |set: &mut std::collections::BTreeSet<u32>, belongs| {
            if belongs { set.insert(slot) } else { set.remove(&slot) }
        };
        file(&mut lane.unproven, matches!(choice, Choice::Prove(_)));
        file(&mut lane.open_hunts, is_hunt && !matches!(choice, Choice::Settle(..)));
        let had_enough = std::mem::replace(has_enough, lacking.is_none());
        self.tallies.on_review(chapter, had_enough, *has_enough, &dropped);
        choice
    }
}
