//! The cheap checks on a worker's result as it arrives. Every honest result passes them.

use std::sync::Arc;

use levelmill_family::{
    chapter::Chapter,
    likeness::Sketch,
    search::{Candidate, Outcome},
};
use levelmill_kit::limits;
use levelmill_registry::{AnyFamily, AnyPuzzle, Registry};
use serde::{Deserialize, Serialize};

use crate::{
    Stats, UnitId,
    plan::{Plan, Slot},
    pool::ParsedElite,
};

/// No request wants more.
const MOST_CANDIDATES: usize = 32;

/// A result as a worker sends it and the store keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub unit: UnitId,
    pub stamp: u64,
    /// The worker's name.
    pub author: Arc<str>,
    pub outcome: Outcome,
}

/// A report whose puzzles are valid and whose witnesses replay.
pub struct Arrival {
    pub unit: UnitId,
    pub(crate) stamp: u64,
    pub(crate) author: Arc<str>,
    pub(crate) finds: Vec<Find>,
    pub(crate) elite: Option<ParsedElite>,
    pub(crate) stats: Stats,
}

pub(crate) struct Find {
    pub id: String,
    pub candidate: Candidate,
    pub puzzle: Arc<dyn AnyPuzzle>,
    pub sketch: Arc<Sketch>,
}

impl Arrival {
    /// An error means that no honest worker could have sent this.
    pub fn admit(report: Report, plan: &Plan, registry: Registry) -> Result<Self, String> {
        let Report { unit, stamp, author, outcome } = report;
        let slot = plan.slots.get(unit.slot as usize).ok_or("the job has no such slot")?;
        let chapter = plan.chapter_of(slot);
        let family = registry.get(&chapter.family)?;
        if outcome.candidates.len() > MOST_CANDIDATES {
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
                sketch: puzzle.sketch(),
            })
        });
        let stats = Stats {
            units: 1,
            ticks: outcome.ticks,
            deepest: outcome.deepest,
            turned_away: outcome.turned_away,
        };
        Ok(Self {
            unit,
            stamp,
            author,
            finds: finds.collect::<Result<_, _>>()?,
            elite: elite.transpose()?,
            stats,
        })
    }

    pub fn ticks(&self) -> u64 {
        self.stats.ticks
    }
}

fn find(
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
    Ok(Find { id: puzzle.id(), sketch: Arc::new(puzzle.sketch()), puzzle, candidate })
}
