//! A designer's folder, as a release left it. The fixtures are never regenerated.

use std::path::Path;

use serde_json::{Value, json};

use crate::{
    project::{Project, assert_has},
    workbench_api::save,
};

fn workshop() -> Project {
    let project = Project::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/workshop/.");
    assert!(project.program("cp").arg("-r").arg(folder).arg(".").status().unwrap().success());
    project
}

#[test]
fn puzzlescript_breathers_own_levels_and_locks_verify_and_are_kept() {
    let project = workshop();
    let report = project.run("verify first --json").exits(0).stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!((&report["levels"], &report["alternatives"]), (&json!(9), &json!(5)));
    project.run("verify first-2").exits(0);

    project.write("again.toml", format!("keep = 'first'\n{}", project.read("first.toml")));
    project.run("run again.toml --out again").exits(0);
    assert_eq!(project.levels("again"), project.levels("first"));
}

#[test]
fn marks_and_a_saved_spec_still_make_their_edition() {
    let project = workshop();
    project.run("run first-2/spec.toml --out again").exits(0);
    let saved = save(&project, &project.view("first"));
    // Level 6 was rejected, and another search may replace it with another.
    let [saved, again, old] =
        [saved, project.levels("again"), project.levels("first-2")].map(|mut levels| {
            levels.remove(5);
            levels
        });
    assert_eq!((&saved, &again), (&old, &old));
    assert_has(&project.read("first-3/spec.toml"), &["../other/campaign.json", "a good opener"]);
}

#[test]
fn a_playtest_log_is_read() {
    let figures = workshop().run("playtest first playtest.json --json").exits(0).stdout;
    let figures: Value = serde_json::from_str(&figures).unwrap();
    let row =
        |at: usize| ["number", "solved", "gave_up", "undos"].map(|key| &figures["levels"][at][key]);
    assert_eq!(json!([row(0), row(1)]), json!([[1, 1, 0, 1.0], [3, 0, 1, 0.0]]));
}
