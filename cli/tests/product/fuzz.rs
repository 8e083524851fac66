//! Seeded mutations of every kind of input, through the code that reads it. Each is either taken
//! or refused: a panic fails the test. `LEVELMILL_FUZZ_ROUNDS` makes a longer run.

use std::sync::{Arc, LazyLock};

use levelmill_shared::{
    campaign::Campaign,
    collection,
    draws::Draws,
    family::SolveOptions,
    json::Json,
    plan::{Files, Plan},
    planner::{Arrival, Planner, Report, Urgency},
    search::Watch,
    spec::Spec,
    verify::{Scope, verify},
};
use serde_json::{Value, json};

use crate::REGISTRY;

const WORDS: &[&str] = &[
    "0",
    "-1",
    "255",
    "256",
    "4294967295",
    "18446744073709551615",
    "99999999999999999999",
    "1e308",
    "nan",
    "[",
    "]",
    "[]",
    "{}",
    "\"",
    "\"\"",
    "\n",
    "\r",
    "\t",
    "\0",
    "\u{feff}",
    "é",
    "日本",
    "#",
    "=",
    ",",
    "true",
    "[[chapter]]",
    "[defaults]",
    "\"deepest\"",
    "minimal = true",
    "candidates = 3",
    "order_by = \"states\"",
    "require = { depth = 0 }",
];

fn rounds() -> u64 {
    std::env::var("LEVELMILL_FUZZ_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap())
}

fn mangle_text(text: &[u8], draws: &mut Draws) -> Vec<u8> {
    let mut bytes = text.to_vec();
    for _ in 0..draws.between(1, 3) {
        let at = draws.index(bytes.len());
        let word = draws.pick(WORDS).unwrap().bytes();
        let digit = bytes[at..].iter().position(u8::is_ascii_digit).map(|offset| at + offset);
        match (draws.below(5), digit) {
            (0, _) => drop(bytes.drain(at..bytes.len().min(at + draws.index(12)))),
            (1, _) => bytes.insert(at, draws.word() as u8),
            (2, Some(digit)) => bytes[digit] = b'0' + draws.below(10) as u8,
            (3, Some(digit)) => drop(bytes.splice(digit..=digit, word)),
            _ => drop(bytes.splice(at..at, word)),
        }
    }
    bytes
}

/// Changes one value somewhere inside, and leaves the JSON well formed.
fn mangle_value(value: &mut Value, draws: &mut Draws) {
    let descend = draws.chance(15, 16);
    match value {
        Value::Array(items) if !items.is_empty() => {
            let at = draws.index(items.len());
            match draws.below(12) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => mangle_value(&mut items[at], draws),
            }
        }
        Value::Object(fields) if descend && !fields.is_empty() => {
            let nested =
                fields.values().filter(|field| field.is_array() || field.is_object()).count();
            let deeper = nested > 0 && draws.chance(3, 4);
            let at = draws.index(if deeper { nested } else { fields.len() });
            let mut choices = fields
                .values_mut()
                .filter(|field| !deeper || field.is_array() || field.is_object());
            mangle_value(choices.nth(at).unwrap(), draws);
        }
        Value::String(text) if descend => {
            *text = String::from_utf8_lossy(&mangle_text(text.as_bytes(), draws)).into()
        }
        Value::Number(_) if descend => {
            *value = draws
                .pick(&[0, 1, 2, 3, 5, 8, 33, 255, 256, u32::MAX.into(), u64::MAX])
                .copied()
                .into();
        }
        _ => {
            *value = draws
                .pick(&[json!(null), json!([]), json!({}), json!(-1), json!("x"), json!(false)])
                .unwrap()
                .clone()
        }
    }
}

