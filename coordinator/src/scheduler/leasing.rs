//! Handing units out, with a fair share for each job, and taking their results in.

use std::{sync::Arc, time::Duration};

use levelmill_kit::{budget::TICKS_PER_EFFORT, text::printable};
use levelmill_planner::{Entry, UnitId, Urgency, Work, plan::Plan};
use tracing::error;

use super::{
    Delivery, Job, JobId, Now, Scheduler, Task, WorkerId, proving::is_proof, workers::Worker,
};

/// A unit that has been out this long is also given to a thread that would be idle.
const REPEAT_AFTER: Duration = Duration::from_secs(4);
/// Only the units nearest the frontier are worth repeating.
const REPEATABLE: usize = 32;
/// A unit that is slow on this many workers is long, and would only hold up more.
const MOST_HOLDERS: usize = 3;
/// How much effort a job that had nothing to hand out may catch up on.
const CATCH_UP: u64 = 2_000;
/// A job waits for the store when this many of its results are not written yet.
const MOST_UNSAVED: usize = 20_000;
/// A worker gets no more of a job that has this many units waiting for a larger one.
const MOST_TOO_LARGE: usize = 4;
const UNITS_PER_LEASE: usize = 256;
/// What a proof is taken to cost in a worker's queue.
const PROOF_EFFORT: u64 = 5;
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
    pub order: Order,
    pub likely_effort: u64,
}

pub enum Order {
    Search(Work),
    Proof(Arc<Entry>),
}

impl Scheduler {
    pub fn lease(&mut self, id: WorkerId, mut ask: Ask, now: Now) -> Vec<Grant> {
        if let Some(trial) = self.lease_trial(id, now) {
            return Vec::from_iter(trial);
        }
        let (mut grants, has_provers) = (Vec::new(), self.has_provers());
        let Some(worker) = self.workers.get_mut(&id).filter(|worker| !worker.hung) else {
            return grants;
        };
        let is_open = |job: &Job| is_open(job, now);
        let mut jobs: Vec<_> = self
            .jobs
            .iter_mut()
            .filter(|(_, job)| self.store_problem.is_none() && is_open(job))
            .collect();
        // Alone, a job saves its spare units for idle threads. Beside others they are its share.
        let shared = jobs.len() > 1;
        // A queue takes only a share of what is left once every thread has a unit, so that no unit
        // waits behind a busy thread while another is idle.
        let work = |job: &Job| if shared { job.planner.backlog() } else { job.planner.needed() };
        let work: usize = jobs.iter().map(|(_, job)| work(job)).sum();
        let threads = self.threads as usize;
        let mut quota = work.saturating_sub(threads) * worker.threads as usize / (2 * threads);
        while grants.len() < UNITS_PER_LEASE
            && worker.room() > 0
            && (ask.idle_threads > 0 || (ask.effort > 0 && quota > 0))
        {
            let Some(next) = (0..jobs.len()).min_by_key(|&at| jobs[at].1.served) else { break };
            let (job_id, job) = &mut jobs[next];
            let urgency =
                if ask.idle_threads > 0 || shared { Urgency::Spare } else { Urgency::Needed };
            // From 1, since a worker puts such units first.
            let number = self.proofs_leased % u32::MAX + 1;
            let proof = has_provers.then(|| job.lease_proof(worker, number, now)).flatten();
            let (unit, order, likely_effort) = if let Some((unit, entry)) = proof {
                self.proofs_leased = number;
                (unit, Order::Proof(entry), PROOF_EFFORT)
            } else if let Some((unit, work)) = fresh_unit(job_id, job, worker, urgency) {
                let likely_effort = job.planner.likely_effort(unit);
                if ask.idle_threads == 0 && likely_effort > ask.effort {
                    // A long unit would only wait in a queue while another worker might start it.
                    job.planner.on_lost(unit);
                    break;
                }
                job.hold(unit, id, now);
                (unit, Order::Search(work), likely_effort)
            } else {
                jobs.swap_remove(next);
                continue;
            };
            if ask.idle_threads > 0 {
                ask.idle_threads -= 1;
            } else {
                ask.effort = ask.effort.saturating_sub(likely_effort);
                quota -= usize::from(!is_proof(unit));
            }
            job.served = job.served.max(self.share_clock.saturating_sub(CATCH_UP));
            self.share_clock = self.share_clock.max(job.served);
            job.served += likely_effort;
            worker.take(((*job_id).clone(), unit), likely_effort, now);
            grants.push(Grant { task: ((*job_id).clone(), unit), order, likely_effort });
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
                let order = Order::Search(work);
                grants.push(Grant { task: (job_id.clone(), unit), order, likely_effort: 0 });
            }
        }
        grants
    }

    /// `Some` while a worker is set aside for a suspect: with the grant once its hands are empty.
    /// Whatever then happens to the worker, no other unit is to blame.
    fn lease_trial(&mut self, id: WorkerId, now: Now) -> Option<Option<Grant>> {
        let worker = self.workers.get_mut(&id)?;
        if let Some((job, unit)) = &worker.trial {
            let holds =
                |job: &&mut Job| job.leases.get(unit).is_some_and(|it| it.holders.contains(&id));
            match self.jobs.get_mut(job).filter(holds) {
                Some(job) if job.wants(*unit, now) && !worker.is_stuck() => {}
                job => {
                    job.into_iter().for_each(|job| job.release(*unit, id));
                    worker.trial = None;
                }
            }
        }
        if worker.trial.is_none() && !worker.hung && self.store_problem.is_none() {
            worker.trial = self.jobs.iter_mut().find_map(|(job_id, job)| {
                let unit = job.setbacks.suspects().find(|&unit| {
                    !job.leases.contains_key(&unit)
                        && is_open(job, now)
                        && job.wants(unit, now)
                        && worker.serves(job.family_of(unit))
                        && job.planner.work(unit).is_some()
                        && suits(job_id, job, unit, worker)
                        && !worker.is_stuck()
                })?;
                job.planner.on_taken(unit);
                job.hold(unit, id, now);
                Some((job_id.clone(), unit))
            });
        }
        let task = worker.trial.clone()?;
        let work = worker.assigned.is_empty().then(|| self.jobs[&task.0].planner.work(task.1));
        Some(work.flatten().map(|work| {
            worker.take(task.clone(), 0, now);
            Grant { task, order: Order::Search(work), likely_effort: 0 }
        }))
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

    /// Whether another coordinator could be running a unit too.
    pub fn is_contested(&self, (job, unit): &Task) -> bool {
        !is_proof(*unit) && self.jobs.get(job).is_some_and(|job| job.is_shared)
    }

    /// What to check a result against, if it is worth reading.
    pub fn plan_for(&self, (job, unit): &Task) -> Option<Arc<Plan>> {
        let job = self.jobs.get(job)?;
        let matters = job.planner.matters(*unit) || job.errands.is_leased(*unit);
        matters.then(|| job.planner.plan().clone())
    }

    pub fn on_delivery(&mut self, id: WorkerId, task: &Task, delivery: Delivery, now: Now) {
        let Some(worker) = self.workers.get_mut(&id) else { return };
        let assigned = worker.assigned.remove(task);
        worker.on_progress(now);
        // Nobody answers for a proof that was leased to another.
        let Some(job) =
            self.jobs.get_mut(&task.0).filter(|_| assigned.is_some() || !is_proof(task.1))
        else {
            return;
        };
        let charged = assigned.map_or(0, |assigned| assigned.likely_effort);
        let is_holder = job.leases.get(&task.1).is_some_and(|lease| lease.holders.contains(&id));
        let has_failed = matches!(delivery, Delivery::Failure(_));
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
                job.take_result(*arrival, record, worker.name.clone());
            }
            Delivery::Proof { stamp, key } => {
                return self.on_proof_delivered(&task.0, task.1, stamp, key, now);
            }
            Delivery::Failure(cause) if is_holder => {
                let cause: String = printable(&cause).chars().take(300).collect();
                error!(job = &*task.0, unit = ?task.1, worker = &*worker.name, cause, "a unit failed");
                self.counters.failures += 1;
                job.setbacks.on_failed(task.1, worker);
            }
            Delivery::Declined if is_holder => job.setbacks.on_declined(task.1, worker),
            // With another stamp it answers another question, and a rerun would show nothing.
            Delivery::Refused { stamp, cause }
                if job.planner.work(task.1).is_some_and(|work| work.stamp == stamp) =>
            {
                let cause = cause.chars().take(300).collect();
                job.rerun(&task.0, task.1, Some((worker.name.clone(), cause)));
            }
            _ => {}
        }
        job.release(task.1, id);
        if has_failed {
            self.sweep_failures();
        }
    }
}

