//! A spec and its files, read and checked before anything is sent.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use levelmill_campaign::Campaign;
use levelmill_family::chapter::Defect;
use levelmill_kit::{
    limits,
    text::{count, printable},
};
use levelmill_planner::plan::{Files, Plan, alternatives_key};
use levelmill_proto::{SUBMIT_BYTES, SubmitRequest};
use levelmill_spec::Spec;
use levelmill_studio::diff::edition_notes;

use crate::{connection::Client, console, exit::Result, files, program::registry};

// Beside the files, a submission holds the spec and their names.
const _: () = assert!(limits::CAMPAIGN_BYTES + 2 * limits::SPEC_BYTES <= SUBMIT_BYTES);

#[derive(clap::Args)]
pub struct SpecArgs {
    /// The spec, a TOML file; `levelmill init` prints one to start from
    spec: PathBuf,
    /// In place of the spec's own seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this long, such as 45s or 2h; a hunt goes on until then
    #[arg(long, value_name = "DURATION", value_parser = time_limit)]
    time_limit: Option<Duration>,
}

fn time_limit(text: &str) -> std::result::Result<Duration, String> {
    const TEN_YEARS: Duration = Duration::from_secs(10 * 365 * 86_400);
    let limit = humantime::parse_duration(text)
        .map_err(|_| "write a number and its unit, such as 45s, 10m or 2h")?;
    Ok(limit.min(TEN_YEARS))
}

pub struct Submission {
    request: SubmitRequest,
    pub deadline: Option<Instant>,
    pub plan: Plan,
    /// The campaign files that the spec keeps and avoids.
    pub kept: Option<PathBuf>,
    pub avoided: Vec<PathBuf>,
}

impl Submission {
    pub fn read(args: &SpecArgs, sample: Option<u32>) -> Result<Self> {
        let deadline = args.time_limit.map(|limit| Instant::now() + limit);
        let (spec_path, bytes) =
            (args.spec.display().to_string(), files::read(&args.spec, limits::SPEC_BYTES)?);
        let beside = |path: &str| args.spec.parent().unwrap_or(Path::new("")).join(path);
        let campaign_at = |path: &str| files::campaign_path(&beside(path));
        let mut contents = Files::new();
        let mut room = limits::CAMPAIGN_BYTES;
        let mut spec = Spec::parse_with(&spec_path, &bytes, registry(), &mut |path| {
            let bytes = files::read_plainly(&beside(path), limits::SPEC_BYTES.min(room))?;
            room -= bytes.len();
            contents.insert(path.into(), bytes.clone());
            Ok(bytes)
        })?;
        spec.seed = args.seed.unwrap_or(spec.seed);
        let named = spec.files().map(|(chapter, key, path)| {
            let file = if chapter.is_some() { beside(path) } else { campaign_at(path) };
            (chapter, key, path.to_owned(), file)
        });
        let alternatives = spec.keep.iter().filter_map(|path| {
            Some((None, "keep", alternatives_key(path), files::alternatives_path(&beside(path))?))
        });
        for (chapter, key, path, file) in named.chain(alternatives) {
            let most = if chapter.is_some() { room.min(limits::FILE_BYTES) } else { room };
            let bytes = files::read_plainly(&file, most).map_err(|cause| {
                spec.places
                    .error(chapter, Defect::new(key, cause, "paths are relative to the spec"))
            })?;
            room -= bytes.len();
            contents.insert(path, bytes);
        }
        let mut plan = Plan::build(&spec, &contents, registry())?;
        announce_edition(&spec, &plan, &contents);
        sample.into_iter().for_each(|each| plan.sample(each));
        let files = contents.into_iter().collect();
        let request = SubmitRequest {
            spec_path,
            spec: bytes,
            files,
            seed: args.seed,
            time_limit_ms: None,
            sample,
            default_family: registry().default_name().into(),
        };
        Ok(Self {
            request,
            deadline,
            plan,
            kept: spec.keep.as_deref().map(campaign_at),
            avoided: spec.avoid.iter().map(|path| campaign_at(path)).collect(),
        })
    }

    pub fn time_left_ms(&self) -> Option<u64> {
        let left = self.deadline?.saturating_duration_since(Instant::now());
        Some(left.as_nanos().div_ceil(1_000_000) as u64)
    }

    /// Returns the job's id. Sending it again joins the same job, with the time that is left.
    pub async fn send(&self, client: &Client, patience: Duration) -> Result<String> {
        let submit = client.call(patience, async |mut stub| {
            let time_limit_ms = self.time_left_ms();
            stub.submit(SubmitRequest { time_limit_ms, ..self.request.clone() }).await
        });
        Ok(submit.await.map_err(|status| client.failure(&status))?.into_inner().id)
    }
}

fn announce_edition(spec: &Spec, plan: &Plan, files: &Files) {
    let Some(path) = &spec.keep else { return plan.notes.iter().for_each(console::note) };
    let kept = printable(path);
    let unmatched = plan.rejected.iter().filter(|rejected| rejected.puzzle.is_none());
    for id in unmatched.map(|rejected| &rejected.id).filter(|id| spec.reject.contains(*id)) {
        console::note(format_args!("warning: {id} is rejected, but {kept} has no such level"));
    }
    let replaced = plan.slots.iter().filter(|slot| slot.replaces.is_some()).count();
    console::note(format_args!("Keeping {kept}, with {} to replace.", count(replaced, "level")));
    plan.notes.iter().for_each(console::note);
    if let Ok(old) = Campaign::parse(&files[path]) {
        edition_notes(&old, &plan.as_given(registry()).0).iter().for_each(console::note);
    }
}
