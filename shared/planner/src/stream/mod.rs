//! One slot's units, read in index order.

mod checkpoint;

use std::{collections::BTreeMap, sync::Arc};

use levelmill_family::{chapter::Chapter, likeness::Sketch, search::WorkRequest};
use levelmill_kit::{digest::Digest, json::Json, rng::Rng};
use levelmill_registry::{AnyFamily, Registry};

use self::checkpoint::Checkpoints;
pub use self::checkpoint::{Checkpoint, Restored};
use crate::{
    Arrival, Entry, Stats, UnitId,
    claims::Claims,
    entry::Origin,
    field::{Choice, Field, LIKENESS, Terms},
    lane::Want,
    plan::{Plan, Slot},
    pool::{Pool, Source},
    ranking::Ranking,
    schedule::Schedule,
    window::{Position, Window},
};

/// The candidates that can still matter.
enum Held {
    Slot(Field),
    Hunt(Box<Ranking>),
}

pub(crate) struct Stream {
    plan: Arc<Plan>,
    position: u32,
    registry: Registry,
    family: &'static dyn AnyFamily,
    schedule: Schedule,
    window: Window,
    /// Results that wait for those before them, and the candidates that they found.
    early: BTreeMap<u32, Arrival>,
    found_early: u64,
    /// The candidates that the units read have found, whatever became of them.
    found: u32,
    pool: Pool,
    held: Held,
    /// Rejected levels that the search came upon again. Their lookalikes go with them.
    shunned: Vec<(Json, Arc<Sketch>)>,
    stats: Stats,
    checkpoints: Checkpoints,
}

impl Stream {
    pub fn new(plan: Arc<Plan>, position: u32, registry: Registry) -> Self {
        let slot = &plan.slots[position as usize];
        let chapter = plan.chapter_of(slot);
        let family = registry.get(&chapter.family).expect("the planner checked the families");
        let schedule = plan.schedule(slot, registry);
        let held = if slot.goal.hunt {
            let asked = &chapter.requirements;
            let (levels, spare) =
                (plan.hunted(slot), asked.levels.saturating_mul(asked.alternatives));
            Held::Hunt(Box::new(Ranking::new(
                levels as usize,
                spare as usize,
                chapter.standing(slot.number),
            )))
        } else {
            Held::Slot(Field::default())
        };
        let mut stream = Self {
            plan,
            position,
            registry,
            family,
            schedule,
            window: Window::new(schedule, Position::default()),
            early: BTreeMap::new(),
            found_early: 0,
            found: 0,
            pool: Pool::default(),
            held,
            shunned: Vec::new(),
            stats: Stats::default(),
            checkpoints: Checkpoints::default(),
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

    pub fn window(&self) -> &Window {
        &self.window
    }

    /// A slot's are in index order; a hunt's are its best, the best first.
    pub fn entries(&self) -> Box<dyn ExactSizeIterator<Item = &Arc<Entry>> + '_> {
        match &self.held {
            Held::Slot(field) => Box::new(field.entries()),
            Held::Hunt(ranking) => Box::new(ranking.entries()),
        }
    }

    pub fn likely_picks(&self) -> Box<dyn Iterator<Item = &Arc<Entry>> + '_> {
        match &self.held {
            Held::Slot(field) => Box::new(field.likely_picks()),
            Held::Hunt(ranking) => {
                Box::new(ranking.entries().take(self.plan.hunted(self.slot()) as usize))
            }
        }
    }

    /// Editing one chapter leaves the other chapters' seeds alone.
    fn seed(&self, index: u32) -> u64 {
        // An index takes 17 bits at most.
        let place = self.slot().index | self.slot().alternative << 24;
        let (seed, place) = (
            (self.plan.seed ^ u64::from(self.slot().salt) << 32).to_le_bytes(),
            place.to_le_bytes(),
        );
        Digest::of(&[&seed, self.chapter().name.as_bytes(), &place, &index.to_le_bytes()]).number()
    }

    fn plan_units(&mut self) {
        self.window
            .extend(self.pool.parents(), self.found, |index| self.early.contains_key(&index));
    }

    pub fn request(&self, index: u32) -> Option<(WorkRequest, Source)> {
        let ((epoch, budget), seed) = (self.window.unit(index)?, self.seed(index));
        let (source, parent) = epoch.parents.draw(&mut Rng::new(!seed));
        let request = WorkRequest {
            chapter: self.chapter().clone(),
            goal: self.slot().goal,
            seed,
            budget,
            wanted: epoch.shape.wanted,
            surplus: epoch.shape.surplus,
            concessions: epoch.shape.concessions,
            parent: parent.cloned(),
        };
        Some((request, source))
    }

    pub fn stamp(&self, request: &WorkRequest) -> u64 {
        request.stamp(self.family.about().search_version)
    }

    fn fits(&self, arrival: &Arrival, request: &WorkRequest) -> bool {
        arrival.is_inherited || arrival.stamp == self.stamp(request)
    }

    /// How much a slot that lacks this many candidates wants its next free unit to be run.
    pub fn want(&self, lacking: u32, limit: u64) -> Option<Want> {
        let index = self.window.first_free(limit)?;
        if self.slot().goal.hunt {
            return Some(Want::Hunt { begun: index });
        }
        let (read, (epoch, _)) = (self.window.read(), self.window.unit(index)?);
        let (ahead, each) = (u64::from(index - read), epoch.shape.wanted + epoch.shape.surplus);
        if ahead * u64::from(each) < u64::from(lacking) {
            return Some(Want::Needed);
        }
        // Results that wait may well be enough, unless the slot has met lookalikes before.
        let is_past_early = self.early.last_key_value().is_none_or(|(&last, _)| last < index);
        let is_covered = is_past_early
            && self.found_early >= lacking.into()
            && self.found < self.chapter().requirements.candidates;
        // The longer a slot has failed, the likelier it is to need the units that are ahead.
        let remoteness = (1_024 * ahead / (u64::from(read) + 1)) as u32;
        (!is_covered).then_some(Want::Spare { remoteness })
    }

