//! The shape of a slot's endless stream of units: their budgets, and how far they may overlap.
//!
//! Units come in epochs. Those of one epoch draw their parents from the pool as it stood a fixed
//! number of epochs before, the lag, so that many epochs can run side by side.

use levelmill_family::{chapter::Requirements, search::LEAST_BUDGET};
use serde::{Deserialize, Serialize};

use crate::plan::Slot;

pub(crate) const HUNT_LAG: u32 = 4;
/// A slot's first units are the ones that count, and each more lineage among them costs a climb.
const SLOT_LAG: u32 = 2;
/// The most units that a hunt or a slot has under way, unless `hunt_width` says otherwise.
const WIDTH: u32 = 2_048;
/// A few CPU seconds, so that little is lost with a worker.
const SLOT_CEILING: u64 = 2_000;
const HUNT_CEILING: u64 = 1_500;
const LONGEST_DEFAULT: u64 = 120_000;
/// A unit is asked for no more candidates than typically take this much effort.
const BATCH_EFFORT: u64 = 500;
/// A unit of this effort is not worth splitting.
const SHORT_UNIT: u64 = 100;
const LARGEST_BATCH: u32 = 256;
/// Of a batch, this many are sent: the best, and others in case it is a lookalike.
const BEST_FEW: u32 = 3;
/// How many units, or fours of lookalikes, a slot goes through before each concession on looks.
const TRIES_A_CONCESSION: u32 = 6;
const HUNT_FINDS: u32 = 8;
/// The most candidates in one result.
pub(crate) const MOST_SENT: u32 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    hunt: bool,
    typical: u64,
    effort: Option<u64>,
    levels: u32,
    candidates: u32,
    width: u32,
}

/// What the units of one epoch have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub units: u32,
    pub budget: u64,
    pub wanted: u32,
    pub surplus: u32,
    #[serde(default)]
    pub concessions: u32,
}

impl Schedule {
    pub fn new(asked: &Requirements, slot: &Slot, typical: u64) -> Self {
        Self {
            hunt: slot.goal.hunt,
            typical: typical.clamp(1, LONGEST_DEFAULT),
            effort: slot.effort.or(asked.effort),
            levels: asked.levels,
            candidates: asked.candidates,
            width: asked.hunt_width.unwrap_or(WIDTH),
        }
    }

    /// The epoch that begins at a unit, once the units read have found this many candidates.
    /// Epochs grow with the search, so a long one can keep many threads busy.
    pub fn shape(self, start: u32, found: u32) -> Shape {
        let longest = (self.width / self.lag()).max(1);
        if self.hunt {
            // Stored hunts of earlier versions are read with these budgets too.
            let budget = (100 << (start / 3).min(8)).min(HUNT_CEILING);
            let (units, wanted) = ((start / 24).clamp(1, longest), self.levels.min(HUNT_FINDS));
            return Shape { units, budget, wanted, surplus: 0, concessions: 0 };
        }
        // A slot that reads on with enough candidates has met lookalikes. It asks for more each
        // time: of each unit if they are cheap, and else of more units.
        let retries = found.saturating_add(1).saturating_sub(self.candidates).min(WIDTH);
        let batch = self.batch();
        let wanted =
            (2 * retries).min(self.within(SHORT_UNIT)).clamp(batch.min(BEST_FEW), MOST_SENT);
        let surplus = batch.saturating_sub(wanted);
        let for_retries = (4 * retries / wanted).min(start.saturating_add(4));
        let for_candidates = self.candidates.div_ceil(batch).div_ceil(SLOT_LAG);
        // Cheap levels come of many short climbs, which lose nothing by being split. Dear ones come
        // of a few long climbs, which do.
        let first = (self.typical.pow(2) / 600).clamp(LEAST_BUDGET, 1_000);
        let grown = first * (32 + u64::from(start)) / 32;
        let for_batch = 2 * u64::from(wanted + surplus - 1) * self.typical.clamp(10, first);
        Shape {
            units: (start / 3).max(for_candidates).max(for_retries).min(longest),
            budget: (grown + for_batch).min(SLOT_CEILING),
            wanted,
            surplus,
            concessions: if retries == 0 {
                0
            } else {
                ((retries / 4 + start.min(WIDTH)) / TRIES_A_CONCESSION).min(2)
            },
        }
    }

