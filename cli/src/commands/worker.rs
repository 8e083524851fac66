use std::time::Duration;

use levelmill_spec::Fingerprints;
use levelmill_worker::{Options, Stop};

use super::{MemoryArgs, ThreadArgs};
use crate::{
    connection::ConnectArgs,
    exit::{Exit, Failure, Result},
    logging::LogArgs,
    program::registry,
    signals,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    memory: MemoryArgs,
    /// What `status` calls this worker [default: the host's name and the process id]
    #[arg(long)]
    name: Option<String>,
    /// End once no campaign has run, or no coordinator has answered, for this long; 5s if no time is given
    #[arg(long, value_name = "DURATION", num_args = 0..=1, default_missing_value = "5s", value_parser = humantime::parse_duration)]
    exit_when_idle: Option<Duration>,
    #[command(flatten)]
    connection: ConnectArgs,
    #[command(flatten)]
    logs: LogArgs,
}

pub async fn run(args: Args) -> Result {
    args.logs.start();
    args.memory.apply();
    let (link, stop) = (args.connection.link()?, signals::listen()?);
    let mut first_interrupt = stop.clone();
    tokio::spawn(async move {
        if first_interrupt.wait_for(|stop| *stop == Stop::Soon).await.is_ok() {
            tracing::info!("finishing the units in hand; Ctrl-C again hands them back");
        }
    });
    let host = gethostname::gethostname();
    let options = Options {
        name: args.name.unwrap_or_else(|| format!("{}-{}", host.display(), std::process::id())),
        threads: args.threads.count(),
        fingerprints: Fingerprints::of(registry()).map_err(Failure::input)?,
        exit_when_idle: args.exit_when_idle,
        registry: registry(),
    };
    levelmill_worker::work(link, options, stop).await.map_err(Failure::surroundings)?;
    Ok(Exit::Done)
}
