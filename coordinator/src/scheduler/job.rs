//! One job in memory: its planner, and who holds its units.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_planner::{Planner, UnitId};
use levelmill_proto::state;
use serde::{Deserialize, Serialize};

use super::{
    Now, Rate, Ticket, WorkerId,
    ledger::{Draft, Ledger},
    proving::Errands,
};

/// A unit that has failed on this many workers is not tried again until its job is submitted anew.
const MOST_FAILURES: usize = 3;
/// How long a unit is left to the coordinator that claimed it.
const CLAIM_PATIENCE: Duration = Duration::from_secs(1);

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Loading,
    Running,
    Finished,
    OutOfTime,
    Cancelled,
    Damaged,
}

impl State {
    pub const ALL: [Self; 6] = [
        Self::Loading,
        Self::Running,
        Self::Finished,
        Self::OutOfTime,
        Self::Cancelled,
        Self::Damaged,
    ];

    /// As the protocol has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Loading => state::LOADING,
            Self::Running => state::RUNNING,
            Self::Finished => state::FINISHED,
            Self::OutOfTime => state::OUT_OF_TIME,
            Self::Cancelled => state::CANCELLED,
            Self::Damaged => state::DAMAGED,
        }
    }
}

/// How a job in memory stands to its copy in the store. A load that ends replaces it with a sound one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recovery {
    Sound,
    /// The store has been away, and may have come back without its last writes. A write will tell.
    InDoubt,
    /// It has read results that were struck, or the store differs. It is to be saved, then loaded.
    Due,
    /// Nothing is saved meanwhile. `again` if it has come due once more.
    Loading {
        ticket: Ticket,
        again: bool,
    },
    /// The store would not take what the planner settled, so the job cannot go on.
    Refused(String),
}

impl Recovery {
    /// Whether the copy in memory is the one that goes on.
    pub fn is_current(&self) -> bool {
        matches!(self, Self::Sound | Self::InDoubt)
    }

    pub fn reload(&mut self) {
        match self {
            Self::Sound | Self::InDoubt => *self = Self::Due,
            Self::Loading { again, .. } => *again = true,
            Self::Due | Self::Refused(_) => {}
        }
    }

    pub fn on_outage(&mut self) {
        if *self == Self::Sound {
            *self = Self::InDoubt;
        }
    }

    pub fn on_written(&mut self) {
        if *self == Self::InDoubt {
            *self = Self::Sound;
        }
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
    /// The results of hunts that no checkpoint covers, and whose they were. Only these go when their
    /// worker is shut out: picks are proven in any case, and one bad result must not cost a weekend.
    recent: BTreeMap<UnitId, Arc<str>>,
    pub recovery: Recovery,
    /// Another coordinator writes to it too, so units have to be claimed.
    pub is_shared: bool,
    /// How long it has been stopped, with nobody asking for its file.
    pub unused_for: Duration,
    pub(super) errands: Errands,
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
            recent: BTreeMap::new(),
            recovery: Recovery::Sound,
            is_shared: false,
            unused_for: Duration::ZERO,
            errands: Errands::default(),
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
        if matches!(old.recovery, Recovery::Loading { again: true, .. }) {
            (self.recovery, self.ledger.unsaved) = (Recovery::Due, old.ledger.unsaved);
        }
        (self.leases, self.is_shared) = (old.leases, old.is_shared);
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
        if self.planner.plan().is_hunt(unit.slot) {
            self.recent.insert(unit, author);
        } else {
            self.authors.insert(author);
        }
    }

    /// What to write next.
    pub fn next_batch(&mut self) -> Draft {
        // A copy that is to be replaced may have read what must not be kept.
        if self.recovery.is_current() {
            let checkpoints = self.planner.take_checkpoints();
            for end in checkpoints.iter().map(|checkpoint| checkpoint.unit()) {
                let covered = self.recent.range(UnitId { index: 0, ..end }..end);
                let covered = Vec::from_iter(covered.map(|(unit, _)| *unit));
                covered.iter().for_each(|unit| drop(self.recent.remove(unit)));
            }
            self.ledger.note_checkpoints(checkpoints);
        }
        self.ledger.next_batch(&self.planner)
    }

    /// Has the job loaded again without a worker's results for slots, and its latest for hunts.
    pub(super) fn invalidate(&mut self, name: &str, now: Now) {
        // A hunt that is cancelled or out of time would not run again what it lost.
        if matches!(self.state(now), State::Cancelled | State::OutOfTime) {
            self.recent.clear();
        }
        if self.authors.contains(name) {
            self.recovery.reload();
        }
        for (unit, _) in self.recent.iter().filter(|(_, author)| &***author == name) {
            self.ledger.note(*unit, INVALIDATED.into());
            self.recovery.reload();
        }
        self.recent.retain(|_, author| &**author != name);
    }

    /// Has its settled levels and its hunts written again, and the job then loaded from the store.
    pub fn rewrite(&mut self) {
        self.ledger.start_over(&self.planner);
        // A load under way reads a store that lacks them.
        if !matches!(self.recovery, Recovery::Refused(_)) {
            self.recovery = Recovery::Due;
        }
    }

    pub fn is_saved(&self) -> bool {
        self.recovery == Recovery::Sound && self.ledger.is_saved(&self.planner)
    }

    /// Whether a unit or a proof that is out should go on.
    pub fn wants(&self, unit: UnitId, now: Now) -> bool {
        self.errands.is_leased(unit)
            || (self.is_running(now) && self.planner.matters(unit) && !self.planner.can_spare(unit))
    }

    /// Gives the units that failed another chance.
    pub fn retry_failures(&mut self) {
        std::mem::take(&mut self.failures).into_keys().for_each(|unit| self.planner.on_lost(unit));
    }

    pub fn state(&self, now: Now) -> State {
        if matches!(self.recovery, Recovery::Refused(_)) {
            State::Damaged
        } else if self.planner.is_finished() && self.recovery.is_current() {
            State::Finished
        } else if self.control.cancelled {
            State::Cancelled
        } else if self.control.deadline_unix_ms.is_some_and(|deadline| now.unix_ms >= deadline) {
            State::OutOfTime
        } else {
            State::Running
        }
    }

    pub fn is_running(&self, now: Now) -> bool {
        self.state(now) == State::Running
    }

    pub(super) fn hold(&mut self, unit: UnitId, worker: WorkerId, now: Now) {
        let lease =
            self.leases.entry(unit).or_insert(Lease { holders: Vec::new(), since: now.steady });
        lease.since = now.steady;
        lease.holders.push(worker);
    }

    /// A worker no longer holds a unit. If nobody does and it has not arrived, it is run again.
    pub(super) fn release(&mut self, unit: UnitId, worker: WorkerId) {
        self.errands.take_back(unit);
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
        self.unused_for =
            if self.is_running(now) { Duration::ZERO } else { self.unused_for + elapsed };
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
