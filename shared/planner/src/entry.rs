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
use levelmill_kit::{budget::CancelToken, watch::catch_panic};
use levelmill_registry::{AnyFamily, Registry};
use levelmill_verify::ProofRequest;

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
    pub registry: Registry,
    pub family: &'static dyn AnyFamily,
    pub request: WorkRequest,
    /// The sum of the budgets before the unit.
    pub spent_before: u64,
    /// Another version of the search ran the unit, so running it again would show nothing.
    pub is_inherited: bool,
}

pub struct Entry {
    find: Find,
    origin: Arc<Origin>,
    merit: Vec<i128>,
    stands_for: u32,
    begun: AtomicBool,
    proof: OnceLock<Proof>,
}

impl Entry {
    pub(crate) fn new(find: Find, origin: Arc<Origin>, stands_for: u32) -> Arc<Self> {
        let merit = find.candidate.merit(&origin.request.chapter.requirements.prefer);
        let (begun, proof) = Default::default();
        Arc::new(Self { find, origin, merit, stands_for, begun, proof })
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(crate) fn merit(&self) -> &[i128] {
        &self.merit
    }

    /// How many candidates it counts as: itself, and its share of the worse ones that were not sent.
    pub(crate) fn stands_for(&self) -> u32 {
        self.stands_for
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

    pub fn about(&self) -> &'static About {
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

    /// Whether its proof has ended, and the scheduler has had it in hand.
    pub(crate) fn is_known(&self) -> bool {
        self.is_begun() && self.proof().is_some()
    }

    pub fn proof_request(&self) -> ProofRequest {
        let chapter = self.origin.request.chapter.clone();
        let is_inherited = self.origin.is_inherited;
        ProofRequest { chapter, candidate: self.candidate().clone(), is_inherited }
    }

    /// It blocks. A proof that is stopped leaves no trace, and can be run again.
    pub fn prove(&self) -> &Proof {
        if let Some(proof) = self.proof() {
            return proof;
        }
        // Not inside the cell, where a worker's answer would wait for it under the scheduler's lock.
        let attempt = catch_panic(|| self.proof_request().prove(self.origin.registry));
        let proof =
            match attempt.unwrap_or_else(|cause| Err(format!("proving it panicked: {cause}"))) {
                Ok(key) => Proof::Holds { key },
                Err(cause) if self.origin.is_inherited || self.is_what_the_unit_gives() => {
                    Proof::Disagreement(cause)
                }
                Err(cause) => Proof::Lie(cause),
            };
        self.proof.get_or_init(|| proof)
    }

    /// Takes a worker's word that the proof holds, unless there is one already.
    pub fn take_as_proven(&self, key: String) -> &Proof {
        self.proof.get_or_init(|| Proof::Holds { key })
    }

    /// A unit is a pure function, so running it again tells a bug from a lie.
    fn is_what_the_unit_gives(&self) -> bool {
        let Origin { family, request, .. } = &*self.origin;
        let rerun = catch_panic(|| family.search(request, &CancelToken::default()));
        rerun
            .is_ok_and(|outcome| outcome.is_ok_and(|own| own.candidates.contains(self.candidate())))
    }

    /// The level that it makes in a slot, once its proof holds.
    pub(crate) fn placed(&self, slot: &Slot) -> Option<Placed> {
        let Proof::Holds { key } = self.proof()? else { return None };
        let level = Level::new(self.find.id.clone(), slot.number, self.candidate().clone());
        let level = Level { replaces: slot.replaces.clone(), breather: slot.is_breather, ..level };
        let is_alternative = slot.alternative > 0;
        Some(Placed { chapter: slot.chapter, key: key.clone(), level, is_alternative })
    }
}
