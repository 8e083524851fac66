//! Units that do not come back: they fail, outgrow a worker's memory, or are lost with their workers.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use levelmill_memory::Size;
use levelmill_planner::{Planner, UnitId};

use super::{Job, Scheduler, workers::Worker};

/// A unit that has failed on this many workers is run by the coordinator.
const MOST_FAILURES: usize = 3;
/// A unit that was lost with this many workers is a suspect, and is tried on a worker by itself.
const LOSSES_TO_SUSPECT: usize = 2;
/// A suspect that was lost in this many trials is not handed out again.
const MOST_TRIALS: usize = 2;
/// With this many such units, a job's others would do the same.
const MOST_FATAL: usize = 3;

#[derive(Default)]
struct Setback {
    failed_on: BTreeSet<Arc<str>>,
    /// The largest memory budget that it has outgrown.
    outgrew: Option<u64>,
    /// The workers that fell silent or hung with it, and whether it was all that they held.
    lost_with: Vec<(Arc<str>, bool)>,
}

impl Setback {
    fn is_suspect(&self) -> bool {
        self.lost_with.len() >= LOSSES_TO_SUSPECT
    }

    fn is_fatal(&self) -> bool {
        self.lost_with.iter().filter(|(_, was_trial)| *was_trial).count() >= MOST_TRIALS
    }

    fn fits(&self, worker: &Worker) -> bool {
        self.outgrew.is_none_or(|outgrew| worker.memory > outgrew)
    }
}

/// Those of one job. Submitting it again forgets them.
#[derive(Default)]
pub(super) struct Setbacks(BTreeMap<UnitId, Setback>);

impl Setbacks {
    pub fn on_failed(&mut self, unit: UnitId, worker: &Worker) {
        self.0.entry(unit).or_default().failed_on.insert(worker.name.clone());
    }

    pub fn on_declined(&mut self, unit: UnitId, worker: &Worker) {
        let outgrew = &mut self.0.entry(unit).or_default().outgrew;
        *outgrew = Some(worker.memory).max(*outgrew);
    }

    pub fn on_lost(&mut self, unit: UnitId, worker: &Arc<str>, was_trial: bool) {
        self.0.entry(unit).or_default().lost_with.push((worker.clone(), was_trial));
    }

    /// A worker that was given up on is alive after all, and still has the unit.
    pub fn on_found(&mut self, unit: UnitId, worker: &str) {
        if let Some(Setback { lost_with, .. }) = self.0.get_mut(&unit)
            && let Some(last) = lost_with.iter().rposition(|(name, _)| &**name == worker)
        {
            lost_with.remove(last);
        }
    }

    pub fn is_suspect(&self, unit: UnitId) -> bool {
        self.0.get(&unit).is_some_and(Setback::is_suspect)
    }

    pub fn is_too_large(&self, unit: UnitId, worker: &Worker) -> bool {
        self.0.get(&unit).is_some_and(|setback| !setback.fits(worker))
    }

    pub fn allows(&self, unit: UnitId, worker: &Worker) -> bool {
        let allows = |it: &Setback| it.fits(worker) && !it.failed_on.contains(&worker.name);
        self.0.get(&unit).is_none_or(allows)
    }

    /// The suspects that have a trial left.
    pub fn suspects(&self) -> impl Iterator<Item = UnitId> {
        self.0.iter().filter(|(_, it)| it.is_suspect() && !it.is_fatal()).map(|(unit, _)| *unit)
    }

    pub fn bars_job(&self) -> bool {
        self.0.values().filter(|setback| setback.is_fatal()).count() >= MOST_FATAL
    }

    /// The units that have failed on enough workers, or on all that `has_other` could find.
    pub fn failed(
        &self,
        has_other: impl Fn(UnitId, &BTreeSet<Arc<str>>) -> bool,
    ) -> impl Iterator<Item = UnitId> {
        let is_due = move |(unit, Setback { failed_on, .. }): &(&UnitId, &Setback)| {
            failed_on.len() >= MOST_FAILURES
                || (!failed_on.is_empty() && !has_other(**unit, failed_on))
        };
        self.0.iter().filter(is_due).map(|(unit, _)| *unit)
    }

    pub fn clear(&mut self) -> impl Iterator<Item = UnitId> + use<> {
        std::mem::take(&mut self.0).into_keys()
    }

    pub fn sweep(&mut self, planner: &Planner) {
        self.0.retain(|&unit, _| planner.matters(unit));
    }
}

impl Job {
    pub(super) fn family_of(&self, unit: UnitId) -> &str {
        let plan = self.planner.plan();
        plan.slots.get(unit.slot as usize).map_or("", |slot| &plan.chapter_of(slot).family)
    }

    /// The place to look in the spec, and the key that bounds a search's memory there.
    pub(super) fn describe(&self, unit: UnitId) -> (String, String) {
        let plan = self.planner.plan();
        let slot = &plan.slots[unit.slot as usize];
        let chapter = plan.chapter_of(slot);
        (
            format!("level {} of \"{}\"", slot.number, chapter.name),
            format!("lower the chapter's max_states from {}", chapter.requirements.max_states),
        )
    }
}

impl Scheduler {
    /// A unit of a running job that no connected worker will be given, with the remedy.
    pub(super) fn stuck_unit(&self, job: &Job) -> Option<String> {
        let mut open = job.setbacks.0.iter().filter(|(unit, _)| job.planner.matters(**unit));
        open.find_map(|(&unit, setback)| {
            let has_room = |it: &Worker| it.serves(job.family_of(unit)) && setback.fits(it);
            let could_try = |it: &Worker| has_room(it) && !it.is_stuck();
            let hangs_all = setback.is_suspect()
                && self.workers.values().any(Worker::is_stuck)
                && !self.workers.values().any(could_try);
            if setback.is_fatal() || hangs_all {
                let (level, _) = job.describe(unit);
                let names = BTreeSet::from_iter(setback.lost_with.iter().map(|(name, _)| &**name));
                Some(format!(
                    "{level} waits: {} workers died or hung on one of its units ({}). See their logs and memory \
                     limits, then submit it again; or change the chapter or the seed",
                    setback.lost_with.len(),
                    Vec::from_iter(names).join(", ")
                ))
            } else if setback.outgrew.is_some() && !self.workers.values().any(has_room) {
                let (level, lower) = job.describe(unit);
                Some(format!(
                    "no worker has room for {level}: a search needs more than {}. Give a worker more memory \
                     (--memory), or {lower}",
                    Size(setback.outgrew?)
                ))
            } else {
                None
            }
        })
    }
}
