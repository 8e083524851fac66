//! What of a job is in the store, and what is still to be written.

use std::collections::VecDeque;

use levelmill_kit::{digest::Digest, json::to_text};
use levelmill_planner::{
    Planner, UnitId,
    plan::{Placed, Plan},
};

use crate::store::{Batch, Cursor, Fill, PAGE, Rung};

#[derive(Default)]
pub struct Ledger {
    /// How much the store is known to hold, all of which has been read.
    pub stored: Cursor,
    /// The store has been away, and may have come back without its last writes.
    pub in_doubt: bool,
    /// For each settled slot, a hash of it and all before it.
    chains: Vec<String>,
    unsaved: VecDeque<(UnitId, String)>,
}

impl Ledger {
    pub fn note(&mut self, unit: UnitId, record: String) {
        self.unsaved.push_back((unit, record));
    }

    pub fn is_saved(&self, planner: &Planner) -> bool {
        !self.in_doubt
            && self.unsaved.is_empty()
            && self.stored.settled as usize >= planner.settled().len()
    }

    pub fn unsaved_results(&self) -> usize {
        self.unsaved.len()
    }

    pub fn next_batch(&mut self, planner: &Planner) -> Batch {
        let settled = planner.settled();
        for settlement in &settled[self.chains.len()..] {
            let id = settlement.placed.as_ref().map_or("", |placed| &placed.level.id);
            let before = self.chains.last().map_or("", String::as_str);
            self.chains.push(Digest::of(&[before.as_bytes(), id.as_bytes()]).hex(16));
        }
        self.unsaved.retain(|(unit, _)| unit.slot as usize >= settled.len());
        let base = self.stored.settled as usize;
        let fills =
            settled.iter().zip(&self.chains).skip(base).take(PAGE).map(|(settlement, chain)| {
                Fill {
                    chain: chain.clone(),
                    record: to_text(settlement),
                    rung: settlement.placed.as_ref().map(|placed| rung_of(placed, planner.plan())),
                }
            });
        Batch {
            base: self.stored.settled,
            base_chain: base
                .checked_sub(1)
                .map(|last| self.chains[last].clone())
                .unwrap_or_default(),
            fills: fills.collect(),
            results: self.unsaved.iter().take(PAGE).cloned().collect(),
        }
    }

    /// The store took a batch of this many fills and results.
    pub fn on_written(&mut self, fills: usize, results: usize) {
        self.in_doubt = false;
        self.stored.settled += fills as u32;
        self.unsaved.drain(..results);
    }
}

fn rung_of(placed: &Placed, plan: &Plan) -> Rung {
    let asked = &plan.chapters[placed.chapter as usize].requirements;
    // A track goes by the position of its first chapter.
    let track = plan
        .chapters
        .iter()
        .take_while(|chapter| chapter.requirements.track != asked.track)
        .count();
    let value = placed.level.value(&asked.order_by).unwrap_or(0);
    Rung { key: placed.key.clone(), track: track as u32, number: placed.level.number, value }
}

pub fn rungs_of(plan: &Plan) -> Vec<Rung> {
    plan.given.iter().map(|placed| rung_of(placed, plan)).collect()
}
