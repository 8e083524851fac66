//! The one binary.

mod commands;
mod connection;
mod console;
mod exit;
mod families;
mod files;
mod job;
mod logging;
mod signals;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let exit = commands::Cli::parse().run().unwrap_or_else(|failure| {
        console::note(&failure);
        failure.exit
    });
    ExitCode::from(exit as u8)
}
