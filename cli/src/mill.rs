//! The program: every command, for the built-in families and a designer's own.

use std::process::ExitCode;

use clap::Parser;
use levelmill_built_in::BUILT_IN;
use levelmill_game::Game;
use levelmill_registry::{AnyFamily, Registry};
use levelmill_spec::check_definitions;

use crate::{commands::Cli, console, exit::Failure, program};

/// The `levelmill` program, with games of your own beside the built-in families.
#[derive(Default)]
#[must_use]
pub struct Mill {
    games: Vec<&'static dyn AnyFamily>,
}

impl Mill {
    /// The built-in families alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game. The first is the family of `init`, and of a chapter that names none.
    pub fn game<G: Game>(mut self) -> Self {
        self.games.push(levelmill_game::family::<G>());
        self
    }

    /// Runs the command that the process's arguments name. Call it once, and return its exit status
    /// from `main`.
    pub fn run(mut self) -> ExitCode {
        self.games.extend(BUILT_IN.all());
        let registry = Registry::new(self.games.leak());
        program::set_registry(registry);
        let checked = check_definitions(registry).map_err(Failure::input);
        let exit = checked.and_then(|()| Cli::parse().run()).unwrap_or_else(|failure| {
            console::note(&failure);
            failure.exit
        });
        ExitCode::from(exit as u8)
    }
}
