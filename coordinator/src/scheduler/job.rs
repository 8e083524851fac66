//! One job in memory: its planner, and who holds its units.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_planner::{Planner, UnitId};
use levelmill_proto::state;
use serde::{Deserialize, Serialize};

use super::{Now, Rate, WorkerId, ledger::Ledger};
use crate::store::Cursor;

/// A unit that has failed on this many workers is not tried again until its job is submitted anew.
const MOST_FAILURES: usize = 3;
/// How long a unit is left to the coordinator that claimed it.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);

/// How many of a hunt's latest results are invalidated when their worker is shut out. Its picks are
/// proven in any case, and one bad result must not cost it a weekend.
const INVALIDATED_IN_HUNTS: usize = 256;
/// Stored in place of a result. It does not parse, so the unit is run again.
const INVALIDATED: &str = "struck";

/// What designers have set for a job. The latest setting counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    pub deadline_unix_ms: Option<u64>,
    pub cancelled: bool,
    /// The record outlives the job, to tell a deletion from a store that lost its data.
    pub deleted: bool,
}

impl Control {
    /// To run, with a time limit that counts from now.
    pub fn from_now(time_limit_ms: Option<u64>) -> Self {
        let deadline_unix_ms = time_limit_ms.map(|limit| Now::read().unix_ms.saturating_add(limit));
        Self { deadline_unix_ms, ..Self::default() }
    }
}

pub(super) struct Lease {
    /// Empty while another coordinator has the unit.
    pub holders: Vec<WorkerId>,
    pub since: Instant,
}

pub struct Job {
    pub planner: Planner,
    pub ledger: Ledger,
    /// Workers whose results for slots this copy has read.
    pub authors: HashSet<Arc<str>>,
    /// The last results of hunts, and whose they were.
    recent: VecDeque<(UnitId, Arc<str>)>,
    pub wants_reload: bool,
    /// The store would not take what the planner settled, so the job cannot go on.
    pub refusal: Option<String>,
    control: Control,
    pub(super) leases: BTreeMap<UnitId, Lease>,
    /// The effort that it has been given. The job with the least goes next.
    pub(super) served: u64,
    /// Units whose search failed: on which workers, and how.
    pub(super) failures: BTreeMap<UnitId, (BTreeSet<Arc<str>>, String)>,
    pub(super) unit_rate: Rate,
    pub(super) effort_rate: Rate,
}

impl Job {
    pub fn new(planner: Planner, control: Control) -> Self {
        let mut job = Self {
            planner,
            ledger: Ledger::default(),
            authors: HashSet::new(),
            recent: VecDeque::new(),
            wants_reload: false,
            refusal: None,
            control,
            leases: BTreeMap::new(),
            served: 0,
            failures: BTreeMap::new(),
            unit_rate: Rate::default(),
            effort_rate: Rate::default(),
        };
        job.set_control(control);
        job
    }

    /// Takes over the leases and rates of the copy that this one replaces.
    pub(super) fn take_over(&mut self, old: Self) {
        (self.served, self.unit_rate, self.effort_rate) =
            (old.served, old.unit_rate, old.effort_rate);
        self.leases = old.leases;
        self.leases.keys().for_each(|&unit| self.planner.on_taken(unit));
    }

    pub fn control(&self) -> Control {
        self.control
    }

    pub fn set_control(&mut self, control: Control) {
        self.control = control;
        self.planner.set_timed(control.deadline_unix_ms.is_some());
    }

    /// Notes whose result the planner has taken.
    pub fn credit(&mut self, unit: UnitId, author: Arc<str>) {
        if !self.planner.plan().is_hunt(unit.slot) {
            self.authors.insert(author);
            return;
        }
        if self.recent.len() == INVALIDATED_IN_HUNTS {
            self.recent.pop_front();
        }
        self.recent.push_back((unit, author));
    }

    /// Has the job loaded again without a worker's results for slots, and its latest for hunts.
    pub(super) fn invalidate(&mut self, name: &str, now: Now) {
        // A hunt that is cancelled or out of time would not run again what it lost.
        if matches!(self.state(now), state::CANCELLED | state::OUT_OF_TIME) {
            self.recent.clear();
        }
        self.wants_reload |= self.authors.contains(name);
        for (unit, _) in self.recent.iter().filter(|(_, author)| &**author == name) {
            self.ledger.note(*unit, INVALIDATED.into());
            self.wants_reload = true;
        }
        self.recent.retain(|(_, author)| &**author != name);
    }

    /// Has its settled levels written again, and the job then loaded from what the store holds.
    pub fn rewrite(&mut self) {
        (self.ledger.stored, self.wants_reload) = (Cursor::default(), true);
    }

    /// Gives the units that failed another chance.
    pub fn retry_failures(&mut self) {
        std::mem::take(&mut self.failures).into_keys().for_each(|unit| self.planner.on_lost(unit));
    }

    pub fn state(&self, now: Now) -> &'static str {
        if self.refusal.is_some() {
            state::DAMAGED
        } else if self.planner.is_finished() && !self.wants_reload {
            state::FINISHED
        } else if self.control.cancelled {
            state::CANCELLED
        } else if self.control.deadline_unix_ms.is_some_and(|deadline| now.unix_ms >= deadline) {
            state::OUT_OF_TIME
        } else {
            state::RUNNING
        }
    }

    pub fn is_running(&self, now: Now) -> bool {
        self.state(now) == state::RUNNING
    }

    pub(super) fn hold(&mut self, unit: UnitId, worker: WorkerId, now: Now) {
        let lease =
            self.leases.entry(unit).or_insert(Lease { holders: Vec::new(), since: now.steady });
        lease.since = now.steady;
        lease.holders.push(worker);
    }

    /// A worker no longer holds a unit. If nobody does and it has not arrived, it is run again.
    pub(super) fn release(&mut self, unit: UnitId, worker: WorkerId) {
        let Some(lease) = self.leases.get_mut(&unit) else { return };
        lease.holders.retain(|holder| *holder != worker);
        if lease.holders.is_empty() {
            self.leases.remove(&unit);
            if self.failures.get(&unit).is_none_or(|(workers, _)| workers.len() < MOST_FAILURES) {
                self.planner.on_lost(unit);
            }
        }
    }

    pub(super) fn has_failed_on(&self, unit: UnitId, worker: &str) -> bool {
        self.failures.get(&unit).is_some_and(|(workers, _)| workers.contains(worker))
    }

    pub(super) fn sweep(&mut self, now: Now, elapsed: Duration) {
        self.unit_rate.pass(elapsed);
        self.effort_rate.pass(elapsed);
        self.failures.retain(|&unit, _| self.planner.matters(unit));
        self.leases.retain(|&unit, lease| {
            let lapsed = lease.holders.is_empty() && now.steady - lease.since >= CLAIM_PATIENCE;
            if lapsed {
                self.planner.on_lost(unit);
            }
            !lapsed
        });
    }
}
