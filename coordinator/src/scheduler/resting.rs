//! Jobs that are in the store and not in memory, and their ways in and out.

use std::sync::Arc;

use levelmill_planner::Unusable;
use levelmill_proto::JobStatus;
use serde::{Deserialize, Serialize};
use tracing::error;

use super::{Control, Job, JobId, Recovery, Scheduler, State, Track};

/// Tells one load of a job from the next.
pub type Ticket = u64;

pub enum Resting {
    Loading {
        ticket: Ticket,
        control: Control,
        /// Why the last try failed. It is tried again.
        problem: Option<String>,
    },
    /// It has stopped, and is loaded when somebody needs more than its status.
    Shelved(Arc<Summary>),
    Unusable(Unusable),
}

/// All that is shown of a job that has stopped.
#[derive(Serialize, Deserialize)]
pub struct Summary {
    /// It holds until this changes.
    pub control: Control,
    pub status: JobStatus,
    pub tracks: Vec<Track>,
}

impl Resting {
    pub fn problem(&self) -> Option<String> {
        let cause = match self {
            Self::Loading { problem, .. } => return problem.clone(),
            Self::Shelved(_) => return None,
            Self::Unusable(cause @ Unusable::NoRoom) => {
                return Some(format!(
                    "{cause} within {}; its work is kept, so start again with more --memory",
                    levelmill_memory::budget()
                ));
            }
            Self::Unusable(cause) => cause,
        };
        Some(format!(
            "the stored job cannot be loaded ({cause}); if a later levelmill stored it, upgrade; else delete it and submit it again"
        ))
    }

    pub(super) fn status(&self, id: &str) -> JobStatus {
        let state = match self {
            Self::Shelved(summary) => return summary.status.clone(),
            Self::Loading { .. } => State::Loading,
            Self::Unusable(_) => State::Damaged,
        };
        let (id, state) = (id.into(), state.name().into());
        JobStatus { id, state, problem: self.problem(), ..JobStatus::default() }
    }
}

impl Scheduler {
    pub fn knows(&self, id: &str) -> bool {
        self.jobs.contains_key(id) || self.resting.contains_key(id)
    }

    /// Returns the job if it was in memory, since freeing it takes a while.
    pub fn forget(&mut self, id: &str) -> Option<Job> {
        self.resting.remove(id);
        self.jobs.remove(id)
    }

    /// Whether a load is worth waiting for.
    pub fn is_loading(&self, id: &str) -> bool {
        matches!(self.resting.get(id), Some(Resting::Loading { problem: None, .. }))
    }

    pub fn on_load_failed(&mut self, id: &str, cause: String) {
        if let Some(Resting::Loading { problem, .. }) = self.resting.get_mut(id) {
            *problem = Some(cause);
        }
    }

    pub fn jobs_loading(&self) -> usize {
        self.resting.values().filter(|job| matches!(job, Resting::Loading { .. })).count()
    }

    /// A job in memory goes on being shown until [`Self::on_loaded`].
    pub fn begin_load(&mut self, id: &JobId, control: Control) -> Ticket {
        self.tickets += 1;
        let ticket = self.tickets;
        match self.jobs.get_mut(id) {
            Some(job) => job.recovery = Recovery::Loading { ticket, again: false },
            None => drop(
                self.resting
                    .insert(id.clone(), Resting::Loading { ticket, control, problem: None }),
            ),
        }
        ticket
    }

    /// The job's control as it is now, unless the load is no longer wanted.
    pub fn awaits(&self, id: &str, load: Ticket) -> Option<Control> {
        match (self.jobs.get(id), self.resting.get(id)) {
            (Some(job), _) => {
                matches!(job.recovery, Recovery::Loading { ticket, .. } if ticket == load)
                    .then(|| job.control())
            }
            (_, Some(&Resting::Loading { ticket, control, .. })) => {
                (ticket == load).then_some(control)
            }
            _ => None,
        }
    }

    pub fn on_loaded(&mut self, id: &JobId, ticket: Ticket, loaded: Result<Job, Unusable>) {
        let Some(control) = self.awaits(id, ticket) else { return };
        match loaded {
            Ok(mut job) => {
                job.set_control(control);
                self.install(id.clone(), job);
            }
            Err(cause) => {
                error!(job = &**id, %cause, "a stored job cannot be loaded");
                self.jobs.remove(id);
                self.resting.insert(id.clone(), Resting::Unusable(cause));
            }
        }
    }

    /// `None` if there is no such job, or it cannot be loaded.
    pub fn control(&self, id: &str) -> Option<Control> {
        match self.resting.get(id) {
            Some(Resting::Loading { control, .. }) => Some(*control),
            Some(Resting::Shelved(summary)) => Some(summary.control),
            _ => self.jobs.get(id).map(Job::control),
        }
    }

    /// Says whether the job has to be loaded for that to take effect.
    pub fn set_control(&mut self, id: &str, new: Control) -> bool {
        match (self.jobs.get_mut(id), self.resting.get_mut(id)) {
            (Some(job), _) => job.set_control(new),
            (_, Some(Resting::Loading { control, .. })) => *control = new,
            (_, Some(Resting::Shelved(summary))) => return summary.control != new,
            (_, Some(Resting::Unusable(_))) => {}
            (None, None) => return true,
        }
        false
    }
}
