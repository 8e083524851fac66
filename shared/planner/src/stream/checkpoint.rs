//! A stream's whole state at one unit. Once it is stored, the results before it need not be.

use std::{collections::BTreeSet, sync::Arc};

use levelmill_family::search::{Candidate, WorkRequest};
use levelmill_kit::json::Json;
use levelmill_registry::Registry;
use serde::{Deserialize, Serialize, Serializer};

use super::{Held, Stream};
use crate::{
    Entry, Stats, UnitId,
    arrival::find,
    plan::Plan,
    pool::{Parents, Pool},
    window::{Position, Window},
};

/// The fewest units between two checkpoints.
const INTERVAL: u32 = 32;
/// After this many intervals a checkpoint no longer waits for a proof, so the store stays bounded.
const MOST_INTERVALS: u32 = 8;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint<E = Shared> {
    slot: u32,
    search: u32,
    position: Position,
    found: u32,
    pool: Parents,
    entries: Vec<E>,
    shunned: Vec<Json>,
    stats: Stats,
    /// The workers whose results a slot has read. A hunt lists none.
    authors: BTreeSet<Arc<str>>,
}

impl Checkpoint {
    /// The first unit that it does not cover.
    pub fn unit(&self) -> UnitId {
        UnitId { slot: self.slot, index: self.position.read }
    }
}

/// An entry that is written as a [`StoredEntry`].
pub struct Shared(Arc<Entry>);

/// A candidate, with what it takes to run its unit again.
#[derive(Serialize, Deserialize)]
struct StoredEntry {
    candidate: Candidate,
    stands_for: u32,
    index: u32,
    author: Arc<str>,
    spent_before: u64,
    is_inherited: bool,
    budget: u64,
    wanted: u32,
    surplus: u32,
    #[serde(default)]
    concessions: u32,
    parent: Option<Json>,
}

impl Serialize for Shared {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let origin = self.0.origin();
        let stored = StoredEntry {
            candidate: self.0.candidate().clone(),
            stands_for: self.0.stands_for(),
            index: origin.unit.index,
            author: origin.author.clone(),
            spent_before: origin.spent_before,
            is_inherited: origin.is_inherited,
            budget: origin.request.budget,
            wanted: origin.request.wanted,
            surplus: origin.request.surplus,
            concessions: origin.request.concessions,
            parent: origin.request.parent.clone(),
        };
        stored.serialize(serializer)
    }
}

/// A stream as a stored checkpoint has it.
pub struct Restored(pub(crate) Box<Stream>);

impl Restored {
    /// `None` for a slot's checkpoint of another version of the search, which is run again. A hunt
    /// goes on from its own.
    pub(crate) fn read(
        record: &str,
        plan: &Arc<Plan>,
        registry: Registry,
    ) -> Result<Option<Self>, String> {
        let mut stored: Checkpoint<StoredEntry> =
            serde_json::from_str(record).map_err(|error| error.to_string())?;
        let slot = plan.slots.get(stored.slot as usize).ok_or("the job has no such slot")?;
        let is_inherited = stored.search != plan.search_version(stored.slot, registry);
        if is_inherited && !slot.goal.hunt {
            return Ok(None);
        }
        let mut stream = Stream::new(plan.clone(), stored.slot, registry);
        let (family, chapter) = (stream.family, plan.chapter_of(slot));
        let sketch = |puzzle: &Json| family.puzzle(puzzle).map(|puzzle| puzzle.sketch());
        stream.pool = Pool::restore(stored.pool, sketch)?;
        if is_inherited {
            stream.pool.inherit();
            stored.position.epochs.clear();
        }
        for puzzle in stored.shunned {
            stream.shunned.push((puzzle.clone(), Arc::new(sketch(&puzzle)?)));
        }
        for entry in stored.entries {
            let StoredEntry { index, budget, wanted, surplus, concessions, parent, .. } = entry;
            let (goal, seed) = (slot.goal, stream.seed(index));
            let origin = stream.origin(
                UnitId { slot: stored.slot, index },
                entry.author,
                WorkRequest {
                    chapter: chapter.clone(),
                    goal,
                    seed,
                    budget,
                    wanted,
                    surplus,
                    concessions,
                    parent,
                },
                entry.spent_before,
                entry.is_inherited || is_inherited,
            );
            let find = find(entry.candidate, family, chapter, slot)?;
            let entry = Entry::new(find, origin, entry.stands_for);
            match &mut stream.held {
                Held::Slot(field) => field.push(entry),
                Held::Hunt(ranking) => ranking.insert(entry),
            }
        }
        stream.checkpoints =
            Checkpoints { stored: stored.position.read, pending: None, authors: stored.authors };
        stream.window = Window::new(stream.schedule, stored.position);
        (stream.found, stream.stats) = (stored.found, stored.stats);
        stream.plan_units();
        Ok(Some(Self(Box::new(stream))))
    }

    pub(crate) fn unit(&self) -> UnitId {
        UnitId { slot: self.0.position, index: self.0.window.read() }
    }

    pub(crate) fn authors(&self) -> impl Iterator<Item = &Arc<str>> {
        self.0.checkpoints.authors.iter()
    }
}

#[derive(Default)]
pub(super) struct Checkpoints {
    /// How many units the last one that was given to the store covers.
    stored: u32,
    /// A hunt's next one waits an interval, and until its best is proven. So a lie is found while
    /// the result that told it can still be struck.
    pending: Option<Arc<Checkpoint>>,
    authors: BTreeSet<Arc<str>>,
}

impl Checkpoints {
    pub fn credit(&mut self, author: &Arc<str>) {
        self.authors.insert(author.clone());
    }

    fn best(&self) -> Option<&Arc<Entry>> {
        self.pending.as_ref()?.entries.first().map(|best| &best.0)
    }

    pub fn unproven(&self) -> Option<Arc<Entry>> {
        self.best().filter(|best| !best.is_begun()).cloned()
    }
}

impl Stream {
    pub fn checkpoint(&self) -> Arc<Checkpoint> {
        Arc::new(Checkpoint {
            slot: self.position,
            search: self.family.about().search_version,
            position: self.window.position().clone(),
            found: self.found,
            pool: self.pool.parents().clone(),
            entries: self.entries().cloned().map(Shared).collect(),
            shunned: self.shunned.iter().map(|(puzzle, _)| puzzle.clone()).collect(),
            stats: self.stats.clone(),
            authors: self.checkpoints.authors.clone(),
        })
    }

    /// A checkpoint for the store, when it is time for one.
    pub fn due_checkpoint(&mut self) -> Option<Arc<Checkpoint>> {
        let (read, Checkpoints { stored, pending, .. }) = (self.window.read(), &self.checkpoints);
        if read - stored < INTERVAL {
            return None;
        }
        // Writing it should cost no more than the results that it replaces.
        let interval = INTERVAL.max(self.entries().len() as u32 / 2).max(self.window.size() / 2);
        let last = pending.as_ref().map_or(*stored, |pending| pending.position.read);
        if read - last < interval {
            return None;
        }
        let due = if !self.slot().goal.hunt || read - stored >= MOST_INTERVALS * interval {
            self.checkpoints.pending = None;
            self.checkpoint()
        } else if self.checkpoints.best().is_none_or(|best| best.is_known()) {
            let next = self.checkpoint();
            self.checkpoints.pending.replace(next)?
        } else {
            return None;
        };
        self.checkpoints.stored = due.position.read;
        Some(due)
    }

    /// Takes over the results that waited in the stream that this one replaces.
    pub fn take_over(&mut self, old: Self) {
        old.early.into_values().for_each(|arrival| drop(self.receive(arrival)));
    }
}
