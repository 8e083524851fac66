//! Taking in what a store holds, and what to give it beside settlements and results.

use std::sync::Arc;

use levelmill_registry::Registry;

use crate::{Arrival, Checkpoint, Planner, Report, Restored, Settlement, UnitId, plan::Plan};

/// Why a stored job cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    /// Its levels are of a designer's game that has changed since.
    OtherRules,
    /// Proving its levels again takes more memory than this process has.
    NoRoom,
    Damaged(String),
}

impl From<String> for Unusable {
    fn from(cause: String) -> Self {
        Self::Damaged(cause)
    }
}

impl std::fmt::Display for Unusable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::NoRoom => "there is no room to prove its levels again",
            Self::OtherRules => "it was made with other rules of its game than this program has",
            Self::Damaged(cause) => cause,
        })
    }
}

/// A record of an unsettled slot.
pub enum Stored {
    Result(Box<Arrival>),
    Checkpoint(Restored),
}

impl Stored {
    /// `None` for a result that this build cannot read, which is only run again. A checkpoint that
    /// it cannot read is an error, since a hunt's levels are in it.
    pub fn read(
        record: &str,
        plan: &Arc<Plan>,
        registry: Registry,
    ) -> Result<Option<Self>, Unusable> {
        // A result's first field is its unit.
        if record.starts_with(r#"{"slot":"#) {
            let restored = Restored::read(record, plan, registry).map_err(|cause| {
                if plan.rules.is_empty() {
                    Unusable::Damaged(format!("a checkpoint is unreadable: {cause}"))
                } else {
                    Unusable::OtherRules
                }
            });
            return Ok(restored?.map(Self::Checkpoint));
        }
        let report = serde_json::from_str::<Report>(record).ok();
        let arrival = report.and_then(|report| Arrival::admit_stored(report, plan, registry));
        Ok(arrival.map(Box::new).map(Self::Result))
    }

    /// For a checkpoint, the first unit that it does not cover.
    pub fn unit(&self) -> UnitId {
        match self {
            Self::Result(arrival) => arrival.unit,
            Self::Checkpoint(restored) => restored.unit(),
        }
    }

    /// The workers whose results it rests on. A hunt's checkpoint names none.
    pub fn authors(&self) -> Vec<Arc<str>> {
        match self {
            Self::Result(arrival) => vec![arrival.author.clone()],
            Self::Checkpoint(restored) => restored.authors().cloned().collect(),
        }
    }
}

impl Planner {
    /// Takes over a settlement of the first slot that has none.
    pub fn adopt(&mut self, settlement: Settlement) -> Result<(), String> {
        let slot = self.settled.len() as u32;
        if slot >= self.first_hunt {
            return Err("more slots are settled than the plan has".into());
        }
        settlement.placed.iter().try_for_each(|placed| self.enter(placed))?;
        match self.open.get(&slot) {
            Some(open) => open.stream.withdraw(&mut self.claims),
            None => self.tallies.absorb(self.chapter_at(slot), &settlement.stats),
        }
        self.close(slot, settlement);
        Ok(())
    }

    /// Says whether it was new and could still matter.
    pub fn on_stored(&mut self, stored: Stored) -> bool {
        match stored {
            Stored::Result(arrival) => self.receive(*arrival),
            Stored::Checkpoint(restored) => self.restore(restored),
        }
    }

    fn restore(&mut self, restored: Restored) -> bool {
        let (slot, stream) = (restored.unit().slot, *restored.0);
        let is_news =
            self.is_unsettled(slot) && self.stream(slot).window().read() < stream.window().read();
        if is_news {
            let (chapter, old) =
                (self.chapter_at(slot), std::mem::replace(self.stream(slot), stream));
            let before = old.stats().clone();
            old.withdraw(&mut self.claims);
            self.stream(slot).take_over(old);
            self.tallies.absorb(chapter, &self.open[&slot].stream.stats().since(&before));
        }
        self.review(slot);
        self.advance();
        is_news
    }

    /// The checkpoints that have come due since the last call.
    pub fn take_checkpoints(&mut self) -> Vec<Arc<Checkpoint>> {
        std::mem::take(&mut self.checkpoints).into_values().collect()
    }

    pub fn has_checkpoints(&self) -> bool {
        !self.checkpoints.is_empty()
    }

    /// The hunts as they stand, for a store that has lost them.
    pub fn hunt_checkpoints(&self) -> Vec<Arc<Checkpoint>> {
        let hunts = self.open.range(self.first_hunt..).map(|(_, hunt)| hunt.stream.checkpoint());
        hunts.filter(|checkpoint| checkpoint.unit().index > 0).collect()
    }
}
