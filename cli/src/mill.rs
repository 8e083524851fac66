//! The program: every command, for the built-in families and a designer's own.

use std::process::ExitCode;

use clap::Parser;

use crate::{commands::Cli, console};

#[derive(Default)]
pub struct Mill {}

impl Mill {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn run(self) -> ExitCode {
        crate::program::set_registry(crate::families::BUILT_IN);
        let exit = Cli::parse().run().unwrap_or_else(|failure| {
            console::note(&failure);
            failure.exit
        });
        ExitCode::from(exit as u8)
    }
}
