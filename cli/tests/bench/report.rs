//! What the report says of campaigns that are not plain.

use serde_json::json;

use crate::{
    project::{Project, assert_has},
    server::page,
};

#[test]
fn it_shows_gaps_tracks_replacements_and_what_is_not_proven() {
    let chapter = |name| {
        format!("[[chapter]]\nname = '{name}'\ntrack = '{name}'\nlevels = 4\ndepth = [3, 6]\n")
    };
    let project = Project::with(&(chapter("Calm") + &chapter("Wild")));
    let plain = project.read("out/report.html");
    assert_has(&plain, &["Track <bdi>Calm", "Track <bdi>Wild"]);
    assert!(["Gap", "at most", "replaces"].iter().all(|word| !plain.contains(word)));

    project.alter("odd.json", |campaign| {
        let levels = campaign["chapters"][0]["levels"].as_array_mut().unwrap();
        levels.drain(1..3);
        levels[0]["proven"] = false.into();
        levels[1]["replaces"] = "0123456789ab".into();
        campaign["chapters"][1]["levels"].as_array_mut().unwrap().pop();
    });
    let served = project.view("odd.json");
    let (_, report) = page(&served, "/");
    assert_has(
        &report,
        &[
            "3 gaps",
            "1 depth not proven",
            "<h3>1</h3><strong>at most",
            "<h3>2 to 3</h3>",
            "replaces <code>0123456789ab",
            "<h3>8</h3><p><strong>Gap",
        ],
    );
    assert!(!page(&served, "/play/1").1.contains(", the fewest"));
    assert!(page(&served, "/play/4").1.contains(", the fewest"));
    assert_has(
        &project.run_with_input("play odd.json", "hint").stdout,
        &["(not proven)", "Hint: ", "(at most"],
    );
}

#[test]
fn a_damaged_file_is_shown_as_far_as_it_can_be() {
    let project = Project::with_pinned_box();
    project.alter("odd.json", |campaign| {
        campaign["chapters"][0]["levels"][0]["solution"] = json!([]);
        let chapter = &mut campaign["chapters"][1];
        chapter["requirements"]["levels"] = u32::MAX.into();
        chapter["levels"][0]["puzzle"]["width"] = 99.into();
        chapter["levels"][1]["number"] = u32::MAX.into();
        chapter["levels"][1]["depth"] = u32::MAX.into();
    });
    let (_, report) = page(&project.view("odd.json"), "/");
    assert_has(&report, &["does not solve this puzzle", "This puzzle is invalid", "Gap"]);
    assert_has(&project.run("play odd.json 1").exits(2).stderr, &["level 1: its solution fails"]);
    assert_has(
        &project.run("export odd.json --out x").exits(2).stderr,
        &["level 2: its puzzle is invalid"],
    );
}
