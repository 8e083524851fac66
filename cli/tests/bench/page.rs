//! The play page in Chromium, with real pointers and keys.

use serde_json::json;

use crate::{
    browser::Browser,
    project::{AWKWARD, Project, Served, assert_has},
};

const TAB: &str = "\u{e004}";
const RIGHT: &str = "\u{e014}";
const DOWN: &str = "\u{e015}";
const REFUSED: &str = "#board [stroke='#d7263d'] > *";
const HINTED: &str = "#board [stroke='#1b998b'] > *";
const LID: usize = 0;
const PINNED: usize = 1;
const KEY: usize = 2;

pub struct Page(pub Browser);

impl Page {
    pub fn open(&self, served: &Served, level: u32) {
        self.0.visit(&format!("{}/play/{level}", served.url));
        // The map comes last, and a long caption under it moves what is to be clicked.
        self.0.wait_for("!$('#chart .waiting')");
        self.settle();
    }

    /// Waits for the server's answer, and for the pieces to come to rest.
    pub fn settle(&self) {
        self.0.wait_for(
            "$('#play').ariaBusy === 'false' && !$('#board [data-piece][transform*=\".\"]')",
        );
    }

    /// Drags a panel by whole cells.
    fn drag(&self, pointer: &str, panel: usize, (right, down): (f64, f64)) {
        let cell = self.0.eval("$('#board svg').getScreenCTM().a * 40").as_f64().unwrap();
        let (x, y) = self.0.centre(&format!("[data-piece='{panel}'] rect"));
        self.0.drag(pointer, (x, y), (x + right * cell, y + down * cell));
        self.settle();
    }

    pub fn click(&self, css: &str) {
        self.0.click(css);
        self.settle();
    }

    pub fn press(&self, keys: &str) {
        self.0.press(keys);
        self.settle();
    }

    fn solve(&self, pointer: &str) {
        self.drag(pointer, KEY, (1.0, 0.0));
        self.drag(pointer, PINNED, (0.0, 2.0));
        self.drag(pointer, LID, (3.0, 0.0));
    }

    /// The stars that the page shows as earned.
    pub fn stars(&self) -> u64 {
        self.0.count("#victory:not([hidden]) .lit")
    }
}

/// One browser serves every scene, since it takes longer to start than they do to play.
#[test]
fn a_pinned_level_is_played_in_a_browser() {
    let project = Project::with_pinned_box();
    let (served, page) = (project.view("out"), Page(Browser::start()));
    for scene in [refusals, three_stars_with_a_hint, a_detour, keys, playback, the_map, touch] {
        page.open(&served, 1);
        scene(&page);
    }
    rejecting(&page, &served, &project);
    the_report_offline(&page, &project);
    a_late_picture(&page, &project);
    assert_eq!(page.0.errors(), [""; 0]);
}

fn refusals(page: &Page) {
    assert_eq!(page.0.count(REFUSED), 0);
    for (panel, way, reason, words) in [
        (LID, (1.0, 0.0), "in_the_way", "B is in the way"),
        (KEY, (-1.0, 0.0), "groove_end", "groove of C"),
        (PINNED, (0.0, 1.0), "pin", "its key, C"),
    ] {
        page.drag("mouse", panel, way);
        assert_eq!(page.0.eval("$('#message').dataset.reason"), reason);
        assert_has(&page.0.text("#message"), &[words]);
        assert_ne!(page.0.count(REFUSED), 0, "{reason} is lit");
        assert_eq!(page.0.text("#moves"), "0");
    }
}

fn three_stars_with_a_hint(page: &Page) {
    assert_eq!((page.0.count(HINTED), page.stars()), (0, 0));
    page.click("#hint");
    assert_eq!(page.0.text("#message"), "Hint: C+1. 3 moves to go.");
    assert_ne!(page.0.count(HINTED), 0);
    page.solve("mouse");
    assert_eq!(page.stars(), 3);
    assert_eq!(page.0.text("#verdict"), "Solved in 3 moves, with 1 hint.");
    assert_eq!(page.0.text("#streak"), "3 clean in a row");
}

fn a_detour(page: &Page) {
    page.drag("mouse", KEY, (1.0, 0.0));
    page.click("#undo");
    assert_eq!(page.0.text("#moves"), "0");
    page.drag("mouse", KEY, (1.0, 0.0));
    page.drag("mouse", KEY, (-1.0, 0.0));
    page.solve("mouse");
    assert_eq!((page.0.text("#moves").as_str(), page.stars()), ("5", 2));
    page.click("#restart");
    assert_eq!((page.0.text("#moves").as_str(), page.stars()), ("0", 0));
}

fn keys(page: &Page) {
    for (panel, keys) in [(KEY, RIGHT.into()), (PINNED, DOWN.repeat(2)), (LID, RIGHT.repeat(3))] {
        let has_focus = |_| {
            page.0.press(TAB);
            page.0.eval("document.activeElement.dataset.piece") == json!(panel.to_string())
        };
        assert!((0..40).any(has_focus), "Tab reaches panel {panel}");
        page.press(&keys);
    }
    assert_eq!(page.stars(), 3, "the presses of one slide are one move");
    page.press("u");
    assert_eq!(page.0.text("#moves"), "2");
}

