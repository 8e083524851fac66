//! The planner without sockets, through thousands of orders of loss, delay and duplication.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use levelmill_campaign::Campaign;
use levelmill_family::search::Outcome;
use levelmill_kit::rng::Rng;
use levelmill_planner::{
    Arrival, Entry, Planner, Report, UnitId, Urgency, Work,
    plan::{Files, Plan},
};
use levelmill_testkit as testkit;
use rayon::prelude::*;

use crate::REGISTRY;

/// Small boards run out of unlike levels, so slots need several units and some end as gaps.
const SPEC: &str = r#"
    [defaults]
    size = [4, 4]
    [[chapter]]
    levels = 7
    depth = [3, 4]
    max_similarity = 0.25
    effort = 3000
    [[chapter]]
    levels = 2
    depth = [4, 5]
    size = [5, 4]
    candidates = 10
    prefer = ["-states"]
    [[chapter]]
    family = "hexpack"
    levels = 2
    depth = 3
    [[chapter]]
    levels = 2
    depth = "deepest"
    size = [4, 5]
    effort = 1000
"#;

/// Units are pure, so each is searched once for all runs.
type Outcomes = Mutex<HashMap<(UnitId, u64), Outcome>>;

struct World<'a> {
    planner: Planner,
    outcomes: &'a Outcomes,
    /// Results on their way, and those that have arrived before.
    flying: Vec<Report>,
    landed: Vec<Report>,
    proving: Vec<Arc<Entry>>,
}

impl World<'_> {
    fn lease(&mut self, urgency: Urgency) {
        let Some(unit) = self.planner.next_unit(urgency, |_| true) else { return };
        let Work { request, stamp } = self.planner.work(unit).unwrap();
        let search = || testkit::search(*REGISTRY, &request);
        let outcome =
            self.outcomes.lock().unwrap().entry((unit, stamp)).or_insert_with(search).clone();
        self.flying.push(Report::new(unit, stamp, "worker".into(), outcome));
    }

    fn deliver(&mut self, report: Report) {
        if self.planner.matters(report.unit) {
            self.planner
                .on_arrival(Arrival::admit(report, self.planner.plan(), *REGISTRY).unwrap());
        }
    }

    /// The coordinator dies, and the store has only some of what it knew.
    fn crash(&mut self, rng: &mut Rng) {
        let fresh = Planner::new(self.planner.plan().clone(), *REGISTRY).unwrap();
        let old = std::mem::replace(&mut self.planner, fresh);
        let stored = old.settled().len().saturating_sub(rng.index(3));
        old.settled()[..stored]
            .iter()
            .for_each(|settlement| self.planner.adopt((**settlement).clone()).unwrap());
        self.proving.clear();
        for report in self.landed.clone().into_iter().filter(|_| rng.chance(4, 5)) {
            self.deliver(report);
        }
    }

    fn step(&mut self, rng: &mut Rng, appetite: u32) {
        match rng.below(100 + appetite) {
            0..30 if !self.flying.is_empty() => {
                let report = self.flying.swap_remove(rng.index(self.flying.len()));
                self.landed.push(report.clone());
                self.deliver(report);
            }
            30..36 if !self.flying.is_empty() => {
                // Given up on, and half of the time it still arrives later.
                let at = rng.index(self.flying.len());
                self.planner.on_lost(self.flying[at].unit);
                if rng.chance(1, 2) {
                    self.flying.swap_remove(at);
                }
            }
            36..41 if !self.landed.is_empty() => {
                let report = rng.pick(&self.landed).unwrap().clone();
                self.planner
                    .on_arrival(Arrival::admit(report, self.planner.plan(), *REGISTRY).unwrap());
            }
            41..60 => self.proving.extend(self.planner.next_proof(|_| true)),
            60..80 if !self.proving.is_empty() => {
                let entry = self.proving.swap_remove(rng.index(self.proving.len()));
                entry.prove();
                self.planner.on_proved(entry.unit().slot);
            }
            80 if rng.chance(1, 5) => self.crash(rng),
            81 if rng.chance(1, 5) => _ = self.planner.snapshot().assemble(),
            82..90 => self.lease(Urgency::Needed),
            90.. => self.lease(Urgency::Spare),
            _ => {}
        }
    }
}

fn simulate(plan: &Arc<Plan>, outcomes: &Outcomes, seed: u64) -> Campaign {
    let mut rng = Rng::new(seed);
    let planner = Planner::new(plan.clone(), *REGISTRY).unwrap();
    let mut world =
        World { planner, outcomes, flying: Vec::new(), landed: Vec::new(), proving: Vec::new() };
    let appetite = rng.below(80);
    for _ in 0..100_000 {
        if world.planner.is_finished() {
            return world.planner.snapshot().assemble();
        }
        world.step(&mut rng, appetite);
    }
    panic!("the planner is stuck with seed {seed}");
}

#[test]
fn every_order_of_events_ends_in_the_same_campaign() {
    let (calm, progress) = testkit::mill_with(*REGISTRY, SPEC, &Files::new());
    testkit::assert_verifies(*REGISTRY, &calm);
    assert!(
        progress[0].stats.turned_away.get("likeness") > 0,
        "the order of candidates must matter: {progress:?}"
    );
    let plan =
        Arc::new(Plan::build(&testkit::spec(*REGISTRY, SPEC), &Files::new(), *REGISTRY).unwrap());
    let outcomes = Outcomes::default();
    (0..2_000)
        .into_par_iter()
        .for_each(|seed| assert!(simulate(&plan, &outcomes, seed) == calm, "seed {seed}"));
}
