use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    thread,
};

use levelmill_family::{Metrics, Search, SolveOptions};
use levelmill_kit::{
    json::{Json, to_text},
    limits,
    text::{count, decode_labelled, printable},
    verdict::Verdict,
};
use levelmill_planner::plan::campaign_of;
use levelmill_registry::{
    AnyFamily, AnyPuzzle, Solved,
    collection::{self, AnyReading},
};
use levelmill_spec::authored_chapter;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{MemoryArgs, ThreadArgs};
use crate::{
    console,
    exit::{Exit, Failure, Result},
    files,
    program::{family_names, registry},
};

/// How many puzzles are read ahead of the answer that is to be printed next.
const AHEAD: usize = 4_096;

#[derive(clap::Args)]
pub struct Args {
    /// A puzzle collection, a campaign, or puzzle objects one a line; `-` for standard input
    file: PathBuf,
    /// The kind of puzzle [default: told from the content]
    #[arg(long, value_parser = family_names())]
    family: Option<String>,
    /// The file's encoding, such as shift_jis or windows-1251 [default: UTF-8, or else Latin-1]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Also explore each puzzle's whole map, for its size and its greatest depth
    #[arg(long)]
    map: bool,
    /// Also give the metrics that each solved puzzle would have as a level
    #[arg(long, conflicts_with = "quick")]
    metrics: bool,
    /// Answer unknown after this many states [default: by family]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=limits::STATES))]
    max_states: Option<u64>,
    /// Take any solution, where a family has a quicker way to one than to the shortest
    #[arg(long, conflicts_with = "map")]
    quick: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Write the puzzles to a campaign file with their witnesses, in rising depth
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "metrics", "quick", "json"])]
    campaign: Option<PathBuf>,
    /// Overwrite that file if it is there
    #[arg(long, requires = "campaign")]
    force: bool,
    /// Leave out of that file each puzzle that is invalid, unsolvable, unknown or a duplicate, and name it
    #[arg(long, requires = "campaign")]
    skip: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

#[derive(Default, Serialize)]
struct Answer<'a> {
    name: &'a str,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proven: Option<bool>,
    #[serde(flatten)]
    facts: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metrics: Option<Metrics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution: Option<Json>,
}

pub fn run(args: &Args) -> Result {
    args.threads.apply()?;
    args.memory.apply();
    let family = args
        .family
        .as_deref()
        .map(|name| registry().get(name))
        .transpose()
        .map_err(Failure::input)?;
    let file = files::campaign_path(&args.file);
    let mut bytes = files::read(&file, limits::FILE_BYTES)?;
    if let Some(label) = &args.encoding {
        let text = decode_labelled(&bytes, label);
        bytes =
            text.map_err(|cause| Failure::input(format!("{}: {cause}", file.display())))?.into();
    }
    let source = Source { file: &file, bytes: &bytes, family };
    match &args.campaign {
        Some(path) => write_campaign(args, source, path),
        None => solve_all(args, source),
    }
}

#[derive(Clone, Copy)]
struct Source<'a> {
    file: &'a Path,
    bytes: &'a [u8],
    family: Option<&'a dyn AnyFamily>,
}

impl Source<'_> {
    fn blame(self, cause: &str) -> Failure {
        Failure::input(format!("{}: {cause}", self.file.display()))
    }
}

fn write_campaign(args: &Args, source: Source, path: &Path) -> Result {
    if path.exists() && !args.force {
        return Err(Failure::input(format!(
            "{} is there already; --force overwrites it",
            path.display()
        )));
    }
    let name = args
        .file
        .file_stem()
        .filter(|stem| *stem != "-")
        .map_or("Puzzles".into(), |stem| stem.to_string_lossy());
    let mut skipped = 0;
    let unfit = |cause: String| {
        if !args.skip {
            return Err(format!("{cause}; --skip leaves such puzzles out"));
        }
        console::note(format_args!("left out {}", printable(&cause)));
        skipped += 1;
        Ok(())
    };
    let campaign = campaign_of(
        &name,
        source.bytes,
        source.family,
        args.max_states,
        registry(),
        console::note,
        unfit,
    )
    .map_err(|cause| source.blame(&cause))?;
    files::write_atomically(path, &campaign.to_bytes())?;
    let levels = count(campaign.levels().count(), "level");
    let skipped = if skipped > 0 { format!(", {skipped} left out") } else { String::new() };
    console::say(format_args!("{}: {levels}{skipped}", path.display()))?;
    Ok(Exit::Done)
}

/// Solves in parallel while it reads, and prints each answer as soon as those before it are out.
fn solve_all(args: &Args, source: Source) -> Result {
    let (queue, answers) = mpsc::sync_channel(AHEAD);
    let is_over = &AtomicBool::new(false);
    thread::scope(|threads| {
        let printer = threads.spawn(|| {
            let exit = print_all(answers);
            is_over.store(true, Relaxed);
            exit
        });
        let read = rayon::in_place_scope_fifo(|solvers| {
            collection::read_each(source.bytes, source.family, registry(), move |reading| {
                let (sender, receiver) = mpsc::sync_channel(1);
                // Sending fails once nobody reads the answers, which is the time to stop.
                if queue.send(receiver).is_ok() {
                    solvers.spawn_fifo(move |_| {
                        if !is_over.load(Relaxed) {
                            _ = sender.send(answer(args, &reading));
                        }
                    });
                }
            })
        });
        read.map_err(|cause| source.blame(&cause))?;
        printer.join().expect("printing does not panic")
    })
}

