//! What a unit remembers of the boxes that it has mapped. A crowded box has few neighbours, and
//! the climb would otherwise map the same ones again and again.

use rustc_hash::FxHashMap;

use crate::puzzle::{Panel, Puzzle};

const MOST_REMEMBERED: usize = 100_000;

/// A hash of all that no move changes. It ignores the start and the order of the panels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

/// The greatest size and score of any map with one fingerprint.
#[derive(Clone, Copy)]
pub struct Record {
    pub states: u64,
    pub score: i64,
}

#[derive(Default)]
pub struct Memo(FxHashMap<Fingerprint, Record>);

impl Memo {
    pub fn recall(&self, fingerprint: Fingerprint) -> Option<Record> {
        self.0.get(&fingerprint).copied()
    }

    pub fn note(&mut self, fingerprint: Fingerprint, new: Record) {
        if self.0.len() >= MOST_REMEMBERED {
            self.0.clear();
        }
        let old = self.0.entry(fingerprint).or_insert(new);
        *old = Record { states: old.states.max(new.states), score: old.score.max(new.score) };
    }
}

fn mix(word: u64) -> u64 {
    let word = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (word ^ word >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Fingerprint {
    pub fn of(puzzle: &Puzzle) -> Self {
        let lane = |panel: &Panel| panel.form.axis as u8 * 8 + panel.lane;
        let mut stops_in_lane = [0u8; 16];
        for panel in &puzzle.panels {
            stops_in_lane[usize::from(lane(panel))] |= 1 << panel.stop;
        }
        let unpinned = |panel: &Panel| {
            let before = stops_in_lane[usize::from(lane(panel))] & ((1 << panel.stop) - 1);
            let (rank, form, groove) = (before.count_ones() as u8, panel.form, panel.groove);
            let parts =
                [lane(panel), rank, form.length, form.breadth, groove.first, groove.last, 0, 0];
            mix(u64::from_le_bytes(parts))
        };
        let whole = |panel: &Panel| {
            let pin = panel.pin.map(|pin| unpinned(&puzzle.panels[pin.key]) ^ u64::from(pin.ring));
            mix(unpinned(panel) ^ pin.map_or(0, mix))
        };
        Self(puzzle.panels.iter().map(whole).fold(mix(puzzle.walls.bits()), u64::wrapping_add))
    }
}
