//! Who proves the likely picks: the coordinator's own threads, or workers.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_kit::{budget::CancelToken, digest::Digest};
use levelmill_memory::Stopped;
use levelmill_planner::{Entry, Proof, UnitId};
use tracing::error;

use super::{Job, JobId, Now, Scheduler, workers::Worker};

/// A leased proof goes by a unit of this slot, which no plan has.
const PROOF_SLOT: u32 = u32::MAX;
/// A proof that no worker has taken for this long is the coordinator's.
const PATIENCE: Duration = Duration::from_secs(3);
/// How many proofs are set aside for workers other than the one that asks.
const MOST_WAITING: usize = 256;
/// How much proving time a job that had nothing to prove may catch up on.
const CATCH_UP: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Proofs {
    #[default]
    Local,
    /// A worker's word that a proof holds is taken. One that fails is run again here.
    Workers,
}

/// One job's proofs that the planner has handed out and that have not ended.
#[derive(Default)]
pub(super) struct Errands {
    waiting: VecDeque<(Arc<Entry>, Instant)>,
    leased: BTreeMap<u32, Arc<Entry>>,
    local: VecDeque<Arc<Entry>>,
    /// Those that the coordinator's threads have, and what stops them.
    under_way: Vec<Arc<Entry>>,
    token: Arc<CancelToken>,
    /// The time that it has had of the coordinator's provers, with a guess for each proof under
    /// way. The job with the least goes next.
    served: Duration,
    last_cost: Duration,
}

/// A proof for one of the coordinator's threads.
pub struct Errand {
    pub job: JobId,
    pub entry: Arc<Entry>,
    pub token: Arc<CancelToken>,
    charged: Duration,
}

pub(super) fn is_proof(unit: UnitId) -> bool {
    unit.slot == PROOF_SLOT
}

/// Ties a worker's answer to the puzzle, since the numbers of proofs start again with the coordinator.
pub(super) fn stamp_of(entry: &Entry) -> u64 {
    Digest::of(&[entry.candidate().puzzle.text().as_bytes()]).number()
}

impl Errands {
    pub fn is_leased(&self, unit: UnitId) -> bool {
        is_proof(unit) && self.leased.contains_key(&unit.index)
    }

    pub fn take_back(&mut self, unit: UnitId) {
        if is_proof(unit) {
            self.local.extend(self.leased.remove(&unit.index));
        }
    }

    pub fn token(&self) -> Arc<CancelToken> {
        self.token.clone()
    }

    /// Ends what the coordinator's threads do for the job. It is begun again if the job goes on.
    pub fn stop(&mut self) {
        std::mem::take(&mut self.token).cancel();
        self.under_way.drain(..).for_each(|entry| self.local.push_front(entry));
    }
}

impl Drop for Errands {
    fn drop(&mut self) {
        self.token.cancel();
    }
}

impl Job {
    /// A proof of what another worker found.
    pub(super) fn lease_proof(
        &mut self,
        worker: &Worker,
        number: u32,
        now: Now,
    ) -> Option<(UnitId, Arc<Entry>)> {
        let suits =
            |entry: &Entry| entry.author() != &*worker.name && worker.serves(entry.about().name);
        let Errands { waiting, leased, .. } = &mut self.errands;
        let mut found = waiting.iter().position(|(entry, _)| suits(entry));
        while found.is_none() && waiting.len() < MOST_WAITING {
            let entry = self.planner.next_proof(|family| worker.serves(family))?;
            found = suits(&entry).then_some(waiting.len());
            waiting.push_back((entry, now.steady));
        }
        let (entry, _) = waiting.remove(found?)?;
        leased.insert(number, entry.clone());
        Some((UnitId { slot: PROOF_SLOT, index: number }, entry))
    }

    fn has_local_proof(&self, has_provers: bool, now: Now) -> bool {
        let is_mine = !has_provers || !self.is_running(now);
        // A fetch proves what a cancelled job has left.
        let is_held = self.control().cancelled || self.no_room.is_some();
        !is_held && (!self.errands.local.is_empty() || (is_mine && self.planner.has_unproven()))
    }
}

impl Scheduler {
    /// Whether proofs go to workers just now.
    pub(super) fn has_provers(&self) -> bool {
        self.proofs == Proofs::Workers && self.workers.len() > 1
    }

