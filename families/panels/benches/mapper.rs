//! The core against the reference solver, on boxes that the search makes here and now.
//!
//! The core maps each box whole. The reference solver stops at the first open arrangement, so the
//! ratio is kind to it.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use levelmill_family::SolveOptions;
use levelmill_kit::verdict::Verdict;
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

const REGISTRY: Registry = Registry::new(&[levelmill_panels::FAMILY]);
const BOXES: u64 = 40;
const ROUNDS: usize = 5;
const MAX_STATES: u64 = 100_000;

const KINDS: [(&str, &str); 3] = [
    ("6×6 Rush Hour", "depth = [15, 40]\nrequire = { states = [2000, 50000] }"),
    (
        "7×7, pins and short grooves",
        "depth = [25, 60]\nsize = 7\npins = 2\nshort_grooves = [0, 6]\nrequire = { states = [2000, 50000] }",
    ),
    (
        "8×8, over 20 panels",
        "depth = [10, 60]\nsize = 8\npanels = [21, 32]\nrequire = { states = [2000, 50000] }",
    ),
];

/// The quickest of several rounds, which leaves out most of what else the machine was doing.
fn time(work: impl Fn()) -> f64 {
    let round = |_| {
        let began = Instant::now();
        work();
        began.elapsed()
    };
    (0..ROUNDS).map(round).min().unwrap_or(Duration::ZERO).as_secs_f64()
}

fn main() {
    let options = SolveOptions { map: true, ..SolveOptions::within(MAX_STATES) };
    for (kind, keys) in KINDS {
        let spec =
            testkit::spec(REGISTRY, &format!("[[chapter]]\npolish = false\nlevels = 1\n{keys}"));
        let unit = |seed| testkit::unit(REGISTRY, &spec.chapters[0], 0, seed, 500).candidates;
        let levels: Vec<_> = (0..BOXES).flat_map(unit).collect();
        let states: u64 = levels.iter().map(|level| level.metrics["states"]).sum();
        let boxes: Vec<_> =
            levels.iter().map(|level| REGISTRY.puzzle(&level.puzzle).unwrap()).collect();
        let core = time(|| {
            for puzzle in &boxes {
                black_box(puzzle.solve(&options, &[]));
            }
        });
        let reference = time(|| {
            for (puzzle, level) in boxes.iter().zip(&levels) {
                assert_eq!(puzzle.reference_depth(MAX_STATES), Verdict::Solved(level.depth));
            }
        });
        println!(
            "{kind}: {} boxes, {states} states, {:.1} million a second, {:.1} times the reference",
            boxes.len(),
            states as f64 / core / 1e6,
            reference / core,
        );
    }
}