    pub fn take(&mut self, index: u32) {
        self.window.take(index);
    }

    pub fn lose(&mut self, index: u32) {
        if self.awaits(index) {
            self.window.free(index);
        }
    }

    pub fn awaits(&self, index: u32) -> bool {
        index >= self.window.read() && !self.early.contains_key(&index)
    }

    /// A store that lost its last writes can be a little behind the workers, but not far.
    pub fn is_within_reach(&self, index: u32) -> bool {
        index <= self.window.read().saturating_add(2 * self.window.size() + 64)
    }

    /// Reads a result and all that waited behind it. `None` if it is of no use.
    pub fn receive(&mut self, arrival: Arrival) -> Option<Stats> {
        let index = arrival.unit.index;
        if !self.awaits(index) {
            return None;
        }
        if self.request(index).is_some_and(|(request, _)| !self.fits(&arrival, &request)) {
            self.lose(index);
            return None;
        }
        self.window.take(index);
        self.found_early += u64::from(arrival.found());
        self.early.insert(index, arrival);
        Some(self.read_on())
    }

    fn read_on(&mut self) -> Stats {
        let mut gained = Stats::default();
        while let read = self.window.read()
            && self.early.contains_key(&read)
            && let Some((request, source)) = self.request(read)
            && let Some(arrival) = self.early.remove(&read)
        {
            self.found_early -= u64::from(arrival.found());
            if !self.fits(&arrival, &request) {
                self.window.free(read);
                break;
            }
            let stats = self.read_next(arrival, request, source);
            self.stats.absorb(&stats);
            gained.absorb(&stats);
        }
        gained
    }

    fn read_next(&mut self, arrival: Arrival, request: WorkRequest, source: Source) -> Stats {
        let Arrival { unit, author, mut finds, surplus, is_inherited, elite, mut stats, .. } =
            arrival;
        finds.truncate(request.wanted as usize);
        let sent = finds.len() as u32;
        let found = if sent == request.wanted { sent + surplus.min(request.surplus) } else { sent };
        self.found = self.found.saturating_add(found);
        if !self.slot().goal.hunt {
            self.checkpoints.credit(&author);
        }
        let budget = request.budget;
        let origin = self.origin(unit, author, request, self.window.spent(), is_inherited);
        let most_alike = self.chapter().requirements.max_similarity.0;
        for (find, place) in finds.into_iter().zip(0..) {
            let is_like =
                |(_, shunned): &(Json, Arc<Sketch>)| shunned.likeness(&find.sketch) > most_alike;
            if self.plan.rejected.binary_search_by(|rejected| rejected.id.cmp(&find.id)).is_ok() {
                if self.shunned.iter().all(|(puzzle, _)| *puzzle != find.candidate.puzzle) {
                    self.shunned.push((find.candidate.puzzle, find.sketch));
                }
                stats.turned_away.add("rejected", 1);
            } else if self.shunned.iter().any(is_like) {
                stats.turned_away.add("rejected", 1);
            } else {
                let entry = Entry::new(find, origin.clone(), (found + place) / sent);
                match &mut self.held {
                    Held::Slot(field) => field.push(entry),
                    Held::Hunt(ranking) => stats.turned_away.add(LIKENESS, ranking.file(entry)),
                }
            }
        }
        self.pool.on_read(unit.index, (!is_inherited).then_some(source), elite);
        if self.window.advance(budget) {
            self.pool.on_epoch();
            self.plan_units();
        }
        stats
    }

    fn origin(
        &self,
        unit: UnitId,
        author: Arc<str>,
        request: WorkRequest,
        spent_before: u64,
        is_inherited: bool,
    ) -> Arc<Origin> {
        let Self { registry, family, .. } = *self;
        Arc::new(Origin { unit, author, registry, family, request, spent_before, is_inherited })
    }

    pub fn terms(&self, limit: u64, is_next: bool) -> Terms {
        Terms {
            slot: self.position,
            standing: self.chapter().standing(self.slot().number),
            candidates: self.chapter().requirements.candidates,
            limit,
            is_exhausted: self.window.spent() >= limit,
            is_next,
            is_begun: Entry::is_begun,
        }
    }

    /// What to do next, and the candidates that were dropped in finding that out. A hunt keeps its
    /// own until the end, or their ranking would depend on when other slots settled.
    pub fn choose(&mut self, terms: Terms, claims: &mut Claims) -> (Choice, Stats) {
        let mut dropped = Stats::default();
        let choice = match &mut self.held {
            Held::Slot(field) => field.choose(terms, claims, &mut dropped.turned_away),
            Held::Hunt(ranking) if terms.is_exhausted => match ranking.next_unproven() {
                Some(entry) => Choice::Prove(entry),
                None if ranking.is_proven() => Choice::Settle(None, Default::default()),
                None => Choice::Wait,
            },
            Held::Hunt(_) => self.checkpoints.unproven().map_or(Choice::Search(1), Choice::Prove),
        };
        self.stats.absorb(&dropped);
        (choice, dropped)
    }

    pub fn withdraw(&self, claims: &mut Claims) {
        if let Held::Slot(field) = &self.held {
            field.withdraw(claims);
        }
    }
}
