use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use clap::{
    Arg, ArgMatches, Command, FromArgMatches,
    builder::{PossibleValue, PossibleValuesParser},
};
use levelmill_kit::limits;
use levelmill_studio::export::{self, Date, Error, Request};

use super::ThreadArgs;
use crate::{
    console,
    exit::{Exit, Failure, Result},
    files,
    program::registry,
};

#[derive(clap::Args)]
pub struct Args {
    /// A campaign.json, or the folder that holds one
    campaign: PathBuf,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What to write, with commas between [default: all that fit the campaign]
    #[arg(long, value_delimiter = ',', value_parser = formats())]
    format: Vec<String>,
    /// Write daily puzzles from this date on, such as 2031-01-06
    #[arg(long, value_name = "DATE", value_parser = date)]
    start: Option<Date>,
    /// Leave the days after this date out of the site and the daily files
    #[arg(long, value_name = "DATE", value_parser = date, requires = "start")]
    until: Option<Date>,
    /// Make the site a play-test, which hides depths and keeps a log for the tester to download
    #[arg(long)]
    playtest: bool,
    /// The module to ship, for a game of your own: its program built for wasm32-unknown-unknown
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Cut the solid filler from around Sokoban rooms
    #[arg(long)]
    crop: bool,
    /// Turn sliding boxes so that their exit is on this side, in `game` and the daily files
    #[arg(long, value_name = "SIDE", value_parser = export::SIDES.map(|(name, _)| name))]
    exit: Option<String>,
    /// Also write each level's table of distances, for hints with no solver
    #[arg(long)]
    distances: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Result {
    args.threads.apply()?;
    let campaign = files::read_campaign(&args.campaign)?;
    let rules = args.rules.as_deref().map(module).transpose()?;
    let exit = export::SIDES
        .into_iter()
        .find(|(name, _)| Some(*name) == args.exit.as_deref())
        .map(|it| it.1);
    let Args {
        format: formats,
        start,
        until,
        distances,
        crop,
        playtest,
        options: Options(options),
        out,
        ..
    } = args;
    let request =
        Request { formats, start, until, distances, crop, exit, playtest, rules, options };
    let summary = export::export(&campaign, registry(), &request, &out, &files::write_plainly)
        .map_err(|error| match error {
            Error::Input(cause) => Failure::input(cause),
            Error::Disk(cause) => Failure::surroundings(cause),
        })?;
    summary.written.iter().try_for_each(|line| console::say(line).map(drop))?;
    summary.notes.iter().for_each(|note| console::note(format_args!("note: {note}")));
    if campaign.complete {
        return Ok(Exit::Done);
    }
    console::note("note: the campaign has gaps; the levels that it has are exported");
    Ok(Exit::Incomplete)
}

fn module(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path, limits::FILE_BYTES)?;
    if !export::is_module(&bytes) {
        let cause = "it is no levelmill program built for wasm32-unknown-unknown";
        return Err(Failure::input(format!("{}: {cause}", path.display())));
    }
    Ok(bytes)
}

fn formats() -> PossibleValuesParser {
    let value = |(name, help): (&'static str, &'static str)| PossibleValue::new(name).help(help);
    export::formats(registry()).into_iter().map(value).into()
}

fn date(text: &str) -> std::result::Result<Date, String> {
    Date::strptime("%Y-%m-%d", text)
        .map_err(|error| format!("write a date as YYYY-MM-DD ({error})"))
}

/// A flag for each number that a family's format takes.
struct Options(BTreeMap<String, f64>);

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        command.args(export::options(registry()).into_iter().map(|option| {
            Arg::new(option.name)
                .long(option.name)
                .value_name("NUMBER")
                .value_parser(clap::value_parser!(f64))
                .allow_negative_numbers(true)
                .help(format!("{} [default: {}]", option.help, option.default))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let given = |name: &str| Some((name.to_owned(), *matches.get_one(name)?));
        Ok(Self(
            export::options(registry()).iter().filter_map(|option| given(option.name)).collect(),
        ))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
