use std::{net::Ipv4Addr, path::PathBuf};

use levelmill_kit::{
    limits,
    text::{count, printable},
};
use levelmill_studio::{
    view::serve,
    workbench::{Disk, Workbench},
};
use tokio::net::TcpListener;

use crate::{
    console,
    exit::{Exit, Failure, Result},
    files,
    program::{NAME, registry},
    signals,
};

#[derive(clap::Args)]
pub struct Args {
    /// The folder that holds a campaign.json, or the file itself
    #[arg(value_name = "DIR")]
    campaign: PathBuf,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long)]
    port: Option<u16>,
    /// Testers' logs, whose figures the workbench then shows
    #[arg(long, value_name = "LOG", num_args = 1..)]
    playtest: Vec<PathBuf>,
}

const DISK: Disk = Disk {
    read: |path| files::read_plainly(path, limits::CAMPAIGN_BYTES),
    write: files::write_plainly,
};

pub async fn run(args: Args) -> Result {
    let campaign = files::read_campaign(&args.campaign)?;
    let alternatives = files::read_alternatives(&args.campaign, &campaign)?;
    let (name, levels) = (printable(&campaign.name), count(campaign.levels().count(), "level"));
    let playtest = super::playtest::read(&campaign, &args.playtest);
    let file = files::campaign_path(&args.campaign);
    let bench = Workbench::open(campaign, alternatives, &file, &NAME, DISK, registry())
        .map_err(Failure::input)?;
    let port = args.port.unwrap_or(0);
    let failed = |error| Failure::surroundings(format!("cannot serve on port {port}: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
    let stop = signals::listen()?;
    console::note(format_args!("Serving {name} ({levels}) until Ctrl-C at"));
    console::say(format_args!("http://{}/", listener.local_addr().map_err(failed)?))?;
    tokio::select! {
        served = serve(listener, bench, playtest) => served.map_err(failed)?,
        () = signals::stopped(stop) => {}
    }
    Ok(Exit::Done)
}
