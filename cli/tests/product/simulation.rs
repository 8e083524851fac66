//! The planner without sockets, through thousands of orders of loss, delay and duplication.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use levelmill_shared::{
    campaign::Campaign,
    draws::Draws,
    plan::{Files, Plan},
    planner::{Arrival, Entry, Planner, Report, UnitId, Urgency},
    search::{Order, Outcome, Watch},
    testkit,
};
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
        let Some(unit) = self.planner.next_unit(urgency) else { return };
        let order: Order = self.planner.order(unit).unwrap();
        let search = || {
            REGISTRY.get(&order.chapter.family).unwrap().search(&order, &Watch::default()).unwrap()
        };
        let outcome = self
            .outcomes
            .lock()
            .unwrap()
            .entry((unit, order.stamp()))
            .or_insert_with(search)
            .clone();
        self.flying.push(Report { unit, stamp: order.stamp(), author: "worker".into(), outcome });
    }

    fn deliver(&mut self, report: Report) {
        if self.planner.matters(report.unit) {
            self.planner
                .on_arrival(Arrival::admit(report, self.planner.plan(), *REGISTRY).unwrap());
        }
    }

    /// The coordinator dies, and the store has only some of what it knew.
    fn crash(&mut self, draws: &mut Draws) {
        let fresh = Planner::new(self.planner.plan().clone(), *REGISTRY).unwrap();
        let old = std::mem::replace(&mut self.planner, fresh);
        let stored = old.settled().len().saturating_sub(draws.index(3));
        old.settled()[..stored]
            .iter()
            .for_each(|settlement| self.planner.adopt((**settlement).clone()).unwrap());
        self.proving.clear();
        for report in self.landed.clone().into_iter().filter(|_| draws.chance(4, 5)) {
            self.deliver(report);
        }
    }

    fn step(&mut self, draws: &mut Draws, appetite: u32) {
        match draws.below(100 + appetite) {
            0..30 if !self.flying.is_empty() => {
                let report = self.flying.swap_remove(draws.index(self.flying.len()));
                self.landed.push(report.clone());
                self.deliver(report);
            }
            30..36 if !self.flying.is_empty() => {
                // Given up on, and half of the time it still arrives later.
                let at = draws.index(self.flying.len());
                self.planner.on_lost(self.flying[at].unit);
                if draws.chance(1, 2) {
                    self.flying.swap_remove(at);
                }
            }
            36..41 if !self.landed.is_empty() => {
                let report = draws.pick(&self.landed).unwrap().clone();
                self.planner
                    .on_arrival(Arrival::admit(report, self.planner.plan(), *REGISTRY).unwrap());
            }
            41..60 => self.proving.extend(self.planner.next_proof()),
            60..80 if !self.proving.is_empty() => {
                let entry = self.proving.swap_remove(draws.index(self.proving.len()));
                entry.prove();
                self.planner.on_proved(entry.unit().slot);
            }
            80 if draws.chance(1, 5) => self.crash(draws),
            81 if draws.chance(1, 5) => _ = self.planner.draft().assemble(),
            82..90 => self.lease(Urgency::Needed),
            90.. => self.lease(Urgency::Spare),
            _ => {}
        }
    }
}

fn simulate(plan: &Arc<Plan>, outcomes: &Outcomes, seed: u64) -> Campaign {
    let mut draws = Draws::new(seed);
    let planner = Planner::new(plan.clone(), *REGISTRY).unwrap();
    let mut world =
        World { planner, outcomes, flying: Vec::new(), landed: Vec::new(), proving: Vec::new() };
    let appetite = draws.below(80);
    for _ in 0..100_000 {
        if world.planner.is_finished() {
            return world.planner.draft().assemble();
        }
        world.step(&mut draws, appetite);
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
