//! Budgets count work and never seconds, so that a unit ends at the same point on any machine.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// A tick is about 10 ns of one core, so a unit of effort is about a millisecond.
pub const TICKS_PER_EFFORT: u64 = 100_000;

/// Lets another thread follow a unit, and stop it.
#[derive(Debug, Default)]
pub struct CancelToken {
    cancelled: AtomicBool,
    ticks: AtomicU64,
}

impl CancelToken {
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

/// The work that a unit has done, and the most that it may do.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    ticks: u64,
    limit: u64,
    token: Option<&'a CancelToken>,
}

impl<'a> Budget<'a> {
    pub fn new(effort: u64, token: &'a CancelToken) -> Self {
        Self { ticks: 0, limit: effort.saturating_mul(TICKS_PER_EFFORT), token: Some(token) }
    }

    pub fn unlimited() -> Self {
        Self { ticks: 0, limit: u64::MAX, token: None }
    }

    /// Call it after every search of a map, with what that cost on the portable path or any other.
    #[inline]
    pub fn charge(&mut self, ticks: u64) {
        self.ticks = self.ticks.saturating_add(ticks);
        if let Some(token) = self.token {
            token.ticks.store(self.ticks, Relaxed);
        }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.ticks >= self.limit || self.is_cancelled()
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.token.is_some_and(CancelToken::is_cancelled)
    }

    #[inline]
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    pub fn ticks_left(&self) -> u64 {
        self.limit.saturating_sub(self.ticks)
    }
}
