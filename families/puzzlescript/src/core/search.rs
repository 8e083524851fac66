//! Breadth first over key presses. Of the shortest solutions it takes one with the fewest changes.

use levelmill_kit::{verdict::Verdict, watch};

use super::{
    machine::{Machine, Outcome},
    program::Program,
    table::Table,
};
use crate::language::{Board, Motion};

/// The work between two pulses.
const PULSE_BITS: u32 = 18;
/// What storing a state costs, in operations on planes.
const STATE_WORK: u64 = 25;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub states: u64,
    /// A level that is deeper counts as unsolvable.
    pub depth: u32,
    pub work: u64,
    /// Goes on to the end of the map.
    pub maps: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    pub depth: u32,
    /// The turns in which more happens than that the player goes elsewhere.
    pub changes: u32,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict<Solution>,
    /// Those that are nearer than the win, or all that were found.
    pub states: u64,
    /// The most presses that a state of the map takes, if all of it was seen.
    pub farthest: Option<u32>,
    pub work: u64,
}

/// How a state was reached, with the fewest changes that its depth allows.
#[derive(Clone, Copy)]
struct Way {
    from: u32,
    changes: u32,
    key: Motion,
}

pub struct Search<const N: usize> {
    pub machine: Machine<N>,
    table: Table,
    ways: Vec<Way>,
    /// The first state of each depth.
    depths: Vec<usize>,
    state: Vec<[u64; N]>,
    win: Option<Way>,
}

/// A [`Search`] of any width.
pub trait AnySearch {
    /// From the level's start, or from a later board with its checkpoint.
    fn run(
        &mut self,
        program: &Program,
        level: &Board,
        from: Option<[&Board; 2]>,
        limits: Limits,
    ) -> Report;
    /// The solution that the last run found.
    fn keys(&self) -> Vec<Motion>;
    /// For each of its presses, which keys lead on to a shortest solution.
    fn right_keys(&mut self, program: &Program) -> Vec<[bool; 5]>;
}

impl<const N: usize> Default for Search<N> {
    fn default() -> Self {
        let (ways, depths, state) = Default::default();
        Self { machine: Machine::new(), table: Table::default(), ways, depths, state, win: None }
    }
}

impl<const N: usize> Search<N> {
    #[inline]
    fn enter(&mut self, number: usize) {
        self.table.read(number, self.state.as_flattened_mut());
        self.machine.enter(&self.state);
    }

    #[inline]
    fn find(&mut self, adds: bool) -> Option<usize> {
        self.table.find(self.machine.planes[..self.state.len()].as_flattened(), adds)
    }

    /// Tries every key in the states of one depth. Returns false if that was cut short.
    fn expand(
        &mut self,
        program: &Program,
        layer: std::ops::Range<usize>,
        limits: Limits,
        is_last: bool,
    ) -> bool {
        let may_win = self.win.is_none();
        let mut is_whole = true;
        for number in layer.clone() {
            let (work, so_far) = (self.machine.work, self.ways[number].changes);
            self.enter(number);
            for &key in program.keys {
                let outcome = self.machine.press(program, &self.state, key);
                let way = |search: &Self| {
                    let changes =
                        so_far + u32::from(search.machine.has_news(program, &search.state));
                    Way { from: number as u32, changes, key }
                };
                match outcome {
                    Outcome::TooLong => return false,
                    Outcome::Won if may_win => {
                        let ways = self.win.into_iter().chain([way(self)]);
                        self.win = ways.min_by_key(|way| way.changes);
                    }
                    Outcome::Changed
                        if is_whole && !is_last && (self.win.is_none() || limits.maps) =>
                    {
                        self.machine.work += STATE_WORK;
                        let next = self.find(true).unwrap_or(0);
                        if next == self.ways.len() {
                            self.ways.push(way(self));
                            // A win at this depth still counts, whatever the order of the states.
                            is_whole = (next as u64) < limits.states;
                        } else if next >= layer.end && self.ways[next].changes > so_far {
                            let way = way(self);
                            if way.changes < self.ways[next].changes {
                                self.ways[next] = way;
                            }
                        }
                    }
                    _ => {}
                }
            }
            if (work ^ self.machine.work) >> PULSE_BITS != 0 {
                watch::pulse();
            }
        }
        is_whole || (self.win.is_some() && !limits.maps)
    }

