//! Reading jobs from the store. Each load is a task of its own, and holds up no other job.

use std::{sync::Arc, time::Duration};

use levelmill_planner::{Planner, Settlement, Stored, Unusable, plan::Plan};
use levelmill_proto::Backoff;
use tracing::warn;

use crate::{
    Coordinator, blocking,
    scheduler::{Control, Job, JobId, Recovery, Resting, Scheduler, Ticket},
    store::{Cursor, Page, Result, StoreError},
};

/// The outer error of a load is the store's, and passes. This one is the job's, and stays.
type Loaded<T> = std::result::Result<T, Unusable>;

/// A page of the store, parsed and admitted.
struct News {
    from: Cursor,
    next: Cursor,
    settlements: Vec<Settlement>,
    records: Vec<Stored>,
}

impl News {
    fn tell(self, job: &mut Job) -> Loaded<()> {
        for (slot, settlement) in (self.from.settled as usize..).zip(self.settlements) {
            let level = |settlement: &Settlement| {
                settlement.placed.as_ref().map(|placed| placed.level.id.clone())
            };
            match job.planner.settled().get(slot) {
                None => job.planner.adopt(settlement)?,
                Some(own) if level(own) == level(&settlement) => {}
                Some(_) => return Err("the store has settled another level".to_owned().into()),
            }
        }
        for record in self.records {
            let (unit, authors) = (record.unit(), record.authors());
            if job.planner.on_stored(record) {
                authors.into_iter().for_each(|author| job.credit(unit, author));
            }
        }
        job.planner.advance();
        job.ledger.stored = self.next;
        Ok(())
    }
}

impl Coordinator {
    /// Reads what another coordinator has written.
    pub(super) async fn catch_up(&self, id: &JobId) -> Result<()> {
        while let Some((plan, from)) =
            self.with_job(id, |job| (job.planner.plan().clone(), job.ledger.stored))
        {
            let page = self.store.read(id, from).await?;
            if page.next == from {
                break;
            }
            let news = self.parse(plan, from, page).await;
            let told = self.update(|scheduler, _| {
                let job = scheduler.jobs.get_mut(id)?;
                job.is_shared |= job.recovery.is_current();
                news.and_then(|news| news.tell(job)).map_err(|_| job.recovery.reload()).ok()
            });
            if told.is_none() {
                break;
            }
        }
        Ok(())
    }

    pub(super) async fn reload_jobs(self: &Arc<Self>) -> Result<()> {
        let due = |(id, job): (&JobId, &Job)| {
            (job.recovery == Recovery::Due).then(|| (id.clone(), job.control()))
        };
        let due: Vec<_> = self.scheduler().jobs.iter().filter_map(due).collect();
        if due.is_empty() {
            return Ok(());
        }
        // So that a ban is stored before the results go, and a lost job is back before it is read.
        self.sync_catalog().await?;
        for (id, _) in &due {
            if self.store.plan(id).await?.is_none() {
                self.restore(id).await?;
            }
        }
        self.save_jobs().await?;
        for (id, control) in due {
            // A save that found the store changed has started over, and is not done.
            if self.with_job(&id, |job| job.ledger.may_reload(&job.planner)) == Some(true) {
                self.load(&mut self.scheduler(), &id, control);
            }
        }
        Ok(())
    }

    /// Begins to load a job.
    pub(crate) fn load(self: &Arc<Self>, scheduler: &mut Scheduler, id: &JobId, control: Control) {
        let ticket = scheduler.begin_load(id, control);
        self.spawn("loading a campaign", self.clone().finish_load(id.clone(), ticket));
    }

