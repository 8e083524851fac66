//! The fast engine: rules compiled to operations on bitboards, and the search over them. Once its
//! memory has grown to a level, it allocates nothing.

mod apply;
mod bits;
mod compile;
mod machine;
mod matches;
mod movement;
mod program;
mod reach;
mod search;
mod table;

use levelmill_kit::budget::Budget;

use self::search::{AnySearch, Search};
#[cfg(test)]
pub use self::{
    bits::Bits,
    machine::{Machine, Outcome},
};
pub use self::{
    program::Program,
    reach::Reach,
    search::{Limits, Report, Solution},
};
use crate::language::{Board, MOST_CELLS, Motion};

/// The operations on planes that a search may take for each state that it may have. Rules that are
/// slower than that leave it fewer.
const WORK_PER_STATE: u64 = 20_000;
const WORK_PER_TICK: u64 = 7;

impl Limits {
    pub fn within(states: u64) -> Self {
        let work = states.saturating_mul(WORK_PER_STATE).saturating_add(machine::MOST_WORK);
        Self { states, depth: u32::MAX, work, maps: false }
    }
}

impl Report {
    pub fn ticks(&self) -> u64 {
        self.work / WORK_PER_TICK
    }
}

/// Searches boards of any size, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Solver {
    /// With its number of words.
    search: Option<(usize, Box<dyn AnySearch>)>,
}

impl Solver {
    fn for_board(&mut self, board: &Board) -> &mut dyn AnySearch {
        fn of<const N: usize>() -> Box<dyn AnySearch> {
            Box::new(Search::<N>::default())
        }
        // Each width is a copy of the core, which a page would have to download.
        let (words, new): (_, fn() -> _) = match (board.width * board.height).div_ceil(64) {
            #[cfg(not(target_family = "wasm"))]
            1 => (1, of::<1>),
            #[cfg(not(target_family = "wasm"))]
            2 => (2, of::<2>),
            #[cfg(not(target_family = "wasm"))]
            3 => (3, of::<3>),
            ..=4 => (4, of::<4>),
            #[cfg(not(target_family = "wasm"))]
            5..=6 => (6, of::<6>),
            #[cfg(not(target_family = "wasm"))]
            7..=16 => (16, of::<16>),
            _ => (MOST_CELLS / 64, of::<{ MOST_CELLS / 64 }>),
        };
        self.search.take_if(|(had, _)| *had != words);
        &mut *self.search.get_or_insert_with(|| (words, new())).1
    }

    pub fn solve(
        &mut self,
        program: &Program,
        level: &Board,
        limits: Limits,
        budget: &mut Budget,
    ) -> Report {
        let report = self.for_board(level).run(program, level, None, limits);
        budget.charge(report.ticks());
        report
    }

    /// From a later board of the level, and its checkpoint.
    pub fn resume(
        &mut self,
        program: &Program,
        level: &Board,
        boards: [&Board; 2],
        limits: Limits,
    ) -> Report {
        self.for_board(level).run(program, level, Some(boards), limits)
    }

    /// The solution that was last found.
    pub fn keys(&self) -> Vec<Motion> {
        self.search.as_ref().map(|(_, search)| search.keys()).unwrap_or_default()
    }

    /// For each of its presses, which keys lead on to a shortest solution.
    pub fn right_keys(&mut self, program: &Program) -> Vec<[bool; 5]> {
        self.search.as_mut().map(|(_, search)| search.right_keys(program)).unwrap_or_default()
    }
}