/// For each family, the plan of its starter's first level, with an honest report and its campaign.
static SAMPLES: LazyLock<Vec<(Arc<Plan>, Report, Campaign)>> = LazyLock::new(|| {
    let sample = |starter| {
        let mut spec = levelmill_shared::testkit::spec(*REGISTRY, starter);
        spec.chapters.truncate(1);
        spec.chapters[0].requirements.max_states = 20_000;
        let plan = Arc::new(Plan::build(&spec, &Files::new(), *REGISTRY).unwrap());
        let mut planner = Planner::new(plan.clone(), *REGISTRY).unwrap();
        let unit = planner.next_unit(Urgency::Needed).unwrap();
        let order = planner.order(unit).unwrap();
        let outcome =
            REGISTRY.get(&order.chapter.family).unwrap().search(&order, &Watch::default()).unwrap();
        let report = Report { unit, stamp: order.stamp(), author: "fuzz".into(), outcome };
        planner.on_arrival(Arrival::admit(report.clone(), &plan, *REGISTRY).unwrap());
        (plan, report, planner.draft().assemble())
    };
    REGISTRY.all().map(|family| sample(family.about().starter)).collect()
});

/// Runs `is_taken` on many mutations, and asserts that they fall on both sides.
fn both_ways(mut is_taken: impl FnMut(usize, &mut Draws) -> bool) {
    for (position, family) in REGISTRY.all().enumerate() {
        let taken =
            (0..rounds()).filter(|&seed| is_taken(position, &mut Draws::new(seed))).count() as u64;
        assert!((1..rounds()).contains(&taken), "{}: {taken} taken", family.about().name);
    }
}

#[test]
fn specs() {
    both_ways(|family, draws| {
        let bytes = mangle_text(REGISTRY.0[family].about().starter.as_bytes(), draws);
        let plan = Spec::parse("spec.toml", &bytes, *REGISTRY)
            .and_then(|spec| Plan::build(&spec, &Files::new(), *REGISTRY));
        plan.is_ok_and(|plan| {
            let mut planner = Planner::new(Arc::new(plan), *REGISTRY).unwrap();
            let unit = planner.next_unit(Urgency::Spare).unwrap();
            let order =
                levelmill_shared::search::Order { budget: 1, ..planner.order(unit).unwrap() };
            REGISTRY.get(&order.chapter.family).unwrap().search(&order, &Watch::default()).is_ok()
        })
    });
}

#[test]
fn campaign_files() {
    both_ways(|family, draws| {
        let mut value = Json::of(&SAMPLES[family].2).parse().unwrap();
        mangle_value(&mut value, draws);
        Campaign::parse(value.to_string().as_bytes()).is_ok_and(|campaign| {
            assert!(levelmill_studio::report(&campaign, *REGISTRY).contains("</html>"));
            verify(&campaign, *REGISTRY, Scope::Everything, &|| ()).is_empty()
        })
    });
}

#[test]
fn puzzle_files() {
    both_ways(|family, draws| {
        let (_, level) = SAMPLES[family].2.levels().next().unwrap();
        let bytes = mangle_text(level.puzzle.text().as_bytes(), draws);
        let readings = collection::read(&bytes, None, *REGISTRY).unwrap_or_default();
        let mut puzzles = readings.into_iter().filter_map(|reading| reading.puzzle.ok());
        puzzles.any(|puzzle| {
            puzzle.solve(&SolveOptions::within(20_000), &[]).verdict.solved().is_some()
        })
    });
}

#[test]
fn workers_results() {
    both_ways(|family, draws| {
        let (plan, honest, _) = &SAMPLES[family];
        let mut value = Json::of(&honest.outcome).parse().unwrap();
        mangle_value(&mut value, draws);
        let Ok(outcome) = serde_json::from_str(&value.to_string()) else { return false };
        Arrival::admit(Report { outcome, ..honest.clone() }, plan, *REGISTRY).is_ok_and(|arrival| {
            let mut planner = Planner::new(plan.clone(), *REGISTRY).unwrap();
            planner.on_arrival(arrival);
            assert!(!planner.progress().is_empty());
            levelmill_shared::testkit::assert_verifies(*REGISTRY, &planner.draft().assemble());
            true
        })
    });
}
