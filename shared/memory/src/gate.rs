//! Which searches may run. When memory is short the youngest gives way, so the oldest always ends.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{
        Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use levelmill_kit::{budget::CancelToken, watch};

use crate::{Size, Stopped, size::MIB, system::give_back};

/// How often a search looks at the process's size.
const LOOK_EVERY: Duration = Duration::from_millis(2);
/// What the allocator may copy in one go, between two looks.
const LARGEST_COPY: u64 = 32 * MIB;
/// A search may always add this much. Where other things fill the budget, small ones still run.
const GRACE: u64 = 16 * MIB;
/// Searches are no longer limited once half of the budget has been free for this long.
const CALM: Duration = Duration::from_secs(5);
/// A search that was told to give way, and has not after this long, is hung.
const PATIENCE: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(20);

/// In the order that searches came. One that begins again keeps its own.
type Ticket = u64;
/// When a search was told to stop, and whether that was for having no room even by itself.
type Notice = Arc<OnceLock<(Instant, bool)>>;

pub struct Gate {
    ceiling: u64,
    resident: fn() -> u64,
    tickets: AtomicU64,
    searches: Mutex<Searches>,
    changed: Condvar,
}

#[derive(Default)]
struct Searches {
    running: BTreeMap<Ticket, Notice>,
    waiting: BTreeSet<Ticket>,
    /// How many may run at once, and when memory was last short.
    limit: Option<(usize, Instant)>,
}

/// A search's place among those that run.
struct Place {
    gate: &'static Gate,
    ticket: Ticket,
    token: Arc<CancelToken>,
    notice: Notice,
    looked: Instant,
    /// The process's size at the first look and at the last.
    sizes: Option<(u64, u64)>,
}

impl Gate {
    pub fn new(Size(budget): Size, resident: fn() -> u64) -> Self {
        Self {
            ceiling: budget - (LARGEST_COPY + budget / 16).min(budget / 2),
            resident,
            tickets: AtomicU64::new(0),
            searches: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    pub fn run<T>(
        &'static self,
        token: &Arc<CancelToken>,
        mut search: impl FnMut() -> T,
    ) -> Result<T, Stopped> {
        let (ticket, mut had_no_room) = (self.tickets.fetch_add(1, Relaxed), false);
        loop {
            let mut place = self.enter(ticket, token)?;
            let notice = place.notice.clone();
            // The watch drops the place after the search has freed its memory.
            if let Some(found) = watch::run(token, move || place.may_go_on(), &mut search) {
                return Ok(found);
            }
            // It gets a second try, since what filled the memory may not have been a search.
            if matches!(notice.get(), Some((_, true))) && !token.is_cancelled() {
                if had_no_room {
                    return Err(Stopped::NoRoom);
                }
                had_no_room = true;
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Searches> {
        self.searches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(
        &self,
        searches: MutexGuard<'a, Searches>,
        token: &CancelToken,
    ) -> MutexGuard<'a, Searches> {
        // Waiting for room is not hanging.
        token.advance();
        self.changed.wait_timeout(searches, POLL).unwrap_or_else(PoisonError::into_inner).0
    }

    fn enter(&'static self, ticket: Ticket, token: &Arc<CancelToken>) -> Result<Place, Stopped> {
        let mut searches = self.lock();
        searches.waiting.insert(ticket);
        while !token.is_cancelled() && !searches.admits(ticket) {
            searches = self.wait(searches, token);
        }
        searches.waiting.remove(&ticket);
        if token.is_cancelled() {
            return Err(Stopped::Cancelled);
        }
        let notice = Notice::default();
        searches.running.insert(ticket, notice.clone());
        let (token, looked) = (token.clone(), Instant::now());
        Ok(Place { gate: self, ticket, token, notice, looked, sizes: None })
    }
}

impl Searches {
    fn admits(&mut self, ticket: Ticket) -> bool {
        self.limit.take_if(|(_, since)| since.elapsed() >= CALM);
        let ahead = || self.running.len() + self.waiting.range(..ticket).count();
        self.limit.is_none_or(|(most, _)| ahead() < most)
    }

    /// Tells the youngest to give way, unless one is on its way out already.
    fn thin_out(&mut self) {
        let notices = || self.running.values();
        if notices().filter_map(|notice| notice.get()).any(|(at, _)| at.elapsed() < PATIENCE) {
            return;
        }
        let mut staying = notices().filter(|notice| notice.get().is_none());
        let Some(youngest) = staying.next_back() else { return };
        let others = staying.count();
        youngest.get_or_init(|| (Instant::now(), others == 0));
        self.limit = Some((others.max(1), Instant::now()));
    }
}

impl Place {
    fn may_go_on(&mut self) -> bool {
        if self.looked.elapsed() >= LOOK_EVERY {
            self.look();
            self.looked = Instant::now();
        }
        self.notice.get().is_none()
    }

    /// While the process is too large, it waits and does not grow.
    fn look(&mut self) {
        let Gate { ceiling, resident, .. } = *self.gate;
        let size = resident();
        let first = self.sizes.map_or(size, |(first, _)| first);
        self.sizes = Some((first, size));
        if size > ceiling / 2
            && let Some((_, since)) = &mut self.gate.lock().limit
        {
            *since = Instant::now();
        }
        let most = ceiling.max(first + GRACE);
        if size <= most {
            return;
        }
        give_back();
        // Read under the lock: a search that has left has given its memory back.
        let mut searches = self.gate.lock();
        while resident() > most && self.notice.get().is_none() && !self.token.is_cancelled() {
            searches.thin_out();
            searches = self.gate.wait(searches, &self.token);
        }
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let has_grown = self.sizes.is_some_and(|(first, last)| last > first + 4 * GRACE);
        if has_grown || self.notice.get().is_some() {
            give_back();
        }
        let mut searches = self.gate.lock();
        searches.running.remove(&self.ticket);
        if searches.limit.is_some() {
            self.gate.changed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::Barrier, thread};

    use super::*;

    static USED: AtomicU64 = AtomicU64::new(0);
    static PEAK: AtomicU64 = AtomicU64::new(0);

    struct Held(u64);

    impl Drop for Held {
        fn drop(&mut self) {
            USED.fetch_sub(self.0, Relaxed);
        }
    }

    /// Grows by a step between two looks.
    fn search(mib: u64) -> u64 {
        let mut held = Held(0);
        while held.0 < mib * MIB {
            held.0 += 10 * MIB;
            PEAK.fetch_max(USED.fetch_add(10 * MIB, Relaxed) + 10 * MIB, Relaxed);
            thread::sleep(LOOK_EVERY);
            watch::pulse();
        }
        mib
    }

    #[test]
    fn large_searches_take_turns_and_only_one_that_cannot_fit_is_declined() {
        let gate = &*Box::leak(Box::new(Gate::new(Size(2_000 * MIB), || USED.load(Relaxed))));
        let start = &Barrier::new(5);
        let ended = thread::scope(|scope| {
            let begin = |mib| {
                scope.spawn(move || {
                    start.wait();
                    gate.run(&Arc::default(), || search(mib))
                })
            };
            [1_200, 1_700, 3_000, 50, 1_200].map(begin).map(|thread| thread.join().unwrap())
        });
        assert_eq!(ended, [Ok(1_200), Ok(1_700), Err(Stopped::NoRoom), Ok(50), Ok(1_200)]);
        assert!(PEAK.load(Relaxed) <= 2_000 * MIB);
    }
}
