//! `export`, dailies aside.

use serde_json::{Value, json};

use crate::{
    project::{AWKWARD, Project, assert_has},
    support::levels,
};

#[test]
fn with_no_format_it_writes_all_that_fit_and_names_stay_text() {
    let project = Project::with_pinned_box();
    project.run("export out --out game").exits(0);
    assert_eq!(project.list("game"), ["game", "metrics.csv", "panels", "rush-hour", "site", "svg"]);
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
        ("--start 2031-01-06 --until 2031-01-05", "before --start"),
        ("--exit top --distances", "exit on the right"),
        ("--rules spec.toml", "no levelmill program"),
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
        assert!(project.list(&format!("{family}-game")).len() > 4, "{family}");
        let pictures = project.list(&format!("{family}-game/svg"));
        assert_eq!(pictures.len(), project.levels(&family).len());
        for name in pictures {
            let svg = project.read(&format!("{family}-game/svg/{name}"));
            let svg = roxmltree::Document::parse(&svg).unwrap();
            assert!(svg.root_element().has_tag_name(("http://www.w3.org/2000/svg", "svg")));
        }
    }
}

#[test]
fn cropped_rooms_keep_their_ids_and_their_solutions() {
    let project = Project::with("[[chapter]]\nfamily = 'sokoban'\nlevels = 3\ndepth = [4, 8]");
    project.run("export out --out files --crop --distances").exits(0);
    let (whole, cropped) = (project.levels("out"), levels(&project.json("files/game/levels.json")));
    for (whole, cropped) in whole.iter().zip(&cropped) {
        let rows: Vec<String> = serde_json::from_value(cropped["puzzle"]["rows"].clone()).unwrap();
        let has_floor = |text: String| text.contains(|mark| mark != '#');
        let column = |x: usize| rows.iter().map(|row| &row[x..=x]).collect();
        let edges =
            [rows[1].clone(), rows[rows.len() - 2].clone(), column(1), column(rows[0].len() - 2)];
        assert!(rows.concat().len() < 100 && edges.into_iter().all(has_floor), "{rows:?}");
        assert_eq!(whole["id"], cropped["id"]);
        assert!(
            project
                .path(&format!("files/distances/{}.json", whole["id"].as_str().unwrap()))
                .exists()
        );
    }
    project.run("verify files/game/levels.json --replay-only").exits(0);
}

/// Plays a box by its JSON alone, and returns the lid's place at the end, as x, y, width and height.
fn played_out(level: &Value) -> [i64; 4] {
    let (puzzle, number) = (&level["puzzle"], |value: &Value| value.as_i64().unwrap());
    let panels = puzzle["panels"].as_array().unwrap();
    let mut places =
        Vec::from_iter(panels.iter().map(|it| ["x", "y", "w", "h"].map(|key| number(&it[key]))));
    let axis = |panel: usize| usize::from(panels[panel]["axis"] == "y");
    let walls =
        puzzle["walls"].as_array().unwrap().iter().map(|it| [number(&it[0]), number(&it[1]), 1, 1]);
    for chosen in level["solution"].as_array().unwrap() {
        let (panel, to) = (number(&chosen["panel"]) as usize, number(&chosen["to"]));
        let (pin, groove) = (&panels[panel]["pin"], &panels[panel]["groove"]);
        assert!((number(&groove[0])..=number(&groove[1])).contains(&to));
        assert!(
            pin["key"]
                .as_u64()
                .is_none_or(|key| places[key as usize][axis(key as usize)] == pin["ring"])
        );
        while places[panel][axis(panel)] != to {
            places[panel][axis(panel)] += (to - places[panel][axis(panel)]).signum();
            let own = places[panel];
            let meets = |other: &[i64; 4]| {
                (0..2).all(|i| own[i] < other[i] + other[i + 2] && other[i] < own[i] + own[i + 2])
            };
            assert_eq!(
                places.iter().copied().chain(walls.clone()).filter(meets).count(),
                1,
                "{level}"
            );
        }
    }
    places[0]
}

#[test]
fn a_turned_box_opens_on_the_side_that_was_asked_for() {
    let keys = "size = [6, 5]\npins = 1\nwalls = 1\nshort_grooves = 1\nshapes = ['short', 'long', 'block']";
    let project = Project::with(&format!("[[chapter]]\nlevels = 4\ndepth = [5, 9]\n{keys}"));
    for (side, [width, height], axis, stop) in [
        ("right", [6, 5], 0, 4),
        ("left", [6, 5], 0, 0),
        ("top", [5, 6], 1, 0),
        ("bottom", [5, 6], 1, 4),
    ] {
        project
            .run(&format!("export out --out {side} --format game --exit {side} --start 2031-01-06"))
            .exits(0);
        let turned = levels(&project.json(&format!("{side}/game/levels.json")));
        assert_eq!(project.json(&format!("{side}/daily/2031-01-06.json"))["level"], turned[0]);
        for (level, plain) in turned.iter().zip(project.levels("out")) {
            let (puzzle, lid) = (&level["puzzle"], played_out(level));
            assert_eq!(
                (&puzzle["width"], &puzzle["height"], &level["id"]),
                (&json!(width), &json!(height), &plain["id"])
            );
            assert_eq!(
                (lid[axis], lid[axis + 2], puzzle["exit"].as_str().unwrap_or("right")),
                (stop, 2, side)
            );
        }
    }
}
