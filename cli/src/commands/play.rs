use std::{
    io::{self, ErrorKind, IsTerminal},
    path::PathBuf,
};

use levelmill_studio::terminal::{Error, play};

use crate::{
    exit::{Exit, Failure, Result},
    files,
    program::registry,
};

#[derive(clap::Args)]
pub struct Args {
    /// A campaign.json, or the folder that holds one
    campaign: PathBuf,
    /// A level's number or id [default: the first]
    level: Option<String>,
}

pub fn run(args: &Args) -> Result {
    let campaign = files::read_campaign(&args.campaign)?;
    let prompt = if io::stdin().is_terminal() { "> " } else { "" };
    let (input, out) = (&mut io::stdin().lock(), &mut io::stdout());
    match play(&campaign, registry(), args.level.as_deref(), input, out, prompt) {
        Err(Error::Input(cause)) => Err(Failure::input(cause)),
        Err(Error::Io(error)) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::surroundings(format!("cannot use the terminal: {error}")))
        }
        _ => Ok(Exit::Done),
    }
}
