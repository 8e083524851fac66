//! Keeping memory and the store in step: saving, loading, and noticing when they differ.

mod bans;
mod catalog;
mod load;
mod save;
mod shelf;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tracing::{error, info};

pub(crate) use self::shelf::free;
use crate::{
    Coordinator,
    scheduler::Job,
    store::{Contact, Result, StoreError},
};

/// Results are written in batches. One that is lost with the coordinator is only run again.
const SAVE_EVERY: Duration = Duration::from_millis(100);
const CATALOG_EVERY: Duration = Duration::from_secs(1);

impl Coordinator {
    pub(crate) async fn persist(self: Arc<Self>) {
        let mut catalog_read = Instant::now();
        loop {
            tokio::time::sleep(SAVE_EVERY).await;
            let _store_lock = self.store_lock.lock().await;
            let troubled = self.scheduler().store_problem.is_some();
            let mut outcome = Ok(());
            if troubled || catalog_read.elapsed() >= CATALOG_EVERY {
                catalog_read = Instant::now();
                outcome = self.sync_catalog().await;
                if outcome.is_ok() {
                    outcome = self.probe_store().await;
                }
            }
            if outcome.is_ok() {
                outcome = self.save_jobs().await;
            }
            if outcome.is_ok() {
                outcome = self.reload_jobs().await;
            }
            if outcome.is_ok() {
                outcome = self.shelve_a_job().await;
            }
            self.note_store_health(outcome.err());
        }
    }

    /// Without it, a replica or a full Redis would seem sound until there is something to write.
    pub(crate) async fn probe_store(&self) -> Result<()> {
        if self.store.probe().await? == Contact::New {
            self.doubt_jobs();
        }
        Ok(())
    }

    pub(crate) fn note_store_health(&self, problem: Option<StoreError>) {
        let problem = problem.map(|error| error.0);
        let was_troubled =
            std::mem::replace(&mut self.scheduler().store_problem, problem.clone()).is_some();
        match problem {
            Some(problem) if !was_troubled => {
                error!("{problem}. Work waits until the store is back")
            }
            None if was_troubled => info!("the store is back"),
            _ => return,
        }
        self.doubt_jobs();
    }

    fn doubt_jobs(&self) {
        self.update(|scheduler, _| {
            scheduler.jobs.values_mut().for_each(|job| job.recovery.on_outage())
        });
    }

    fn with_job<T>(&self, id: &str, change: impl FnOnce(&mut Job) -> T) -> Option<T> {
        self.scheduler().jobs.get_mut(id).map(change)
    }
}
