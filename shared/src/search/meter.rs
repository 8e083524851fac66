//! Budgets count work and never seconds, so that a unit ends at the same point on any machine.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A tick is about 10 ns of one core, so a unit of effort is about a millisecond.
pub const TICKS_PER_EFFORT: u64 = 100_000;

/// Lets another thread follow a unit, and stop it.
#[derive(Debug, Default)]
pub struct Watch {
    cancelled: AtomicBool,
    ticks: AtomicU64,
}

impl Watch {
    /// The outcome of a cancelled unit means nothing, and is thrown away.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }
}

#[derive(Debug)]
pub struct Meter<'a> {
    ticks: u64,
    budget: u64,
    watch: Option<&'a Watch>,
}

impl<'a> Meter<'a> {
    pub fn new(effort: u64, watch: &'a Watch) -> Self {
        Self { ticks: 0, budget: effort.saturating_mul(TICKS_PER_EFFORT), watch: Some(watch) }
    }

    pub fn unlimited() -> Self {
        Self { ticks: 0, budget: u64::MAX, watch: None }
    }

    /// Call it after every search of a map, with what that cost on the portable path or any other.
    #[inline]
    pub fn charge(&mut self, ticks: u64) {
        self.ticks = self.ticks.saturating_add(ticks);
        if let Some(watch) = self.watch {
            watch.ticks.store(self.ticks, Relaxed);
        }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.ticks >= self.budget || self.watch.is_some_and(Watch::is_cancelled)
    }

    #[inline]
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn ticks_left(&self) -> u64 {
        self.budget.saturating_sub(self.ticks)
    }
}
