//! The example games' own programs, each in a folder of its own: every command, and play in Chromium.

use serde_json::{Value, json};

use crate::{
    browser::{Browser, Point},
    page::{Page, follow_hints},
    project::{Project, Served, assert_has},
};

const ARROWS: [(&str, &str); 4] =
    [("left", "\u{e012}"), ("up", "\u{e013}"), ("right", "\u{e014}"), ("down", "\u{e015}")];

impl Page {
    fn piece(&self, number: &Value) -> Point {
        self.0.centre(&format!("[data-piece='{number}']"))
    }

    fn swipe(&self, pointer: &str, from: Point, to: Point) {
        self.0.drag(pointer, from, to);
        self.settle();
    }

    /// Plays a level's solution by `make`, and asserts that it earns three stars.
    fn win(&self, served: &Served, level: &Value, make: impl Fn(&Self, &Value)) {
        self.open(served, level["number"].as_u64().unwrap() as u32);
        level["solution"].as_array().unwrap().iter().for_each(|chosen| make(self, chosen));
        assert_eq!(self.0.text("#moves"), level["depth"].to_string());
        assert_eq!(self.stars(), 3, "{level}");
        assert_eq!(self.0.count("#move-buttons button"), 0);
    }
}

/// Every command but the cluster's, on the starter's campaign. Returns its levels.
fn use_every_command(project: &Project, family: &str) -> Vec<Value> {
    let levels = project.levels("out");
    let depths: Vec<_> = levels.iter().map(|level| level["depth"].as_u64().unwrap()).collect();
    assert!(depths.is_sorted() && depths[0] < depths[depths.len() - 1], "{depths:?}");
    assert!(levels.iter().all(|level| level["puzzle"]["family"] == family));
    project.run("verify out").exits(0).says(&["every promise holds"]);
    project.alter("short.json", |campaign| {
        _ = campaign["chapters"][0]["levels"][0]["solution"].as_array_mut().unwrap().pop()
    });
    project.run("verify short.json").exits(1).says(&["not solved"]);

    let solved = project.run("solve out --json --map").exits(0).stdout;
    let answers = solved.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(Vec::from_iter(answers.map(|answer| answer["depth"].as_u64().unwrap())), depths);
    project.run("solve out --max-states 2").exits(3).says(&["unknown"]);

    assert_eq!(project.read("out/report.html").matches("data-free").count(), levels.len());
    project.run("export out --out files --format site").exits(2).says(&[family, "--rules"]);
    project
        .run("export out --out files --start 2031-01-06 --distances")
        .exits(0)
        .says(&["no site"]);
    for folder in ["svg", "daily", "distances"] {
        assert_eq!(project.list(&format!("files/{folder}")).len(), levels.len(), "{folder}");
    }
    roxmltree::Document::parse(&project.read("files/svg/level-0001.svg")).unwrap();
    assert_has(&project.read("files/metrics.csv"), &["branching", "shortest_solutions", family]);
    assert_eq!(project.families()[0], family);
    follow_hints(project, "out");
    levels
}

#[test]
fn klotski_is_played_by_dragging_and_a_run_of_key_presses_is_one_move() {
    let project = Project::of_game("klotski");
    let levels = use_every_command(&project, "klotski");
    let (served, page) = (project.view("out"), Page(Browser::start()));
    page.win(&served, &levels[4], |page, slide| {
        let cell = page.0.eval("$('#board svg').getScreenCTM().a * 40").as_f64().unwrap();
        let ((x, y), by) =
            (page.piece(&slide["block"]), |axis: &str| slide[axis].as_f64().unwrap() * cell);
        page.swipe("mouse", (x, y), (x + by("dx"), y + by("dy")));
    });

    let tray =
        |at| json!({"family": "klotski", "size": [4, 5], "blocks": [{"at": at, "size": [2, 2]}]});
    project.write("open.json", tray([0, 1]).to_string());
    project.run("solve open.json --campaign open/campaign.json").exits(0);
    let served = project.view("open");
    page.open(&served, 1);
    page.click("[data-piece='0']");
    assert_eq!(page.0.count("#board [data-marks]"), 1, "a block with several moves is selected");
    page.press(&[ARROWS[3].1, ARROWS[2].1, ARROWS[3].1].concat());
    assert_eq!(page.0.text("#verdict"), "Solved in 1 move.");
    assert_eq!(page.0.errors(), [""; 0]);

    project.write("off.json", tray([3, 1]).to_string());
    project.run("solve off.json").exits(2).says(&["line 1", "`blocks`", "(3, 1) does not fit"]);
}

#[test]
fn water_sort_is_played_by_two_taps_or_a_drag() {
    let project = Project::of_game("water-sort");
    let levels = use_every_command(&project, "water-sort");
    let (served, page) = (project.view("out"), Page(Browser::start()));
    page.win(&served, &levels[5], |page, pour| {
        for tube in [&pour["from"], &pour["to"]] {
            page.swipe("mouse", page.piece(tube), page.piece(tube));
        }
    });
    page.0.resize(360, 740);
    page.win(&served, &levels[0], |page, pour| {
        page.swipe("touch", page.piece(&pour["from"]), page.piece(&pour["to"]))
    });
    assert_eq!(page.0.errors(), [""; 0]);
}

#[test]
fn the_manuals_game_is_played_by_arrow_keys_or_flicks() {
    let project = Project::of_game("examples/ice");
    let levels = use_every_command(&project, "ice");
    let (served, page) = (project.view("out"), Page(Browser::start()));
    let direction = |chosen: &Value| ARROWS.iter().position(|(name, _)| chosen == name).unwrap();
    page.win(&served, &levels[4], |page, chosen| {
        page.press(ARROWS[direction(chosen)].1);
    });
    page.win(&served, &levels[3], |page, chosen| {
        let ((x, y), (dx, dy)) =
            (page.piece(&json!(0)), [(-1., 0.), (0., -1.), (1., 0.), (0., 1.)][direction(chosen)]);
        page.swipe("mouse", (x, y), (x + 40.0 * dx, y + 40.0 * dy));
    });
    assert_eq!(page.0.errors(), [""; 0]);
}

#[test]
fn the_manual_shows_that_game_whole() {
    let manual = include_str!("../../../docs/your-own-game.md");
    assert!(
        manual.contains(&format!("```rust,no_run\n{}```", include_str!("../../examples/ice.rs")))
    );
}

#[test]
fn each_example_has_at_most_250_lines_of_rust() {
    for game in ["klotski", "water-sort"] {
        let files = ["src", "tests"].iter().flat_map(|folder| {
            std::fs::read_dir(format!("{}/../examples/{game}/{folder}", env!("CARGO_MANIFEST_DIR")))
                .unwrap()
        });
        let sources =
            files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "rs");
        let lines: usize =
            sources.map(|path| std::fs::read_to_string(path).unwrap().lines().count()).sum();
        assert!(lines <= 250, "{game} has {lines}");
    }
}
