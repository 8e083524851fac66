//! A campaign as a row of slots: its levels, and the gaps between them.

use levelmill_campaign::{Campaign, CampaignChapter, Level};
use levelmill_family::search::DEPTH;

/// A chapter, and where it stands in its campaign.
pub struct Section<'a> {
    /// Counted from 1.
    pub position: usize,
    pub chapter: &'a CampaignChapter,
    pub entries: Vec<Entry<'a>>,
}

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Level(&'a Level),
    /// Slots in a row that have no level.
    Gap {
        first: u64,
        count: u64,
    },
}

impl<'a> Entry<'a> {
    /// That of its first slot.
    pub fn number(self) -> u64 {
        match self {
            Self::Level(level) => level.number.into(),
            Self::Gap { first, .. } => first,
        }
    }

    pub fn level(self) -> Option<&'a Level> {
        if let Self::Level(level) = self { Some(level) } else { None }
    }

    pub fn slots(self) -> u64 {
        match self {
            Self::Level(_) => 1,
            Self::Gap { count, .. } => count,
        }
    }
}

impl<'a> Section<'a> {
    pub fn slots(&self) -> u64 {
        self.entries.iter().map(|entry| entry.slots()).sum()
    }

    pub fn missing(&self) -> u64 {
        self.slots() - self.chapter.levels.len() as u64
    }

    pub fn track(&self) -> &'a str {
        track(self.chapter)
    }

    /// The metric that its track rises in.
    pub fn order_by(&self) -> &'a str {
        self.chapter.requirements.as_ref().map_or(DEPTH, |asked| &asked.order_by)
    }
}

pub fn track(chapter: &CampaignChapter) -> &str {
    chapter.requirements.as_ref().map_or(&chapter.family, |asked| &asked.track)
}

/// The file is not trusted: whatever its numbers say, a chapter's gaps only fill it up to its size.
pub fn outline(campaign: &Campaign) -> Vec<Section<'_>> {
    let mut next = 1;
    let mut sections = Vec::new();
    for (chapter, position) in campaign.chapters.iter().zip(1..) {
        let mut missing = u64::from(chapter.slots()).saturating_sub(chapter.levels.len() as u64);
        let mut entries = Vec::with_capacity(chapter.levels.len());
        for level in chapter.levels.iter().map(Some).chain([None]) {
            let skipped = |level: &Level| u64::from(level.number).saturating_sub(next);
            let count = level.map_or(missing, skipped).min(missing);
            if count > 0 {
                entries.push(Entry::Gap { first: next, count });
            }
            entries.extend(level.map(Entry::Level));
            missing -= count;
            next += count + u64::from(level.is_some());
        }
        sections.push(Section { position, chapter, entries });
    }
    sections
}
