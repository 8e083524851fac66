//! For the families' tests: ways to run a search without a cluster, and what to hold it to.

mod contract;

use std::sync::Arc;

pub use self::contract::{
    assert_refused, assert_sound, assert_verifies, mill_verified, sound_level, sound_unit,
};
use crate::{
    campaign::Campaign,
    draws::Draws,
    family::Registry,
    plan::{Files, Plan},
    planner::{Arrival, Planner, Progress, Report, Urgency},
    range::Range,
    search::{Goal, Order, Outcome, Watch},
    spec::{Chapter, Spec},
};

/// Parses a spec, and panics with the rendered error if it is wrong.
pub fn spec(registry: Registry, text: &str) -> Spec {
    Spec::parse("spec.toml", text.as_bytes(), registry).unwrap_or_else(|error| panic!("{error}"))
}

/// A spec of one chapter in the default family, from keys with `; ` between them.
pub fn chapter_spec(keys: &str) -> String {
    format!("[[chapter]]\n{}\n", keys.replace("; ", "\n"))
}

/// The chapter of a [`chapter_spec`], or the rendered error.
pub fn try_chapter(registry: Registry, keys: &str) -> Result<Chapter, String> {
    let spec = Spec::parse("spec.toml", chapter_spec(keys).as_bytes(), registry);
    spec.map(|mut spec| spec.chapters.remove(0)).map_err(|error| error.to_string())
}

pub fn chapter(registry: Registry, keys: &str) -> Chapter {
    try_chapter(registry, keys).unwrap_or_else(|error| panic!("{error}"))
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

/// The text with a few characters dropped, doubled or replaced by some of `scraps`.
pub fn mangle(text: &str, scraps: &[&str], draws: &mut Draws) -> String {
    let mut parts: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..draws.between(1, 3) {
        let at = draws.index(parts.len());
        parts[at] = match draws.below(4) {
            0 => String::new(),
            1 => parts[at].repeat(2),
            _ => draws.pick(scraps).copied().unwrap_or_default().into(),
        };
    }
    parts.concat()
}
