//! The shape of a slot's endless stream of units: their budgets, and how far they may overlap.

use levelmill_family::chapter::Requirements;

use crate::plan::Slot;

/// A few CPU seconds, so that little is lost with a worker.
const SLOT_CEILING: u64 = 2_000;
const HUNT_CEILING: u64 = 1_500;
const LONGEST_DEFAULT: u64 = 120_000;
/// How many candidates a unit is asked for, when many are wanted.
const BATCH: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    hunt: bool,
    typical: u64,
    effort: Option<u64>,
    levels: u32,
    candidates: u32,
}

impl Schedule {
    pub fn new(asked: &Requirements, slot: &Slot, typical: u64) -> Self {
        let (hunt, effort) = (slot.goal.hunt, slot.effort.or(asked.effort));
        Self { hunt, typical, effort, levels: asked.levels, candidates: asked.candidates }
    }

    /// The budget of a unit, given the sum of those before it.
    pub fn budget(self, index: u32, spent: u64) -> u64 {
        let full = if self.hunt {
            (100 << (index / 3).min(8)).min(HUNT_CEILING)
        } else {
            (self.typical.saturating_mul(2).clamp(100, 500) << index.min(8)).min(SLOT_CEILING)
        };
        full.min(self.effort.map_or(u64::MAX, |effort| effort.saturating_sub(spent)))
    }

    /// A slot whose first candidates were all lookalikes gets more with each unit.
    pub fn wanted(self, index: u32) -> u32 {
        if self.hunt {
            return self.levels.min(BATCH);
        }
        let beyond_plan = index.saturating_sub((self.candidates - 1) / BATCH);
        (1 << (beyond_plan / 2).min(5)).max(self.candidates.min(BATCH))
    }

    /// How many units must be read before this one's parent is chosen. The rest may run beside it.
    /// The overlap grows with the index, so a long search can keep any number of workers busy.
    pub fn horizon(self, index: u32) -> u32 {
        let overlap =
            if self.hunt { 3 + index / 8 } else { index / 4 + (self.candidates - 1) / BATCH };
        index.saturating_sub(overlap)
    }

    /// Units begin while the sum of the budgets before them is below this.
    pub fn limit(self, timed: bool, gaps_in_a_row: u32) -> u64 {
        match self.effort {
            Some(effort) => effort,
            None if self.hunt && timed => u64::MAX,
            None if self.hunt => 20_000 + 1_000 * u64::from(self.levels),
            None => {
                let one = self.typical.saturating_mul(40).clamp(10_000, LONGEST_DEFAULT);
                let more =
                    u64::from(self.candidates - 1) * self.typical.clamp(250, LONGEST_DEFAULT) * 4;
                // A chapter that is out of reach should say so soon, however many levels it has.
                ((one + more) >> (2 * gaps_in_a_row.saturating_sub(1)).min(40)).max(1)
            }
        }
    }

    /// A guess at the effort that one level takes.
    pub fn typical(self) -> u64 {
        self.typical.saturating_mul(self.candidates.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SLOT: Schedule =
        Schedule { hunt: false, typical: 100, effort: None, levels: 1, candidates: 1 };
    const HUNT: Schedule = Schedule { hunt: true, ..SLOT };

    #[test]
    fn budgets_double_to_a_ceiling_and_end_at_the_effort() {
        assert_eq!(
            [0, 1, 3, 4, 99].map(|index| SLOT.budget(index, 0)),
            [200, 400, 1_600, 2_000, 2_000]
        );
        let limited = Schedule { effort: Some(500), ..SLOT };
        assert_eq!([limited.budget(1, 200), limited.budget(2, 500)], [300, 0]);
    }

    #[test]
    fn a_longer_search_has_more_units_under_way() {
        assert_eq!([0, 3, 4, 400].map(|index| index - SLOT.horizon(index)), [0, 0, 1, 100]);
        assert_eq!([3, 8, 800].map(|index| index - HUNT.horizon(index)), [3, 4, 103]);
    }

    #[test]
    fn gaps_in_a_row_shorten_only_a_default_effort() {
        assert_eq!([0, 1, 2, 99].map(|gaps| SLOT.limit(false, gaps)), [10_000, 10_000, 2_500, 1]);
        assert_eq!(Schedule { effort: Some(7), ..SLOT }.limit(false, 99), 7);
        assert_eq!([HUNT.limit(false, 0), HUNT.limit(true, 0)], [21_000, u64::MAX]);
    }
}
