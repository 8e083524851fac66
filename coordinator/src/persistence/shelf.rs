//! Letting go of jobs that have stopped, so that memory follows the work in hand.

use std::sync::Arc;

use levelmill_kit::json::to_text;

use crate::{
    Coordinator, blocking,
    scheduler::{Control, Job, JobId, Now, Resting, Summary},
    store::Result,
};

impl Coordinator {
    pub(super) async fn shelve_a_job(&self) -> Result<()> {
        let is_due = |job: &Job| {
            job.unused_for >= self.options.shelve_after
                && !job.is_running(Now::read())
                && job.is_saved()
        };
        let (id, control, status, ramps) = {
            let scheduler = self.scheduler();
            let Some((id, job)) = scheduler.jobs.iter().find(|(_, job)| is_due(job)) else {
                return Ok(());
            };
            (id.clone(), job.control(), job.status(id, Now::read()), scheduler.ramps(id))
        };
        let summary = Summary { control, status, tracks: blocking(move || ramps.tracks()).await };
        self.store.set_summary(&id, &to_text(&summary)).await?;
        let mut scheduler = self.scheduler();
        if scheduler.jobs.get(&id).is_some_and(is_due) {
            free(scheduler.forget(&id));
            scheduler.resting.insert(id, Resting::Shelved(Arc::new(summary)));
        }
        Ok(())
    }

    /// Takes up a stored job by its summary, and says whether it has one that still holds.
    pub(super) async fn find_on_shelf(&self, id: &JobId, control: Control) -> Result<bool> {
        let text = self.store.summary(id).await?;
        let summary = text.and_then(|text| serde_json::from_str::<Summary>(&text).ok());
        let Some(summary) = summary.filter(|summary| summary.control == control) else {
            return Ok(false);
        };
        self.scheduler().resting.insert(id.clone(), Resting::Shelved(Arc::new(summary)));
        Ok(true)
    }
}

/// A large job takes a while to free.
pub(crate) fn free(job: Option<Job>) {
    job.into_iter().for_each(|job| drop(tokio::task::spawn_blocking(|| drop(job))));
}
