use std::path::PathBuf;

use indicatif::ProgressBar;
use levelmill_kit::text::count;
use levelmill_verify::{Scope, verify};
use serde_json::json;

use super::ThreadArgs;
use crate::{
    console,
    exit::{Exit, Result},
    files,
    program::registry,
};

#[derive(clap::Args)]
pub struct Args {
    /// A campaign.json, or the folder that holds one
    campaign: PathBuf,
    /// Only replay every witness: the quick gate for a game's own CI
    #[arg(long)]
    replay_only: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args) -> Result {
    args.threads.apply()?;
    let campaign = files::read_campaign(&args.campaign)?;
    let levels = campaign.levels().count();
    let scope = if args.replay_only { Scope::Replay } else { Scope::Everything };
    let bar = ProgressBar::new(levels as u64);
    let findings = verify(&campaign, registry(), scope, &|| bar.inc(1));
    bar.finish_and_clear();

    let unproven = campaign.levels().filter(|(_, level)| !level.proven).count();
    let (exit, verdict) = match (findings.len(), scope) {
        (1.., _) => (Exit::CheckFailed, format!("{} found", count(findings.len(), "defect"))),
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
    if args.json {
        let (ok, complete) = (findings.is_empty(), campaign.complete);
        console::say(
            json!({"ok": ok, "complete": complete, "levels": levels, "unproven": unproven, "failures": findings}),
        )?;
    } else {
        findings.iter().try_for_each(|finding| console::say(finding).map(drop))?;
        console::say(format_args!("{}: {verdict}", count(levels, "level")))?;
    }
    Ok(exit)
}
