//! The contract that every family's tests hold it to, and a way to run its search without a cluster.

use std::sync::Arc;

use crate::{
    campaign::Campaign,
    family::{Registry, SolveOptions, Verdict},
    plan::{Files, Plan},
    planner::{Arrival, Planner, Progress, Report, Urgency},
    range::Range,
    search::{Candidate, Goal, Order, Outcome, Watch},
    spec::{Chapter, Spec},
    verify::{Scope, verify},
};

/// Parses a spec, and panics with the rendered error if it is wrong.
pub fn spec(registry: Registry, text: &str) -> Spec {
    Spec::parse("spec.toml", text.as_bytes(), registry).unwrap_or_else(|error| panic!("{error}"))
}

/// Makes a spec's campaign on this thread, with the planner that the coordinator uses.
pub fn mill(registry: Registry, text: &str) -> Campaign {
    mill_with(registry, text, &Files::new()).0
}

/// The same for a spec that names files, with each chapter's progress at the end.
pub fn mill_with(registry: Registry, text: &str, files: &Files) -> (Campaign, Vec<Progress>) {
    let plan = Plan::build(&spec(registry, text), files, registry)
        .unwrap_or_else(|error| panic!("{error}"));
    let plan = Arc::new(plan);
    let mut planner = Planner::new(plan.clone(), registry).expect("the plan was just built");
    while !planner.is_finished() {
        if let Some(entry) = planner.next_proof() {
            entry.prove();
            planner.on_proved(entry.unit().slot);
        } else {
            let unit = planner.next_unit(Urgency::Spare).expect("an unfinished planner has work");
            let order = planner.order(unit).expect("the unit was just handed out");
            let family = registry.get(&order.chapter.family).expect("the chapter was settled");
            let outcome =
                family.search(&order, &Watch::default()).expect("the chapter was settled");
            let report = Report { unit, stamp: order.stamp(), author: "test".into(), outcome };
            planner.on_arrival(
                Arrival::admit(report, &plan, registry).expect("the outcome is honest"),
            );
        }
    }
    (planner.draft().assemble(), planner.progress())
}

/// Asserts that `verify` finds nothing.
pub fn assert_verifies(registry: Registry, campaign: &Campaign) {
    assert_eq!(verify(campaign, registry, Scope::Everything, &|| ()), []);
}

/// Runs one unit for a chapter's level.
pub fn unit(registry: Registry, chapter: &Chapter, level: u32, seed: u64, budget: u64) -> Outcome {
    let window = chapter.window(level).unwrap_or(Range::new(1, chapter.depths().max));
    let order = Order {
        chapter: Arc::new(chapter.clone()),
        goal: Goal { window, hunt: chapter.is_hunt() },
        seed,
        budget,
        wanted: 1,
        parent: None,
    };
    let family = registry.get(&chapter.family).expect("the chapter was settled");
    family.search(&order, &Watch::default()).expect("the chapter was settled")
}

/// Asserts what the seam relies on, for a candidate that a search returned.
pub fn assert_sound(registry: Registry, chapter: &Chapter, candidate: &Candidate) {
    let shown = candidate.puzzle.text();
    let puzzle = registry.puzzle(&candidate.puzzle).expect("a candidate is a valid puzzle");
    assert_eq!(puzzle.json(), candidate.puzzle, "reading and writing change nothing");
    assert_eq!(puzzle.replay(&candidate.solution), Ok(candidate.depth), "{shown}");
    assert_eq!(puzzle.appraise(chapter).as_ref(), Ok(candidate), "appraisal is pure: {shown}");
    assert_eq!(chapter.breach(candidate), None, "{shown}");
    assert_eq!(puzzle.sketch().likeness(&puzzle.sketch()), 1000, "{shown}");
    for name in candidate.metrics.keys() {
        assert!(
            puzzle.about().metrics.iter().any(|metric| metric.name == name),
            "{name} is not declared"
        );
    }
    let max_states = chapter.requirements.max_states;
    if candidate.proven {
        assert_eq!(puzzle.reference_depth(max_states), Verdict::Solved(candidate.depth), "{shown}");
        let solved = puzzle.solve(&SolveOptions::within(puzzle.about().solve_states), &[]).verdict;
        assert_eq!(solved.map(|found| found.depth), Verdict::Solved(candidate.depth), "{shown}");
    }
    assert!(puzzle.picture().starts_with("<svg"), "{shown}");
}
