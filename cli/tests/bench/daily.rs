//! Daily puzzles. 6 January 2031 is a Monday.

use crate::project::{Project, assert_has};

fn chapter(name: &str, track: &str, levels: u32) -> String {
    format!("[[chapter]]\nname = '{name}'\ntrack = '{track}'\nlevels = {levels}\ndepth = 6\n")
}

/// The day of January and the level's number, for each file.
fn calendar(project: &Project, folder: &str) -> Vec<(u64, u64)> {
    let entry = |name: &String| {
        let daily = project.json(&format!("{folder}/daily/{name}"));
        assert_eq!(format!("{}.json", daily["date"].as_str().unwrap()), *name);
        (name[8..10].parse().unwrap(), daily["level"]["number"].as_u64().unwrap())
    };
    project.list(&format!("{folder}/daily")).iter().map(entry).collect()
}

#[test]
fn dates_run_through_a_leap_day_and_a_gap_shifts_nothing() {
    let project = Project::with(&chapter("All", "all", 4));
    project.run("export out --out whole --format daily --start 2032-02-28").exits(0);
    assert_eq!(calendar(&project, "whole"), [(28, 1), (29, 2), (1, 3), (2, 4)]);
    assert_eq!(project.json("whole/daily/2032-02-29.json")["level"], project.levels("out")[1]);

    project.alter("gap.json", |campaign| {
        campaign["complete"] = false.into();
        campaign["chapters"][0]["levels"].as_array_mut().unwrap().remove(1);
    });
    let ran = project.run("export gap.json --out gap --format daily --start 2032-02-28").exits(3);
    assert_has(&ran.stderr, &["got no level", "2032-02-29"]);
    assert_eq!(calendar(&project, "gap"), [(28, 1), (1, 3), (2, 4)]);
}

#[test]
fn a_weekday_takes_its_own_track_and_other_days_the_rest() {
    let spec = chapter("Easy", "Monday", 2) + &chapter("Hard", "sat", 1) + &chapter("Rest", "x", 5);
    let project = Project::with(&spec);
    project.run("export out --out game --format daily --start 2031-01-09").exits(0);
    let expected = [(9, 4), (10, 5), (11, 3), (12, 6), (13, 1), (14, 7), (15, 8), (20, 2)];
    assert_eq!(calendar(&project, "game"), expected);
    assert_eq!(project.json("game/daily/2031-01-13.json")["weekday"], "monday");
}

#[test]
fn a_later_edition_never_changes_a_date() {
    let first = chapter("Old", "all", 3);
    let project = Project::with(&first);
    let export = |from, to| {
        project.run(&format!("export {from} --out {to} --format daily --start 2031-01-06"))
    };
    let files =
        |folder| [6, 7, 8].map(|day| project.read(&format!("{folder}/daily/2031-01-0{day}.json")));
    export("out", "game").exits(0);
    let given = files("game");

    let rejected = &project.levels("out")[1]["id"];
    let top = format!("keep = 'out/campaign.json'\nreject = [{rejected}]\n");
    project.mill(
        &(top + &first + &chapter("New", "monday", 1) + &chapter("More", "all", 1)),
        "second",
    );
    assert_has(&export("second", "game").exits(0).stderr, &["2031-01-07.json keeps level"]);
    assert_eq!(files("game"), given);
    assert_eq!(calendar(&project, "game"), [(6, 1), (7, 2), (8, 3), (9, 5), (13, 4)]);

    export("second", "fresh").exits(0);
    assert_eq!(calendar(&project, "fresh"), calendar(&project, "game"));
    assert_eq!(project.json("fresh/daily/2031-01-07.json")["level"]["replaces"], *rejected);

    let shifted = project.run("export out --out game --start 2031-01-05").exits(2);
    assert_has(&shifted.stderr, &["2031-01-06.json already gives its date"]);
    assert_eq!((files("game"), project.list("game/daily").len()), (given, 5));
}