    async fn finish_load(self: Arc<Self>, id: JobId, ticket: Ticket) {
        let mut backoff = Backoff::default();
        while self.scheduler().awaits(&id, ticket).is_some() {
            // Apart, so that a panic in a game's code is the job's problem.
            let (coordinator, job) = (self.clone(), id.clone());
            let loaded = tokio::spawn(async move { coordinator.read_job(&job).await }).await;
            match loaded.unwrap_or_else(|_| Ok(Some(Err("loading it failed".to_owned().into())))) {
                Ok(loaded) => {
                    self.update(|scheduler, _| match (loaded, scheduler.jobs.get_mut(&id)) {
                        (Some(loaded), _) => scheduler.on_loaded(&id, ticket, loaded),
                        // The store has lost it since it was saved.
                        (None, Some(job)) => job.recovery = Recovery::Due,
                        (None, None) => scheduler.on_loaded(
                            &id,
                            ticket,
                            Err("its plan is missing".to_owned().into()),
                        ),
                    })
                }
                Err(StoreError(cause)) => {
                    if !backoff.is_failing() {
                        warn!(job = &*id, cause, "a stored job cannot be read just now");
                    }
                    self.scheduler().on_load_failed(&id, cause);
                    self.job_loaded.notify_waiters();
                    tokio::time::sleep(backoff.next_wait()).await;
                }
            }
        }
        self.job_loaded.notify_waiters();
        self.job_stopped.notify_waiters();
    }

    /// Waits until there is something to take, which a load may bring about. A store that takes no
    /// writes can still be read, so only a load can tell that it is in vain.
    pub(crate) async fn until<T>(
        &self,
        mut take: impl FnMut(&mut Scheduler) -> Option<T>,
    ) -> Result<T> {
        loop {
            let loaded = self.job_loaded.notified();
            if let Some(taken) = take(&mut self.scheduler()) {
                return Ok(taken);
            }
            let woken = self.shutdown.run_until_cancelled(loaded).await;
            woken.ok_or_else(|| StoreError("the coordinator is stopping".into()))?;
        }
    }

    /// Uses a job, for which it is loaded if need be. `None` if it is gone or cannot be loaded.
    pub(crate) async fn with_loaded<T>(
        self: &Arc<Self>,
        id: &JobId,
        mut using: impl FnMut(&mut Job) -> T,
    ) -> Result<Option<T>> {
        self.until(|scheduler| {
            if let Some(job) = scheduler.jobs.get_mut(id) {
                job.unused_for = Duration::ZERO;
                return Some(Ok(Some(using(job))));
            }
            match scheduler.resting.get(id) {
                Some(Resting::Shelved(summary)) => {
                    let control = summary.control;
                    self.load(scheduler, id, control);
                    None
                }
                Some(Resting::Loading { problem, .. }) => problem.clone().map(StoreError).map(Err),
                _ => Some(Ok(None)),
            }
        })
        .await?
    }

    /// `None` if the store has no such job.
    async fn read_job(&self, id: &JobId) -> Result<Option<Loaded<Job>>> {
        let Some(text) = self.store.plan(id).await? else { return Ok(None) };
        let registry = self.options.registry;
        let mut loaded = blocking(move || {
            let plan = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            Ok(Job::new(Planner::new(Arc::new(plan), registry)?, Control::default()))
        })
        .await;
        while let Ok(mut job) = loaded {
            let from = job.ledger.stored;
            let page = self.store.read(id, from).await?;
            if page.next == from {
                return Ok(Some(Ok(job)));
            }
            let news = self.parse(job.planner.plan().clone(), from, page).await;
            loaded = blocking(move || news?.tell(&mut job).map(|()| job)).await;
        }
        Ok(Some(loaded))
    }

    async fn parse(&self, plan: Arc<Plan>, from: Cursor, page: Page) -> Loaded<News> {
        let (registry, shut_out) = (self.options.registry, self.scheduler().shut_out.clone());
        blocking(move || {
            let settlements = page.settlements.iter().map(|record| serde_json::from_str(record));
            let settlements = settlements
                .collect::<std::result::Result<Vec<Settlement>, _>>()
                .map_err(|error| error.to_string())?;
            for placed in settlements.iter().filter_map(|settled| settled.placed.as_ref()) {
                if !plan.still_holds(placed, registry).map_err(|_| Unusable::NoRoom)? {
                    return Err(Unusable::OtherRules);
                }
            }
            let mut records = Vec::new();
            for record in &page.results {
                records.extend(Stored::read(record, &plan, registry)?.filter(|record| {
                    let is_shut_out = |author: &Arc<str>| shut_out.contains_key(&**author);
                    plan.is_hunt(record.unit().slot) || !record.authors().iter().any(is_shut_out)
                }));
            }
            Ok(News { from, next: page.next, settlements, records })
        })
        .await
    }
}
