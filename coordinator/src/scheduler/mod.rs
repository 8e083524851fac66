//! Who works on what. Every change is a plain synchronous function that is told the time; gRPC and
//! the store are shells around it.

mod job;
mod leasing;
mod ledger;
mod proving;
mod ramp;
mod rate;
mod reruns;
mod resting;
mod setbacks;
mod status;
#[cfg(test)]
mod tests;
mod wire;
mod workers;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use levelmill_planner::UnitId;

pub use self::{
    job::{Control, Job, Recovery, State},
    leasing::{Ask, Grant, Order},
    ledger::rungs_of,
    proving::{Errand, Proofs},
    ramp::{Fill, RampPoint, Ramps, Track},
    reruns::Rerun,
    resting::{Resting, Summary, Ticket},
    status::Counters,
    wire::{Delivery, key_of, task_of},
    workers::{Refusal, Resources, WorkerId},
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
    /// Stored jobs that are not in memory.
    pub resting: BTreeMap<JobId, Resting>,
    /// Names of workers, and why they are shut out.
    pub shut_out: BTreeMap<String, String>,
    /// The names in it that the store has not been told of.
    pub unsaved_bans: BTreeSet<String>,
    pub store_problem: Option<String>,
    proofs: Proofs,
    workers: HashMap<WorkerId, Worker>,
    /// The sum of the workers' threads.
    threads: u32,
    /// The effort that the job picked last had been given; see [`Job::served`].
    share_clock: u64,
    /// The same for the time of the coordinator's provers.
    proof_clock: Duration,
    proofs_leased: u32,
    is_rerunning: bool,
    tickets: Ticket,
    counters: Counters,
    last_sweep: Option<Instant>,
}

impl Scheduler {
    pub fn new(proofs: Proofs) -> Self {
        Self { proofs, ..Self::default() }
    }

    /// Takes in a job from the store, or a fresh copy of one. Its units stay with their workers.
    pub fn install(&mut self, id: JobId, mut job: Job) {
        if let Some(old) = self.jobs.remove(&id) {
            job.take_over(old);
        }
        // A worker may have been shut out while it was read.
        if job.authors.iter().any(|name| self.shut_out.contains_key(&**name)) {
            job.recovery.reload();
        }
        self.resting.remove(&id);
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
        self.sweep_proofs(now);
        self.sweep_failures();
        self.jobs.values_mut().for_each(|job| job.sweep(now, elapsed));
    }
}
