//! Keeping memory and the store in step: saving, loading, and noticing when they differ.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_shared::{
    json::to_text,
    plan::Plan,
    planner::{Arrival, Planner, Report, Settlement},
};
use tracing::{error, info, warn};

use crate::{
    Coordinator, blocking,
    scheduler::{Control, Job, JobId, Now, rungs_of},
    store::{Cursor, Page, Result, StoreError, Written},
};

/// Results are written in batches. One that is lost with the coordinator is only run again.
const SAVE_EVERY: Duration = Duration::from_millis(100);
const CATALOG_EVERY: Duration = Duration::from_secs(1);

/// A page of the store, parsed and admitted.
struct News {
    from: Cursor,
    next: Cursor,
    settlements: Vec<Settlement>,
    arrivals: Vec<(Arc<str>, Arrival)>,
}

impl News {
    fn tell(self, job: &mut Job) -> std::result::Result<(), String> {
        for (slot, settlement) in (self.from.settled as usize..).zip(self.settlements) {
            let level = |settlement: &Settlement| {
                settlement.placed.as_ref().map(|placed| placed.level.id.clone())
            };
            match job.planner.settled().get(slot) {
                None => job.planner.adopt(settlement)?,
                Some(own) if level(own) == level(&settlement) => {}
                Some(_) => return Err("the store has settled another level".into()),
            }
        }
        for (author, arrival) in self.arrivals {
            let unit = arrival.unit;
            if job.planner.on_arrival(arrival) {
                job.credit(unit, author);
            }
        }
        job.planner.advance();
        job.ledger.stored = self.next;
        Ok(())
    }
}

impl Coordinator {
    pub(crate) async fn keep_books(self: Arc<Self>) {
        let mut catalog_read = Instant::now();
        loop {
            tokio::time::sleep(SAVE_EVERY).await;
            let _books = self.books.lock().await;
            let troubled = self.scheduler().store_problem.is_some();
            let mut outcome = Ok(());
            if troubled || catalog_read.elapsed() >= CATALOG_EVERY {
                catalog_read = Instant::now();
                outcome = self.sync_catalog().await;
            }
            if outcome.is_ok() {
                outcome = self.save_jobs().await;
            }
            if outcome.is_ok() {
                outcome = self.reload_jobs().await;
            }
            self.note_store_health(outcome.err());
        }
    }

    fn note_store_health(&self, problem: Option<StoreError>) {
        let problem = problem.map(|error| error.0);
        let was_troubled =
            std::mem::replace(&mut self.scheduler().store_problem, problem.clone()).is_some();
        match problem {
            Some(problem) if !was_troubled => {
                error!("{problem}. Work waits until the store is back")
            }
            None if was_troubled => self.update(|_, _| info!("the store is back")),
            _ => {}
        }
    }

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

    /// Stores a job unless it is there already, and takes it up.
    pub(crate) async fn open_job(&self, id: &JobId, plan: &Plan, control: Control) -> Result<()> {
        let _books = self.books.lock().await;
        self.store.create(id, &to_text(plan), &rungs_of(plan)).await?;
        self.store.set_control(id, &to_text(&control)).await?;
        let is_known = self.update(|scheduler, _| {
            let Some(job) = scheduler.jobs.get_mut(id) else { return false };
            job.set_control(control);
            job.forgive();
            true
        });
        if is_known { Ok(()) } else { self.load(id, control).await }
    }

    /// Writes a job that the store has forgotten back from memory.
    async fn restore(&self, id: &JobId) -> Result<()> {
        let known =
            self.scheduler().jobs.get(id).map(|job| (job.planner.plan().clone(), job.control()));
        let Some((plan, control)) = known else { return Ok(()) };
        warn!(job = &**id, "the store has lost a job; its settled levels are written again");
        self.store.create(id, &to_text(&plan), &rungs_of(&plan)).await?;
        self.store.set_control(id, &to_text(&control)).await?;
        self.with_job(id, |job| (job.ledger.stored, job.wants_reload) = (Cursor::default(), true));
        Ok(())
    }

