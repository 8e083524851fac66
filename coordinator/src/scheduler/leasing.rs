//! Handing units out, with a fair share for each job, and taking their results in.

use std::time::Duration;

use levelmill_kit::{budget::TICKS_PER_EFFORT, text::printable};
use levelmill_planner::{Arrival, UnitId, Urgency, Work};
use tracing::error;

use super::{Job, JobId, Now, Scheduler, Task, WorkerId, workers::Worker};

/// A unit that has been out this long is also given to a thread that would be idle.
const REPEAT_AFTER: Duration = Duration::from_secs(4);
/// Only the units nearest the frontier are worth repeating.
const REPEATABLE: usize = 32;
/// How much effort a job that had nothing to hand out may catch up on.
const CATCH_UP: u64 = 2_000;
/// A job waits for the store when this many of its results are not written yet.
const MOST_UNSAVED: usize = 20_000;
const UNITS_PER_LEASE: usize = 256;
/// What one unit can count for, whatever its worker claims.
const MOST_EFFORT: u64 = 10_000;

#[derive(Clone, Copy)]
pub struct Ask {
    pub idle_threads: u32,
    /// Room in the worker's queue.
    pub effort: u64,
}

pub struct Grant {
    pub task: Task,
    pub work: Work,
    pub likely_effort: u64,
}

pub enum Delivery {
    /// With the record for the store.
    Result(Box<Arrival>, String),
    Failure(String),
    /// The unit no longer mattered, so its result was not read.
    Unread,
}

impl Scheduler {
    pub fn lease(&mut self, id: WorkerId, mut ask: Ask, now: Now) -> Vec<Grant> {
        let mut grants = Vec::new();
        let Some(worker) = self.workers.get_mut(&id).filter(|worker| !worker.hung) else {
            return grants;
        };
        let is_open = |job: &Job| {
            job.is_running(now) && !job.wants_reload && job.ledger.unsaved_results() < MOST_UNSAVED
        };
        let mut jobs: Vec<_> = self
            .jobs
            .iter_mut()
            .filter(|(_, job)| self.store_problem.is_none() && is_open(job))
            .collect();
        // Alone, a job saves its spare units for idle threads. Beside others they are its share.
        let shared = jobs.len() > 1;
        while grants.len() < UNITS_PER_LEASE
            && worker.room() > 0
            && (ask.idle_threads > 0 || ask.effort > 0)
        {
            let Some(next) = (0..jobs.len()).min_by_key(|&at| jobs[at].1.served) else { break };
            let (job_id, job) = &mut jobs[next];
            let urgency =
                if ask.idle_threads > 0 || shared { Urgency::Spare } else { Urgency::Needed };
            let Some((unit, work)) = fresh_unit(job_id, job, worker, urgency) else {
                jobs.swap_remove(next);
                continue;
            };
            let likely_effort = job.planner.likely_effort(unit);
            if ask.idle_threads > 0 {
                ask.idle_threads -= 1;
            } else if likely_effort <= ask.effort {
                ask.effort -= likely_effort;
            } else {
                // A long unit would only wait in a queue while another worker might start it.
                job.planner.on_lost(unit);
                break;
            }
            job.served = job.served.max(self.share_clock.saturating_sub(CATCH_UP));
            self.share_clock = self.share_clock.max(job.served);
            job.served += likely_effort;
            job.hold(unit, id, now);
            worker.take(((*job_id).clone(), unit), likely_effort, now);
            grants.push(Grant { task: ((*job_id).clone(), unit), work, likely_effort });
        }
        for (job_id, job) in
            self.jobs.iter_mut().filter(|(_, job)| self.store_problem.is_none() && is_open(job))
        {
            while ask.idle_threads > 0
                && worker.room() > 0
                && let Some((unit, work)) = overdue_unit(job_id, job, worker, now)
            {
                ask.idle_threads -= 1;
                job.hold(unit, id, now);
                worker.take((job_id.clone(), unit), 0, now);
                grants.push(Grant { task: (job_id.clone(), unit), work, likely_effort: 0 });
            }
        }
        grants
    }

