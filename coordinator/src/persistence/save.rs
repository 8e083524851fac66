//! Writing settled slots and results to the store.

use std::collections::VecDeque;

use tracing::{error, warn};

use crate::{
    Coordinator, blocking,
    scheduler::{Job, JobId, Now, Recovery},
    store::{Result, Written},
};

impl Coordinator {
    pub(crate) async fn save_jobs(&self) -> Result<()> {
        let now = Now::read();
        // Even with nothing to write, a running job learns this way what others have written.
        let is_due = |job: &Job| match job.recovery {
            Recovery::Loading { .. } | Recovery::Refused(_) => false,
            _ => job.is_running(now) || !job.is_saved(),
        };
        let due: Vec<_> = self
            .scheduler()
            .jobs
            .iter()
            .filter(|(_, job)| is_due(job))
            .map(|(id, _)| id.clone())
            .collect();
        // In turn, so that a job with much to write holds up no other.
        let mut due = VecDeque::from(due);
        while let Some(id) = due.pop_front() {
            if self.save_batch(&id).await? {
                due.push_back(id);
            }
        }
        Ok(())
    }

    /// Returns whether there is more to write.
    async fn save_batch(&self, id: &JobId) -> Result<bool> {
        let taken = self.with_job(id, |job| (job.next_batch(), job.ledger.stored));
        let Some((draft, known)) = taken else { return Ok(false) };
        let extent = draft.extent();
        let batch =
            if extent.is_empty() { draft.finish() } else { blocking(|| draft.finish()).await };
        match self.store.write(id, batch).await? {
            Written::Done { before, after } if before.arrivals >= known.arrivals => {
                let cursor = self.with_job(id, |job| {
                    job.ledger.on_written(extent);
                    job.recovery.on_written();
                    if before.arrivals == known.arrivals {
                        job.ledger.stored.arrivals = after.arrivals;
                    }
                    job.ledger.stored
                });
                if cursor != Some(after) {
                    self.catch_up(id).await?;
                }
                return Ok(extent.is_full());
            }
            written @ (Written::Done { .. } | Written::Diverged) => {
                warn!(job = &**id, "the store has lost or changed part of a job; loading it again");
                self.with_job(id, |job| {
                    job.ledger.divergences += u32::from(written == Written::Diverged);
                    job.rewrite();
                });
            }
            // Whether it was deleted or lost, the catalog tells.
            Written::Missing => _ = self.with_job(id, |job| job.recovery.reload()),
            Written::Refused(cause) => {
                error!(job = &**id, cause, "the store refused a level, which is a bug");
                self.with_job(id, |job| job.recovery = Recovery::Refused(cause));
            }
        }
        Ok(false)
    }
}
