//! Reading jobs from the store.

use std::sync::Arc;

use levelmill_planner::{Arrival, OTHER_RULES, Planner, Report, Settlement, plan::Plan};
use tracing::error;

use crate::{
    Coordinator, blocking,
    scheduler::{Control, Job, JobId},
    store::{Cursor, Page, Result},
};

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

    pub(super) async fn reload_jobs(&self) -> Result<()> {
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

    pub(super) async fn load(&self, id: &JobId, control: Control) -> Result<()> {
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
                .collect::<std::result::Result<Vec<Settlement>, _>>()
                .map_err(|error| error.to_string())?;
            let mut levels = settlements.iter().filter_map(|settled| settled.placed.as_ref());
            if !levels.all(|placed| plan.still_holds(placed, registry)) {
                return Err(OTHER_RULES.into());
            }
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