    fn with_job<T>(&self, id: &str, change: impl FnOnce(&mut Job) -> T) -> Option<T> {
        self.scheduler().jobs.get_mut(id).map(change)
    }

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
                return Ok(fills.max(results) == crate::store::PAGE);
            }
            Written::Done { .. } | Written::Diverged => {
                warn!(job = &**id, "the store has lost or changed part of a job; loading it again");
                self.with_job(id, |job| job.wants_reload = true);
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

    /// Reads what another coordinator has written.
    async fn catch_up(&self, id: &JobId) -> Result<()> {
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
                let told = news.and_then(|news| news.tell(job)).ok();
                job.wants_reload |= told.is_none();
                told
            });
            if told.is_none() {
                break;
            }
        }
        Ok(())
    }

    async fn reload_jobs(&self) -> Result<()> {
        if !self.scheduler().jobs.values().any(|job| job.wants_reload) {
            return Ok(());
        }
        // So that a ban is stored before the results go, and a lost job is back before it is read.
        self.sync_catalog().await?;
        self.save_jobs().await?;
        let due = |(id, job): (&JobId, &Job)| job.wants_reload.then(|| (id.clone(), job.control()));
        let due: Vec<_> = self.scheduler().jobs.iter().filter_map(due).collect();
        for (id, control) in due {
            if self.store.plan(&id).await?.is_none() {
                self.restore(&id).await?;
                self.save_jobs().await?;
            }
            self.load(&id, control).await?;
        }
        Ok(())
    }

    async fn load(&self, id: &JobId, control: Control) -> Result<()> {
        let loaded = self.read_job(id, control).await?;
        self.update(|scheduler, _| match loaded {
            Ok(mut job) => {
                // A worker may have been shut out while this was read.
                job.wants_reload =
                    job.authors.iter().any(|name| scheduler.shut_out.contains_key(&**name));
                scheduler.install(id.clone(), job);
            }
            Err(cause) => {
                error!(job = &**id, cause, "a stored job cannot be loaded");
                scheduler.jobs.remove(id);
                let advice =
                    "if a later levelmill stored it, upgrade; else delete it and submit it again";
                scheduler.damaged.insert(
                    id.clone(),
                    format!("the stored job cannot be loaded ({cause}); {advice}"),
                );
            }
        });
        Ok(())
    }

    /// The outer error is the store's, and passes. The inner one is the job's, and stays.
    async fn read_job(
        &self,
        id: &JobId,
        control: Control,
    ) -> Result<std::result::Result<Job, String>> {
        let (text, registry) = (self.store.plan(id).await?, self.options.registry);
        let planner = blocking(move || {
            let plan = serde_json::from_str(&text.ok_or("its plan is missing")?)
                .map_err(|error| error.to_string())?;
            Planner::new(Arc::new(plan), registry)
        });
        let mut job = match planner.await {
            Ok(planner) => Job::new(planner, control),
            Err(cause) => return Ok(Err(cause)),
        };
        loop {
            let from = job.ledger.stored;
            let page = self.store.read(id, from).await?;
            if page.next == from {
                return Ok(Ok(job));
            }
            let news = self.parse(job.planner.plan().clone(), from, page).await;
            if let Err(cause) = news.and_then(|news| news.tell(&mut job)) {
                return Ok(Err(cause));
            }
        }
    }

    async fn parse(
        &self,
        plan: Arc<Plan>,
        from: Cursor,
        page: Page,
    ) -> std::result::Result<News, String> {
        let (registry, shut_out) = (self.options.registry, self.scheduler().shut_out.clone());
        blocking(move || {
            let settlements = page.settlements.iter().map(|record| serde_json::from_str(record));
            let settlements = settlements
                .collect::<std::result::Result<_, _>>()
                .map_err(|error| error.to_string())?;
            // A result that this build cannot read is only run again.
            let reports = page
                .results
                .iter()
                .filter_map(|record| serde_json::from_str::<Report>(record).ok());
            let trusted = reports.filter(|report| {
                plan.is_hunt(report.unit.slot) || !shut_out.contains_key(&*report.author)
            });
            let admit = |report: Report| {
                Some((report.author.clone(), Arrival::admit(report, &plan, registry).ok()?))
            };
            Ok(News {
                from,
                next: page.next,
                settlements,
                arrivals: trusted.filter_map(admit).collect(),
            })
        })
        .await
    }
}
