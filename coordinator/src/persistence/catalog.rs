//! Which jobs there are, what designers have said about them, and who is shut out.

use std::{collections::BTreeMap, sync::Arc};

use levelmill_kit::json::to_text;
use levelmill_planner::{Unusable, plan::Plan};
use tracing::warn;

use super::free;
use crate::{
    Coordinator, blocking,
    scheduler::{Control, Job, JobId, Resting, rungs_of},
    store::Result,
};

impl Coordinator {
    /// Learns what other coordinators have said, and gives the store back what it has lost.
    pub(crate) async fn sync_catalog(self: &Arc<Self>) -> Result<()> {
        let catalog = self.store.catalog().await?;
        self.sync_bans(catalog.shut_out.into_iter().collect()).await?;

        let listed = BTreeMap::from_iter(catalog.jobs);
        let known: Vec<_> = self.scheduler().jobs.keys().cloned().collect();
        for id in known.iter().filter(|id| !listed.contains_key(&***id)) {
            self.restore(id).await?;
        }
        self.scheduler().resting.retain(|id, _| listed.contains_key(&**id));
        self.job_loaded.notify_waiters();
        for (id, control) in listed {
            let (id, control) =
                (JobId::from(id), serde_json::from_str::<Control>(&control).unwrap_or_default());
            if control.deleted {
                free(self.update(|scheduler, _| scheduler.forget(&id)));
            } else if self.scheduler().knows(&id)
                || (self.options.adopts_stored_jobs && !self.find_on_shelf(&id, control).await?)
            {
                self.apply(&id, control);
            }
        }
        Ok(())
    }

    fn apply(self: &Arc<Self>, id: &JobId, control: Control) {
        self.update(|scheduler, _| {
            if scheduler.set_control(id, control) {
                self.load(scheduler, id, control);
            }
        });
    }

    /// Stores a job's control and acts on it. The caller holds the store's lock.
    pub(crate) async fn set_control(self: &Arc<Self>, id: &JobId, control: Control) -> Result<()> {
        self.store.set_control(id, &to_text(&control)).await?;
        self.apply(id, control);
        Ok(())
    }

    /// Starts or resumes a plan that this process has built, and so need not be proven again.
    /// Returns the job's id.
    pub async fn open_own(
        self: &Arc<Self>,
        plan: &Plan,
        time_limit_ms: Option<u64>,
    ) -> Result<String> {
        let (id, control) = (plan.job_id(self.options.registry), Control::from_now(time_limit_ms));
        self.open_job(&JobId::from(&*id), Arc::new(plan.clone()), control).await?;
        Ok(id)
    }

    /// Stores a job unless it is there already, and takes it up.
    pub(crate) async fn open_job(
        self: &Arc<Self>,
        id: &JobId,
        plan: Arc<Plan>,
        control: Control,
    ) -> Result<()> {
        let (text, rungs) = blocking(move || (to_text(&plan), rungs_of(&plan))).await;
        // The first load may be what finds that its rules have changed.
        for is_second_try in [false, true] {
            let store_lock = self.store_lock.lock().await;
            let is_stale = matches!(
                self.scheduler().resting.get(id),
                Some(Resting::Unusable(Unusable::OtherRules))
            );
            if is_stale {
                warn!(job = &**id, "the game's rules have changed, so its campaign starts afresh");
                self.store.clear(id).await?;
                self.scheduler().forget(id);
            } else if is_second_try {
                break;
            }
            self.store.create(id, &text, &rungs).await?;
            self.set_control(id, control).await?;
            drop(store_lock);
            if self.with_loaded(id, Job::retry_failures).await?.is_some() {
                break;
            }
        }
        self.work_to_lease.notify_one();
        Ok(())
    }

    /// Writes a job that the store has forgotten back from memory.
    pub(super) async fn restore(&self, id: &JobId) -> Result<()> {
        let known =
            self.scheduler().jobs.get(id).map(|job| (job.planner.plan().clone(), job.control()));
        let Some((plan, control)) = known else { return Ok(()) };
        warn!(job = &**id, "the store has lost a job; its levels are written again");
        self.store.create(id, &to_text(&plan), &rungs_of(&plan)).await?;
        self.store.set_control(id, &to_text(&control)).await?;
        self.with_job(id, Job::rewrite);
        Ok(())
    }
}
