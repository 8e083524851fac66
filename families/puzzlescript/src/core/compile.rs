//! Rules as tests and writes on planes.

use rustc_hash::FxHashSet;

use super::{
    program::{Cell, Group, Layout, Plane, Rule},
    reach::{Motions, Reach, can_move},
};
use crate::language::{self, Change, Game, Layer, Motion, Object, Steering};

const ON: u64 = u64::MAX;

/// Compiles the rules of one kind of turn.
pub struct Compiler<'a> {
    pub game: &'a Game,
    pub reach: &'a Reach<'a>,
    pub layout: &'a Layout,
    pub motions: Motions,
}

impl Compiler<'_> {
    pub fn groups(&self, groups: &[language::Group]) -> Vec<Group> {
        let (mut kept, mut positions) = (Vec::new(), Vec::new());
        for group in groups {
            positions.push(kept.len());
            let viable = group
                .rules
                .iter()
                .filter(|it| self.reach.is_viable(it) && can_move(it, &self.motions));
            let mut rules = Vec::from_iter(viable.map(|rule| self.rule(rule, group.rigid)));
            rules.retain(|rule| rule.writes || rule.commands.0 != 0);
            if !rules.is_empty() || group.loops_to.is_some() {
                let loops_to = group.loops_to.map(|first| positions[first]);
                kept.push(Group { rules, rigid: group.rigid, loops_to });
            }
        }
        kept
    }

    fn rule(&self, rule: &language::Rule, rigid_group: u8) -> Rule {
        // A later pattern can lie on cells that an earlier one has just changed.
        let compiled = |sure_patterns: usize| {
            let pattern = |(at, runs): (usize, &language::Pattern)| {
                let cell = |cell| self.cell(cell, at < sure_patterns, rule.is_rigid);
                Vec::from_iter(runs.iter().map(|run| Vec::from_iter(run.iter().map(cell))))
            };
            Vec::from_iter(rule.patterns.iter().enumerate().map(pattern))
        };
        let mut patterns = compiled(usize::MAX);
        let commutes = !rule.is_rigid && commutes(patterns.iter().flatten().flatten());
        if !commutes && patterns.len() > 1 {
            patterns = compiled(1);
        }
        let cells = || patterns.iter().flatten().flatten();
        let summary = |pairs: fn(&Cell) -> &[(Plane, u64)], mask| {
            let planes = cells().flat_map(pairs).filter(|pair| pair.1 == mask);
            planes.fold(0, |all, &(plane, _)| all | self.layout.summary(plane))
        };
        let size =
            |cell: &Cell| 2 + cell.tests.len() + cell.writes.len() + cell.unions.concat().len();
        let alters = summary(|cell| &cell.writes, 0) | summary(|cell| &cell.writes, ON);
        Rule {
            alters,
            touches: cells()
                .flat_map(Cell::reads)
                .fold(alters, |all, it| all | self.layout.summary(it)),
            badge: 0,
            needs: summary(|cell| &cell.tests, 0),
            fills: summary(|cell| &cell.writes, ON),
            direction: rule.direction,
            commands: rule.commands,
            commutes,
            writes: cells().any(|cell| !(cell.writes.is_empty() && cell.steered.is_empty())),
            rigid: if rule.is_rigid { rigid_group } else { 0 },
            cost: cells().map(size).sum::<usize>() as u64,
            patterns,
        }
    }

    /// If it `is_sure` that the cell is still as it was matched, many writes can be left out.
    fn cell(&self, cell: &language::Cell, is_sure: bool, is_rigid: bool) -> Cell {
        let planes = |objects: &[Object]| {
            Vec::from_iter(objects.iter().filter_map(|&it| self.layout.plane(it)))
        };
        let mut compiled = Cell::default();
        for need in &cell.needs {
            match planes(&need.objects)[..] {
                [only] => compiled.tests.push((only, 0)),
                ref several => compiled.unions.push(several.into()),
            }
            match need.motion {
                Some(Some(motion)) => {
                    compiled.tests.push((self.layout.motion(need.layer, motion), 0))
                }
                Some(None) => {
                    compiled.tests.extend(self.motions_of(need.layer).map(|(_, it)| (it, ON)))
                }
                None => {}
            }
        }
        compiled.tests.extend(planes(&cell.absent).into_iter().map(|plane| (plane, ON)));
        let is_put = |object: Object| cell.changes.iter().any(|it| it.object == Some(object));
        let removed = cell.removed.iter().filter(|&&object| !is_put(object));
        compiled.writes.extend(removed.filter_map(|&it| self.layout.varying(it)).map(|it| (it, 0)));
        for change in &cell.changes {
            self.replace(change, Some(cell).filter(|_| is_sure), &mut compiled.writes);
            self.steer(change, Some(cell).filter(|_| is_sure), &mut compiled.writes);
        }
        compiled.steered.extend(cell.steered().filter(|_| is_rigid));
        compiled
    }

    fn replace(
        &self,
        change: &Change,
        known: Option<&language::Cell>,
        writes: &mut Vec<(Plane, u64)>,
    ) {
        let Some(new) = change.object else { return };
        let need = known.and_then(|cell| cell.need_on(change.layer));
        let there = need.map_or(&self.game.layers[change.layer], |need| &need.objects);
        if need.is_some() && *there == [new] {
            return;
        }
        let may_be_there =
            |it: &&Object| known.is_none_or(|cell| cell.absent.binary_search(it).is_err());
        let old = there.iter().filter(may_be_there).filter(|&&it| it != new);
        writes.extend(old.filter_map(|&it| self.layout.varying(it)).map(|plane| (plane, 0)));
        writes.extend(self.layout.varying(new).map(|plane| (plane, ON)));
    }

    fn steer(
        &self,
        change: &Change,
        known: Option<&language::Cell>,
        writes: &mut Vec<(Plane, u64)>,
    ) {
        let was = known.and_then(|cell| cell.need_on(change.layer)?.motion);
        match change.steering {
            Steering::Set(new) if was != Some(new) => {
                for (motion, plane) in self.motions_of(change.layer) {
                    if Some(motion) == new {
                        writes.push((plane, ON));
                    } else if was.is_none_or(|was| was == Some(motion)) {
                        writes.push((plane, 0));
                    }
                }
            }
            Steering::End(motion) => writes.push((self.layout.motion(change.layer, motion), 0)),
            _ => {}
        }
    }

    fn motions_of(&self, layer: Layer) -> impl Iterator<Item = (Motion, Plane)> {
        let possible = Motion::ALL.into_iter().filter(move |&it| self.motions[layer][it as usize]);
        possible.map(move |motion| (motion, self.layout.motion(layer, motion)))
    }
}

/// Whether no plane that is written is also read, or both set and cleared.
fn commutes<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> bool {
    let writes = FxHashSet::from_iter(cells.clone().flat_map(|cell| &cell.writes).copied());
    let mut reads = cells.flat_map(Cell::reads);
    writes.iter().all(|&(plane, mask)| !writes.contains(&(plane, !mask)))
        && reads.all(|plane| !writes.contains(&(plane, 0)) && !writes.contains(&(plane, ON)))
}
