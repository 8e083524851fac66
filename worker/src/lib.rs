//! A worker: it leases units from a coordinator, searches them on a rayon pool, and reports.
//!
//! This crate is internal to levelmill and has no stable interface.

mod idleness;
mod pool;
mod worker_loop;

use std::time::Duration;

use levelmill_proto::{Link, work_client::WorkClient};
use levelmill_registry::Registry;
use levelmill_spec::Fingerprints;
use tokio::sync::watch;

pub struct Options {
    pub name: String,
    pub threads: usize,
    pub fingerprints: Fingerprints,
    /// End when no job has been running, or no coordinator has answered, for this long.
    pub exit_when_idle: Option<Duration>,
    pub registry: Registry,
}

/// How soon a worker is to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    No,
    /// Finish the units in hand.
    Soon,
    /// Hand them back.
    Now,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the coordinator refused this worker: {0}")]
    Refused(String),
    #[error("cannot reach the coordinator: {0}")]
    Unreachable(String),
    #[error("cannot start the search threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// Works until it is stopped, refused or idle. Otherwise it rides out every outage of the coordinator.
pub async fn work(link: Link, options: Options, stop: watch::Receiver<Stop>) -> Result<(), Error> {
    let client = WorkClient::new(link).max_decoding_message_size(levelmill_proto::WORK_BYTES);
    let pool = pool::Pool::new(options.threads, options.registry)?;
    worker_loop::WorkerLoop::new(client, options, pool).run(stop).await
}
