//! The workbench in Chromium, with real pointers and keys.

use serde_json::{Value, json};

use crate::{
    browser::Browser,
    project::{AWKWARD, Project, Served, assert_has},
    support::{levels, wait_for},
};

const CHAPTERS: &str = "
[[chapter]]
name = 'Boxes'
levels = 8
depth = [4, 12]
alternatives = 2
breathers = { every = 4, depth = [2, 3] }
[[chapter]]
name = 'Crates'
family = 'sokoban'
levels = 4
depth = [5, 9]
";

/// Its search runs to `max_states`.
pub const HARD_ROOM: &str = "####################
#                  #
# $ $ $ $  ####### #
#  $ $ $ $ #.....# #
# $ $ $ $  #.....# #
#  $ $ $ $  .....# #
# $ $ $ $  #.....# #
#@         ####### #
####################";

struct Bench {
    project: Project,
    served: Served,
    browser: Browser,
}

impl Bench {
    fn new() -> Self {
        let project = Project::with(&format!("name = {}{CHAPTERS}", json!(AWKWARD)));
        Self { served: project.view("out"), project, browser: Browser::start() }
    }

    fn open(&self, path: &str) {
        self.browser.visit(&format!("{}{path}", self.served.url));
        self.settle();
    }

    fn settle(&self) {
        self.browser.wait_for("!$('[aria-busy=true]')");
    }

    fn click(&self, css: &str) {
        self.browser.click(css);
        self.settle();
    }

    /// Presses a button that puts a level in the slot, which loads the page again.
    fn choose(&self, css: &str) -> Value {
        // Each frame takes its height as it loads, which moves the buttons.
        let frames = "[...document.querySelectorAll('iframe')]";
        self.browser.eval(&format!("{frames}.forEach((it) => (it.loading = 'eager'))"));
        self.browser.wait_for(&format!(
            "{frames}.every((it) => it.contentDocument.querySelector('#play[aria-busy=false]') \
                && it.offsetHeight === it.contentDocument.body.offsetHeight)"
        ));
        let id = self.browser.eval(&format!("$({}).dataset.choose", json!(css)));
        self.browser.click(css);
        let current = || self.browser.eval("$('#slot')?.dataset.current");
        wait_for("the slot's page", || (current() == id).then_some(()));
        self.settle();
        id
    }

    fn set(&self, css: &str, value: &str) {
        let (css, value) = (json!(css), json!(value));
        self.browser.eval(&format!("($({css}).value = {value}, $({css}).dispatchEvent(new Event('input', {{ bubbles: true }})))"));
    }

    fn tiles(&self) -> Vec<u64> {
        let numbers =
            "[...document.querySelectorAll('#tiles li')].map((it) => Number(it.id.slice(5)))";
        serde_json::from_value(self.browser.eval(numbers)).unwrap()
    }

    /// Taps a cell of the board in the editor, and returns whether that changed the puzzle.
    fn tap(&self, (x, y): (u32, u32)) -> bool {
        self.browser.centre("#canvas");
        let point = format!(
            "new DOMPoint({}, {}).matrixTransform($('#canvas svg').getScreenCTM())",
            40 * x + 20,
            40 * y + 20
        );
        let point: (f64, f64) =
            serde_json::from_value(self.browser.eval(&format!("[{point}.x, {point}.y]"))).unwrap();
        self.browser.drag("mouse", point, point);
        self.settle();
        self.browser.count("#advice.bad") == 0
    }
}

