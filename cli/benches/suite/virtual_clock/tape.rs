//! The units that a job needs, run once for real, with the CPU time of each.

use std::{
    collections::HashMap,
    sync::{Arc, Condvar, Mutex},
    time::Duration,
};

use levelmill_built_in::BUILT_IN;
use levelmill_campaign::Campaign;
use levelmill_family::search::{Candidate, Outcome};
use levelmill_kit::json::to_text;
use levelmill_planner::{
    Arrival, Planner, Report, UnitId, Urgency,
    plan::{Files, Plan},
};
use levelmill_testkit as testkit;
use levelmill_verify::ProofRequest;

use crate::measure::timed;

#[derive(Clone)]
pub struct Run {
    pub outcome: Arc<str>,
    pub cpu: Duration,
}

pub struct Tape {
    pub plan: Arc<Plan>,
    pub campaign: Campaign,
    /// For each slot, its units from the first on.
    slots: Vec<Vec<Run>>,
    /// By puzzle.
    proofs: HashMap<String, Run>,
}

fn prove(request: &ProofRequest) -> Run {
    let (key, cpu) = timed(|| request.prove(BUILT_IN).unwrap());
    Run { outcome: key.into(), cpu }
}

struct Recording {
    planner: Planner,
    runs: HashMap<UnitId, Run>,
    proofs: HashMap<String, Run>,
}

/// One thread's part. It runs no spare unit of a slot, and so only what one thread alone would.
fn record_on(shared: &Mutex<Recording>, changed: &Condvar, urgency: Urgency) {
    let mut state = shared.lock().unwrap();
    let plan = state.planner.plan().clone();
    while !state.planner.is_finished() {
        if let Some(entry) = state.planner.next_proof(|_| true) {
            drop(state);
            let run = prove(&entry.proof_request());
            entry.take_as_proven(run.outcome.to_string());
            state = shared.lock().unwrap();
            state.proofs.insert(entry.candidate().puzzle.text().into(), run);
            state.planner.on_proved(entry.unit().slot);
        } else if let Some(unit) = state.planner.next_unit(urgency, |_| true) {
            let work = state.planner.work(unit).unwrap();
            drop(state);
            let (outcome, cpu) = timed(|| testkit::search(BUILT_IN, &work.request));
            let run = Run { outcome: to_text(&outcome).into(), cpu };
            let report = Report::new(unit, work.stamp, "tape".into(), outcome);
            let arrival = Arrival::admit(report, &plan, BUILT_IN).unwrap();
            state = shared.lock().unwrap();
            state.runs.insert(unit, run);
            state.planner.on_arrival(arrival);
        } else {
            state = changed.wait(state).unwrap();
            continue;
        }
        changed.notify_all();
    }
}

impl Tape {
    pub fn record(spec: &str, seed_offset: u64) -> Self {
        let mut spec = testkit::spec(BUILT_IN, spec);
        spec.seed += seed_offset;
        let plan = Arc::new(Plan::build(&spec, &Files::new(), BUILT_IN).unwrap());
        let urgency = if plan.is_hunt(0) { Urgency::Spare } else { Urgency::Needed };
        let planner = Planner::new(plan.clone(), BUILT_IN).unwrap();
        let shared =
            Mutex::new(Recording { planner, runs: HashMap::new(), proofs: HashMap::new() });
        let changed = Condvar::new();
        std::thread::scope(|scope| {
            for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
                scope.spawn(|| record_on(&shared, &changed, urgency));
            }
        });
        let Recording { planner, mut runs, proofs } = shared.into_inner().unwrap();
        let of_slot =
            |slot| (0..).map_while(|index| runs.remove(&UnitId { slot, index })).collect();
        let slots = (0..plan.slots.len() as u32).map(of_slot).collect();
        Self { plan, campaign: planner.snapshot().assemble(), slots, proofs }
    }

    /// This job's levels, each of which takes the units and times of a slot of another, in proportion.
    pub fn paced_as(self, other: &Self) -> Self {
        let levels = self.campaign.chapters.iter().flat_map(|chapter| &chapter.levels);
        let slots = levels.enumerate().map(|(slot, level)| {
            let runs = &other.slots[slot * other.slots.len() / self.slots.len()];
            let find: Candidate = serde_json::from_str(&to_text(level)).unwrap();
            let paced = |(index, run): (usize, &Run)| {
                let ticks = serde_json::from_str::<Outcome>(&run.outcome).unwrap().ticks;
                let candidates = Vec::from_iter((index + 1 == runs.len()).then(|| find.clone()));
                let outcome = Outcome { candidates, ticks, ..Outcome::default() };
                Run { outcome: to_text(&outcome).into(), cpu: run.cpu }
            };
            runs.iter().enumerate().map(paced).collect()
        });
        Self { slots: slots.collect(), ..self }
    }

    /// What one thread takes.
    pub fn cpu(&self) -> Duration {
        self.slots.iter().flatten().chain(self.proofs.values()).map(|run| run.cpu).sum()
    }

    /// A unit that the job turns out not to need is stood in for by another of its slot.
    pub fn unit(&self, unit: UnitId) -> &Run {
        let runs = &self.slots[unit.slot as usize];
        &runs[unit.index as usize % runs.len()]
    }

    pub fn proof(&self, request: &ProofRequest) -> Run {
        self.proofs.get(request.candidate.puzzle.text()).cloned().unwrap_or_else(|| prove(request))
    }
}
