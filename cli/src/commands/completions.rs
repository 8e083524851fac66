use clap::CommandFactory;

use crate::{
    console,
    exit::{Exit, Result},
    program::NAME,
};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), &*NAME, &mut script);
    console::say(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Exit::Done)
}
