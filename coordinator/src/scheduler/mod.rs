//! Who works on what. Every change is a plain synchronous function that is told the time; gRPC and
//! the store are shells around it.

mod job;
mod leasing;
mod ledger;
mod ramp;
mod rate;
mod status;
#[cfg(test)]
mod tests;
mod workers;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use levelmill_planner::{Entry, Proof, UnitId};
use tracing::error;

pub use self::{
    job::{Control, Job},
    leasing::{Ask, Delivery},
    ledger::rungs_of,
    ramp::{Fill, RampPoint, Track},
    status::Counters,
    workers::{Refusal, WorkerId},
};
use self::{rate::Rate, workers::Worker};

pub type JobId = Arc<str>;
/// One unit of one job.
pub type Task = (JobId, UnitId);

/// Leases run on the steady clock. Time limits outlive the process, so they use the wall's.
#[derive(Clone, Copy)]
pub struct Now {
    pub steady: Instant,
    pub unix_ms: u64,
}

impl Now {
    pub fn read() -> Self {
        let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or(Duration::ZERO);
        Self { steady: Instant::now(), unix_ms: since_epoch.as_millis() as u64 }
    }
}

#[derive(Default)]
pub struct Scheduler {
    pub jobs: BTreeMap<JobId, Job>,
    /// Stored jobs that this build cannot load, and why.
    pub damaged: BTreeMap<JobId, String>,
    /// Names of workers, and why they are shut out.
    pub shut_out: BTreeMap<String, String>,
    pub store_problem: Option<String>,
    workers: HashMap<WorkerId, Worker>,
    /// The effort that the job picked last had been given; see [`Job::served`].
    share_clock: u64,
    counters: Counters,
    last_sweep: Option<Instant>,
}

impl Scheduler {
    /// Takes in a job from the store, or a fresh copy of one. Its units stay with their workers.
    pub fn install(&mut self, id: JobId, mut job: Job) {
        if let Some(old) = self.jobs.remove(&id) {
            job.take_over(old);
        }
        self.damaged.remove(&id);
        self.jobs.insert(id, job);
    }

    pub fn jobs_running(&self, now: Now) -> usize {
        self.jobs.values().filter(|job| job.is_running(now)).count()
    }

    /// Call it about once a second.
    pub fn sweep(&mut self, now: Now) {
        let elapsed =
            self.last_sweep.replace(now.steady).map_or(Duration::ZERO, |last| now.steady - last);
        self.sweep_workers(now, elapsed);
        self.jobs.values_mut().for_each(|job| job.sweep(now, elapsed));
    }

    /// A likely pick to prove, from the jobs in turn.
    pub fn next_proof(&mut self) -> Option<(JobId, Arc<Entry>)> {
        let turn = self.counters.proofs as usize % self.jobs.len().max(1);
        let take = |(id, job): (&JobId, &mut Job)| Some((id.clone(), job.planner.next_proof()?));
        let later = self.jobs.iter_mut().skip(turn).find_map(take);
        later.or_else(|| self.jobs.iter_mut().take(turn).find_map(take))
    }

    pub fn on_proved(&mut self, id: &str, entry: &Entry, proof: &Proof, now: Now) {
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
            job.wants_reload |=
                matches!(proof, Proof::Lie(_)) && !job.planner.plan().is_hunt(entry.unit().slot);
            job.planner.on_proved(entry.unit().slot);
        }
    }
}
