//! A candidate that a slot may take, and its proof.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use levelmill_campaign::Level;
use levelmill_family::{
    About,
    chapter::Chapter,
    likeness::Sketch,
    search::{Candidate, WorkRequest},
};
use levelmill_kit::budget::CancelToken;
use levelmill_registry::AnyFamily;
use levelmill_verify::confirm_depth;

use crate::{
    UnitId,
    arrival::Find,
    plan::{Placed, Slot},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    Holds {
        key: String,
    },
    /// The unit really gives this candidate, and it is wrong: a bug in the family.
    Disagreement(String),
    /// The unit gives no such candidate, so its author made it up.
    Lie(String),
}

/// Where a batch of entries came from.
pub(crate) struct Origin {
    pub unit: UnitId,
    pub author: Arc<str>,
    pub family: &'static dyn AnyFamily,
    pub request: WorkRequest,
    /// The sum of the budgets before the unit.
    pub spent_before: u64,
}

pub struct Entry {
    find: Find,
    origin: Arc<Origin>,
    begun: AtomicBool,
    proof: OnceLock<Proof>,
}

impl Entry {
    pub(crate) fn new(find: Find, origin: Arc<Origin>) -> Self {
        Self { find, origin, begun: AtomicBool::new(false), proof: OnceLock::new() }
    }

    pub fn unit(&self) -> UnitId {
        self.origin.unit
    }

    pub fn author(&self) -> &str {
        &self.origin.author
    }

    pub fn candidate(&self) -> &Candidate {
        &self.find.candidate
    }

    pub(crate) fn about(&self) -> &'static About {
        self.origin.family.about()
    }

    pub(crate) fn chapter(&self) -> &Chapter {
        &self.origin.request.chapter
    }

    pub(crate) fn sketch(&self) -> &Arc<Sketch> {
        &self.find.sketch
    }

    pub(crate) fn spent_before(&self) -> u64 {
        self.origin.spent_before
    }

    pub(crate) fn begin(&self) {
        self.begun.store(true, Relaxed);
    }

    pub(crate) fn is_begun(&self) -> bool {
        self.begun.load(Relaxed)
    }

    pub(crate) fn proof(&self) -> Option<&Proof> {
        self.proof.get()
    }

    /// Works out everything that the worker claimed, and solves it by the plain rules. It blocks.
    pub fn prove(&self) -> &Proof {
        self.proof.get_or_init(|| {
            let attempt =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.key_if_true()));
            match attempt.unwrap_or_else(|_| Err("proving it panicked".into())) {
                Ok(key) => Proof::Holds { key },
                Err(cause) if self.is_what_the_unit_gives() => Proof::Disagreement(cause),
                Err(cause) => Proof::Lie(cause),
            }
        })
    }

    fn key_if_true(&self) -> Result<String, String> {
        let Find { candidate, puzzle, .. } = &self.find;
        let max_states = self.chapter().requirements.max_states;
        let fresh = puzzle
            .appraise(self.chapter())
            .map_err(|failure| format!("{}: {}", failure.name, failure.detail))?;
        if fresh != *candidate {
            return Err(format!(
                "it claims depth {} and measures that it does not have",
                candidate.depth
            ));
        }
        if candidate.proven {
            confirm_depth(&**puzzle, candidate.depth, max_states)?;
        }
        Ok(puzzle.key(max_states))
    }

    /// A unit is a pure function, so running it again tells a bug from a lie.
    fn is_what_the_unit_gives(&self) -> bool {
        let Origin { family, request, .. } = &*self.origin;
        let rerun = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            family.search(request, &CancelToken::default())
        }));
        rerun
            .is_ok_and(|outcome| outcome.is_ok_and(|own| own.candidates.contains(self.candidate())))
    }

    /// The level that it makes in a slot, once its proof holds.
    pub(crate) fn placed(&self, slot: &Slot) -> Option<Placed> {
        let Proof::Holds { key } = self.proof()? else { return None };
        let level = Level::new(self.find.id.clone(), slot.number, self.candidate().clone());
        let level = Level { replaces: slot.replaces.clone(), ..level };
        Some(Placed { chapter: slot.chapter, key: key.clone(), level })
    }
}