#[test]
fn a_swap_an_edit_and_a_lock_are_saved_as_an_edition_that_verifies() {
    let mut bench = Bench::new();
    let (first, untouched) = (bench.project.levels("out"), bench.project.list("out"));

    bench.open("/slot/2");
    assert_eq!(bench.browser.count("#options iframe"), 3);
    let frame = "document.querySelectorAll('iframe')[1].contentDocument";
    bench.browser.wait_for(&format!("{frame}.querySelector('#play[aria-busy=false]')"));
    bench.browser.eval(&format!("{frame}.querySelector('#hint').click()"));
    bench
        .browser
        .wait_for(&format!("{frame}.querySelector('#message').textContent.startsWith('Hint')"));
    let swapped = bench.choose("#options [data-choose]");

    bench.open("/slot/5");
    assert_has(
        &bench.browser.text("#remarks"),
        &["Depth", "the fewest", "Checks", "Likeness", "Ramp", "fits"],
    );
    bench.click("[data-tool=Wall]");
    let fits = |cell| {
        let is_new = bench.tap(cell);
        let fits = is_new && bench.browser.count("#keep:enabled") == 1;
        if is_new && !fits {
            bench.click("#undo");
        }
        fits
    };
    assert!((0..36).map(|at| (at % 6, at / 6)).any(fits), "some wall leaves the ramp as it is");
    assert_has(&bench.browser.text("#remarks"), &["Walls: "]);
    bench.open("/slot/5");
    let edited = bench.choose("#keep");

    bench.open("/slot/7");
    bench.click("#lock");
    bench.click("#note");
    bench.browser.press("a <b>fine</b> one\u{e007}");
    bench.settle();

    bench.served = bench.project.view("out");
    bench.open("/sheet");
    assert_eq!(bench.browser.text("h1"), AWKWARD);
    assert_has(&bench.browser.text("#count"), &["1 swapped", "1 edited", "1 locked"]);
    bench.click("#save");
    assert_has(
        &bench.browser.text("#saved"),
        &["out-2", "2 replaced", "10 unchanged", "same bytes"],
    );
    let (project, command) = (&bench.project, bench.browser.text("#command"));
    let saved = project.read("out-2/campaign.json");
    project.run(command.strip_prefix("levelmill ").unwrap()).exits(0);
    project.run("run out-2/spec.toml --out again").exits(0);
    assert_eq!(
        [project.read("out-2/campaign.json"), project.read("again/campaign.json")],
        [saved.clone(), saved]
    );
    project.run("verify out-2").exits(0);
    let second = project.levels("out-2");
    assert_eq!(
        (&second[1]["id"], &second[4]["id"], &second[4]["own"]),
        (&swapped, &edited, &json!(true))
    );
    assert_eq!((&second[6]["id"], &second[6]["locked"]), (&first[6]["id"], &json!(true)));
    assert_eq!((project.levels("out"), project.list("out")), (first.clone(), untouched));
    assert!(levels(&project.json("out-2/alternatives.json")).contains(&first[1]));

    bench.click("#slot-10 [data-change=reject]");
    bench.click("#save");
    assert_has(&bench.browser.text("#saved"), &["out-3", "still lacks"]);
    project.run("run out-3/spec.toml --out out-3").exits(0);
    assert_eq!(project.levels("out-3")[9]["replaces"], first[9]["id"]);

    bench.served = bench.project.view("out-2");
    bench.open("/slot/7");
    assert_eq!(
        bench.browser.eval("[$('#note').value, $('#lock').ariaPressed]"),
        json!(["a <b>fine</b> one", "true"])
    );
    assert_eq!(bench.browser.errors().iter().find(|error| !error.contains("422")), None);
}

#[test]
fn the_sheet_sorts_and_filters_and_the_editor_judges_text() {
    let bench = Bench::new();
    let (browser, all) = (&bench.browser, bench.project.levels("out"));
    browser.resize(390, 800);
    bench.open("/sheet");
    assert_eq!(
        (bench.tiles(), browser.count(".bars a"), browser.count(".bars .breather")),
        (Vec::from_iter(1..=12), 12, 2)
    );
    browser.wait_for("$('#tiles img').naturalWidth > 0");
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 390);
    bench.set("[name=sort]", "states");
    bench.set("[name=order]", "falling");
    let states = |number: &u64| all[*number as usize - 1]["metrics"]["states"].as_u64().unwrap();
    assert!(bench.tiles().iter().rev().map(states).is_sorted() && !bench.tiles().is_sorted());
    bench.set("[name=sort]", "number");
    bench.set("[name=order]", "");
    for (search, numbers) in [
        ("breather", vec![4, 8]),
        ("crates depth >= 9", vec![12]),
        (&all[2]["id"].as_str().unwrap()[..6], vec![3]),
    ] {
        bench.set("[name=search]", search);
        assert_eq!(bench.tiles().last(), numbers.last(), "{search}");
        assert!(bench.tiles().len() <= 2 && browser.count(".bars .out") >= 10, "{search}");
    }
    bench.set("[name=search]", "");
    bench.set("[name=max]", "3");
    assert_eq!(bench.tiles(), [4, 8]);

    bench.open("/slot/10");
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 390);
    let twin = Vec::from_iter(
        all[10]["puzzle"]["rows"].as_array().unwrap().iter().rev().map(|row| row.as_str().unwrap()),
    );
    for (text, words) in [
        ("#####\n#@$.#\n#####", "the ramp would drop"),
        ("#####\n#@.$#\n#####", "cannot be solved"),
        ("#####\n#@$$#\n#####", "line 1: boxes and goals"),
        (&twin.join("\n"), "duplicate of level 11"),
    ] {
        bench.set("#text", text);
        bench.settle();
        assert_has(&browser.text("#remarks"), &[words]);
        assert_eq!(browser.count("#keep:enabled"), 0);
    }
    bench.set("#text", HARD_ROOM);
    browser.wait_for("!$('#cancel').hidden");
    bench.click("#cancel");
    assert_eq!(browser.text("#remarks"), "The search was cancelled.");

    bench.click("#reset");
    bench.click("#vary");
    assert_has(&browser.text("#variants"), &["% alike"]);
    assert_ne!(bench.choose("#variants [data-choose]"), all[9]["id"]);
    assert_has(&browser.text("#options"), &["This edition's", "Your edit"]);
}
