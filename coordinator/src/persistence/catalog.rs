//! Which jobs there are, what designers have said about them, and who is shut out.

use std::collections::BTreeMap;

use levelmill_kit::json::to_text;
use levelmill_planner::{OTHER_RULES, plan::Plan};
use tracing::warn;

use crate::{
    Coordinator,
    scheduler::{Control, Job, JobId, rungs_of},
    store::Result,
};

impl Coordinator {
    /// Learns what other coordinators have said, and gives the store back what it has lost.
    pub(crate) async fn sync_catalog(&self) -> Result<()> {
        let catalog = self.store.catalog().await?;
        let stored_bans = BTreeMap::from_iter(catalog.shut_out);
        let own_bans = self.scheduler().shut_out.clone();
        for (name, reason) in own_bans.iter().filter(|(name, _)| !stored_bans.contains_key(*name)) {
            self.store.shut_out(name, reason).await?;
        }
        for (name, reason) in
            stored_bans.into_iter().filter(|(name, _)| !own_bans.contains_key(name))
        {
            self.update(|scheduler, now| scheduler.shut_out(&name, reason, now));
        }

        let listed = BTreeMap::from_iter(catalog.jobs);
        let known: Vec<_> = self.scheduler().jobs.keys().cloned().collect();
        for id in known.iter().filter(|id| !listed.contains_key(&***id)) {
            self.restore(id).await?;
        }
        for (id, control) in listed {
            let (id, control) =
                (JobId::from(id), serde_json::from_str::<Control>(&control).unwrap_or_default());
            let is_known = self.update(|scheduler, _| {
                if control.deleted {
                    scheduler.jobs.remove(&id);
                    scheduler.damaged.remove(&id);
                }
                let job = scheduler.jobs.get_mut(&id);
                job.map(|job| job.set_control(control)).is_some()
                    || scheduler.damaged.contains_key(&id)
            });
            if !is_known && !control.deleted && self.options.adopts_stored_jobs {
                self.load(&id, control).await?;
            }
        }
        Ok(())
    }

    /// Starts or resumes a plan that this process has built, and so need not be proven again.
    /// Returns the job's id.
    pub async fn open_own(&self, plan: &Plan, time_limit_ms: Option<u64>) -> Result<String> {
        let id = plan.job_id();
        self.open_job(&JobId::from(&*id), plan, Control::from_now(time_limit_ms)).await?;
        Ok(id)
    }

    /// Stores a job unless it is there already, and takes it up.
    pub(crate) async fn open_job(&self, id: &JobId, plan: &Plan, control: Control) -> Result<()> {
        let _store_lock = self.store_lock.lock().await;
        self.take_up(id, plan, control).await?;
        if self.scheduler().damaged.get(id).is_some_and(|cause| cause.contains(OTHER_RULES)) {
            warn!(job = &**id, "the game's rules have changed, so its campaign starts afresh");
            self.store.clear(id).await?;
            self.take_up(id, plan, control).await?;
        }
        Ok(())
    }

    async fn take_up(&self, id: &JobId, plan: &Plan, control: Control) -> Result<()> {
        self.store.create(id, &to_text(plan), &rungs_of(plan)).await?;
        self.store.set_control(id, &to_text(&control)).await?;
        let is_known = self.update(|scheduler, _| {
            let Some(job) = scheduler.jobs.get_mut(id) else { return false };
            job.set_control(control);
            job.retry_failures();
            true
        });
        if is_known { Ok(()) } else { self.load(id, control).await }
    }

    /// Writes a job that the store has forgotten back from memory.
    pub(super) async fn restore(&self, id: &JobId) -> Result<()> {
        let known =
            self.scheduler().jobs.get(id).map(|job| (job.planner.plan().clone(), job.control()));
        let Some((plan, control)) = known else { return Ok(()) };
        warn!(job = &**id, "the store has lost a job; its settled levels are written again");
        self.store.create(id, &to_text(&plan), &rungs_of(&plan)).await?;
        self.store.set_control(id, &to_text(&control)).await?;
        self.with_job(id, Job::rewrite);
        Ok(())
    }
}
