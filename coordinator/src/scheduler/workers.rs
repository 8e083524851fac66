//! Workers: joining, heartbeats, and the ways that one loses its units.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_kit::text::printable;
use levelmill_proto::Directions;
use tracing::{info, warn};

use super::{Job, Now, Rate, Scheduler, Task, key_of, proving::is_proof};

/// A worker that has not called for this long is gone.
const SILENCE: Duration = Duration::from_secs(12);
/// A unit that has made no progress for this long goes to another worker.
const STALL: Duration = Duration::from_secs(15);
/// A heartbeat can cross a lease on its way, so only an older unit can be missing from it.
const CROSSING: Duration = Duration::from_secs(3);
/// Past this many workers, fewer and larger calls matter more than a quick end to each job.
const LARGE_CLUSTER: usize = 100;
const MOST_WORKERS: usize = 50_000;
const MOST_SHUT_OUT: usize = 10_000;
const UNITS_PER_THREAD: usize = 64;
const MOST_UNITS: usize = 4_096;

pub type WorkerId = u64;

#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It was given up on, or joined before a restart.
    Unknown,
    ShutOut(String),
    Full,
}

/// What a worker brings.
#[derive(Clone, Copy)]
pub struct Resources {
    pub threads: u32,
    /// Its budget in bytes, or 0 if it states none.
    pub memory: u64,
}

pub(super) struct Assignment {
    pub likely_effort: u64,
    ticks: u64,
    granted: Instant,
    progressed: Instant,
    /// It has gone to others, but a result is still welcome.
    revoked: bool,
}

pub(super) struct Worker {
    pub name: Arc<str>,
    pub threads: u32,
    pub memory: u64,
    /// Those that it searches as this build does.
    pub families: Vec<&'static str>,
    pub assigned: HashMap<Task, Assignment>,
    /// A suspect that it is to run by itself, once its hands are empty.
    pub trial: Option<Task>,
    /// It gets no more units until it shows progress.
    pub hung: bool,
    pub units_done: u64,
    pub effort_rate: Rate,
    seen: Instant,
    /// When any of its units last made progress.
    progressed: Instant,
}

impl Worker {
    pub fn serves(&self, family: &str) -> bool {
        self.families.contains(&family)
    }

    /// Whether it still holds a unit that made no progress, and so may never have empty hands.
    pub fn is_stuck(&self) -> bool {
        self.assigned.values().any(|assigned| assigned.revoked)
    }

    pub fn room(&self) -> usize {
        (self.threads as usize * UNITS_PER_THREAD)
            .min(MOST_UNITS)
            .saturating_sub(self.assigned.len())
    }

    pub fn take(&mut self, task: Task, likely_effort: u64, now: Now) {
        self.assigned.insert(
            task,
            Assignment {
                likely_effort,
                ticks: 0,
                granted: now.steady,
                progressed: now.steady,
                revoked: false,
            },
        );
    }

    pub fn on_progress(&mut self, now: Now) {
        (self.hung, self.progressed) = (false, now.steady);
    }
}

impl Scheduler {
    pub fn join(
        &mut self,
        id: WorkerId,
        name: &str,
        Resources { threads, memory }: Resources,
        families: Vec<&'static str>,
        now: Now,
    ) -> Result<(), Refusal> {
        if let Some(reason) = self.shut_out.get(name) {
            return Err(Refusal::ShutOut(reason.clone()));
        }
        if self.workers.len() >= MOST_WORKERS {
            return Err(Refusal::Full);
        }
        info!(worker = name, threads, "a worker joined");
        let worker = Worker {
            name: name.into(),
            threads,
            memory,
            families,
            assigned: HashMap::new(),
            trial: None,
            hung: false,
            units_done: 0,
            effort_rate: Rate::default(),
            seen: now.steady,
            progressed: now.steady,
        };
        self.threads += threads;
        self.workers.insert(id, worker);
        Ok(())
    }

    pub fn directions(&self, cancel: &[Task]) -> Directions {
        let (heartbeat_ms, queue_effort) =
            if self.workers.len() > LARGE_CLUSTER { (4_000, 1_000) } else { (1_000, 200) };
        let cancel = cancel.iter().map(key_of).collect();
        Directions { cancel, heartbeat_ms, queue_effort, units: Vec::new() }
    }

    /// The running jobs that have work in one of a worker's families.
    pub fn jobs_running_for(&self, id: WorkerId, now: Now) -> usize {
        let Some(worker) = self.workers.get(&id) else { return 0 };
        // A job that is about to be loaded again may have work that its planner no longer shows.
        let can_help = |job: &Job| {
            !job.recovery.is_current() || job.planner.open_families().any(|it| worker.serves(it))
        };
        self.jobs.values().filter(|job| job.is_running(now) && can_help(job)).count()
            + self.jobs_loading()
    }

    /// Notes that a worker is alive, and returns its name.
    pub fn greet(&mut self, id: WorkerId, now: Now) -> Result<Arc<str>, Refusal> {
        let worker = self.workers.get_mut(&id).ok_or(Refusal::Unknown)?;
        worker.seen = now.steady;
        Ok(worker.name.clone())
    }

    pub fn leave(&mut self, id: WorkerId) {
        let Some(worker) = self.workers.remove(&id) else { return };
        self.threads -= worker.threads;
        info!(worker = &*worker.name, units = worker.assigned.len(), "a worker is gone");
        worker.assigned.keys().chain(&worker.trial).for_each(|task| self.release(task, id));
    }