fn playback(page: &Page) {
    page.0.click("#watch");
    page.0.wait_for("$('#steps').innerText === '3 / 3'");
    assert_eq!(page.0.text("#message"), "Solved in 3 moves.");
    assert_eq!(page.stars(), 0, "watching earns nothing");
}

fn the_map(page: &Page) {
    assert_eq!((page.0.count("#chart .dot"), page.0.count("#chart .way circle")), (12, 4));
    let mark = || page.0.eval("new DOMMatrix($('#here').style.transform).e").as_f64().unwrap();
    let at_the_start = mark();
    page.drag("mouse", KEY, (1.0, 0.0));
    assert!(mark() > at_the_start);
}

fn touch(page: &Page) {
    page.0.resize(360, 740);
    page.solve("touch");
    assert_eq!(page.stars(), 3);
    assert_eq!(page.0.eval("document.documentElement.scrollWidth"), 360);
}

/// The condition that the server holds so many rejects.
pub fn rejected(count: u32) -> String {
    format!("(await (await fetch('/api/marks')).json()).rejects.length === {count}")
}

fn rejecting(page: &Page, served: &Served, project: &Project) {
    let levels = project.levels("out");
    page.click("[data-reject]");
    assert_eq!(page.0.text("#reject-line"), format!("reject = [{}]", levels[0]["id"]));
    page.0.wait_for(&rejected(1));
    page.open(served, 3);
    page.0.wait_for("!$('#rejects').hidden");
    page.click("[data-reject]");
    let line = format!("reject = [{}, {}]", levels[0]["id"], levels[2]["id"]);
    assert_eq!(page.0.text("#reject-line"), line);
    page.0.wait_for(&rejected(2));
    page.0.visit(&served.url);
    page.0.wait_for("!$('#rejects').hidden");
    assert_eq!(page.0.text("#reject-line"), line);
}

fn the_report_offline(page: &Page, project: &Project) {
    page.0.visit(&format!("file://{}", project.path("out/report.html").display()));
    assert_eq!(page.0.text("h1"), AWKWARD);
    assert_eq!((page.0.count(".level .picture svg"), page.0.count(".ramp rect")), (3, 3));
    assert_eq!(page.0.eval("performance.getEntriesByType('resource').length"), 0);
    assert_eq!(page.0.eval("document.documentElement.scrollWidth"), 360);
    assert_eq!(page.0.text("#level-1 details").trim(), "Solution");
    page.0.click("#level-1 summary");
    assert_has(&page.0.text("#level-1 details"), &["C+1 B+2 A+3"]);
    page.0.click("#level-1 [data-reject]");
    assert_has(&page.0.text("#reject-line"), &[project.levels("out")[0]["id"].as_str().unwrap()]);
}

fn a_late_picture(page: &Page, project: &Project) {
    project.alter("long.json", |campaign| {
        let levels = campaign["chapters"][1]["levels"].as_array_mut().unwrap();
        *levels = vec![levels[0].clone(); 220];
        levels.iter_mut().zip(2..).for_each(|(level, number)| level["number"] = number.into());
    });
    let served = project.view("long.json");
    page.0.visit(&served.url);
    assert_eq!(page.0.count("#level-221 svg"), 0);
    page.0.centre("#level-221");
    page.0.wait_for("$('#level-221 svg')");
}

#[test]
fn every_family_shows_its_board_a_hint_its_solution_and_its_map() {
    let (project, browser) = (Project::new(), Browser::start());
    let settle = || browser.wait_for("$('#play').ariaBusy === 'false'");
    for family in project.families() {
        project.mill_starter(&family);
        let served = project.view(&family);
        browser.visit(&format!("{}/play/1", served.url));
        browser.wait_for("!$('#chart .waiting')");
        settle();
        assert_ne!(browser.count("#board svg, #board canvas"), 0, "{family}");
        browser.click("#hint");
        settle();
        assert_has(&browser.text("#message"), &["Hint: "]);
        browser.click("#step");
        browser.press("\u{e010}");
        settle();
        let depth = project.levels(&family)[0]["depth"].to_string();
        assert_has(&browser.text("#message"), &["Solved in ", &depth]);
        assert_eq!((browser.count("#chart .way circle") - 1).to_string(), depth, "{family}");
        assert_eq!(browser.errors(), [""; 0], "{family}");

        follow_hints(&project, &family);
    }
}

/// Every hint can be typed back, and a game of nothing else earns three stars.
pub fn follow_hints(project: &Project, family: &str) {
    let mut typed = String::new();
    for _ in 0..200 {
        let out = project
            .run_with_input(&format!("play {family}"), &format!("{typed}hint\n"))
            .exits(0)
            .stdout;
        let Some(hint) = out.lines().last().and_then(|line| line.strip_prefix("Hint: ")) else {
            return assert_has(&out, &["(3 stars)"]);
        };
        typed += &format!("{}\n", hint.rsplit_once(" (").unwrap().0);
    }
    panic!("the hints of {family} go round in circles:\n{typed}");
}
