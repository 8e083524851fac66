use std::{path::PathBuf, time::Duration};

use levelmill_proto::state;

use super::MemoryArgs;
use crate::{
    connection::{BRIEFLY, ConnectArgs},
    console,
    exit::{Exit, Result},
    job::{self, Folder, Follower, SpecArgs, Submission},
    logging, signals,
};

/// Long enough for a coordinator that is restarting, short enough to notice a wrong address.
const FIRST_CONTACT: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// Follow the campaign, and write campaign.json and report.html to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Overwrite another spec's campaign in that folder
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    connection: ConnectArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

pub async fn run(args: Args) -> Result {
    logging::warnings_only();
    args.memory.apply();
    let submission = Submission::read(&args.spec, None)?;
    let mut folder = args.out.map(|path| Folder::new(&path, args.force)).transpose()?;
    folder.iter_mut().try_for_each(|folder| folder.expect(&submission))?;
    let client = args.connection.client()?;
    let id =
        submission.send(&client, if folder.is_some() { FIRST_CONTACT } else { BRIEFLY }).await?;
    let stop = signals::listen()?;
    console::say(&id)?;
    let Some(folder) = folder else { return Ok(Exit::Done) };

    let mut follower = Follower { client: &client, submission: &submission, id, alone: None };
    let fetched = tokio::select! {
        fetched = follower.follow() => fetched?,
        () = signals::stopped(stop) => {
            console::note("The cluster goes on with the campaign. The same command follows it again; `levelmill cancel` stops it.");
            return Ok(Exit::Incomplete);
        }
    };
    let campaign = folder.write(&fetched, fetched.status.state == state::FINISHED)?;
    let (summary, exit) = job::conclude(&campaign, &fetched.status, &folder, "the same command");
    // Standard output has the id alone.
    console::note(summary);
    Ok(exit)
}
