//! Budgets count work and never seconds, so that a unit ends at the same point on any machine.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::watch;

/// A tick is about 10 ns of one core, so a unit of effort is about a millisecond.
pub const TICKS_PER_EFFORT: u64 = 100_000;
/// Work pulses about once a millisecond.
const PULSE_BITS: u32 = 17;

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

    /// It is 0 until the unit begins, and grows while the unit makes progress.
    pub fn ticks(&self) -> u64 {
        self.ticks.load(Relaxed)
    }

    pub fn advance(&self) {
        self.ticks.fetch_add(1, Relaxed);
    }
}

/// Cancels its token when it is dropped, as with a request whose caller has hung up.
#[derive(Default)]
pub struct CancelOnDrop(pub Arc<CancelToken>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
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
        if self.add(ticks) {
            watch::pulse();
        }
    }

    /// The same for a game's own code, which a stop must not unwind through.
    #[inline]
    pub fn charge_gently(&mut self, ticks: u64) {
        if self.add(ticks) {
            watch::beat();
        }
    }

    /// Returns whether a pulse is due.
    #[inline]
    fn add(&mut self, ticks: u64) -> bool {
        let before = self.ticks;
        self.ticks = before.saturating_add(ticks);
        let is_due = (before ^ self.ticks) >> PULSE_BITS != 0;
        if is_due && let Some(token) = self.token {
            token.advance();
        }
        is_due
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
