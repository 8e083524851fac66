use std::{net::Ipv4Addr, path::PathBuf};

use levelmill_kit::text::{count, printable};
use levelmill_studio::view::serve;
use tokio::net::TcpListener;

use crate::{
    console,
    exit::{Exit, Failure, Result},
    files,
    program::registry,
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
}

pub async fn run(args: Args) -> Result {
    let campaign = files::read_campaign(&args.campaign)?;
    let port = args.port.unwrap_or(0);
    let failed = |error| Failure::surroundings(format!("cannot serve on port {port}: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
    let stop = signals::listen()?;
    let levels = count(campaign.levels().count(), "level");
    console::note(format_args!("Serving {} ({levels}) until Ctrl-C at", printable(&campaign.name)));
    console::say(format_args!("http://{}/", listener.local_addr().map_err(failed)?))?;
    tokio::select! {
        served = serve(listener, campaign, registry()) => served.map_err(failed)?,
        () = signals::stopped(stop) => {}
    }
    Ok(Exit::Done)
}
