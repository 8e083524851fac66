//! The command line: one file for each command, or for a pair.

mod completions;
mod control;
mod coordinator;
mod diff;
mod export;
mod fetch;
mod init;
mod play;
mod playtest;
mod readmit;
mod run;
mod schema;
mod solve;
mod status;
mod submit;
mod verify;
mod view;
mod worker;

use std::{num::NonZero, time::Duration};

use clap::{Parser, Subcommand};
use levelmill_memory::Size;
use tokio::runtime::Builder;

use crate::{
    exit::{Failure, Result},
    program::NAME,
};

fn after_help() -> String {
    let program = &*NAME;
    format!(
        "\
Start with:
  {program} init > spec.toml
  {program} run spec.toml --out out
  {program} view out

Exit status: 0 done; 1 a check failed; 2 bad input; 3 incomplete or unknown;
4 the network, the store, the disk or a token failed, or memory is short."
    )
}

/// Searches for puzzle levels, proves them, and assembles them into campaigns that never get easier.
#[derive(Parser)]
#[command(name = "levelmill", version, after_help = after_help())]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a starter spec
    Init(init::Args),
    /// Make a spec's campaign on this machine; run again, it resumes
    Run(run::Args),
    /// Look at a campaign in a browser: play, swap and edit its levels
    View(view::Args),
    /// Play a campaign in the terminal
    Play(play::Args),
    /// Write a campaign as a playable site, files for a game, pictures, dailies and other formats
    Export(export::Args),
    /// Replay testers' logs, and show how people did on each level
    Playtest(playtest::Args),
    /// Prove every promise of a campaign again from its file
    Verify(verify::Args),
    /// List the levels added, removed, replaced and moved between two campaigns
    Diff(diff::Args),
    /// Solve every puzzle in a file
    Solve(solve::Args),
    /// Serve a cluster: take specs from designers and lease work to workers
    Coordinator(coordinator::Args),
    /// Lend this machine's cores to a cluster until stopped
    Worker(worker::Args),
    /// Give a spec to a cluster, and print the campaign's id
    Submit(submit::Args),
    /// Show a cluster's campaigns and workers
    Status(status::Args),
    /// Write a cluster's campaign to a folder, as far as it has got
    Fetch(fetch::Args),
    /// Stop a campaign on a cluster; submitting it again resumes it
    Cancel(control::Args),
    /// Remove a campaign that is not running from a cluster
    Delete(control::Args),
    /// Let a worker that was shut out join its cluster again
    Readmit(readmit::Args),
    /// Print the JSON Schema of a spec or of a campaign file
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> Result {
        let one_thread = Builder::new_current_thread;
        match self.command {
            Command::Init(args) => init::run(&args),
            Command::Run(args) => block_on(one_thread(), run::run(args)),
            Command::View(args) => block_on(one_thread(), view::run(args)),
            Command::Play(args) => play::run(&args),
            Command::Export(args) => export::run(args),
            Command::Playtest(args) => playtest::run(&args),
            Command::Verify(args) => verify::run(&args),
            Command::Diff(args) => diff::run(&args),
            Command::Solve(args) => solve::run(&args),
            Command::Coordinator(args) => {
                block_on(Builder::new_multi_thread(), coordinator::run(args))
            }
            Command::Worker(args) => block_on(one_thread(), worker::run(args)),
            Command::Submit(args) => block_on(one_thread(), submit::run(args)),
            Command::Status(args) => block_on(one_thread(), status::run(args)),
            Command::Fetch(args) => block_on(one_thread(), fetch::run(args)),
            Command::Cancel(args) => block_on(one_thread(), control::cancel(args)),
            Command::Delete(args) => block_on(one_thread(), control::delete(args)),
            Command::Readmit(args) => block_on(one_thread(), readmit::run(args)),
            Command::Schema(args) => schema::run(&args),
            Command::Completions(args) => completions::run(&args),
        }
    }
}

fn block_on(mut builder: Builder, command: impl Future<Output = Result>) -> Result {
    // Blocking work here is CPU-bound, so more threads than this would only take memory.
    let runtime = builder.enable_all().max_blocking_threads(2 * cores() + 4).build();
    let runtime =
        runtime.map_err(|error| Failure::surroundings(format!("cannot start: {error}")))?;
    let exit = runtime.block_on(command);
    // A proof that is still running is not needed any more.
    runtime.shutdown_timeout(Duration::from_millis(200));
    exit
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

#[derive(clap::Args)]
struct MemoryArgs {
    /// The memory to stay within, such as 2GiB [default: 3/4 of the cgroup's or the machine's]
    #[arg(long, env = "LEVELMILL_MEMORY", value_name = "SIZE")]
    memory: Option<Size>,
}

impl MemoryArgs {
    fn apply(&self) {
        self.memory.into_iter().for_each(levelmill_memory::set_budget);
    }
}

#[derive(clap::Args)]
struct ThreadArgs {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    fn count(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    /// For commands that use rayon's global pool.
    fn apply(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count()).build_global();
        pool.map_err(|error| Failure::surroundings(format!("cannot start the threads: {error}")))
    }
}
