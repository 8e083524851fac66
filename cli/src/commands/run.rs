//! A coordinator, a worker and a designer in one process, speaking gRPC through memory.

use std::{path::PathBuf, sync::Arc, time::Duration};

use hyper_util::rt::TokioIo;
use levelmill_coordinator::{Coordinator, serve_in_process};
use levelmill_proto::{Bearer, Link, state};
use levelmill_spec::Fingerprints;
use levelmill_worker::Stop;
use tokio::sync::watch;
use tonic::transport::Endpoint;

use super::{MemoryArgs, ThreadArgs};
use crate::{
    connection::{self, BRIEFLY, Client},
    console,
    exit::{Failure, Result},
    job::{self, Folder, Follower, SpecArgs, Submission},
    logging,
    program::registry,
    signals,
};

/// How long a Redis that is down is waited for.
const REDIS_PATIENCE: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// The folder for campaign.json, report.html and the work so far
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Overwrite another spec's campaign in that folder
    #[arg(long)]
    force: bool,
    /// Make only N levels from across each chapter, and estimate what the whole will cost
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    memory: MemoryArgs,
    /// Keep the work in this Redis instead of the folder
    #[arg(long, env = "LEVELMILL_REDIS", hide_env_values = true, value_name = "URL")]
    redis: Option<String>,
}

pub async fn run(args: Args) -> Result {
    logging::warnings_only();
    args.threads.apply()?;
    args.memory.apply();
    let submission = Submission::read(&args.spec, args.sample)?;
    let mut folder = Folder::new(&args.out, args.force)?;
    folder.expect(&submission)?;
    let interrupted = signals::stopped(signals::listen()?);

    let redis = args.redis.as_deref().filter(|url| !url.is_empty());
    let store = connection::open_store(redis, &folder.data()).await?;

    let options = levelmill_coordinator::Options {
        registry: registry(),
        fingerprints: Fingerprints::blank(registry()),
        adopts_stored_jobs: false,
        proofs: levelmill_coordinator::Proofs::Local,
        shelve_after: levelmill_coordinator::SHELVE_AFTER,
    };
    let coordinator = Coordinator::start(store, options).await?;
    let link = link_to(&coordinator);
    let client = Client::new(link.clone(), "the job".into());
    let id = coordinator.open_own(&submission.plan, submission.time_left_ms()).await?;

    let threads = args.threads.count();
    let options = levelmill_worker::Options {
        name: format!("run-{}", std::process::id()),
        threads,
        fingerprints: Fingerprints::blank(registry()),
        exit_when_idle: None,
        registry: registry(),
    };
    let (_never, stop) = watch::channel(Stop::No);
    let alone = Some(if redis.is_some() { REDIS_PATIENCE } else { Duration::ZERO });
    let mut follower = Follower { client: &client, submission: &submission, id: id.clone(), alone };
    let fetched = tokio::select! {
        // A breakdown makes the others fail too, and is the one to tell.
        biased;
        cause = coordinator.broken_down() => return Err(Failure::surroundings(cause)),
        () = interrupted => None,
        fetched = follower.follow() => Some(fetched?),
        Err(error) = levelmill_worker::work(link, options, stop) => return Err(Failure::surroundings(error)),
    };
    let fetched = match fetched {
        Some(fetched) => fetched,
        None => {
            job::fetch(&client, &id, BRIEFLY).await.map_err(|status| client.failure(&status))?
        }
    };
    let saved = coordinator.stop().await;
    let campaign =
        folder.write(&fetched, fetched.status.state == state::FINISHED && args.sample.is_none())?;
    saved?;
    let (summary, exit) = match args.sample {
        Some(_) => job::estimate(&campaign, &fetched.status, threads),
        None => job::conclude(&campaign, &fetched.status, &folder, "the same command"),
    };
    console::say(summary)?;
    Ok(exit)
}

fn link_to(coordinator: &Arc<Coordinator>) -> Link {
    let coordinator = coordinator.clone();
    let connect = move |_| {
        std::future::ready(std::io::Result::Ok(TokioIo::new(serve_in_process(&coordinator))))
    };
    Bearer::default().on(Endpoint::from_static("http://localhost")
        .connect_with_connector_lazy(tower::service_fn(connect)))
}
