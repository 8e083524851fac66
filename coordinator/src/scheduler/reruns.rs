//! Units that the coordinator runs itself, to tell a family's bug from a worker's fault.
//!
//! A unit is a pure function. If it fails here too, it fails everywhere, so it can count as a unit
//! that found nothing and the campaign's bytes still depend on no worker.

use std::sync::Arc;

use levelmill_family::search::Outcome;
use levelmill_kit::{budget::CancelToken, json::to_text, limits, text::printable};
use levelmill_memory::Stopped;
use levelmill_planner::{Arrival, UnitId, Work, plan::Plan};
use levelmill_registry::Registry;
use tracing::error;

use super::{Job, JobId, Now, Scheduler, wire::admit_outcome};

/// For one job. A unit that finds no place here stays with the workers meanwhile.
const MOST_WAITING: usize = 64;
/// The author of the coordinator's own results. No worker can have this name.
const OWN: &str = "";

pub struct Rerun {
    job: JobId,
    pub(super) unit: UnitId,
    work: Work,
    plan: Arc<Plan>,
    /// The worker whose result was refused, and why.
    pub(super) doubt: Option<(Arc<str>, String)>,
}

pub struct Ruling {
    arrival: Arrival,
    record: String,
    /// What went wrong here too.
    bug: Option<String>,
}

impl Rerun {
    /// It blocks.
    pub fn run(&self, registry: Registry, token: &CancelToken) -> Ruling {
        let (unit, stamp, own) = (self.unit, self.work.stamp, Arc::from(OWN));
        let admit = |text: &str| admit_outcome(text, unit, stamp, &own, &self.plan, registry);
        match registry.run_unit(&self.work.request, token).and_then(|text| admit(&text)) {
            Ok((arrival, record)) => Ruling { arrival, record, bug: None },
            Err(cause) => {
                let reason = printable(&format!("a bug: {cause}")).replace(char::is_control, " ");
                let fits =
                    |(at, letter): &(usize, char)| at + letter.len_utf8() <= limits::NAME_CHARS;
                let reason = reason.char_indices().take_while(fits).map(|(_, letter)| letter);
                let mut nothing = Outcome::default();
                nothing.turned_away.add(&String::from_iter(reason), 1);
                let (arrival, record) =
                    admit(&to_text(&nothing)).expect("an empty outcome passes every check");
                Ruling { arrival, record, bug: Some(cause) }
            }
        }
    }
}

impl Job {
    /// Keeps a unit from the workers until it has been run here.
    pub(super) fn rerun(&mut self, id: &JobId, unit: UnitId, doubt: Option<(Arc<str>, String)>) {
        let is_known =
            |other: &Arc<Rerun>| other.unit == unit && (doubt.is_none() || other.doubt == doubt);
        if self.reruns.len() < MOST_WAITING
            && !self.reruns.iter().any(is_known)
            && let Some(work) = self.planner.work(unit)
        {
            let (job, plan) = (id.clone(), self.planner.plan().clone());
            self.reruns.push_back(Arc::new(Rerun { job, unit, work, plan, doubt }));
            self.planner.on_taken(unit);
        }
    }

    pub(super) fn drop_reruns(&mut self, is_over: impl Fn(&Arc<Rerun>) -> bool) {
        let over = Vec::from_iter(self.reruns.iter().filter(|it| is_over(it)).map(|it| it.unit));
        self.reruns.retain(|rerun| !is_over(rerun));
        over.into_iter().for_each(|unit| self.offer_again(unit));
    }

    fn has_rerun(&self, now: Now) -> bool {
        !self.reruns.is_empty()
            && self.is_running(now)
            && self.recovery.is_current()
            && self.no_room.is_none()
    }
}

impl Scheduler {
    /// Takes up the units that workers have failed often enough.
    pub(super) fn sweep_failures(&mut self) {
        for (id, job) in &mut self.jobs {
            let failed = job.setbacks.failed(|unit, failed_on| {
                let mut untried = self.workers.values().filter(|it| !failed_on.contains(&it.name));
                untried.any(|it| it.serves(job.family_of(unit)) && job.setbacks.allows(unit, it))
            });
            for unit in Vec::from_iter(failed.filter(|&unit| job.planner.matters(unit))) {
                job.rerun(id, unit, None);
            }
        }
    }

    pub(super) fn has_rerun(&self, now: Now) -> bool {
        !self.is_rerunning && self.jobs.values().any(|job| job.has_rerun(now))
    }

    /// One at a time, so that a bug in one job cannot take all the provers. The token stops it.
    pub fn next_rerun(&mut self, now: Now) -> Option<(Arc<Rerun>, Arc<CancelToken>)> {
        let due = self.jobs.values().filter(|job| !self.is_rerunning && job.has_rerun(now));
        let job = due.min_by_key(|job| job.served)?;
        self.is_rerunning = true;
        Some((job.reruns[0].clone(), job.errands.token()))
    }

    pub fn on_rerun(&mut self, rerun: &Arc<Rerun>, ended: Result<Ruling, Stopped>, now: Now) {
        self.is_rerunning = false;
        let Some(job) = self.jobs.get_mut(&rerun.job) else { return };
        let Ruling { arrival, record, bug } = match ended {
            Ok(ruling) => ruling,
            Err(Stopped::NoRoom) => return job.on_no_room(rerun.unit),
            Err(Stopped::Cancelled) => return,
        };
        if job.is_running(now) && job.recovery.is_current() {
            job.take_result(arrival, record, OWN.into());
        }
        job.drop_reruns(|other| Arc::ptr_eq(other, rerun));
        if let Some(cause) = bug {
            self.counters.disagreements += 1;
            error!(
                job = &*rerun.job, unit = ?rerun.unit, cause,
                "a unit fails here too, which is a bug in the family; it counts as having found nothing"
            );
        } else if let Some((author, cause)) = &rerun.doubt {
            self.shut_out(author, format!("it sent a malformed result: {cause}"), now);
        }
    }
}
