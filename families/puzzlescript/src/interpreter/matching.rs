//! Finding where a rule matches, and replacing what is there.

use levelmill_kit::grid::Direction;

use super::World;
use crate::language::{Cell, EMPTY, Need, Pattern, Rule, Steering};

/// The cell of the board for each cell of a pattern.
type Match = Vec<usize>;

impl World<'_> {
    /// All matches are found first. Each is then replaced, unless an earlier one has spoilt it.
    pub(super) fn apply(&mut self, rule: &Rule, rigid_group: u8) -> bool {
        self.work += 1;
        if self.is_spent() || !rule.needs().all(|need| self.may_have(need)) {
            return false;
        }
        let mut matches = Vec::new();
        for pattern in &rule.patterns {
            let found = self.find(pattern, rule.direction);
            if found.is_empty() {
                return false;
            }
            matches.push(found);
        }
        self.commands.add(rule.commands);
        self.message = self.message.take().or_else(|| rule.message.clone());
        if rule.cells().all(|cell| cell.changes.is_empty() && cell.removed.is_empty()) {
            return false;
        }
        let (mut has_changed, mut picks) = (false, vec![0; matches.len()]);
        while !self.is_spent() {
            let places = || matches.iter().zip(&picks).flat_map(|(found, &pick)| &found[pick]);
            if rule.cells().zip(places()).all(|(cell, &at)| self.fits(cell, at)) {
                for (cell, &at) in rule.cells().zip(places()) {
                    has_changed |= self.replace(cell, at);
                    has_changed |= rule.is_rigid && self.mark(cell, at, rigid_group);
                }
            }
            // Every combination has its turn, and the first pattern changes fastest.
            let next = picks.iter().zip(&matches).position(|(pick, found)| pick + 1 < found.len());
            let Some(next) = next else { break };
            picks[..next].fill(0);
            picks[next] += 1;
        }
        has_changed
    }

    fn may_have(&self, need: &Need) -> bool {
        need.motion.flatten().is_none_or(|motion| self.has_motion[need.layer][motion as usize])
            && need.objects.iter().any(|&object| self.has_object[usize::from(object)])
    }

    /// Row by row for a rule that points sideways, and else column by column.
    fn find(&mut self, pattern: &Pattern, direction: Direction) -> Vec<Match> {
        let (width, height) = (self.board.width, self.board.height);
        let is_level = direction.offset().1 == 0;
        let (lines, length) = if is_level { (height, width) } else { (width, height) };
        let (mut found, mut cells) = (Vec::new(), Vec::new());
        for line in 0..lines {
            for along in 0..length {
                let at = if is_level { along * height + line } else { line * height + along };
                if self.fits(&pattern[0][0], at) {
                    self.follow(pattern, Some(at), direction, &mut cells, &mut found);
                }
            }
        }
        found
    }

    /// Matches runs from a cell on, after the `cells` that earlier runs have matched.
    fn follow(
        &mut self,
        runs: &[Vec<Cell>],
        mut at: Option<usize>,
        direction: Direction,
        cells: &mut Match,
        found: &mut Vec<Match>,
    ) {
        let before = cells.len();
        for cell in &runs[0] {
            let Some(here) = at.filter(|&here| self.fits(cell, here)) else {
                return cells.truncate(before);
            };
            cells.push(here);
            at = self.beside(here, direction);
        }
        if runs.len() == 1 {
            // A match takes memory, so it weighs more than a look.
            self.work += 200;
            found.push(cells.clone());
        }
        while let Some(here) = at.filter(|_| runs.len() > 1 && !self.is_spent()) {
            self.follow(&runs[1..], at, direction, cells, found);
            at = self.beside(here, direction);
        }
        cells.truncate(before);
    }

    #[inline]
    fn fits(&mut self, cell: &Cell, at: usize) -> bool {
        self.work += 1;
        let is_met = |need: &Need| {
            let slot = self.slot(at, need.layer);
            need.objects.iter().any(|&object| object == self.board.slots[slot])
                && need.motion.is_none_or(|motion| self.motions[slot] == motion)
        };
        cell.needs.iter().all(is_met) && !cell.absent.iter().any(|&object| self.holds(at, object))
    }

    fn replace(&mut self, cell: &Cell, at: usize) -> bool {
        let mut has_changed = false;
        for &object in &cell.removed {
            let is_put_back = cell.changes.iter().any(|change| change.object == Some(object));
            if self.holds(at, object) && !is_put_back {
                let slot = self.slot(at, self.game.layer(object));
                (self.board.slots[slot], has_changed) = (EMPTY, true);
            }
        }
        for change in &cell.changes {
            let slot = self.slot(at, change.layer);
            let before = (self.board.slots[slot], self.motions[slot]);
            if let Some(object) = change.object {
                self.board.slots[slot] = object;
                self.has_object
                    .get_mut(usize::from(object))
                    .into_iter()
                    .for_each(|has| *has = true);
            }
            match change.steering {
                Steering::Set(motion) => self.steer(at, change.layer, motion),
                Steering::End(motion) if before.1 == Some(motion) => self.motions[slot] = None,
                _ => {}
            }
            has_changed |= before != (self.board.slots[slot], self.motions[slot]);
        }
        has_changed
    }

    /// Where two groups steer one layer, the original engine joins the bits of their numbers.
    fn mark(&mut self, cell: &Cell, at: usize, group: u8) -> bool {
        let is_new = cell.steered().any(|layer| self.rigid[self.slot(at, layer)] == 0);
        for layer in cell.steered().filter(|_| is_new) {
            let slot = self.slot(at, layer);
            self.rigid[slot] |= group;
        }
        is_new
    }
}
