use crate::{
    console,
    exit::{Exit, Failure, Result},
    program::{family_names, registry},
};

#[derive(clap::Args)]
pub struct Args {
    /// The kind of puzzle
    #[arg(long, default_value = registry().default_name(), value_parser = family_names())]
    family: String,
}

pub fn run(args: &Args) -> Result {
    console::say(registry().get(&args.family).map_err(Failure::input)?.starter().trim_end())?;
    Ok(Exit::Done)
}
