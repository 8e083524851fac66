//! Proving every promise of a campaign from its file alone.
//!
//! This crate is internal to levelmill and has no stable interface.

mod level;
mod proof;
mod sequence;

use std::sync::Arc;

use levelmill_campaign::{Campaign, CampaignChapter, Level};
use levelmill_family::chapter::Chapter;
use levelmill_kit::{budget::CancelToken, text::printable};
use levelmill_memory::Stopped;
use levelmill_registry::Registry;
use levelmill_spec::ramp_defects;
use rayon::prelude::*;
use serde::Serialize;

pub use self::{
    level::{Examined, confirm_depth},
    proof::ProofRequest,
};

const UNKNOWN: &str = "unknown";

/// One promise that is broken, or that could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chapter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Counted from 1.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub at_move: Option<usize>,
    pub detail: String,
}

impl Finding {
    fn new(kind: &'static str, detail: impl Into<String>) -> Self {
        Self { kind, chapter: None, level: None, id: None, at_move: None, detail: detail.into() }
    }

    fn unknown(stopped: Stopped) -> Self {
        Self::new(UNKNOWN, stopped.to_string())
    }

    /// Whether a search was stopped, which shows no defect.
    pub fn is_unknown(&self) -> bool {
        self.kind == UNKNOWN
    }

    fn in_chapter(self, chapter: &CampaignChapter) -> Self {
        Self { chapter: Some(chapter.name.clone()), ..self }
    }

    fn in_level(self, chapter: &CampaignChapter, level: &Level) -> Self {
        Self { level: Some(level.number), id: Some(level.id.clone()), ..self.in_chapter(chapter) }
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut place = Vec::new();
        place.extend(
            self.level.zip(self.id.as_ref()).map(|(number, id)| format!("level {number} ({id})")),
        );
        place.extend(self.chapter.as_ref().map(|name| format!("chapter \"{name}\"")));
        place.extend(self.at_move.map(|at| format!("move {at}")));
        let place = if place.is_empty() { "the campaign".into() } else { place.join(", ") };
        f.write_str(&printable(&format!("{place}: {}: {}", self.kind, self.detail)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// Only that every witness replays, in the moves that its level states.
    Replay,
    Everything,
}

/// Every defect of a campaign, in the order of its levels. `tick` is called once for each level.
pub fn verify(
    campaign: &Campaign,
    registry: Registry,
    scope: Scope,
    tick: &(dyn Fn() + Sync),
) -> Vec<Finding> {
    examine(campaign, registry, scope, &Arc::default(), tick).0
}

/// The findings, and what was learnt of each level on the way. Once the token is cancelled, whatever
/// takes a search is unknown.
pub fn examine(
    campaign: &Campaign,
    registry: Registry,
    scope: Scope,
    token: &Arc<CancelToken>,
    tick: &(dyn Fn() + Sync),
) -> (Vec<Finding>, Vec<Examined>) {
    let mut findings = Vec::new();
    let chapters: Vec<_> = match scope {
        Scope::Replay => vec![None; campaign.chapters.len()],
        Scope::Everything => sound_chapters(campaign, registry, &mut findings),
    };
    let levels: Vec<_> = (campaign.chapters.iter().zip(&chapters))
        .flat_map(|(written, asked)| {
            written.levels.iter().map(move |level| (written, asked.as_ref(), level))
        })
        .collect();
    let (own, examined): (Vec<_>, Vec<_>) = levels
        .par_iter()
        .map(|&(written, asked, level)| {
            let (findings, examined) =
                level::examine(level, &written.family, asked, registry, scope, token);
            tick();
            (
                findings
                    .into_iter()
                    .map(|found| found.in_level(written, level))
                    .collect::<Vec<_>>(),
                examined,
            )
        })
        .unzip();
    findings.extend(own.into_iter().flatten());
    if scope == Scope::Everything {
        findings.extend(sequence::examine(campaign, &chapters, &examined, registry, token));
    }
    findings.sort_by_key(|finding| finding.level);
    (findings, examined)
}

/// The chapters whose requirements a spec could have given.
fn sound_chapters(
    campaign: &Campaign,
    registry: Registry,
    findings: &mut Vec<Finding>,
) -> Vec<Option<Chapter>> {
    let mut chapters = Vec::new();
    for written in &campaign.chapters {
        let resolved = match written.chapter() {
            Some(mut chapter) => (registry.resolve(&mut chapter).map(|()| chapter))
                .map_err(|defects| defects.into_iter().map(|defect| defect.cause).collect()),
            None => Err(vec!["the chapter does not say what it requires".to_owned()]),
        };
        let causes = resolved.as_ref().err().into_iter().flatten();
        findings.extend(causes.map(|cause| Finding::new("requirement", cause).in_chapter(written)));
        chapters.push(resolved.ok());
    }
    if let Some(all) = chapters.iter().cloned().collect::<Option<Vec<_>>>() {
        for (position, defect) in ramp_defects(&all) {
            findings
                .push(Finding::new("ramp", defect.cause).in_chapter(&campaign.chapters[position]));
        }
    }
    if campaign.chapters.is_empty() {
        findings.push(Finding::new("completeness", "it has no chapter"));
    }
    chapters
}
