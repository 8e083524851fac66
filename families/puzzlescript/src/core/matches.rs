//! Applying a rule match by match, in the language's order, where one match can spoil another.

use levelmill_kit::grid::Direction;

use super::{
    apply::Starts,
    bits::Bits,
    machine::Machine,
    program::{Cell, Rule},
};

/// The first cell of each run of a pattern.
type Match = [u16; 3];

/// Scratch memory, kept from rule to rule.
#[derive(Default)]
pub struct Matches {
    found: Vec<Match>,
    /// For each pattern, where its matches begin and end in `found`, and the one whose turn it is.
    dials: Vec<[usize; 3]>,
}

impl<const N: usize> Machine<N> {
    #[inline(never)]
    pub(super) fn apply_in_turn(&mut self, rule: &Rule) -> bool {
        let mut matches = std::mem::take(&mut self.matches);
        let has_changed = self.list(rule, &mut matches) && self.go_through(rule, &mut matches);
        self.matches = matches;
        has_changed
    }

    /// Returns whether every pattern has a match.
    fn list(&mut self, rule: &Rule, Matches { found, dials }: &mut Matches) -> bool {
        found.clear();
        dials.clear();
        for runs in &rule.patterns {
            let (first, mut starts) = (found.len(), [[0; N]; 3]);
            runs.iter().zip(&mut starts).for_each(|(run, it)| *it = self.starts(run, rule));
            for cell in starts[0].cells() {
                self.extend([cell as u16, 0, 0], 1, runs, &starts, rule, found);
            }
            // With one pattern, matches in different rows cannot meet.
            if rule.patterns.len() > 1
                && matches!(rule.direction, Direction::Left | Direction::Right)
            {
                let height = self.frame.height as u16;
                found[first..].sort_by_key(|it| it[0] % height);
            }
            if found.len() == first {
                return false;
            }
            dials.push([first, found.len(), first]);
        }
        self.commands.add(rule.commands);
        self.summary |= rule.fills;
        rule.writes
    }

    /// Adds every match that goes on from the runs which are `done`, the nearest first.
    fn extend(
        &mut self,
        mut so_far: Match,
        done: usize,
        runs: &[Vec<Cell>],
        starts: &Starts<N>,
        rule: &Rule,
        found: &mut Vec<Match>,
    ) {
        if done == runs.len() {
            return found.push(so_far);
        }
        let span = self.frame.stride(rule.direction) * (runs[done - 1].len() as isize - 1);
        let mut cell = usize::from(so_far[done - 1]).wrapping_add_signed(span);
        while let Some(next) = self.frame.beside(cell, rule.direction).filter(|_| !self.is_spent())
        {
            (cell, self.work) = (next, self.work + 2);
            if starts[done].has(cell) {
                so_far[done] = cell as u16;
                self.extend(so_far, done + 1, runs, starts, rule, found);
            }
        }
    }

    fn go_through(&mut self, rule: &Rule, Matches { found, dials }: &mut Matches) -> bool {
        let (stride, mut has_changed, mut is_first) =
            (self.frame.stride(rule.direction), false, true);
        loop {
            self.work += rule.cost;
            let mut each = |visit: fn(&mut Self, &Cell, usize, &Rule, &mut bool) -> bool| {
                rule.patterns.iter().zip(&*dials).all(|(runs, dial)| {
                    runs.iter().zip(found[dial[2]]).all(|(run, first)| {
                        let place = |at: usize| {
                            usize::from(first).wrapping_add_signed(at as isize * stride)
                        };
                        (0..run.len())
                            .all(|at| visit(self, &run[at], place(at), rule, &mut has_changed))
                    })
                })
            };
            if std::mem::take(&mut is_first)
                || each(|machine, cell, at, _, _| machine.fits(cell, at))
            {
                each(|machine, cell, at, rule, has_changed| {
                    *has_changed |= machine.replace(cell, at, rule.rigid);
                    true
                });
            }
            let next = dials.iter().position(|&[_, end, at]| at + 1 < end);
            let Some(next) = next.filter(|_| !self.is_spent()) else { return has_changed };
            dials[..next].iter_mut().for_each(|dial| dial[2] = dial[0]);
            dials[next][2] += 1;
        }
    }

    #[inline]
    fn fits(&self, cell: &Cell, at: usize) -> bool {
        let has = |plane: u32| self.planes[plane as usize].has(at);
        cell.tests.iter().all(|&(plane, mask)| has(plane) == (mask == 0))
            && cell.unions.iter().all(|planes| planes.iter().copied().any(has))
    }

    #[inline]
    fn replace(&mut self, cell: &Cell, at: usize, rigid_group: u8) -> bool {
        let mut changed = 0;
        for &(plane, mask) in &cell.writes {
            let word = &mut self.planes[plane as usize][at / 64 % N];
            let flipped = (*word ^ mask) & 1 << (at % 64);
            (*word, changed) = (*word ^ flipped, changed | flipped);
        }
        let slot = |layer: &usize| at * self.fixed.len() + layer;
        let is_new = cell.steered.iter().any(|layer| self.rigid[slot(layer)] == 0);
        for layer in cell.steered.iter().filter(|_| is_new) {
            self.rigid[slot(layer)] |= rigid_group;
        }
        changed != 0 || is_new
    }
}
