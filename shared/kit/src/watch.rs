//! Following and stopping a search from outside, however deep in its loops it is.
//!
//! Every loop that can run long calls [`pulse`]. A search that is to stop unwinds from there, so
//! that no caller can take what it has seen so far for an answer. Without a watch, and in a program
//! that is built to abort on a panic, pulses do nothing.

use std::{
    any::Any,
    cell::RefCell,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::Arc,
};

use crate::budget::CancelToken;

/// The turns of a quick loop between two pulses.
const TURNS: usize = 1 << 10;
/// The memory that is filled between two pulses.
const FILL_BYTES: usize = 1 << 20;

struct Watch {
    token: Arc<CancelToken>,
    may_go_on: Box<dyn FnMut() -> bool>,
    is_stopped: bool,
}

/// What a stopped search unwinds with.
struct Stop;

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// Runs a search on this thread, until its token is cancelled or `may_go_on` refuses.
pub fn run<T>(
    token: &Arc<CancelToken>,
    may_go_on: impl FnMut() -> bool + 'static,
    search: impl FnOnce() -> T,
) -> Option<T> {
    token.advance();
    let watch = Watch { token: token.clone(), may_go_on: Box::new(may_go_on), is_stopped: false };
    let outer = WATCH.replace(cfg!(panic = "unwind").then_some(watch));
    let ended = catch_unwind(AssertUnwindSafe(search));
    let is_stopped = WATCH.replace(outer).is_some_and(|watch| watch.is_stopped);
    match ended {
        _ if is_stopped || token.is_cancelled() => None,
        Ok(found) => Some(found),
        Err(panic) => resume_unwind(panic),
    }
}

/// Reports progress, and ends the search here if it is to stop.
#[inline(never)]
pub fn pulse() {
    if !beat() {
        resume_unwind(Box::new(Stop));
    }
}

/// Reports progress, and says whether to go on. It is for what a game's own code calls, since
/// unwinding through that would poison its locks.
#[inline(never)]
pub fn beat() -> bool {
    WATCH.with_borrow_mut(|watch| {
        let Some(watch) = watch else { return true };
        // One that goes on after it was told to stop counts as hung.
        if !watch.is_stopped {
            watch.token.advance();
            watch.is_stopped = watch.token.is_cancelled() || !(watch.may_go_on)();
        }
        !watch.is_stopped
    })
}

/// Whether the last [`beat`] said to stop.
pub fn is_stopped() -> bool {
    WATCH.with_borrow(|watch| watch.as_ref().is_some_and(|watch| watch.is_stopped))
}

/// Pulses now and then, in a loop that counts its turns.
#[inline(always)]
pub fn pulse_at(turn: usize) {
    if turn % TURNS == TURNS - 1 {
        pulse();
    }
}

/// A range in parts with pulses between them, for a loop that is too tight to count its turns.
#[inline(always)]
pub fn parts(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = range;
    let mut next = start;
    std::iter::from_fn(move || {
        let from = Some(next).filter(|&from| from < end)?;
        if from > start {
            pulse();
        }
        next = end.min(from + 8 * TURNS);
        Some(from..next)
    })
}

/// `Vec::resize`, which can take seconds and gigabytes, with pulses.
pub fn resize<T: Clone>(items: &mut Vec<T>, len: usize, value: T) {
    let step = FILL_BYTES / size_of::<T>().clamp(1, FILL_BYTES);
    items.reserve(len.saturating_sub(items.len()));
    while items.len() + step < len {
        items.resize(items.len() + step, value.clone());
        pulse();
    }
    items.resize(len, value);
}

/// `vec![value; len]`, with pulses.
pub fn filled<T: Clone>(value: T, len: usize) -> Vec<T> {
    let mut items = Vec::new();
    resize(&mut items, len, value);
    items
}

/// The message of a panic in `work`. A search that is being stopped goes on unwinding.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let ended = catch_unwind(AssertUnwindSafe(work));
    if is_stopped() {
        pulse();
    }
    ended.map_err(|panic| message_of(&*panic).into())
}

pub fn message_of(panic: &dyn Any) -> &str {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(mut pulses: u32) -> impl FnMut() -> bool {
        move || pulses.checked_sub(1).map(|left| pulses = left).is_some()
    }

    #[test]
    fn a_stop_is_no_panic_and_gives_no_answer() {
        let token = Arc::new(CancelToken::default());
        let endless = || catch_panic(|| (0..usize::MAX).for_each(pulse_at));
        assert_eq!(run(&token, after(5), endless), None);
        assert_eq!(token.ticks(), 7);
        assert_eq!(run(&token, after(0), beat), None, "though it ended by itself");
        let failed = run(&token, after(0), || catch_panic(|| panic!("oops")));
        assert_eq!(failed, Some(Err::<(), _>("oops".into())));
        assert!(beat(), "the watch has ended");
    }

    #[test]
    fn parts_and_fills_leave_nothing_out() {
        let token = Arc::new(CancelToken::default());
        assert!(parts(5..30_000).flatten().eq(5..30_000));
        assert_eq!(run(&token, after(9), || filled(7u64, 300_000)), Some(vec![7; 300_000]));
        assert_eq!(run(&token, after(9), || filled(7u64, 3_000_000)), None);
    }
}
