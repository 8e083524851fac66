//! Applying a rule to all its matches at once, wherever their order cannot matter.

use std::array::from_fn;

use super::{
    bits::Bits,
    machine::Machine,
    program::{Cell, Rule},
};

/// For each run of a pattern, the cells on which it can begin.
pub type Starts<const N: usize> = [[u64; N]; 3];

impl<const N: usize> Machine<N> {
    #[inline(always)]
    pub(super) fn apply(&mut self, rule: &Rule) -> bool {
        self.work += rule.cost;
        let [pattern] = &rule.patterns[..] else { return self.apply_parts(rule) };
        let [run] = &pattern[..] else { return self.apply_parts(rule) };
        let starts = self.starts(run, rule);
        if !starts.any() {
            return false;
        }
        self.commands.add(rule.commands);
        self.summary |= rule.fills;
        if rule.commutes || (rule.rigid == 0 && self.lie_apart(starts, run.len(), rule)) {
            self.replace_all(run, starts, rule)
        } else {
            self.apply_in_turn(rule)
        }
    }

    /// For a rule with an ellipsis, or with several patterns.
    #[inline(never)]
    fn apply_parts(&mut self, rule: &Rule) -> bool {
        let has_runs = |runs: &Vec<Vec<Cell>>| runs.iter().all(|run| self.starts(run, rule).any());
        if !rule.commutes {
            return rule.patterns.iter().all(has_runs) && self.apply_in_turn(rule);
        }
        if !rule.patterns[1..].iter().all(|runs| self.matches(runs, rule).is_some()) {
            return false;
        }
        let (mut has_changed, mut combinations) = (false, 1u64);
        for runs in &rule.patterns {
            let Some(starts) = self.matches(runs, rule) else { return false };
            self.work += 2 * rule.cost;
            // The plain engine has to go through them one by one.
            if rule.writes && rule.patterns.len() > 1 {
                let most = starts[..runs.len()].iter().map(|it| u64::from(it.count())).product();
                combinations = combinations.saturating_mul(most).min(1 << 32);
                self.work += combinations / 4;
            }
            for (run, starts) in runs.iter().zip(starts) {
                has_changed |= self.replace_all(run, starts, rule);
            }
        }
        self.commands.add(rule.commands);
        self.summary |= rule.fills;
        has_changed
    }

    /// Where a run matches by itself.
    #[inline(always)]
    pub(super) fn starts(&self, run: &[Cell], rule: &Rule) -> [u64; N] {
        let (mut cells, mut rest) = (self.frame.all, run);
        while let [earlier @ .., cell] = rest {
            for &(plane, mask) in &cell.tests {
                let plane = &self.planes[plane as usize];
                cells = from_fn(|at| cells[at] & (plane[at] ^ mask));
            }
            for planes in &cell.unions {
                cells = cells.and(self.union(planes));
            }
            if earlier.is_empty() || !cells.any() {
                break;
            }
            (cells, rest) = (self.frame.step(cells, rule.direction.opposite()), earlier);
        }
        cells
    }

    /// Where each run lies in some match of the whole pattern.
    #[inline]
    fn matches(&self, runs: &[Vec<Cell>], rule: &Rule) -> Option<Starts<N>> {
        let mut starts = [[0; N]; 3];
        for (run, starts) in runs.iter().zip(&mut starts) {
            *starts = Some(self.starts(run, rule)).filter(|cells| cells.any())?;
        }
        let beyond = |cells, steps: usize, direction| {
            self.frame
                .rays((0..steps).fold(cells, |it, _| self.frame.step(it, direction)), direction)
        };
        for at in 1..runs.len() {
            starts[at] = starts[at].and(beyond(starts[at - 1], runs[at - 1].len(), rule.direction));
            if !starts[at].any() {
                return None;
            }
        }
        // The runs before the first that writes need not be told apart.
        let writes = |run: &Vec<Cell>| run.iter().any(|cell| !cell.writes.is_empty());
        for at in (runs.iter().position(writes).unwrap_or(runs.len()) + 1..runs.len()).rev() {
            let before = beyond(starts[at], runs[at - 1].len(), rule.direction.opposite());
            starts[at - 1] = starts[at - 1].and(before);
        }
        Some(starts)
    }

    #[inline(always)]
    fn lie_apart(&self, starts: [u64; N], length: usize, rule: &Rule) -> bool {
        let mut further = starts;
        (1..length).all(|_| {
            further = self.frame.step(further, rule.direction);
            !further.and(starts).any()
        })
    }

    #[inline(always)]
    fn replace_all(&mut self, run: &[Cell], mut cells: [u64; N], rule: &Rule) -> bool {
        let mut changed = [0; N];
        for (at, cell) in run.iter().enumerate() {
            if at > 0 {
                cells = self.frame.step(cells, rule.direction);
            }
            for &(plane, mask) in &cell.writes {
                let plane = &mut self.planes[plane as usize];
                let flipped = from_fn(|at| (plane[at] ^ mask) & cells[at]);
                (*plane, changed) = (plane.xor(flipped), changed.or(flipped));
            }
        }
        changed.any()
    }
}
