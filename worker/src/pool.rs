//! The search threads, and the units that they hold.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
};

use levelmill_family::search::WorkRequest;
use levelmill_kit::{budget::CancelToken, watch::catch_panic};
use levelmill_memory::Stopped;
use levelmill_proto::{Empty, Unit, UnitKey, UnitProgress, UnitResult, unit_result};
use levelmill_registry::Registry;
use levelmill_verify::ProofRequest;
use tokio::sync::mpsc;

type Waiting = (Unit, Arc<CancelToken>);

struct InHand {
    token: Arc<CancelToken>,
    likely_effort: u32,
}

pub struct Pool {
    threads: rayon::ThreadPool,
    registry: Registry,
    in_hand: HashMap<UnitKey, InHand>,
    /// The pool has one task for each of these, which takes whichever is first by then.
    waiting: Arc<Mutex<VecDeque<Waiting>>>,
    /// Holds at most one message for each unit that was started.
    sender: mpsc::UnboundedSender<(Arc<CancelToken>, UnitResult)>,
    finished: mpsc::UnboundedReceiver<(Arc<CancelToken>, UnitResult)>,
}

impl Pool {
    pub fn new(threads: usize, registry: Registry) -> Result<Self, rayon::ThreadPoolBuildError> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(|n| format!("search-{n}"))
            .build()?;
        let (sender, finished) = mpsc::unbounded_channel();
        Ok(Self {
            threads,
            registry,
            in_hand: HashMap::new(),
            waiting: Arc::default(),
            sender,
            finished,
        })
    }

    pub fn start(&mut self, unit: Unit) {
        let Some(key) = unit.key.clone().filter(|key| !self.in_hand.contains_key(key)) else {
            return;
        };
        let token = Arc::new(CancelToken::default());
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        // A proof or a slot's second try holds up every level after it, so it goes ahead of first tries.
        let is_retry = |unit: &Unit| unit.key.as_ref().is_some_and(|key| key.index > 0);
        let place = if is_retry(&unit) {
            waiting.partition_point(|(unit, _)| is_retry(unit))
        } else {
            waiting.len()
        };
        self.in_hand
            .insert(key, InHand { token: token.clone(), likely_effort: unit.likely_effort });
        waiting.insert(place, (unit, token));
        let (waiting, sender, registry) =
            (self.waiting.clone(), self.sender.clone(), self.registry);
        self.threads.spawn(move || {
            let next = waiting.lock().unwrap_or_else(PoisonError::into_inner).pop_front();
            let Some((unit, token)) = next.filter(|(_, token)| !token.is_cancelled()) else {
                return;
            };
            let result = match levelmill_memory::run(&token, || run(&unit, registry, &token)) {
                Ok(Ok(outcome)) => unit_result::Result::Outcome(outcome),
                Ok(Err(failure)) => unit_result::Result::Failure(failure),
                Err(Stopped::NoRoom) => unit_result::Result::Declined(Empty {}),
                Err(Stopped::Cancelled) => return,
            };
            // The receiver is gone only when the worker has ended, and then nobody wants this.
            _ = sender.send((
                token,
                UnitResult { key: unit.key, stamp: unit.stamp, result: Some(result) },
            ));
        });
    }

    /// The next result of a unit that was not cancelled.
    pub async fn finished(&mut self) -> UnitResult {
        loop {
            let (token, result) = self.finished.recv().await.expect("the pool keeps a sender");
            if let Some(key) = result.key.as_ref().filter(|_| !token.is_cancelled()) {
                self.in_hand.remove(key);
                return result;
            }
        }
    }

    pub fn cancel(&mut self, key: &UnitKey) {
        if let Some(unit) = self.in_hand.remove(key) {
            unit.token.cancel();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.in_hand.is_empty()
    }

    pub fn idle_threads(&self) -> usize {
        self.threads.current_num_threads().saturating_sub(self.in_hand.len())
    }

    /// A guess at the work that waits for a thread.
    pub fn queued_effort(&self) -> u32 {
        let waiting = self.in_hand.values().filter(|unit| unit.token.ticks() == 0);
        waiting.fold(0, |sum, unit| unit.likely_effort.saturating_add(sum))
    }

    pub fn progress(&self) -> impl Iterator<Item = UnitProgress> {
        self.in_hand
            .iter()
            .map(|(key, unit)| UnitProgress { key: Some(key.clone()), ticks: unit.token.ticks() })
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.in_hand.values().for_each(|unit| unit.token.cancel());
    }
}

/// The unit's outcome. A panic fails the unit, not the worker.
fn run(unit: &Unit, registry: Registry, token: &CancelToken) -> Result<String, String> {
    let unreadable = |error| format!("the order is unreadable: {error}");
    if unit.is_proof {
        let request: ProofRequest = serde_json::from_str(&unit.order).map_err(unreadable)?;
        return catch_panic(|| request.prove(registry))?;
    }
    let request: WorkRequest = serde_json::from_str(&unit.order).map_err(unreadable)?;
    registry.run_unit(&request, token)
}
