//! Writing settled slots and results to the store.

use tracing::{error, warn};

use crate::{
    Coordinator,
    scheduler::{Job, JobId, Now},
    store::{PAGE, Result, Written},
};

impl Coordinator {
    pub(crate) async fn save_jobs(&self) -> Result<()> {
        let now = Now::read();
        // Even with nothing to write, a running job learns this way what others have written.
        let is_due = |job: &Job| {
            job.refusal.is_none() && (job.is_running(now) || !job.ledger.is_saved(&job.planner))
        };
        let due: Vec<_> = self
            .scheduler()
            .jobs
            .iter()
            .filter(|(_, job)| is_due(job))
            .map(|(id, _)| id.clone())
            .collect();
        for id in due {
            while self.save_batch(&id).await? {}
        }
        Ok(())
    }

    /// Returns whether there is more to write.
    async fn save_batch(&self, id: &JobId) -> Result<bool> {
        let taken =
            self.with_job(id, |job| (job.ledger.next_batch(&job.planner), job.ledger.stored));
        let Some((batch, known)) = taken else { return Ok(false) };
        let (fills, results) = (batch.fills.len(), batch.results.len());
        match self.store.write(id, batch).await? {
            Written::Done { before, after } if before.arrivals >= known.arrivals => {
                let cursor = self.with_job(id, |job| {
                    job.ledger.on_written(fills, results);
                    if before.arrivals == known.arrivals {
                        job.ledger.stored.arrivals = after.arrivals;
                    }
                    job.ledger.stored
                });
                if cursor != Some(after) {
                    self.catch_up(id).await?;
                }
                return Ok(fills.max(results) == PAGE);
            }
            Written::Done { .. } | Written::Diverged => {
                warn!(job = &**id, "the store has lost or changed part of a job; loading it again");
                self.with_job(id, Job::rewrite);
            }
            // Whether it was deleted or lost, the catalog tells.
            Written::Missing => _ = self.with_job(id, |job| job.wants_reload = true),
            Written::Refused(cause) => {
                error!(job = &**id, cause, "the store refused a level, which is a bug");
                self.with_job(id, |job| {
                    job.refusal = Some(format!("the store refused a level: {cause}"))
                });
            }
        }
        Ok(false)
    }
}
