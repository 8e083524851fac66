use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressStyle};
use levelmill_campaign::{Alternatives, Campaign};
use levelmill_kit::{budget::CancelToken, text::count};
use levelmill_verify::{Finding, Scope, examine};
use serde_json::json;

use super::{MemoryArgs, ThreadArgs};
use crate::{
    console,
    exit::{Exit, Result},
    files,
    program::registry,
};

const TICK: Duration = Duration::from_millis(100);
/// How often progress is written where there is no terminal.
const NOTE_EVERY_SECONDS: u64 = 5;
const UNKNOWN_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// A campaign.json, or the folder that holds one
    campaign: PathBuf,
    /// Only replay every witness: the quick gate for a game's own CI
    #[arg(long)]
    replay_only: bool,
    /// Stop searching after this long, such as 90s or 10m; the levels left are "unknown"
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

pub fn run(args: &Args) -> Result {
    args.threads.apply()?;
    args.memory.apply();
    let campaign = files::read_campaign(&args.campaign)?;
    let alternatives = files::read_alternatives(&args.campaign, &campaign)?;
    let (levels, others) = (campaign.levels().count(), alternatives.levels().count());
    let scope = if args.replay_only { Scope::Replay } else { Scope::Everything };
    let (unknown, findings): (Vec<_>, Vec<_>) =
        follow(&campaign, &alternatives, scope, args.time_limit)
            .into_iter()
            .partition(Finding::is_unknown);

    let unproven = campaign.levels().filter(|(_, level)| !level.proven).count();
    let (exit, mut verdict) = match (findings.len(), scope) {
        (1.., _) => (Exit::CheckFailed, format!("{} found", count(findings.len(), "defect"))),
        (0, _) if !unknown.is_empty() => (Exit::Incomplete, "no defect so far".into()),
        (0, Scope::Replay) => (Exit::Done, "every witness replays".into()),
        (0, _) if !campaign.complete => {
            (Exit::Incomplete, "every promise holds, but the campaign has gaps".into())
        }
        (0, _) if unproven > 0 => (
            Exit::Done,
            format!("every promise holds; {unproven} have a witness but no proof of the fewest"),
        ),
        (0, _) => (Exit::Done, "every promise holds".into()),
    };
    if !unknown.is_empty() {
        verdict += &format!("; {} unknown", unknown.len());
    }
    if args.json {
        let (ok, complete) = (findings.is_empty() && unknown.is_empty(), campaign.complete);
        console::say(json!({
            "ok": ok, "complete": complete, "levels": levels, "alternatives": others,
            "unproven": unproven, "failures": findings, "unknown": unknown,
        }))?;
    } else {
        let mut shown = findings.iter().chain(unknown.iter().take(UNKNOWN_SHOWN));
        shown.try_for_each(|finding| console::say(finding).map(drop))?;
        let more = if others > 0 {
            format!(" and {}", count(others, "alternative"))
        } else {
            String::new()
        };
        console::say(format_args!("{}{more}: {verdict}", count(levels, "level")))?;
    }
    Ok(exit)
}

/// Verifies, while another thread shows progress and keeps the time.
fn follow(
    campaign: &Campaign,
    alternatives: &Alternatives,
    scope: Scope,
    time_limit: Option<Duration>,
) -> Vec<Finding> {
    let levels = campaign.levels().count() + alternatives.levels().count();
    let style = ProgressStyle::with_template("{spinner} {wide_bar} {pos}/{len} levels, {elapsed}");
    let bar = &ProgressBar::new(levels as u64).with_style(style.expect("the template is valid"));
    let token = &Arc::new(CancelToken::default());
    let (running, ended) = mpsc::channel::<()>();
    let findings = thread::scope(|threads| {
        threads.spawn(move || {
            let mut note_at = NOTE_EVERY_SECONDS;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                bar.tick();
                if time_limit.is_some_and(|limit| bar.elapsed() >= limit) {
                    token.cancel();
                }
                let seconds = bar.elapsed().as_secs();
                if bar.is_hidden() && seconds >= note_at {
                    note_at = seconds + NOTE_EVERY_SECONDS;
                    let (done, all) = (bar.position(), count(levels, "level"));
                    console::note(format_args!("{seconds}s: checked {done} of {all}"));
                }
            }
        });
        let _running = running;
        examine(campaign, alternatives, registry(), scope, token, &|| bar.inc(1)).0
    });
    bar.finish_and_clear();
    findings
}
