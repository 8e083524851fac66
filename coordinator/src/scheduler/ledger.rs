//! What of a job is in the store, and what is still to be written.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use levelmill_kit::{digest::Digest, json::to_text};
use levelmill_planner::{
    Checkpoint, Planner, Settlement, UnitId,
    plan::{Placed, Plan},
};

use crate::store::{Batch, Cursor, Fill, PAGE, Rung};

const CHECKPOINTS_PER_BATCH: usize = 32;

#[derive(Default)]
pub struct Ledger {
    /// How much the store is known to hold, all of which has been read.
    pub stored: Cursor,
    /// For each settled slot, a hash of it and all before it.
    chains: Vec<String>,
    pub(super) unsaved: VecDeque<(UnitId, String)>,
    checkpoints: BTreeMap<u32, Arc<Checkpoint>>,
    /// How often the store has said that its settlements are others.
    pub divergences: u32,
}

/// A batch that is yet to be put into words, which takes too long to do under the scheduler's lock.
pub struct Draft {
    batch: Batch,
    plan: Arc<Plan>,
    fills: Vec<(Arc<Settlement>, String)>,
    checkpoints: Vec<Arc<Checkpoint>>,
}

/// How many of each thing a batch has.
#[derive(Clone, Copy)]
pub struct Extent {
    fills: usize,
    checkpoints: usize,
    results: usize,
}

impl Extent {
    pub fn is_empty(self) -> bool {
        self.fills + self.checkpoints + self.results == 0
    }

    pub fn is_full(self) -> bool {
        self.fills.max(self.results) == PAGE || self.checkpoints == CHECKPOINTS_PER_BATCH
    }
}

impl Draft {
    pub fn extent(&self) -> Extent {
        let results = self.batch.results.len();
        Extent { fills: self.fills.len(), checkpoints: self.checkpoints.len(), results }
    }

    pub fn finish(self) -> Batch {
        let fill = |(settlement, chain): (Arc<Settlement>, String)| Fill {
            chain,
            record: to_text(&settlement),
            rung: (settlement.placed.as_ref().filter(|placed| !placed.is_alternative))
                .map(|placed| rung_of(placed, &self.plan)),
        };
        Batch {
            fills: self.fills.into_iter().map(fill).collect(),
            checkpoints: self.checkpoints.iter().map(|it| (it.unit(), to_text(it))).collect(),
            ..self.batch
        }
    }
}

impl Ledger {
    pub fn note(&mut self, unit: UnitId, record: String) {
        self.unsaved.push_back((unit, record));
    }

    pub(super) fn note_checkpoints(&mut self, checkpoints: Vec<Arc<Checkpoint>>) {
        self.checkpoints.extend(checkpoints.into_iter().map(|it| (it.unit().slot, it)));
    }

    pub(super) fn start_over(&mut self, planner: &Planner) {
        self.stored = Cursor::default();
        self.note_checkpoints(planner.hunt_checkpoints());
    }

    /// Whether the store has the settled levels and the checkpoints that were noted.
    fn has_written(&self, planner: &Planner) -> bool {
        self.checkpoints.is_empty() && self.stored.settled as usize >= planner.settled().len()
    }

    /// Whether a load would lose no level that could be saved. A store that still differs when it is
    /// offered everything has other levels, and those stand.
    pub fn may_reload(&self, planner: &Planner) -> bool {
        self.has_written(planner) || self.divergences > 1
    }

    pub(super) fn is_saved(&self, planner: &Planner) -> bool {
        self.has_written(planner) && self.unsaved.is_empty() && !planner.has_checkpoints()
    }

    pub fn unsaved_results(&self) -> usize {
        self.unsaved.len()
    }

    pub(super) fn next_batch(&mut self, planner: &Planner) -> Draft {
        let (settled, base) = (planner.settled(), self.stored.settled as usize);
        for settlement in settled.iter().take(base + PAGE).skip(self.chains.len()) {
            let id = settlement.placed.as_ref().map_or("", |placed| &placed.level.id);
            let before = self.chains.last().map_or("", String::as_str);
            self.chains.push(Digest::of(&[before.as_bytes(), id.as_bytes()]).hex(16));
        }
        self.unsaved.retain(|(unit, _)| {
            let checkpoint = self.checkpoints.get(&unit.slot);
            unit.slot as usize >= settled.len() && checkpoint.is_none_or(|it| it.unit() <= *unit)
        });
        let batch = Batch {
            base: self.stored.settled,
            base_chain: base
                .checked_sub(1)
                .map(|last| self.chains[last].clone())
                .unwrap_or_default(),
            results: self.unsaved.iter().take(PAGE).cloned().collect(),
            ..Batch::default()
        };
        let fills = settled.iter().zip(&self.chains).skip(base).take(PAGE);
        Draft {
            batch,
            plan: planner.plan().clone(),
            fills: fills.map(|(settlement, chain)| (settlement.clone(), chain.clone())).collect(),
            checkpoints: self.checkpoints.values().take(CHECKPOINTS_PER_BATCH).cloned().collect(),
        }
    }

    /// The store took the last batch.
    pub fn on_written(&mut self, extent: Extent) {
        self.stored.settled += extent.fills as u32;
        self.unsaved.drain(..extent.results);
        (0..extent.checkpoints).for_each(|_| drop(self.checkpoints.pop_first()));
    }
}

fn rung_of(placed: &Placed, plan: &Plan) -> Rung {
    let asked = &plan.chapters[placed.chapter as usize].requirements;
    // A track goes by the position of its first chapter. Each chapter's breathers come after all.
    let track = if placed.level.breather {
        plan.chapters.len() + placed.chapter as usize
    } else {
        plan.chapters.iter().take_while(|chapter| chapter.requirements.track != asked.track).count()
    };
    let value = placed.level.value(placed.level.ordered_by(&asked.order_by)).unwrap_or(0);
    Rung { key: placed.key.clone(), track: track as u32, number: placed.level.number, value }
}

pub fn rungs_of(plan: &Plan) -> Vec<Rung> {
    plan.given.iter().map(|placed| rung_of(placed, plan)).collect()
}
