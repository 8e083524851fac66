//! What came of a play-test: how people did on each level, against its place in the ramp.

mod figures;
mod log;
mod table;

use std::collections::HashMap;

use levelmill_campaign::Campaign;
use levelmill_kit::{digest::Digest, text::printable};
use levelmill_registry::Registry;

pub use self::figures::Figures;
pub(crate) use self::table::COLUMNS;

/// Bytes in one log.
pub const LOG_BYTES: usize = 16 << 20;
pub(crate) const NOTE_CHARS: usize = 2_000;

#[derive(Default)]
pub struct Playtest {
    pub testers: usize,
    /// The levels that anybody played, in the campaign's order.
    pub levels: Vec<Figures>,
    /// A line for each log that cannot be used.
    pub refused: Vec<String>,
    /// A line for each that a later download of the same tester's replaces.
    pub outdated: Vec<String>,
}

/// The same for two campaigns that have the same levels in the same order.
pub(crate) fn edition(campaign: &Campaign) -> String {
    Digest::of(&Vec::from_iter(campaign.levels().map(|(_, level)| level.id.as_bytes()))).hex(16)
}

impl Playtest {
    /// Each log comes with its name, and is its bytes or why those cannot be read.
    pub fn of(
        campaign: &Campaign,
        logs: impl IntoIterator<Item = (String, Result<Vec<u8>, String>)>,
        registry: Registry,
    ) -> Self {
        let (mut playtest, mut latest) = (Self::default(), HashMap::new());
        let mut testers: Vec<(String, log::Tester)> = Vec::new();
        for (file, bytes) in logs {
            let read = |bytes: Vec<u8>| {
                log::read(&bytes, campaign, registry).map_err(|it| format!("{file}: {it}"))
            };
            let mut new = match bytes.and_then(read) {
                Ok(tester) => (file, tester),
                Err(cause) => {
                    playtest.refused.push(printable(&cause));
                    continue;
                }
            };
            let place = *latest.entry(new.1.name.clone()).or_insert(testers.len());
            let Some(known) = testers.get_mut(place) else {
                testers.push(new);
                continue;
            };
            let age = |tester: &log::Tester| (tester.revision, tester.attempts.len());
            if age(&new.1) >= age(&known.1) {
                std::mem::swap(known, &mut new);
            }
            playtest.outdated.push(printable(&format!(
                "{}: {} is the same tester's, and no older",
                new.0, known.0
            )));
        }
        let testers = Vec::from_iter(testers.into_iter().map(|(_, tester)| tester));
        Self { testers: testers.len(), levels: figures::of(campaign, &testers), ..playtest }
    }

    pub(crate) fn by_id(&self) -> HashMap<&str, &Figures> {
        self.levels.iter().map(|figures| (figures.id.as_str(), figures)).collect()
    }
}
