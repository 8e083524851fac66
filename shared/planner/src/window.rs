//! The units of a slot whose requests are known, and which of them are free to hand out.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::{
    pool::Parents,
    schedule::{Schedule, Shape},
};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Epoch {
    start: u32,
    /// The sum of the budgets before it.
    spent_before: u64,
    pub shape: Shape,
    pub parents: Parents,
}

impl Epoch {
    fn end(&self) -> u32 {
        self.start.saturating_add(self.shape.units)
    }

    fn spent_at(&self, index: u32) -> u64 {
        let within = self.shape.budget.saturating_mul((index - self.start).into());
        self.spent_before.saturating_add(within)
    }
}

/// How far a slot has been read, and what comes next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Position {
    /// How many units have been read, and the sum of their budgets.
    pub read: u32,
    pub spent: u64,
    /// The first holds the unit that is to be read next.
    pub epochs: VecDeque<Arc<Epoch>>,
}

pub(crate) struct Window {
    schedule: Schedule,
    position: Position,
    /// Units that are not leased and have no result yet.
    free: BTreeSet<u32>,
}

impl Window {
    pub fn new(schedule: Schedule, position: Position) -> Self {
        let mut window = Self { schedule, position, free: BTreeSet::new() };
        window.free.extend(window.read()..window.end());
        window
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn read(&self) -> u32 {
        self.position.read
    }

    /// Unit numbers can run out, which counts as the end of the effort.
    pub fn spent(&self) -> u64 {
        if self.read() == u32::MAX { u64::MAX } else { self.position.spent }
    }

    fn end(&self) -> u32 {
        self.position.epochs.back().map_or(self.read(), |last| last.end())
    }

    pub fn size(&self) -> u32 {
        self.end().saturating_sub(self.read())
    }

    /// Fixes the requests of further epochs, from the pool and the finds as they are now.
    pub fn extend(&mut self, parents: &Parents, found: u32, has_result: impl Fn(u32) -> bool) {
        while self.position.epochs.len() < self.schedule.lag() as usize {
            let (start, last) = (self.end(), self.position.epochs.back());
            let spent_before = last.map_or(self.position.spent, |last| last.spent_at(start));
            let shape = self.schedule.shape(start, found);
            let epoch = Epoch { start, spent_before, shape, parents: parents.clone() };
            self.free.extend((start..epoch.end()).filter(|&index| !has_result(index)));
            self.position.epochs.push_back(Arc::new(epoch));
        }
    }

    /// A unit's epoch and budget, if it is in the window and within the slot's effort.
    pub fn unit(&self, index: u32) -> Option<(&Epoch, u64)> {
        let holds =
            |epoch: &&Arc<Epoch>| (epoch.start.max(self.read())..epoch.end()).contains(&index);
        let epoch = self.position.epochs.iter().find(holds)?;
        let left = self.schedule.effort().saturating_sub(epoch.spent_at(index));
        (left > 0).then(|| (&**epoch, epoch.shape.budget.min(left)))
    }

    /// Moves past the next unit, and says whether that ended an epoch.
    pub fn advance(&mut self, budget: u64) -> bool {
        let Position { read, spent, epochs } = &mut self.position;
        self.free.remove(read);
        (*read, *spent) = (*read + 1, spent.saturating_add(budget));
        let ended = epochs.front().is_some_and(|first| first.end() <= *read);
        ended && epochs.pop_front().is_some()
    }

    /// The first unit that would begin at or past a limit on effort.
    fn end_within(&self, limit: u64) -> u32 {
        let within = |epoch: &Arc<Epoch>| {
            let units =
                limit.saturating_sub(epoch.spent_before).div_ceil(epoch.shape.budget.max(1));
            (units < epoch.shape.units.into()).then(|| epoch.start.saturating_add(units as u32))
        };
        self.position.epochs.iter().find_map(within).unwrap_or(self.end())
    }

    pub fn first_free(&self, limit: u64) -> Option<u32> {
        self.free.first().copied().filter(|&index| index < self.end_within(limit))
    }

    /// About how many units could be handed out now.
    pub fn free_units(&self, limit: u64) -> usize {
        let span = self.first_free(limit).map_or(0, |first| self.end_within(limit) - first);
        self.free.len().min(span as usize)
    }

    pub fn take(&mut self, index: u32) {
        self.free.remove(&index);
    }

    pub fn free(&mut self, index: u32) {
        if (self.read()..self.end()).contains(&index) {
            self.free.insert(index);
        }
    }
}
