//! `export`, dailies aside.

use serde_json::{Value, json};

use crate::project::{AWKWARD, Project, assert_has};

#[test]
fn with_no_format_it_writes_all_that_fit_and_names_stay_text() {
    let project = Project::with_pinned_box();
    project.run("export out --out game").exits(0);
    assert_eq!(project.list("game"), ["metrics.csv", "panels", "rush-hour", "svg"]);
    assert_eq!(project.list("game/svg"), ["level-0001.svg", "level-0002.svg", "level-0003.svg"]);

    let svg = project.read("game/svg/level-0001.svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let title = svg.descendants().find(|node| node.has_tag_name("title")).unwrap();
    assert_has(title.text().unwrap(), &[AWKWARD]);

    let csv = project.read("game/metrics.csv");
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows.len(), 4);
    assert_has(rows[0], &["number,id,chapter,", ",depth,", ",states,"]);
    assert_has(
        rows[1],
        &[
            "1,",
            &format!(",\"'{}\",panels,", AWKWARD.replace('"', "\"\"")),
            "panels,,3,true,3,5,,12,",
        ],
    );

    // The pinned box is no Rush Hour board.
    let solved = project.run("solve game/rush-hour/rush-hour.txt --json").exits(0).stdout;
    let depth = |line| serde_json::from_str::<Value>(line).unwrap()["depth"].take();
    let depths: Vec<_> =
        project.levels("out")[1..].iter().map(|level| level["depth"].clone()).collect();
    assert_eq!(solved.lines().map(depth).collect::<Vec<_>>(), depths);
}

#[test]
fn a_table_of_distances_holds_the_whole_map() {
    let project = Project::with_pinned_box();
    project.run("export out --out game --format csv --distances").exits(0);
    assert_eq!(project.list("game"), ["distances", "metrics.csv"]);
    let stops = |state: &Value| json!(state.as_array().unwrap()[..3]);
    for level in project.levels("out") {
        let table = project.json(&format!("game/distances/{}.json", level["id"].as_str().unwrap()));
        let layers: Vec<Vec<Value>> = serde_json::from_value(table["distances"].clone()).unwrap();
        assert_eq!(layers.concat().len(), level["metrics"]["states"]);
        assert_eq!(layers.len() - 1, level["depth"]);
        if level["number"] == 1 {
            assert_eq!(
                layers[3].iter().map(stops).collect::<Vec<_>>(),
                [json!([0, 0, 2]), json!([0, 1, 2])]
            );
        }
    }
}

#[test]
fn a_wrong_request_writes_nothing() {
    let project = Project::with_pinned_box();
    for (flags, cause) in [
        ("--format svg,daily", "--start"),
        ("--format sgv", "svg"),
        ("--start 2031-02-30", "YYYY-MM-DD"),
        ("--start 9999-12-30", "past the year 9999"),
    ] {
        assert_has(
            &project.run(&format!("export out --out game {flags}")).exits(2).stderr,
            &[cause],
        );
        assert!(!project.path("game").exists());
    }
    assert_has(&project.run("export out --out spec.toml").exits(4).stderr, &["cannot write"]);
}

#[test]
fn every_family_ships_pictures_and_a_format_of_its_own() {
    let project = Project::new();
    for family in project.families() {
        project.mill_starter(&family);
        project.run(&format!("export {family} --out {family}-game")).exits(0);
        assert!(project.list(&format!("{family}-game")).len() > 2, "{family}");
        let pictures = project.list(&format!("{family}-game/svg"));
        assert_eq!(pictures.len(), project.levels(&family).len());
        for name in pictures {
            let svg = project.read(&format!("{family}-game/svg/{name}"));
            let svg = roxmltree::Document::parse(&svg).unwrap();
            assert!(svg.root_element().has_tag_name(("http://www.w3.org/2000/svg", "svg")));
        }
    }
}
