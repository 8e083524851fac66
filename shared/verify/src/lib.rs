//! Proving every promise of a campaign from its file alone.
//!
//! This crate is internal to levelmill and has no stable interface.

mod alternatives;
mod level;
mod proof;
mod room;
mod sequence;
mod standards;

use std::sync::Arc;

use levelmill_campaign::{Alternatives, Campaign, CampaignChapter, Level};
use levelmill_kit::{budget::CancelToken, text::printable};
use levelmill_memory::Stopped;
use levelmill_registry::Registry;
use levelmill_spec::ramp_defects;
use rayon::prelude::*;
use serde::Serialize;

pub use self::{
    level::{Examined, confirm_depth, meets},
    proof::ProofRequest,
    room::{Ramp, Rung, rooms},
    standards::Standards,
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
    /// It is about one of the level's alternatives, whose id this is.
    #[serde(rename = "alternative", skip_serializing_if = "std::ops::Not::not")]
    pub is_alternative: bool,
    /// Counted from 1.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub at_move: Option<usize>,
    pub detail: String,
}

impl Finding {
    fn new(kind: &'static str, detail: impl Into<String>) -> Self {
        let (chapter, level, id, is_alternative, at_move) = Default::default();
        Self { kind, chapter, level, id, is_alternative, at_move, detail: detail.into() }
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
        let noun = if self.is_alternative { "an alternative to level" } else { "level" };
        place.extend(
            self.level.zip(self.id.as_ref()).map(|(number, id)| format!("{noun} {number} ({id})")),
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
    examine(campaign, &Alternatives::none(campaign), registry, scope, &Arc::default(), tick).0
}

/// The findings, and what was learnt of each level and then of each alternative. Once the token is
/// cancelled, whatever takes a search is unknown.
pub fn examine(
    campaign: &Campaign,
    alternatives: &Alternatives,
    registry: Registry,
    scope: Scope,
    token: &Arc<CancelToken>,
    tick: &(dyn Fn() + Sync),
) -> (Vec<Finding>, Vec<Examined>) {
    let mut findings = Vec::new();
    let chapters: Vec<_> = match scope {
        Scope::Replay => campaign.chapters.iter().map(|_| None).collect(),
        Scope::Everything => sound_chapters(campaign, registry, &mut findings),
    };
    let alternatives = alternatives::by_chapter(campaign, alternatives, &mut findings);
    let own = campaign.chapters.iter().enumerate().flat_map(|(position, written)| {
        written.levels.iter().map(move |level| (position, level, false))
    });
    let levels: Vec<_> =
        own.chain(alternatives.iter().map(|&(position, level)| (position, level, true))).collect();
    let (own, examined): (Vec<_>, Vec<_>) = levels
        .par_iter()
        .map(|&(position, level, is_alternative)| {
            let written = &campaign.chapters[position];
            let asked = chapters[position].as_ref().map(|asked| asked.for_level(level));
            let (findings, examined) =
                level::examine(level, &written.family, asked, registry, scope, token);
            tick();
            let place =
                |found: Finding| Finding { is_alternative, ..found.in_level(written, level) };
            (Vec::from_iter(findings.into_iter().map(place)), examined)
        })
        .unzip();
    findings.extend(own.into_iter().flatten());
    if scope == Scope::Everything {
        let (of_levels, of_alternatives) = examined.split_at(levels.len() - alternatives.len());
        findings.extend(sequence::examine(campaign, &chapters, of_levels, registry, token));
        findings.extend(alternatives::examine(campaign, of_levels, &alternatives, of_alternatives));
    }
    findings.sort_by_key(|finding| finding.level);
    (findings, examined)
}

/// The chapters whose requirements a spec could have given.
fn sound_chapters(
    campaign: &Campaign,
    registry: Registry,
    findings: &mut Vec<Finding>,
) -> Vec<Option<Standards>> {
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
    chapters.into_iter().map(|chapter| Some(Standards::of(chapter?, registry))).collect()
}
