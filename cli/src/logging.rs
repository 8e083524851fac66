//! Logs on standard error, as text or JSON.

use std::io::{self, IsTerminal};

use clap::ValueEnum;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

#[derive(clap::Args)]
#[command(next_help_heading = "Logs")]
pub struct LogArgs {
    /// How log lines are written; json is one object a line
    #[arg(
        long,
        env = "LEVELMILL_LOG_FORMAT",
        hide_env_values = true,
        default_value = "text",
        value_name = "FORMAT"
    )]
    log_format: Format,
    /// The least that is logged: error, warn or info
    #[arg(
        long,
        env = "LEVELMILL_LOG",
        hide_env_values = true,
        default_value = "info",
        value_name = "LEVEL"
    )]
    log_level: LevelFilter,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl LogArgs {
    pub fn start(&self) {
        start(self.log_format, self.log_level);
    }
}

/// For commands whose progress says the rest.
pub fn warnings_only() {
    start(Format::Text, LevelFilter::WARN);
}

fn start(format: Format, level: LevelFilter) {
    // Only our own lines: the libraries' can hold headers, and so tokens.
    let logs = tracing_subscriber::registry().with(Targets::new().with_target("levelmill", level));
    let lines = fmt::layer().with_writer(io::stderr).with_target(false).log_internal_errors(false);
    match format {
        Format::Text => logs.with(lines.with_ansi(io::stderr().is_terminal())).init(),
        Format::Json => logs.with(lines.json().flatten_event(true)).init(),
    }
}
