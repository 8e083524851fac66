use std::path::PathBuf;

use levelmill_kit::json::to_text;
use levelmill_studio::diff::Diff;

use crate::{
    console,
    exit::{Exit, Result},
    files,
};

#[derive(clap::Args)]
pub struct Args {
    /// A campaign.json, or the folder that holds one
    old: PathBuf,
    /// The one to compare it with
    new: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result {
    let (old, new) = (files::read_campaign(&args.old)?, files::read_campaign(&args.new)?);
    let diff = Diff::between(&old, &new);
    let text = if args.json {
        to_text(&diff)
    } else {
        Vec::from_iter(diff.lines().chain([diff.summary()])).join("\n")
    };
    console::say(text)?;
    Ok(Exit::Done)
}
