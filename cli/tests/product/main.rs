//! The product as its users meet it: real processes, real files and a real Redis.

#[path = "../support/mod.rs"]
mod support;

mod access;
mod alternatives;
mod arranging;
mod cluster;
mod compatibility;
mod coordinator_tasks;
mod edition_properties;
mod editions;
mod faults;
mod flawed_games;
mod impostor;
mod long_jobs;
mod memory;
mod memory_budget;
mod obstacles;
mod other_peoples_files;
mod own_games;
mod proofs;
mod puzzlescript;
mod reading;
mod rogue_workers;
mod run;
mod simulation;
mod solve;
mod specs;
mod stopping;
mod store_faults;
mod stores;
mod verify;

use std::sync::LazyLock;

use levelmill_registry::Registry;
use support::Sandbox;

static REGISTRY: &Registry = &levelmill_built_in::BUILT_IN;

/// A few seconds of work with every kind of slot in it: many quick ones, lookalikes, a choice
/// among candidates, and a hunt whose units descend from one another.
const LONG_SPEC: &str = r#"
name = "Long enough"
seed = 11

[[chapter]]
name = "Many"
levels = 120
depth = [6, 16]
pins = [0, 1]
max_similarity = 0.6

[[chapter]]
name = "Chosen"
levels = 12
depth = [26, 28]
candidates = 4
prefer = ["-states"]

[[chapter]]
name = "Deepest"
levels = 3
depth = "deepest"
effort = 3500
short_grooves = [0, 3]
"#;

/// What one calm thread makes of it.
static CALM: LazyLock<String> = LazyLock::new(|| {
    let sandbox = Sandbox::with_spec(LONG_SPEC);
    sandbox.run("run spec.toml --out out --threads 1").exits(0);
    sandbox.read("out/campaign.json")
});

const SHORT_SPEC: &str = r#"
name = "Short"
seed = 3

[[chapter]]
name = "Plain"
levels = 5
depth = [4, 9]

[[chapter]]
name = "Pinned"
levels = 5
depth = [9, 14]
pins = 1
"#;

/// A sandbox of the game in `tests/games`, whose `spec.toml` has this flaw.
fn flawed(flaw: &str, levels: u32) -> Sandbox {
    let sandbox = Sandbox::of_game("examples/flawed");
    let keys = format!("name = 'Walks'\nlevels = {levels}\ndepth = [3, 5]\nflaw = '{flaw}'");
    sandbox.write("spec.toml", format!("[[chapter]]\n{keys}\nmax_states = 50000000"));
    sandbox.write("sound.toml", "[[chapter]]\nlevels = 3\ndepth = [3, 5]");
    sandbox
}

#[track_caller]
fn assert_calm(sandbox: &Sandbox, folder: &str) {
    let made = sandbox.read(&format!("{folder}/campaign.json"));
    let difference = made.lines().zip(CALM.lines()).find(|(made, calm)| made != calm);
    assert!(made == *CALM, "the campaign differs from a calm run's: {difference:#?}");
}