    /// Another coordinator has claimed a unit that was just granted. It is asked for again later.
    pub fn on_claimed_elsewhere(&mut self, id: WorkerId, task: &Task) {
        let assigned = self.workers.get_mut(&id).and_then(|worker| worker.assigned.remove(task));
        let Some(job) = self.jobs.get_mut(&task.0) else { return };
        job.served =
            job.served.saturating_sub(assigned.map_or(0, |assigned| assigned.likely_effort));
        if let Some(lease) = job.leases.get_mut(&task.1) {
            lease.holders.retain(|holder| *holder != id);
        }
    }

    pub fn on_delivery(&mut self, id: WorkerId, task: &Task, delivery: Delivery, now: Now) {
        let Some(worker) = self.workers.get_mut(&id) else { return };
        let charged = worker.assigned.remove(task).map_or(0, |assigned| assigned.likely_effort);
        worker.on_progress(now);
        let Some(job) = self.jobs.get_mut(&task.0) else { return };
        match delivery {
            // A job that has stopped stays as it was, so that every fetch gives the same file.
            Delivery::Result(arrival, record) if job.is_running(now) => {
                let effort =
                    (arrival.ticks() as f64 / TICKS_PER_EFFORT as f64).min(MOST_EFFORT as f64);
                job.served = job.served.saturating_sub(charged) + effort.ceil() as u64;
                job.unit_rate.add(1.0);
                job.effort_rate.add(effort);
                worker.effort_rate.add(effort);
                worker.units_done += 1;
                self.counters.results += 1;
                self.counters.effort += effort;
                if job.planner.on_arrival(*arrival) {
                    job.ledger.note(task.1, record);
                    job.credit(task.1, worker.name.clone());
                }
            }
            Delivery::Failure(cause)
                if job.leases.get(&task.1).is_some_and(|lease| lease.holders.contains(&id)) =>
            {
                let cause: String = printable(&cause).chars().take(300).collect();
                error!(job = &*task.0, unit = ?task.1, worker = &*worker.name, cause, "a unit failed");
                self.counters.failures += 1;
                let (workers, last) = job.failures.entry(task.1).or_default();
                workers.insert(worker.name.clone());
                *last = cause;
            }
            _ => {}
        }
        job.release(task.1, id);
    }
}

fn suits(id: &JobId, job: &Job, unit: UnitId, worker: &Worker) -> bool {
    !job.has_failed_on(unit, &worker.name) && !worker.assigned.contains_key(&(id.clone(), unit))
}

fn fresh_unit(
    id: &JobId,
    job: &mut Job,
    worker: &Worker,
    urgency: Urgency,
) -> Option<(UnitId, Work)> {
    let mut passed_over = Vec::new();
    let unit = loop {
        match job.planner.next_unit(urgency, |family| worker.serves(family)) {
            Some(unit) if !suits(id, job, unit, worker) => passed_over.push(unit),
            found => break found,
        }
    };
    passed_over.into_iter().for_each(|unit| job.planner.on_lost(unit));
    unit.and_then(|unit| Some((unit, job.planner.work(unit)?)))
}

fn overdue_unit(id: &JobId, job: &Job, worker: &Worker, now: Now) -> Option<(UnitId, Work)> {
    job.leases.iter().take(REPEATABLE).find_map(|(&unit, lease)| {
        let overdue = now.steady.saturating_duration_since(lease.since)
            >= REPEAT_AFTER * lease.holders.len().max(1) as u32;
        let wanted = overdue && job.planner.matters(unit) && suits(id, job, unit, worker);
        let work = wanted.then(|| job.planner.work(unit))??;
        worker.serves(&work.request.chapter.family).then_some((unit, work))
    })
}
