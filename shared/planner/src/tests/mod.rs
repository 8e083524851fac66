//! The planner's decisions, with real units of two families and no sockets.

mod checkpoints;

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
        Report::new(unit, stamp, "worker".into(), outcome.unwrap())
    }

    fn empty(&self, unit: UnitId) -> Report {
        let stamp = self.work(unit).unwrap().stamp;
        Report::new(unit, stamp, "worker".into(), Outcome::default())
    }

    fn deliver(&mut self, report: Report) -> bool {
        self.on_arrival(Arrival::admit(report, &self.plan, REGISTRY).unwrap())
    }

    fn finish(&mut self, family: &str) {
        while let Some(unit) = self.next_unit(Urgency::Spare, |it| it == family) {
            self.deliver(self.honest(unit));
            self.prove_all();
        }
    }

    fn prove_all(&mut self) -> Vec<Proof> {
        let prove = || {
            let entry = self.next_proof(|_| true)?;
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
    let spares = planner.hand_out(Urgency::Spare, &["panels"]);
    assert_eq!(spares[..5], [unit(3, 0), unit(3, 1), unit(0, 1), unit(1, 1), unit(2, 1)]);
    planner.on_lost(unit(1, 0));
    assert_eq!(planner.hand_out(Urgency::Needed, &["panels"]), [unit(1, 0)]);
}

#[test]
fn units_go_only_to_those_who_have_their_family() {
    let mut planner = planner(&[BOXES, HEXES, HUNT]);
    assert_eq!(planner.hand_out(Urgency::Spare, &["gates"]), []);
    assert_eq!(planner.hand_out(Urgency::Needed, &["hexpack"]), [unit(3, 0), unit(4, 0)]);
    assert_eq!(Vec::from_iter(planner.open_families()), ["panels", "hexpack"]);
    planner.finish("panels");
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
    let mut planner = planner(&["levels = 1; depth = 4"]);
    assert_eq!(planner.hand_out(Urgency::Spare, &["panels"])[..2], [unit(0, 0), unit(0, 1)]);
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
    assert_eq!((spent, planner.progress()[0].gaps), (250, 1));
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
fn a_lookalike_of_an_earlier_pick_sends_its_slot_back_to_search_before_either_settles() {
    for is_later_first in [false, true] {
        let mut planner = planner(&["levels = 3; depth = 4"]);
        let units = planner.hand_out(Urgency::Needed, &["panels"]);
        let [first, second] = [0, 1].map(|slot| planner.honest(units[slot]));
        let mut twins =
            [Report { outcome: second.outcome.clone(), ..planner.empty(units[2]) }, second];
        if !is_later_first {
            twins.reverse();
        }
        twins.into_iter().for_each(|report| assert!(planner.deliver(report)));
        assert_eq!(planner.hand_out(Urgency::Needed, &["panels"]), [unit(2, 1)]);
        assert_eq!(planner.prove_all().len(), 1, "the twin is not worth a proof");

        planner.deliver(first);
        planner.prove_all();
        let progress = &planner.progress()[0];
        assert_eq!((progress.found, progress.stats.turned_away.get("likeness")), (2, 1));
    }
}

#[test]
fn a_candidate_is_taken_after_all_if_the_pick_that_it_was_like_is_not() {
    let mut planner = planner(&["levels = 2; depth = 4"]);
    let units = planner.hand_out(Urgency::Needed, &["panels"]);
    let second = planner.honest(units[1]);
    let puzzle = second.outcome.candidates[0].puzzle.clone();
    planner.deliver(Report { outcome: second.outcome.clone(), ..planner.empty(units[0]) });
    planner.deliver(second);
    planner.adopt(Settlement { placed: None, stats: Stats::default() }).unwrap();
    planner.advance();
    planner.prove_all();
    assert_eq!(planner.settled()[1].placed.as_ref().unwrap().level.puzzle, puzzle);
}

#[test]
fn a_family_waits_for_no_other() {
    let mut planner = planner(&[BOXES, HEXES]);
    planner.finish("hexpack");
    assert_eq!(Vec::from_iter(planner.progress().iter().map(|it| it.found)), [0, 2]);
    assert!(planner.settled().is_empty(), "the store still takes them in order");
    planner.finish("panels");
    assert_eq!(planner.settled().len(), 5);
}

#[test]
fn a_hard_slot_comes_to_use_hundreds_of_threads() {
    let mut planner = planner(&["levels = 1; depth = 4; effort = 100000000"]);
    let mut round = || {
        let units = planner.hand_out(Urgency::Spare, &["panels"]);
        units.iter().for_each(|&unit| assert!(planner.deliver(planner.empty(unit))));
        units.len()
    };
    let widths = Vec::from_iter((0..30).map(|_| round()));
    assert!(widths[0] > 1 && widths[15] > 200 && widths[29] == 2_048, "{widths:?}");
}

#[test]
fn of_many_candidates_only_the_best_few_are_sent_and_the_best_is_taken() {
    let mut planner = planner(&["levels = 1; depth = 4; candidates = 30; prefer = ['states']"]);
    let (mut found, mut most) = (0, 0);
    while let Some(unit) = planner.next_unit(Urgency::Needed, |_| true) {
        let (mut request, report) = (planner.work(unit).unwrap().request, planner.honest(unit));
        (request.wanted, request.surplus) = (request.wanted + request.surplus, 0);
        let all = REGISTRY.get("panels").unwrap().search(&request, &CancelToken::default());
        let all = all.unwrap().candidates;
        assert_eq!(
            (report.outcome.candidates.len(), report.outcome.surplus as usize),
            (3, all.len() - 3)
        );
        found += all.len();
        most = all.iter().map(|candidate| candidate.metrics["states"]).fold(most, u64::max);
        planner.deliver(report);
    }
    planner.prove_all();
    let level = &planner.settled()[0].placed.as_ref().unwrap().level;
    assert_eq!((found, level.metrics["states"]), (30, most));
}

#[test]
fn a_job_with_authored_puzzles_has_the_id_that_it_had_before_the_later_metrics() {
    let spec = Spec::parse("spec", b"[[chapter]]\npuzzles = 'own.txt'", REGISTRY).unwrap();
    let files = Files::from([("own.txt".into(), b"oooBAAoBooooxooo".into())]);
    let mut plan = Plan::build(&spec, &files, REGISTRY).unwrap();
    let id = plan.job_id(REGISTRY);
    for (metric, is_same) in [("idle_pieces", true), ("states", false)] {
        plan.given[0].level.metrics.remove(metric).unwrap();
        assert_eq!(plan.job_id(REGISTRY) == id, is_same, "{metric}");
    }
}
