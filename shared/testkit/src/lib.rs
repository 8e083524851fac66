//! For tests: ways to run a search without a cluster, and what to hold it to. No release has it.
//!
//! This crate is internal to levelmill and has no stable interface.

mod contract;
mod editing;
mod game;
mod golden;
mod looks;
mod property;

use std::sync::Arc;

use levelmill_campaign::Campaign;
pub use levelmill_campaign::Level;
use levelmill_family::{
    chapter::Chapter,
    search::{Goal, Outcome, WorkRequest},
};
use levelmill_kit::{budget::CancelToken, range::Range, rng::Rng};
use levelmill_planner::{
    Arrival, Planner, Progress, Report, UnitId, Urgency, Work,
    plan::{Files, Plan},
};
use levelmill_registry::Registry;
use levelmill_spec::{Spec, sent};

pub use self::{
    contract::{
        assert_refused, assert_same_puzzle, assert_sound, assert_verifies, mill_verified,
        sound_level, sound_unit,
    },
    editing::{assert_editable, edited},
    game::assert_contract,
    golden::assert_golden,
    looks::{
        assert_any_template_is_safe, assert_templates_refused, levels, median, metrics, percent,
        safe_moves, template,
    },
    property::property,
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
    let plan = Spec::parse_with("spec.toml", text.as_bytes(), registry, &mut sent(files))
        .and_then(|spec| Plan::build(&spec, files, registry))
        .unwrap_or_else(|error| panic!("{error}"));
    let planner = finished(registry, plan);
    (planner.snapshot().assemble(), planner.progress())
}

/// A planner that has run a plan to its end.
pub fn finished(registry: Registry, plan: Plan) -> Planner {
    let plan = Arc::new(plan);
    let mut planner = Planner::new(plan.clone(), registry).expect("the plan was just built");
    while !planner.is_finished() {
        if let Some(entry) = planner.next_proof(|_| true) {
            entry.prove();
            planner.on_proved(entry.unit().slot);
        } else {
            let unit = planner
                .next_unit(Urgency::Spare, |_| true)
                .expect("an unfinished planner has work");
            let report = report(registry, &planner, unit);
            planner.on_arrival(
                Arrival::admit(report, &plan, registry).expect("the outcome is honest"),
            );
        }
    }
    planner
}

/// Runs one unit for a chapter's level.
pub fn unit(registry: Registry, chapter: &Chapter, level: u32, seed: u64, budget: u64) -> Outcome {
    let window = chapter.window(level).unwrap_or(Range::new(1, chapter.depths().max));
    let request = WorkRequest {
        chapter: Arc::new(chapter.clone()),
        goal: Goal { window, hunt: chapter.is_hunt() },
        seed,
        budget,
        wanted: 1,
        surplus: 0,
        concessions: 0,
        parent: None,
    };
    search(registry, &request)
}

pub fn search(registry: Registry, request: &WorkRequest) -> Outcome {
    let family = registry.get(&request.chapter.family).expect("the chapter was resolved");
    family.search(request, &CancelToken::default()).expect("the chapter was resolved")
}

/// What an honest worker sends for a unit.
pub fn report(registry: Registry, planner: &Planner, unit: UnitId) -> Report {
    let Work { request, stamp } = planner.work(unit).expect("the unit is ready");
    Report::new(unit, stamp, "test".into(), search(registry, &request))
}

/// The text with a few characters dropped, doubled or replaced by some of `scraps`.
pub fn mangle(text: &str, scraps: &[&str], rng: &mut Rng) -> String {
    let mut parts: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..rng.between(1, 3) {
        let at = rng.index(parts.len());
        parts[at] = match rng.below(4) {
            0 => String::new(),
            1 => parts[at].repeat(2),
            _ => rng.pick(scraps).copied().unwrap_or_default().into(),
        };
    }
    parts.concat()
}
