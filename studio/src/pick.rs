//! One level of a campaign, found by its number or id and made ready to play.

use std::sync::Arc;

use levelmill_campaign::{Campaign, CampaignChapter, Level};
use levelmill_kit::{limits, text::printable};
use levelmill_play::AnySession;
use levelmill_registry::{AnyPuzzle, Registry};

/// Fewer digits than this are no start of an id.
const SHORTEST_ID: usize = 4;

pub struct Pick<'a> {
    pub chapter: &'a CampaignChapter,
    pub level: &'a Level,
    pub puzzle: Arc<dyn AnyPuzzle>,
}

/// The position among the campaign's levels of the one with this number, id or start of an id.
pub fn find(campaign: &Campaign, name: &str) -> Result<usize, String> {
    let name = name.trim().to_ascii_lowercase();
    let levels = || campaign.levels().map(|(_, level)| level);
    let is_named = |level: &Level| level.id == name || name.parse() == Ok(level.number);
    if let Some(position) = levels().position(is_named) {
        return Ok(position);
    }
    let begins = |level: &Level| name.len() >= SHORTEST_ID && level.id.starts_with(&name);
    let shown = printable(&name);
    match (levels().position(begins), levels().filter(|level| begins(level)).count()) {
        (Some(position), 1) => Ok(position),
        (Some(_), _) => Err(format!("several ids begin with `{shown}`; give more of it")),
        _ if campaign.rejected.iter().any(|rejected| rejected.id == name) => {
            Err(format!("level `{shown}` was rejected, so the campaign does not have it"))
        }
        _ => Err(match levels().next().zip(levels().last()) {
            None => "the campaign has no levels".into(),
            Some((first, last)) => format!(
                "there is no level `{shown}`; give an id, or a number from {} to {}{}",
                first.number,
                last.number,
                if campaign.complete { "" } else { " that is no gap" }
            ),
        }),
    }
}

impl<'a> Pick<'a> {
    pub fn new(
        (chapter, level): (&'a CampaignChapter, &'a Level),
        registry: Registry,
    ) -> Result<Self, String> {
        let invalid = |cause: String| blame(level, &format!("its puzzle is invalid: {cause}"));
        Ok(Self { chapter, level, puzzle: registry.puzzle(&level.puzzle).map_err(invalid)? })
    }

    pub fn at(campaign: &'a Campaign, position: usize, registry: Registry) -> Result<Self, String> {
        Self::new(campaign.levels().nth(position).ok_or("the campaign has no levels")?, registry)
    }

    /// The largest map that the level's chapter allows.
    pub fn max_states(&self) -> u64 {
        let asked = self.chapter.requirements.as_ref().map(|asked| asked.max_states);
        asked.unwrap_or(self.puzzle.about().max_states).min(limits::STATES)
    }

    pub fn session(&self) -> Result<Box<dyn AnySession>, String> {
        self.puzzle
            .play()
            .session(self.level, self.max_states())
            .map_err(|cause| blame(self.level, &cause))
    }
}

fn blame(level: &Level, cause: &str) -> String {
    format!("level {}: {}", level.number, printable(cause))
}