    /// Whether the coordinator's own threads have a proof or a rerun to do.
    pub fn has_local_proof(&self, now: Now) -> bool {
        self.jobs.values().any(|job| job.has_local_proof(self.has_provers(), now))
            || self.has_rerun(now)
    }

    /// A likely pick to prove here, from the job that has had the least of the provers' time.
    pub fn next_proof(&mut self, now: Now) -> Option<Errand> {
        let has_provers = self.has_provers();
        loop {
            let due = self.jobs.iter_mut().filter(|(_, job)| job.has_local_proof(has_provers, now));
            let (id, Job { planner, errands, .. }) =
                due.min_by_key(|(_, job)| job.errands.served)?;
            let Some(entry) = errands.local.pop_front().or_else(|| planner.next_proof(|_| true))
            else {
                continue;
            };
            errands.served = errands.served.max(self.proof_clock.saturating_sub(CATCH_UP));
            self.proof_clock = self.proof_clock.max(errands.served);
            errands.served += errands.last_cost;
            errands.under_way.push(entry.clone());
            let (token, charged) = (errands.token(), errands.last_cost);
            return Some(Errand { job: id.clone(), entry, token, charged });
        }
    }

    pub fn on_proved(
        &mut self,
        errand: &Errand,
        ended: Result<&Proof, Stopped>,
        cost: Duration,
        now: Now,
    ) {
        let Some(job) = self.jobs.get_mut(&errand.job) else { return };
        job.errands.served = job.errands.served.saturating_sub(errand.charged) + cost;
        job.errands.last_cost = cost;
        match ended {
            // It is back in the queue, or belongs to a copy of the job that is gone.
            _ if errand.token.is_cancelled() => {}
            Ok(proof) => {
                job.errands.under_way.retain(|entry| !Arc::ptr_eq(entry, &errand.entry));
                self.conclude(&errand.job, &errand.entry, proof, now);
            }
            Err(_) => job.on_no_room(errand.entry.unit()),
        }
    }

    pub(super) fn on_proof_delivered(
        &mut self,
        id: &str,
        unit: UnitId,
        stamp: u64,
        key: String,
        now: Now,
    ) {
        let Some(Job { errands, .. }) = self.jobs.get_mut(id) else { return };
        let Some(entry) = errands.leased.remove(&unit.index) else { return };
        if stamp == stamp_of(&entry) {
            self.conclude(id, &entry, entry.take_as_proven(key), now);
        } else {
            errands.local.push_back(entry);
        }
    }

    fn conclude(&mut self, id: &str, entry: &Entry, proof: &Proof, now: Now) {
        self.counters.proofs += 1;
        match proof {
            Proof::Holds { .. } => {}
            Proof::Disagreement(cause) => {
                self.counters.disagreements += 1;
                let puzzle = entry.candidate().puzzle.text();
                error!(
                    job = id,
                    cause,
                    puzzle,
                    "a proof failed, which is a bug in the family; the candidate is dropped"
                );
            }
            Proof::Lie(cause) => {
                _ = self.shut_out(
                    entry.author(),
                    format!("it sent a false candidate: {cause}"),
                    now,
                )
            }
        }
        if let Some(job) = self.jobs.get_mut(id) {
            // A slot waits on a lie until it is invalidated, whenever its author was shut out.
            if matches!(proof, Proof::Lie(_)) && !job.planner.plan().is_hunt(entry.unit().slot) {
                job.recovery.reload();
            }
            job.planner.on_proved(entry.unit().slot);
        }
    }

    /// Sees to it that no proof waits for ever for a worker that does not come.
    pub(super) fn sweep_proofs(&mut self, now: Now) {
        let has_provers = self.has_provers();
        for Job { planner, errands, .. } in self.jobs.values_mut() {
            let is_overdue = |(_, since): &(Arc<Entry>, Instant)| {
                !has_provers || now.steady.saturating_duration_since(*since) >= PATIENCE
            };
            let overdue = errands.waiting.partition_point(is_overdue);
            errands.local.extend(errands.waiting.drain(..overdue).map(|(entry, _)| entry));
            while has_provers
                && errands.waiting.len() + errands.local.len() < MOST_WAITING
                && let Some(entry) = planner.next_proof(|_| true)
            {
                errands.waiting.push_back((entry, now.steady));
            }
        }
    }
}
