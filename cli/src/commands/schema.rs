use levelmill_studio::schema;

use crate::{
    console,
    exit::{Exit, Result},
    program::registry,
};

#[derive(clap::Args)]
pub struct Args {
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    /// The TOML that asks for a campaign
    Spec,
    /// campaign.json
    Campaign,
}

pub fn run(args: &Args) -> Result {
    let schema = match args.file {
        File::Spec => schema::spec(registry()),
        File::Campaign => schema::campaign(registry()),
    };
    console::say(schema.trim_end())?;
    Ok(Exit::Done)
}
