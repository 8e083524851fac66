//! The file of runners-up beside a campaign.

use levelmill_kit::{json::leniently, text};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{Campaign, FORMAT, Level, bounds, layout};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternatives {
    pub format: u32,
    /// That of the campaign that they belong to.
    pub spec: String,
    /// Only those that have any.
    pub chapters: Vec<AlternativeChapter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AlternativeChapter {
    pub name: String,
    /// Each has the number of the slot that it could take.
    pub levels: Vec<Level>,
}

impl Alternatives {
    pub const FILE: &str = "alternatives.json";

    pub fn none(campaign: &Campaign) -> Self {
        Self { format: FORMAT, spec: campaign.spec.clone(), chapters: Vec::new() }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        leniently(&text::decode(bytes)?, Self::parse_as_written)
    }

    fn parse_as_written(text: &str) -> Result<Self, String> {
        let unreadable = |error: serde_json::Error| {
            let cause = text::printable(&text::shortened(&error.to_string()));
            format!("it is no file of alternatives: {cause}")
        };
        serde_json::from_str::<IgnoredAny>(text).map_err(unreadable)?;
        bounds::check(text)?;
        let alternatives: Self = serde_json::from_str(text).map_err(unreadable)?;
        match alternatives.format {
            FORMAT => Ok(alternatives),
            other => Err(format!(
                "it has format {other}, and this levelmill reads format {FORMAT}; upgrade levelmill"
            )),
        }
    }

    /// These, unless they are left over from another campaign in the same folder.
    pub fn of(self, campaign: &Campaign) -> Self {
        if self.spec == campaign.spec { self } else { Self::none(campaign) }
    }

    /// Nothing if there are none.
    pub fn to_bytes(&self) -> Vec<u8> {
        if self.chapters.is_empty() { Vec::new() } else { layout::to_bytes(self) }
    }

    pub fn levels(&self) -> impl Iterator<Item = &Level> {
        self.chapters.iter().flat_map(|chapter| &chapter.levels)
    }
}
