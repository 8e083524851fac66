//! The coordinator: it leases units to workers, proves their candidates and keeps jobs in a store.
//!
//! This crate is internal to levelmill and has no stable interface.

mod access;
mod grpc;
mod http;
mod persistence;
mod prover;
pub mod scheduler;
pub mod store;
mod tasks;

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use levelmill_registry::Registry;
use levelmill_spec::Fingerprints;
use tokio::sync::{Notify, Semaphore};
use tokio_util::sync::CancellationToken;

pub use self::{
    access::Access,
    grpc::{Tls, serve, serve_in_process},
    http::{alive_during, serve_http},
    scheduler::Proofs,
};
use self::{
    scheduler::Scheduler,
    store::{Store, StoreError},
    tasks::{Breakdown, blocking},
};

/// Large submissions and fetches that are worked on at once. Each holds a whole campaign in memory.
const HEAVY_CALLS: usize = 2;
/// How long the start waits for stored jobs. Those that take longer are served when they are loaded.
const START_PATIENCE: Duration = Duration::from_secs(2);
/// The usual [`Options::shelve_after`]. Until then, a store that loses a job gets it back from memory.
pub const SHELVE_AFTER: Duration = Duration::from_secs(60);

pub struct Options {
    pub registry: Registry,
    /// A worker is given the families for which its own are the same.
    pub fingerprints: Fingerprints,
    /// Whether to take up the jobs that the store holds, or only those submitted here.
    pub adopts_stored_jobs: bool,
    pub proofs: Proofs,
    /// How long a job that has stopped stays in memory.
    pub shelve_after: Duration,
}

pub struct Coordinator {
    options: Options,
    store: Box<dyn Store>,
    /// Tells this process's claims from those of another on the same store.
    instance: String,
    scheduler: Mutex<Scheduler>,
    /// Held across every exchange with the store that changes which jobs there are, or their ledgers.
    /// A load does not hold it.
    store_lock: tokio::sync::Mutex<()>,
    heavy_calls: Arc<Semaphore>,
    /// Wakes one waiting worker, which wakes the next if it found work.
    work_to_lease: Notify,
    work_to_prove: Notify,
    /// Wakes every follower when a job may have stopped running.
    job_stopped: Notify,
    job_loaded: Notify,
    shutdown: CancellationToken,
    breakdown: Breakdown,
}

impl Coordinator {
    /// Loads the store's jobs and starts the background tasks.
    pub async fn start(store: Box<dyn Store>, options: Options) -> Result<Arc<Self>, StoreError> {
        let coordinator = Arc::new(Self {
            scheduler: Mutex::new(Scheduler::new(options.proofs)),
            options,
            store,
            instance: format!("{:016x}", rand::random::<u64>()),
            store_lock: tokio::sync::Mutex::default(),
            heavy_calls: Arc::new(Semaphore::new(HEAVY_CALLS)),
            work_to_lease: Notify::new(),
            work_to_prove: Notify::new(),
            job_stopped: Notify::new(),
            job_loaded: Notify::new(),
            shutdown: CancellationToken::new(),
            breakdown: Breakdown::default(),
        });
        coordinator.sync_catalog().await?;
        // It starts all the same, so that a full store can be given room.
        coordinator.note_store_health(coordinator.probe_store().await.err());
        coordinator.spawn("saving", coordinator.clone().persist());
        coordinator.spawn("keeping time", coordinator.clone().keep_time());
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            coordinator.spawn("proving", coordinator.clone().prove());
        }
        let loaded = coordinator.until(|scheduler| (scheduler.jobs_loading() == 0).then_some(()));
        _ = tokio::time::timeout(START_PATIENCE, loaded).await;
        coordinator.check_sound()?;
        Ok(coordinator)
    }

    /// Stops serving, and writes whatever the store still lacks.
    pub async fn stop(self: &Arc<Self>) -> Result<(), StoreError> {
        // The lock first, so that no write is dropped half way.
        let _store_lock = self.store_lock.lock().await;
        self.shutdown.cancel();
        self.check_sound()?;
        self.sync_catalog().await?;
        self.save_jobs().await
    }

    fn check_sound(&self) -> Result<(), StoreError> {
        self.breakdown.get().cloned().map_or(Ok(()), |cause| Err(StoreError(cause)))
    }

    fn scheduler(&self) -> MutexGuard<'_, Scheduler> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the scheduler, and wakes whoever may have waited for that.
    fn update<T>(&self, change: impl FnOnce(&mut Scheduler, scheduler::Now) -> T) -> T {
        let now = scheduler::Now::read();
        let mut scheduler = self.scheduler();
        let running = scheduler.jobs_running(now);
        let value = change(&mut scheduler, now);
        if scheduler.jobs_running(now) < running {
            self.job_stopped.notify_waiters();
        }
        self.work_to_lease.notify_one();
        if scheduler.has_local_proof(now) {
            self.work_to_prove.notify_one();
        }
        value
    }

    async fn keep_time(self: Arc<Self>) {
        loop {
            self.update(Scheduler::sweep);
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}
