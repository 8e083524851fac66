//! One slot's units, read in index order.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use levelmill_family::{
    chapter::Chapter,
    likeness::{LikenessIndex, Sketch},
    search::{DEPTH, WorkRequest},
};
use levelmill_kit::{digest::Digest, json::Json, rng::Rng};
use levelmill_registry::{AnyFamily, Registry};

use crate::{
    Arrival, Entry, Stats, UnitId,
    choice::{Choice, LIKENESS, choose, merit},
    entry::Origin,
    plan::{Plan, Slot},
    pool::ElitePool,
    schedule::Schedule,
};

/// A running hunt has its best proven this often, in units, so that a lie does not stand for long.
const HUNT_PROOF_INTERVAL: u32 = 32;

/// A unit whose request is known.
struct Ready {
    parent: Option<Json>,
    spent_before: u64,
    budget: u64,
}

pub(crate) struct Stream {
    plan: Arc<Plan>,
    position: u32,
    family: &'static dyn AnyFamily,
    schedule: Schedule,
    /// How many units have been read, and the sum of their budgets.
    read: u32,
    spent: u64,
    /// Units from `read` on. The sum of all budgets so far is `planned`.
    ready: BTreeMap<u32, Ready>,
    planned: u64,
    /// Ready units that are not leased and have no result yet.
    free: BTreeSet<u32>,
    early: BTreeMap<u32, Arrival>,
    pool: ElitePool,
    /// A slot's are in index order; a hunt's are its best, the best first.
    entries: Vec<Arc<Entry>>,
    /// How many entries have been screened, and against how much of the index.
    screened: (usize, usize),
    /// Rejected levels that the search came upon again. Their lookalikes go with them.
    shunned: Vec<Arc<Sketch>>,
    last_hunt_proof: u32,
    stats: Stats,
}

impl Stream {
    pub fn new(plan: Arc<Plan>, position: u32, registry: Registry) -> Self {
        let slot = &plan.slots[position as usize];
        let chapter = plan.chapter_of(slot);
        let family = registry.get(&chapter.family).expect("the planner checked the families");
        let typical = family.typical_effort(chapter, slot.goal);

        let mut stream = Self {
            schedule: Schedule::new(&chapter.requirements, slot, typical),
            plan,
            position,
            family,
            read: 0,
            spent: 0,
            ready: BTreeMap::new(),
            planned: 0,
            free: BTreeSet::new(),
            early: BTreeMap::new(),
            pool: ElitePool::default(),
            entries: Vec::new(),
            screened: (0, 0),
            shunned: Vec::new(),
            last_hunt_proof: 0,
            stats: Stats::default(),
        };
        stream.plan_units();
        stream
    }

    pub fn slot(&self) -> &Slot {
        &self.plan.slots[self.position as usize]
    }

    fn chapter(&self) -> &Arc<Chapter> {
        self.plan.chapter_of(self.slot())
    }

    pub fn schedule(&self) -> Schedule {
        self.schedule
    }

    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Editing one chapter leaves the other chapters' seeds alone.
    fn seed(&self, index: u32) -> u64 {
        let (seed, place) = (self.plan.seed.to_le_bytes(), self.slot().index.to_le_bytes());
        Digest::of(&[&seed, self.chapter().name.as_bytes(), &place, &index.to_le_bytes()]).number()
    }

    /// Fixes the request of every unit whose horizon has been reached.
    fn plan_units(&mut self) {
        loop {
            let index = self.read + self.ready.len() as u32;
            let budget = self.schedule.budget(index, self.planned);
            if budget == 0 || self.schedule.horizon(index) > self.read {
                return;
            }
            let parent = self.pool.choose(&mut Rng::new(!self.seed(index)));
            self.ready.insert(index, Ready { parent, spent_before: self.planned, budget });
            self.planned += budget;
            if !self.early.contains_key(&index) {
                self.free.insert(index);
            }
        }
    }

    pub fn request(&self, index: u32) -> Option<WorkRequest> {
        let ready = self.ready.get(&index)?;
        Some(WorkRequest {
            chapter: self.chapter().clone(),
            goal: self.slot().goal,
            seed: self.seed(index),
            budget: ready.budget,
            wanted: self.schedule.wanted(index),
            parent: ready.parent.clone(),
        })
    }

    pub fn stamp(&self, request: &WorkRequest) -> u64 {
        request.stamp(self.family.about().search_version)
    }

    /// The units that could be handed out now, in order.
    pub fn free_units(&self, limit: u64) -> impl Iterator<Item = u32> {
        self.free.iter().copied().take_while(move |index| self.ready[index].spent_before < limit)
    }

    pub fn hand_out(&mut self, limit: u64) -> Option<u32> {
        let index = self.free_units(limit).next()?;
        self.take(index);
        Some(index)
    }

    pub fn take(&mut self, index: u32) {
        self.free.remove(&index);
    }

    pub fn lose(&mut self, index: u32) {
        if self.ready.contains_key(&index) && self.awaits(index) {
            self.free.insert(index);
        }
    }

    pub fn awaits(&self, index: u32) -> bool {
        index >= self.read && !self.early.contains_key(&index)
    }

    /// Whether the unit that is to be read next is being worked on.
    pub fn is_next_out(&self) -> bool {
        !self.free.contains(&self.read)
    }

    pub fn units_out(&self) -> usize {
        self.ready.len() - self.free.len()
    }

    pub fn handed_out(&self) -> usize {
        self.read as usize + self.units_out()
    }

