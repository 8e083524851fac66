//! A worker on the virtual clock. It asks, queues and reports by the real worker's rules.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use levelmill_coordinator::scheduler::{Ask, task_of};
use levelmill_proto::{Directions, Unit, UnitKey, UnitResult, unit_result};

use super::tape::Tape;

const GATHER: Duration = Duration::from_millis(150);

pub enum Call {
    Lease(Ask),
    Report(Vec<UnitResult>, Option<Ask>),
    Heartbeat(Vec<(UnitKey, u64)>),
}

struct Running {
    since: Duration,
    until: Duration,
    result: UnitResult,
}

#[derive(Default)]
pub struct Machine {
    threads: usize,
    queue: VecDeque<Unit>,
    running: HashMap<UnitKey, Running>,
    outbox: Vec<UnitResult>,
    report_at: Duration,
    /// Those of the report that is under way.
    reporting: Vec<UnitKey>,
    pub is_asking: bool,
    topped_up: bool,
    queue_effort: u32,
    /// The time of its threads so far.
    worked: Duration,
}

impl Machine {
    pub fn new(threads: usize) -> Self {
        Self { threads, ..Self::default() }
    }

    pub fn worked(&self, now: Duration) -> Duration {
        self.worked + self.running.values().map(|unit| now - unit.since).sum()
    }

    pub fn follow(&mut self, directions: Directions, now: Duration) {
        for key in &directions.cancel {
            self.queue.retain(|unit| unit.key.as_ref() != Some(key));
            self.worked += self.running.remove(key).map_or(Duration::ZERO, |unit| now - unit.since);
        }
        self.queue_effort = directions.queue_effort;
        let is_retry = |unit: &Unit| unit.key.as_ref().is_some_and(|key| key.index > 0);
        for unit in directions.units {
            let first_try = self.queue.partition_point(is_retry);
            self.queue.insert(if is_retry(&unit) { first_try } else { self.queue.len() }, unit);
        }
    }

    pub fn on_reported(&mut self) {
        self.reporting.clear();
    }

    /// Ends the units that are due and starts others. Returns when it next has something to do.
    pub fn work(&mut self, tape: &Tape, now: Duration) -> Vec<Duration> {
        let mut ended = Vec::from_iter(self.running.extract_if(|_, unit| unit.until <= now));
        ended.sort_by_key(|(key, _)| (key.slot, key.index));
        let mut ends = Vec::new();
        if self.outbox.is_empty() && !ended.is_empty() {
            self.report_at = now + GATHER;
            ends.push(self.report_at);
        }
        for (_, unit) in ended {
            (self.worked, self.topped_up) = (self.worked + (unit.until - unit.since), false);
            self.outbox.push(unit.result);
        }
        while self.running.len() < self.threads
            && let Some(Unit { key, order, stamp, is_proof, .. }) = self.queue.pop_front()
        {
            let run = if is_proof {
                tape.proof(&serde_json::from_str(&order).unwrap())
            } else {
                tape.unit(task_of(key.clone()).unwrap().1).clone()
            };
            let outcome = Some(unit_result::Result::Outcome(run.outcome.to_string()));
            let result = UnitResult { key: key.clone(), stamp, result: outcome };
            self.running.insert(key.unwrap(), Running { since: now, until: now + run.cpu, result });
            ends.push(now + run.cpu);
        }
        ends
    }

    /// The room in its queue, and whether that is under half.
    fn room(&self) -> (u32, bool) {
        let full = self.queue_effort * self.threads as u32;
        let room = full.saturating_sub(self.queue.iter().map(|unit| unit.likely_effort).sum());
        (room, room < full / 2)
    }

    pub fn next_call(&mut self, now: Duration) -> Option<Call> {
        let is_gathering = self.room().1 && now < self.report_at;
        if self.outbox.is_empty() || !self.reporting.is_empty() || is_gathering {
            return self.ask().map(Call::Lease);
        }
        self.reporting = self.outbox.iter().flat_map(|result| result.key.clone()).collect();
        Some(Call::Report(std::mem::take(&mut self.outbox), self.ask()))
    }

    fn ask(&mut self) -> Option<Ask> {
        let idle_threads = (self.threads - self.running.len()) as u32;
        let (effort, is_well_stocked) = self.room();
        let is_due = idle_threads > 0 || !(is_well_stocked || self.topped_up);
        (is_due && !self.is_asking).then(|| {
            (self.is_asking, self.topped_up) = (true, true);
            Ask { idle_threads, effort: effort.into() }
        })
    }

    pub fn heartbeat(&self, now: Duration) -> Call {
        let ticks = |unit: &Running| (now - unit.since).as_micros() as u64;
        let running = self.running.iter().map(|(key, unit)| (key.clone(), ticks(unit)));
        let queued = self.queue.iter().map(|unit| &unit.key);
        let others = queued.chain(self.outbox.iter().map(|result| &result.key)).flatten();
        let others = others.chain(&self.reporting).map(|key| (key.clone(), 0));
        Call::Heartbeat(running.chain(others).collect())
    }
}
