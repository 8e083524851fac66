//! The planner's decisions, with real units of two families and no sockets.

use levelmill_family::search::Outcome;
use levelmill_kit::budget::CancelToken;
use levelmill_spec::Spec;

use super::*;
use crate::plan::Files;

const REGISTRY: Registry = Registry::new(&[levelmill_panels::FAMILY, levelmill_hexpack::FAMILY]);
const BOXES: &str = "levels = 3; depth = [4, 6]";
const HEXES: &str = "family = 'hexpack'; levels = 2; depth = [3, 4]";
const HUNT: &str = "levels = 1; depth = 'deepest'; size = 4; effort = 200; track = 'hunt'";

fn planner(chapters: &[&str]) -> Planner {
    let text: String = chapters
        .iter()
        .map(|keys| format!("[[chapter]]\n{}\n", keys.replace("; ", "\n")))
        .collect();
    let spec = Spec::parse("spec", text.as_bytes(), REGISTRY).unwrap();
    Planner::new(Arc::new(Plan::build(&spec, &Files::new(), REGISTRY).unwrap()), REGISTRY).unwrap()
}

fn unit(slot: u32, index: u32) -> UnitId {
    UnitId { slot, index }
}

impl Planner {
    fn hand_out(&mut self, urgency: Urgency, families: &[&str]) -> Vec<UnitId> {
        std::iter::from_fn(|| self.next_unit(urgency, |family| families.contains(&family)))
            .collect()
    }

    fn honest(&self, unit: UnitId) -> Report {
        let Work { request, stamp } = self.work(unit).unwrap();
        let outcome = REGISTRY
            .get(&request.chapter.family)
            .unwrap()
            .search(&request, &CancelToken::default());
        Report { unit, stamp, author: "worker".into(), outcome: outcome.unwrap() }
    }

    fn empty(&self, unit: UnitId) -> Report {
        let stamp = self.work(unit).unwrap().stamp;
        Report { unit, stamp, author: "worker".into(), outcome: Outcome::default() }
    }

    fn deliver(&mut self, report: Report) -> bool {
        self.on_arrival(Arrival::admit(report, &self.plan, REGISTRY).unwrap())
    }

    fn prove_all(&mut self) -> Vec<Proof> {
        let prove = || {
            let entry = self.next_proof()?;
            let proof = entry.prove().clone();
            self.on_proved(entry.unit().slot);
            Some(proof)
        };
        std::iter::from_fn(prove).collect()
    }
}

#[test]
fn each_slot_needs_one_unit_and_a_hunt_gets_only_spare_threads() {
    let mut planner = planner(&[HUNT, BOXES]);
    assert_eq!(planner.hand_out(Urgency::Needed, &["panels"]), [0, 1, 2].map(|slot| unit(slot, 0)));
    assert_eq!(planner.hand_out(Urgency::Spare, &["panels"]), [unit(3, 0), unit(3, 1)]);
    planner.on_lost(unit(1, 0));
    assert_eq!(planner.hand_out(Urgency::Needed, &["panels"]), [unit(1, 0)]);
}

#[test]
fn units_go_only_to_those_who_have_their_family() {
    let mut planner = planner(&[BOXES, HEXES, HUNT]);
    assert_eq!(planner.hand_out(Urgency::Spare, &["gates"]), []);
    assert_eq!(planner.hand_out(Urgency::Spare, &["hexpack"]), [unit(3, 0), unit(4, 0)]);
    assert_eq!(Vec::from_iter(planner.open_families()), ["panels", "hexpack", "panels"]);
    for unit in planner.hand_out(Urgency::Spare, &["panels"]) {
        planner.deliver(planner.honest(unit));
    }
    planner.prove_all();
    assert_eq!(Vec::from_iter(planner.open_families()), ["hexpack"]);
}

#[test]
fn slots_settle_in_order_and_only_once_proven() {
    let mut planner = planner(&[BOXES]);
    let reports: Vec<_> = planner
        .hand_out(Urgency::Needed, &["panels"])
        .into_iter()
        .map(|unit| planner.honest(unit))
        .collect();
    assert!(planner.deliver(reports[2].clone()) && planner.deliver(reports[1].clone()));
    assert_eq!((planner.prove_all().len(), planner.settled().len()), (2, 0));
    assert!(planner.deliver(reports[0].clone()) && planner.settled().is_empty());
    planner.prove_all();
    assert!(planner.is_finished());
    assert!(!planner.deliver(reports[0].clone()) && !planner.matters(unit(0, 1)));
}

#[test]
fn a_result_that_comes_early_waits_for_those_before_it() {
    let mut planner = planner(&["levels = 1; depth = 4; candidates = 16"]);
    assert_eq!(planner.hand_out(Urgency::Spare, &["panels"]), [unit(0, 0), unit(0, 1)]);
    let [first, second] = [0, 1].map(|index| planner.honest(unit(0, index)));
    assert!(planner.deliver(second.clone()) && !planner.deliver(second));
    assert_eq!(planner.progress()[0].stats.units, 0);
    planner.deliver(first);
    assert_eq!(planner.progress()[0].stats.units, 2);
}

#[test]
fn a_result_of_another_version_of_the_search_is_run_again() {
    let mut planner = planner(&["levels = 1; depth = 4"]);
    let only = planner.hand_out(Urgency::Needed, &["panels"])[0];
    let stamp = planner.work(only).unwrap().request.stamp(1);
    assert!(!planner.deliver(Report { stamp, ..planner.honest(only) }));
    assert_eq!(planner.hand_out(Urgency::Needed, &["panels"]), [only]);
}

#[test]
fn a_slot_whose_effort_runs_out_is_a_gap() {
    let mut planner = planner(&["levels = 1; depth = 4; effort = 250"]);
    let mut spent = 0;
    while let Some(unit) = planner.next_unit(Urgency::Spare, |_| true) {
        spent += planner.work(unit).unwrap().request.budget;
        planner.deliver(planner.empty(unit));
    }
    assert_eq!((spent, &planner.progress()[0].gaps), (250, &vec![1]));
    assert!(planner.is_finished() && !planner.snapshot().assemble().complete);
}

#[test]
fn a_made_up_candidate_is_a_lie_and_holds_its_slot() {
    let mut planner = planner(&["levels = 1; depth = 4"]);
    let only = planner.hand_out(Urgency::Needed, &["panels"])[0];
    let mut report = planner.honest(only);
    report.outcome.candidates[0].metrics.insert("states".into(), 1);
    planner.deliver(report);
    assert!(matches!(planner.prove_all()[..], [Proof::Lie(_)]) && planner.settled().is_empty());
}

#[test]
fn a_lookalike_of_a_settled_level_sends_its_slot_back_to_search() {
    let mut planner = planner(&["levels = 2; depth = 4"]);
    let units = planner.hand_out(Urgency::Needed, &["panels"]);
    let first = planner.honest(units[0]);
    planner.deliver(Report { outcome: first.outcome.clone(), ..planner.empty(units[1]) });
    planner.deliver(first);
    planner.prove_all();
    assert_eq!(planner.progress()[0].stats.turned_away.get("likeness"), 1);
    assert_eq!(planner.hand_out(Urgency::Needed, &["panels"]), [unit(1, 1)]);
}