    /// Reads a result and all that waited behind it. `None` if it is of no use.
    pub fn receive(&mut self, arrival: Arrival) -> Option<Stats> {
        let index = arrival.unit.index;
        // A store that lost its last writes can be a little behind the workers, but not far.
        let far = self.read.saturating_add(2 * self.ready.len() as u32 + 64);
        if !self.awaits(index) || index > far {
            return None;
        }
        if self.request(index).is_some_and(|request| self.stamp(&request) != arrival.stamp) {
            self.lose(index);
            return None;
        }
        self.free.remove(&index);
        self.early.insert(index, arrival);
        let mut gained = Stats::default();
        while let Some(request) = self.request(self.read)
            && let Some(arrival) = self.early.remove(&self.read)
        {
            if arrival.stamp != self.stamp(&request) {
                self.free.insert(self.read);
                break;
            }
            gained.absorb(&self.read_next(arrival, request));
        }
        self.stats.absorb(&gained);
        Some(gained)
    }

    fn read_next(&mut self, arrival: Arrival, request: WorkRequest) -> Stats {
        let Arrival { author, finds, elite, mut stats, .. } = arrival;
        let (budget, wanted) = (request.budget, request.wanted as usize);
        let unit = UnitId { slot: self.position, index: self.read };
        let origin = Arc::new(Origin {
            unit,
            author,
            family: self.family,
            request,
            spent_before: self.spent,
        });
        let most_alike = self.chapter().requirements.max_similarity.0;
        for find in finds.into_iter().take(wanted) {
            if self.plan.rejected.binary_search_by(|rejected| rejected.id.cmp(&find.id)).is_ok() {
                self.shunned.push(find.sketch);
                stats.turned_away.add("rejected", 1);
            } else if self.shunned.iter().any(|shunned| shunned.likeness(&find.sketch) > most_alike)
            {
                stats.turned_away.add("rejected", 1);
            } else if self.slot().goal.hunt {
                stats
                    .turned_away
                    .add(LIKENESS, self.rank(Entry::new(find, origin.clone()), most_alike));
            } else {
                self.entries.push(Arc::new(Entry::new(find, origin.clone())));
            }
        }
        elite.into_iter().for_each(|elite| self.pool.admit(elite));
        self.ready.remove(&self.read);
        self.read += 1;
        self.spent += budget;
        self.plan_units();
        stats
    }

    /// Files a hunt's candidate among its best, which are all unlike. Returns how many that ousts.
    fn rank(&mut self, entry: Entry, most_alike: u32) -> u64 {
        let rank = |entry: &Entry| Reverse((entry.candidate().value(DEPTH), merit(entry)));
        let alike = |other: &Arc<Entry>| {
            other.sketch().likeness(entry.sketch()) > most_alike
                || other.candidate().puzzle == entry.candidate().puzzle
        };
        let place = self.entries.partition_point(|other| rank(other) <= rank(&entry));
        if self.entries[..place].iter().any(alike) {
            return 1;
        }
        let ousted = self.entries.extract_if(place.., |other| alike(other)).count();
        self.entries.insert(place, Arc::new(entry));
        self.entries.truncate(2 * self.chapter().requirements.levels as usize + 32);
        ousted as u64
    }

    /// Drops a slot's candidates that are like a settled level, and counts them. A hunt keeps its
    /// own until the end, or their ranking would depend on when other slots settled.
    pub fn screen(&mut self, index: &LikenessIndex, limit: u64) -> u64 {
        // Until there are enough candidates, screening would only be repeated after every new level.
        if self.entries.len() < self.chapter().requirements.candidates as usize
            && self.spent < limit
        {
            return 0;
        }
        let (before, (seen, since)) = (self.entries.len(), self.screened);
        if self.slot().goal.hunt || (before, index.size()) == self.screened {
            return 0;
        }
        let standing = self.chapter().standing(self.slot().number);
        let mut position = 0;
        self.entries.retain(|entry| {
            position += 1;
            let since = if position <= seen { since } else { 0 };
            index.find_lookalike(entry.sketch(), standing, |at| at as usize >= since).is_none()
        });
        self.screened = (self.entries.len(), index.size());
        let dropped = (before - self.entries.len()) as u64;
        self.stats.turned_away.add(LIKENESS, dropped);
        dropped
    }

    pub fn choice(&mut self, index: &LikenessIndex, limit: u64) -> Choice {
        if self.slot().goal.hunt {
            return self.hunt_choice(limit);
        }
        let within = self.entries.partition_point(|entry| entry.spent_before() < limit);
        let candidates = self.chapter().requirements.candidates as usize;
        choose(&self.entries[..within], candidates, index, self.spent >= limit, Entry::is_begun)
    }

    fn likely_picks(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.entries.iter().take(self.chapter().requirements.levels as usize)
    }

    fn hunt_choice(&mut self, limit: u64) -> Choice {
        let unproven = |entry: &&Arc<Entry>| !entry.is_begun();
        let wanted = if self.spent >= limit {
            self.likely_picks().find(unproven)
        } else if self.read >= self.last_hunt_proof + HUNT_PROOF_INTERVAL {
            let best = self.entries.first().filter(unproven);
            if best.is_none() {
                self.last_hunt_proof = self.read;
            }
            best
        } else {
            None
        };
        wanted.map_or(Choice::Search, |entry| Choice::Prove(entry.clone()))
    }

    /// Whether a hunt has spent its effort and nothing about its picks is in doubt.
    pub fn is_hunted(&self, limit: u64) -> bool {
        let is_known = |entry: &Arc<Entry>| entry.is_begun() && entry.proof().is_some();
        self.spent >= limit && self.likely_picks().all(is_known)
    }
}
