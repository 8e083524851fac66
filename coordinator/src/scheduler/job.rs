//! One job in memory: its planner, and who holds its units.

use std::{
    collections::{BTreeMap, HashSet, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use levelmill_planner::{Arrival, Planner, UnitId};
use levelmill_proto::state;
use serde::{Deserialize, Serialize};

use super::{
    Now, Rate, Rerun, Ticket, WorkerId,
    ledger::{Draft, Ledger},
    proving::Errands,
    setbacks::Setbacks,
};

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
    pub(super) setbacks: Setbacks,
    pub(super) reruns: VecDeque<Arc<Rerun>>,
    /// A unit whose proof or rerun outgrew the coordinator's memory. The job's others wait too.
    pub(super) no_room: Option<UnitId>,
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
            setbacks: Setbacks::default(),
            reruns: VecDeque::new(),
            no_room: None,
            unit_rate: Rate::default(),
            effort_rate: Rate::default(),
        };
        job.set_control(control);
        job
    }

    /// Takes over the leases, setbacks and rates of the copy that this one replaces.
    pub(super) fn take_over(&mut self, old: Self) {
        (self.served, self.unit_rate, self.effort_rate) =
            (old.served, old.unit_rate, old.effort_rate);
        if matches!(old.recovery, Recovery::Loading { again: true, .. }) {
            (self.recovery, self.ledger.unsaved) = (Recovery::Due, old.ledger.unsaved);
        }
        (self.leases, self.is_shared) = (old.leases, old.is_shared);
        (self.setbacks, self.reruns) = (old.setbacks, old.reruns);
        let out = self.leases.keys().copied().chain(self.reruns.iter().map(|rerun| rerun.unit));
        out.for_each(|unit| self.planner.on_taken(unit));
    }

    pub fn control(&self) -> Control {
        self.control
    }

    pub fn set_control(&mut self, control: Control) {
        if control.cancelled && !self.control.cancelled {
            self.errands.stop();
        }
        self.control = control;
        self.planner.set_timed(control.deadline_unix_ms.is_some());
    }

    pub(super) fn take_result(&mut self, arrival: Arrival, record: String, author: Arc<str>) {
        let unit = arrival.unit;
        if self.planner.on_arrival(arrival) {
            self.ledger.note(unit, record);
            self.credit(unit, author);
        }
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
        self.drop_reruns(|rerun| rerun.doubt.as_ref().is_some_and(|(author, _)| &**author == name));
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
        (self.errands.is_leased(unit) && !self.control.cancelled)
            || (self.is_running(now) && self.planner.matters(unit) && !self.planner.can_spare(unit))
    }

    /// Gives the units that hold it up another chance.
    pub fn retry_failures(&mut self) {
        self.no_room = None;
        self.setbacks.clear().for_each(|unit| self.offer_again(unit));
    }

    pub(super) fn on_no_room(&mut self, unit: UnitId) {
        self.no_room = Some(unit);
        self.errands.stop();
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
            self.offer_again(unit);
        }
    }

    /// Has a unit that has not arrived run again, unless it is in somebody's hands.
    pub(super) fn offer_again(&mut self, unit: UnitId) {
        if !self.leases.contains_key(&unit) && self.reruns.iter().all(|rerun| rerun.unit != unit) {
            self.planner.on_lost(unit);
        }
    }

    pub(super) fn sweep(&mut self, now: Now, elapsed: Duration) {
        self.unused_for =
            if self.is_running(now) { Duration::ZERO } else { self.unused_for + elapsed };
        self.unit_rate.pass(elapsed);
        self.effort_rate.pass(elapsed);
        self.setbacks.sweep(&self.planner);
        self.leases.retain(|&unit, lease| {
            let lapsed = lease.holders.is_empty() && now.steady - lease.since >= CLAIM_PATIENCE;
            if lapsed {
                self.planner.on_lost(unit);
            }
            !lapsed
        });
    }
}
