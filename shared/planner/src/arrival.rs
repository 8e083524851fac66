//! The cheap checks on a worker's result as it arrives.

use std::sync::Arc;

use levelmill_family::{
    chapter::Chapter,
    likeness::Sketch,
    search::{Candidate, Outcome, Tally},
};
use levelmill_kit::{json::to_text, limits};
use levelmill_registry::{AnyFamily, Registry};
use serde::{Deserialize, Serialize};

use crate::{
    Stats, UnitId,
    plan::{Plan, Slot},
    pool::ParsedElite,
    schedule::MOST_SENT,
};

/// A result as a worker sends it and the store keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub unit: UnitId,
    pub stamp: u64,
    /// The worker's name.
    pub author: Arc<str>,
    pub outcome: Outcome,
    /// The version of the search, which the store keeps with it. Store format 1 has none.
    #[serde(default)]
    pub search: u32,
}

impl Report {
    pub fn new(unit: UnitId, stamp: u64, author: Arc<str>, outcome: Outcome) -> Self {
        Self { unit, stamp, author, outcome, search: 0 }
    }
}

/// A report whose puzzles are valid and whose witnesses replay.
pub struct Arrival {
    pub unit: UnitId,
    pub(crate) stamp: u64,
    pub(crate) author: Arc<str>,
    pub(crate) finds: Vec<Find>,
    pub(crate) surplus: u32,
    /// A hunt's stored result of another version of the search, which is read as it is.
    pub(crate) is_inherited: bool,
    pub(crate) elite: Option<ParsedElite>,
    pub(crate) stats: Stats,
}

pub(crate) struct Find {
    pub id: String,
    pub candidate: Candidate,
    pub sketch: Arc<Sketch>,
}

impl Arrival {
    /// An error means that the worker is at fault, or its family has a bug.
    pub fn admit(report: Report, plan: &Plan, registry: Registry) -> Result<Self, String> {
        let Report { unit, stamp, author, outcome, .. } = report;
        let slot = plan.slots.get(unit.slot as usize).ok_or("the job has no such slot")?;
        let chapter = plan.chapter_of(slot);
        let family = registry.get(&chapter.family)?;
        if outcome.candidates.len() > MOST_SENT as usize {
            return Err(format!("it has {} candidates", outcome.candidates.len()));
        }
        let reasons = outcome.turned_away.ranked();
        if reasons
            .iter()
            .any(|(name, _)| name.len() > limits::NAME_CHARS || name.contains(char::is_control))
        {
            return Err("it names a check that no family has".into());
        }
        let finds =
            outcome.candidates.into_iter().map(|candidate| find(candidate, family, chapter, slot));
        let elite = outcome.elite.map(|elite| {
            let puzzle = family
                .puzzle(&elite.puzzle)
                .map_err(|cause| format!("its elite is no puzzle: {cause}"))?;
            Ok::<_, String>(ParsedElite {
                score: elite.score,
                puzzle: puzzle.json(),
                sketch: Arc::new(puzzle.sketch()),
            })
        });
        // Only this way is the number of reasons bounded.
        let mut turned_away = Tally::default();
        turned_away.absorb(&outcome.turned_away);
        let stats = Stats { units: 1, ticks: outcome.ticks, deepest: outcome.deepest, turned_away };
        Ok(Self {
            unit,
            stamp,
            author,
            finds: finds.collect::<Result<_, _>>()?,
            surplus: outcome.surplus,
            is_inherited: false,
            elite: elite.transpose()?,
            stats,
        })
    }

    /// Admits a worker's report, and returns it with its record for the store.
    pub fn admit_new(
        mut report: Report,
        plan: &Plan,
        registry: Registry,
    ) -> Result<(Self, String), String> {
        report.search = plan.search_version(report.unit.slot, registry);
        let record = to_text(&report);
        let arrival = Self::admit(report, plan, registry)?;
        // Metrics take many times the memory of their text, and would stay until their proof.
        let family =
            registry.get(&plan.chapter_of(&plan.slots[arrival.unit.slot as usize]).family)?;
        let known = family.about().metrics().count();
        if arrival.finds.iter().any(|find| find.candidate.metrics.len() > known) {
            return Err("a candidate has more metrics than its family".into());
        }
        Ok((arrival, record))
    }

    pub(crate) fn admit_stored(report: Report, plan: &Plan, registry: Registry) -> Option<Self> {
        let slot = report.unit.slot;
        let is_inherited = report.search != plan.search_version(slot, registry);
        let is_usable = plan.is_hunt(slot) || !is_inherited;
        let arrival = is_usable.then(|| Self::admit(report, plan, registry))?.ok()?;
        Some(Self { is_inherited, ..arrival })
    }

    /// How many candidates its unit found.
    pub(crate) fn found(&self) -> u32 {
        self.surplus.saturating_add(self.finds.len() as u32)
    }

    pub fn ticks(&self) -> u64 {
        self.stats.ticks
    }
}

pub(crate) fn find(
    candidate: Candidate,
    family: &dyn AnyFamily,
    chapter: &Chapter,
    slot: &Slot,
) -> Result<Find, String> {
    let puzzle = family
        .puzzle(&candidate.puzzle)
        .map_err(|cause| format!("a candidate is no puzzle: {cause}"))?;
    let depth = puzzle
        .replay(&candidate.solution)
        .map_err(|broken| format!("a witness fails at {broken}"))?;
    if depth != candidate.depth {
        return Err(format!("a witness of depth {depth} claims {}", candidate.depth));
    }
    if let Some(breach) = chapter.breach(&candidate) {
        return Err(format!("a candidate does not fit: {breach}"));
    }
    if !candidate
        .value(&chapter.requirements.order_by)
        .is_some_and(|value| slot.goal.window.contains(value))
    {
        return Err(format!("a candidate lies outside its window of {}", slot.goal.window));
    }
    Ok(Find { id: puzzle.id(), sketch: Arc::new(puzzle.sketch()), candidate })
}