    pub fn lag(self) -> u32 {
        if self.hunt { HUNT_LAG } else { SLOT_LAG }
    }

    /// How many candidates typically take this much effort.
    fn within(self, effort: u64) -> u32 {
        (effort / self.typical) as u32
    }

    fn batch(self) -> u32 {
        let share = (self.candidates / 4).max(self.within(SHORT_UNIT));
        share.min(self.within(BATCH_EFFORT)).min(self.candidates).clamp(1, LARGEST_BATCH)
    }

    /// How many candidates a slot holds once it has enough.
    pub fn held(self) -> u32 {
        self.candidates.div_ceil(self.batch()) * self.batch().min(BEST_FEW)
    }

    /// The sum of all budgets is at most this.
    pub fn effort(self) -> u64 {
        self.effort.unwrap_or(u64::MAX)
    }

    /// Units begin while the sum of the budgets before them is below this.
    pub fn limit(self, timed: bool, gaps_in_a_row: u32) -> u64 {
        match self.effort {
            Some(effort) => effort,
            None if self.hunt && timed => u64::MAX,
            None if self.hunt => 20_000 + 1_000 * u64::from(self.levels),
            None => {
                let one = (self.typical * 40).clamp(10_000, LONGEST_DEFAULT);
                let more = u64::from(self.candidates - 1) * self.typical.max(250) * 4;
                // A chapter that is out of reach should say so soon, however many levels it has.
                ((one + more) >> (2 * gaps_in_a_row.saturating_sub(1)).min(40)).max(1)
            }
        }
    }

    /// A guess at the effort that one unit takes.
    pub fn typical(self) -> u64 {
        self.typical * u64::from(self.batch())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLOT: Schedule = Schedule {
        hunt: false,
        typical: 100,
        effort: None,
        levels: 1,
        candidates: 1,
        width: WIDTH,
    };
    const HUNT: Schedule = Schedule { hunt: true, ..SLOT };

    #[test]
    fn a_longer_search_has_longer_epochs_up_to_its_width() {
        assert_eq!([0, 47, 480, 1 << 30].map(|at| HUNT.shape(at, 0).units), [1, 1, 20, 512]);
        assert_eq!(Schedule { width: 64, ..HUNT }.shape(1 << 30, 0).units, 16);
        assert_eq!([0, 5, 600].map(|at| SLOT.shape(at, 0).units), [1, 1, 200]);
        assert_eq!(SLOT.shape(u32::MAX, 0).budget, SLOT_CEILING);
    }

    #[test]
    fn cheap_candidates_come_in_batches_and_dear_ones_singly() {
        let asked = |typical, found| {
            let shape = Schedule { typical, candidates: 1_000, ..SLOT }.shape(0, found);
            (shape.units, shape.wanted, shape.surplus)
        };
        assert_eq!([asked(2, 0), asked(900, 0)], [(2, 3, 247), (500, 1, 0)]);
        assert_eq!(asked(2, 2_000), (4, 32, 218), "after lookalikes");
    }

    #[test]
    fn gaps_in_a_row_shorten_only_a_default_effort() {
        assert_eq!([0, 1, 2, 99].map(|gaps| SLOT.limit(false, gaps)), [10_000, 10_000, 2_500, 1]);
        assert_eq!(Schedule { effort: Some(7), ..SLOT }.limit(false, 99), 7);
        assert_eq!([HUNT.limit(false, 0), HUNT.limit(true, 0)], [21_000, u64::MAX]);
    }
}
