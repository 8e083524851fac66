use std::path::PathBuf;

use levelmill_campaign::Campaign;
use levelmill_studio::playtest::{LOG_BYTES, Playtest};
use serde_json::json;

use crate::{
    console,
    exit::{Exit, Failure, Result},
    files,
    program::registry,
};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds the campaign.json that was played, or the file itself
    #[arg(value_name = "DIR")]
    campaign: PathBuf,
    /// The logs that testers downloaded from the site
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Names each log that is not used.
pub fn read(campaign: &Campaign, logs: &[PathBuf]) -> Playtest {
    let read = |path: &PathBuf| (path.display().to_string(), files::read_plainly(path, LOG_BYTES));
    let playtest = Playtest::of(campaign, logs.iter().map(read), registry());
    let unused = playtest.refused.iter().chain(&playtest.outdated);
    unused.for_each(|cause| console::note(format_args!("left out: {cause}")));
    playtest
}

pub fn run(args: &Args) -> Result {
    let playtest = read(&files::read_campaign(&args.campaign)?, &args.logs);
    let Playtest { testers, levels, refused, .. } = &playtest;
    if *testers == 0 {
        return Err(Failure::input("none of the logs can be used"));
    }
    if args.json {
        console::say(json!({"testers": testers, "levels": levels, "refused": refused}))?;
    } else if args.csv {
        console::say(String::from_utf8_lossy(&playtest.csv()).trim_end_matches('\n'))?;
    } else {
        console::say(playtest.table())?;
    }
    Ok(if refused.is_empty() { Exit::Done } else { Exit::Incomplete })
}