fn print_all(answers: Receiver<Receiver<(String, Exit)>>) -> Result {
    let mut worst = Exit::Done;
    for (line, exit) in answers.into_iter().flatten() {
        if !console::say(line)? {
            return Ok(Exit::Done);
        }
        if exit == Exit::BadInput || worst == Exit::Done {
            worst = exit;
        }
    }
    Ok(worst)
}

fn answer(args: &Args, reading: &AnyReading) -> (String, Exit) {
    let name = reading.name.as_str();
    let about = match (&reading.puzzle, &reading.solver) {
        (_, Some(solver)) => solver.about,
        (Ok(puzzle), _) => puzzle.about(),
        (Err(cause), _) => return (invalid(args, reading, cause), Exit::BadInput),
    };
    let max_states = args.max_states.unwrap_or(about.solve_states);
    let options = SolveOptions { max_states, map: args.map, quick: args.quick };
    let search =
        levelmill_memory::run(&Arc::default(), || match (&reading.puzzle, &reading.solver) {
            (Ok(puzzle), _) => puzzle.solve(&options, &reading.labels),
            (_, solver) => (solver.as_ref().expect("it is not invalid").solve)(max_states),
        });
    let Search { verdict, proven, mut facts } = search.unwrap_or_else(|stopped| {
        Search::exact(Verdict::Unknown, vec![("reason", stopped.to_string().into())])
    });
    let (word, mut exit) = match verdict {
        Verdict::Solved(_) => ("solved", Exit::Done),
        Verdict::Unsolvable => ("unsolvable", Exit::Done),
        Verdict::Unknown => ("unknown", Exit::Incomplete),
    };
    let solved = verdict.solved();
    let mut metrics = None;
    if args.metrics && solved.is_some() {
        match reading.puzzle.clone().and_then(|puzzle| measure(&*puzzle, max_states)) {
            Ok(measured) => metrics = Some(measured),
            Err(cause) => {
                facts.push(("reason", format!("no metrics: {cause}").into()));
                exit = Exit::Incomplete;
            }
        }
    }
    if args.json {
        facts.extend(reading.note.as_deref().map(|note| ("note", note.into())));
        let (depth, solution) = solved.map(|found| (found.depth, found.solution)).unzip();
        let facts = facts.into_iter().map(|(name, value)| (name.into(), value)).collect();
        return (
            to_text(&Answer {
                name,
                verdict: word,
                depth,
                proven: depth.map(|_| proven),
                facts,
                metrics,
                solution,
            }),
            exit,
        );
    }
    let known = facts.iter().filter(|(_, value)| !value.is_null());
    let is_new = |(name, _): &(String, u64)| facts.iter().all(|(fact, _)| fact != name);
    let measured = metrics.into_iter().flatten().filter(is_new);
    let facts: String = known
        .map(|(name, value)| {
            format!(", {name} {}", value.as_str().map_or(value.to_string(), str::to_owned))
        })
        .chain(measured.map(|(name, value)| format!(", {name} {value}")))
        .collect();
    let line = match solved {
        Some(Solved { depth, notation, .. }) => {
            let doubt = if proven { "" } else { " (not proven the fewest)" };
            format!(
                "{name}: solved in {}{doubt}{facts}: {notation}",
                about.depth_text(depth.into())
            )
        }
        None if exit == Exit::Incomplete => {
            format!("{name}: unknown within {max_states} states{facts}; raise --max-states")
        }
        None => format!("{name}: {word}{facts}"),
    };
    let note = reading.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
    (printable(&(line + &note)), exit)
}

/// The metrics that a puzzle has in a chapter of the designer's own.
fn measure(puzzle: &dyn AnyPuzzle, max_states: u64) -> std::result::Result<Metrics, String> {
    let mut chapter = authored_chapter(puzzle.about());
    chapter.requirements.max_states = max_states;
    let appraised = levelmill_memory::run(&Arc::default(), || puzzle.appraise(&chapter));
    let level = appraised.map_err(|stopped| stopped.to_string())?;
    level.map(|level| level.metrics).map_err(|failure| failure.detail)
}

fn invalid(args: &Args, reading: &AnyReading, cause: &str) -> String {
    let has_line = reading.line > 0 && !cause.starts_with("line ");
    let reason = if has_line { format!("line {}: {cause}", reading.line) } else { cause.into() };
    if !args.json {
        return printable(&format!("{}: invalid: {reason}", reading.name));
    }
    let mut facts = Map::from_iter([("reason".into(), reason.into())]);
    facts.extend((reading.line > 0).then(|| ("line".into(), reading.line.into())));
    to_text(&Answer { name: &reading.name, verdict: "invalid", facts, ..Answer::default() })
}
