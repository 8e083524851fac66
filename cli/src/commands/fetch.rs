use std::path::PathBuf;

use levelmill_proto::state;

use crate::{
    connection::{BRIEFLY, ConnectArgs},
    console,
    exit::Result,
    job::{self, Folder},
};

#[derive(clap::Args)]
pub struct Args {
    /// The campaign's id, as `submit` and `status` print it
    id: String,
    /// The folder for campaign.json and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Overwrite another spec's campaign in that folder
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    connection: ConnectArgs,
}

pub async fn run(args: Args) -> Result {
    let (folder, client) = (Folder::new(&args.out, args.force)?, args.connection.client()?);
    let fetched =
        job::fetch(&client, &args.id, BRIEFLY).await.map_err(|status| client.failure(&status))?;
    let campaign = folder.write(&fetched, fetched.status.state == state::FINISHED)?;
    let resume =
        if fetched.status.state == state::RUNNING { "the cluster" } else { "`levelmill submit`" };
    let (summary, exit) = job::conclude(&campaign, &fetched.status, &folder, resume);
    console::say(summary)?;
    Ok(exit)
}