    fn flood(
        &mut self,
        program: &Program,
        limits: Limits,
    ) -> (Verdict<Solution>, usize, Option<u32>) {
        self.state.clear();
        self.state.extend_from_slice(&self.machine.planes[..program.layout.state]);
        self.table.restart(self.state.as_flattened());
        self.ways.push(Way { from: 0, changes: 0, key: Motion::Action });
        let (mut layer, mut solution) = (0..1, None);
        for depth in 1.. {
            self.depths.push(layer.start);
            let is_whole = self.expand(program, layer.clone(), limits, depth >= limits.depth);
            let is_sure = is_whole || !self.machine.is_spent();
            solution = solution
                .or(self.win.filter(|_| is_sure).map(|it| Solution { depth, changes: it.changes }));
            match solution {
                Some(found) if !limits.maps => {
                    self.depths.push(layer.end);
                    return (Verdict::Solved(found), layer.end, None);
                }
                _ if !is_whole => break,
                _ if self.table.len() == layer.end => {
                    let verdict = solution.map_or(Verdict::Unsolvable, Verdict::Solved);
                    return (verdict, layer.end, Some(depth - 1));
                }
                _ => layer = layer.end..self.table.len(),
            }
        }
        (solution.map_or(Verdict::Unknown, Verdict::Solved), self.table.len(), None)
    }

    /// The ways of the solution, from the last.
    fn backwards(&self) -> impl Iterator<Item = Way> {
        std::iter::successors(self.win, |way| (way.from > 0).then(|| self.ways[way.from as usize]))
    }
}

impl<const N: usize> AnySearch for Search<N> {
    fn run(
        &mut self,
        program: &Program,
        level: &Board,
        from: Option<[&Board; 2]>,
        limits: Limits,
    ) -> Report {
        (self.machine.work, self.machine.work_limit) = (0, limits.work / Machine::<N>::WEIGHT);
        self.machine.load(program, level);
        self.ways.clear();
        self.depths.clear();
        self.win = None;
        from.into_iter().for_each(|boards| self.machine.resume(program, boards));
        let start = if from.is_some() { Outcome::Changed } else { self.machine.start(program) };
        let (verdict, states, farthest) = match start {
            Outcome::Changed | Outcome::Nothing => self.flood(program, limits),
            Outcome::Won => (Verdict::Solved(Solution { depth: 0, changes: 0 }), 0, Some(0)),
            Outcome::Endless => (Verdict::Unsolvable, 1, Some(0)),
            Outcome::TooLong => (Verdict::Unknown, 0, None),
        };
        let work = self.machine.work * Machine::<N>::WEIGHT + 4 * level.slots.len() as u64;
        Report { verdict, states: states as u64, farthest, work }
    }

    fn keys(&self) -> Vec<Motion> {
        let mut keys = Vec::from_iter(self.backwards().map(|way| way.key));
        keys.reverse();
        keys
    }

    fn right_keys(&mut self, program: &Program) -> Vec<[bool; 5]> {
        self.machine.work_limit = u64::MAX;
        let mut right = vec![[false; 5]; self.table.len()];
        for depth in (1..self.depths.len()).rev() {
            let end = self.depths[depth];
            for number in self.depths[depth - 1]..end {
                watch::pulse_at(number);
                self.enter(number);
                for &key in program.keys {
                    right[number][key as usize] =
                        match self.machine.press(program, &self.state, key) {
                            Outcome::Won => true,
                            Outcome::Changed => self
                                .find(false)
                                .is_some_and(|it| it >= end && right[it].contains(&true)),
                            _ => false,
                        };
                }
            }
        }
        let mut along = Vec::from_iter(self.backwards().map(|way| right[way.from as usize]));
        along.reverse();
        along
    }
}