fn is_open(job: &Job, now: Now) -> bool {
    job.is_running(now)
        && job.recovery.is_current()
        && job.ledger.unsaved_results() < MOST_UNSAVED
        && job.no_room.is_none()
        && !job.setbacks.bars_job()
}

fn suits(id: &JobId, job: &Job, unit: UnitId, worker: &Worker) -> bool {
    job.setbacks.allows(unit, worker) && !worker.assigned.contains_key(&(id.clone(), unit))
}

fn fresh_unit(
    id: &JobId,
    job: &mut Job,
    worker: &Worker,
    urgency: Urgency,
) -> Option<(UnitId, Work)> {
    let (mut passed_over, mut too_large) = (Vec::new(), 0);
    let unit = loop {
        match job.planner.next_unit(urgency, |family| worker.serves(family)) {
            // It stays out until its trial.
            Some(unit) if job.setbacks.is_suspect(unit) => {}
            Some(unit) if !suits(id, job, unit, worker) => {
                passed_over.push(unit);
                too_large += usize::from(job.setbacks.is_too_large(unit, worker));
                if too_large == MOST_TOO_LARGE {
                    break None;
                }
            }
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
        let wanted = overdue
            && job.wants(unit, now)
            && suits(id, job, unit, worker)
            && lease.holders.len() < MOST_HOLDERS
            && !job.setbacks.is_suspect(unit);
        let work = wanted.then(|| job.planner.work(unit))??;
        worker.serves(&work.request.chapter.family).then_some((unit, work))
    })
}
