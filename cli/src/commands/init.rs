use crate::{
    console,
    exit::{Exit, Failure, Result},
    families::{self, REGISTRY},
};

#[derive(clap::Args)]
pub struct Args {
    /// The kind of puzzle
    #[arg(long, default_value = REGISTRY.default_name(), value_parser = families::names())]
    family: String,
}

pub fn run(args: &Args) -> Result {
    console::say(REGISTRY.get(&args.family).map_err(Failure::input)?.about().starter.trim_end())?;
    Ok(Exit::Done)
}