    /// Shuts a worker out, and has the jobs that read its results start over without them.
    /// Returns the reason in a form that is safe to show.
    pub fn shut_out(&mut self, name: &str, reason: String, now: Now) -> String {
        let reason: String = printable(&reason).chars().take(300).collect();
        if self.shut_out.len() < MOST_SHUT_OUT && !self.shut_out.contains_key(name) {
            warn!(worker = name, reason, "a worker is shut out");
            self.shut_out.insert(name.into(), reason.clone());
            self.unsaved_bans.insert(name.into());
        }
        let ids: Vec<_> = self
            .workers
            .iter()
            .filter(|(_, worker)| &*worker.name == name)
            .map(|(id, _)| *id)
            .collect();
        ids.into_iter().for_each(|id| self.leave(id));
        self.jobs.values_mut().for_each(|job| job.invalidate(name, now));
        reason
    }

    pub fn readmit(&mut self, name: &str) {
        if self.shut_out.remove(name).is_some() {
            info!(worker = name, "a worker is let back in");
        }
        self.unsaved_bans.remove(name);
    }

    pub(super) fn release(&mut self, (job, unit): &Task, worker: WorkerId) {
        if let Some(job) = self.jobs.get_mut(job) {
            job.release(*unit, worker);
        }
    }

    /// Takes in the units that a worker holds and their progress. Returns those to cancel.
    pub fn on_heartbeat(&mut self, id: WorkerId, units: Vec<(Task, u64)>, now: Now) -> Vec<Task> {
        let Some(worker) = self.workers.get_mut(&id) else { return Vec::new() };
        let listed: HashSet<_> = units.iter().map(|(task, _)| task).collect();
        let is_missing = |task: &Task, assigned: &mut Assignment| {
            !listed.contains(task) && now.steady - assigned.granted >= CROSSING
        };
        let missing: Vec<_> =
            worker.assigned.extract_if(is_missing).map(|(task, _)| task).collect();
        let (mut progressed, mut unwanted) = (false, Vec::new());
        for (task, ticks) in units {
            let job = self.jobs.get_mut(&task.0);
            let job = job.filter(|job| !is_proof(task.1) && job.wants(task.1, now));
            match (worker.assigned.get_mut(&task), job) {
                (Some(assigned), _) if ticks > assigned.ticks => {
                    (assigned.ticks, assigned.progressed, progressed) = (ticks, now.steady, true);
                }
                (Some(_), _) => {}
                (None, None) => unwanted.push(task),
                // It was leased before a restart, or before the worker was given up on.
                (None, Some(job)) => {
                    if worker.room() > 0 {
                        job.setbacks.on_found(task.1, &worker.name);
                        job.planner.on_taken(task.1);
                        job.hold(task.1, id, now);
                        worker.take(task, 0, now);
                    }
                }
            }
        }
        if progressed || worker.assigned.is_empty() {
            worker.on_progress(now);
        }
        missing.iter().for_each(|task| self.release(task, id));
        unwanted.extend(self.withdraw_unwanted(id, now));
        unwanted
    }

    /// Takes back the units of a worker that can no longer matter.
    pub fn withdraw_unwanted(&mut self, id: WorkerId, now: Now) -> Vec<Task> {
        let Some(worker) = self.workers.get_mut(&id) else { return Vec::new() };
        let is_unwanted = |(job, unit): &Task, _: &mut Assignment| {
            self.jobs.get(job).is_none_or(|job| !job.wants(*unit, now))
        };
        let unwanted: Vec<_> =
            worker.assigned.extract_if(is_unwanted).map(|(task, _)| task).collect();
        unwanted.iter().for_each(|task| self.release(task, id));
        unwanted
    }

    pub(super) fn sweep_workers(&mut self, now: Now, elapsed: Duration) {
        let (mut silent, mut stalled) = (Vec::new(), Vec::new());
        let mut blame = |task: &Task, name: &Arc<str>, trial: &Option<Task>| {
            if let Some(job) = self.jobs.get_mut(&task.0).filter(|_| !is_proof(task.1)) {
                job.setbacks.on_lost(task.1, name, trial.as_ref() == Some(task));
            }
        };
        for (&id, worker) in &mut self.workers {
            worker.effort_rate.pass(elapsed);
            if now.steady.saturating_duration_since(worker.seen) >= SILENCE {
                self.counters.leases_lost += worker.assigned.len() as u64;
                // One that kills its worker may do so before any heartbeat shows that it has begun.
                let held = worker.assigned.iter().filter(|(_, assigned)| !assigned.revoked);
                held.for_each(|(task, _)| blame(task, &worker.name, &worker.trial));
                silent.push(id);
                continue;
            }
            let before = stalled.len();
            for (task, assigned) in &mut worker.assigned {
                // A queued unit is not stalled while its worker makes progress on others.
                let is_queued = assigned.ticks == 0;
                let last = if is_queued { worker.progressed } else { assigned.progressed };
                let stalled_for = now.steady.saturating_duration_since(last.max(assigned.granted));
                if !assigned.revoked && stalled_for >= STALL {
                    assigned.revoked = true;
                    stalled.push((task.clone(), id));
                    if !is_queued {
                        blame(task, &worker.name, &worker.trial);
                    }
                }
            }
            if stalled.len() > before {
                warn!(worker = &*worker.name, "a worker makes no progress; its units go to others");
                worker.hung = true;
            }
        }
        self.counters.leases_lost += stalled.len() as u64;
        stalled.iter().for_each(|(task, id)| self.release(task, *id));
        silent.into_iter().for_each(|id| self.leave(id));
    }
}
