//! The exported site in Chromium, from a plain file server and under a sub-path.

use serde_json::{Value, json};

use crate::{
    browser::Browser,
    host::host,
    page::Page,
    project::{AWKWARD, Project, assert_has},
    workbench::HARD_ROOM,
};

/// A game that cannot be won without the action key.
const LEVER: &str = "OBJECTS\nBackground .\nblack\nPlayer P\nwhite\nLever L\nred\nLEGEND\nSOUNDS\n\
    COLLISIONLAYERS\nBackground\nPlayer, Lever\nRULES\n[ action Player | Lever ] -> win\n\
    WINCONDITIONS\nLEVELS\nP....\n....L\n";

pub struct Site {
    pub project: Project,
    pub page: Page,
    url: String,
}

impl Site {
    pub fn new(project: Project, flags: &str) -> Self {
        let url = format!("{}/my/games/site/", host(project.path("www")));
        let site = Self { project, page: Page(Browser::start()), url };
        site.export("out", flags);
        site
    }

    fn export(&self, campaign: &str, flags: &str) {
        self.project
            .run(&format!("export {campaign} --out www/my/games --format site {flags}"))
            .exits(0);
    }

    /// Loads the page afresh.
    pub fn open(&self, hash: &str) {
        self.page.0.visit("about:blank");
        self.page.0.visit(&format!("{}{hash}", self.url));
        self.page.0.wait_for("$('.hero, #play[aria-busy=false], .missing .button')");
    }

    /// Follows a link to a level.
    pub fn follow(&self, css: &str, title: &str) {
        self.page.0.click(css);
        self.page
            .0
            .wait_for(&format!("$('#play[aria-busy=false] h1')?.innerText.includes('{title}')"));
    }

    fn drag(&self, pointer: &str, piece: &Value, (dx, dy): (f64, f64)) {
        let cell = self.page.0.eval("$('#board svg').getScreenCTM().a * 40").as_f64().unwrap();
        let (x, y) = self.page.0.centre(&format!("[data-piece='{piece}'] rect"));
        self.page.0.drag(pointer, (x, y), (x + dx * cell, y + dy * cell));
        self.page.settle();
    }

    /// Plays a level's solution as a person would.
    pub fn solve(&self, level: &Value, pointer: &str) {
        let (page, mut puzzle) = (&self.page, level["puzzle"].clone());
        let button = |text: &str| {
            format!(
                "[...document.querySelectorAll('#board button')].find((it) => it.textContent === '{text}')"
            )
        };
        let key = |letter: char| match "lurd".find(letter.to_ascii_lowercase()) {
            Some(arrow) => char::from_u32(0xe012 + arrow as u32).unwrap(),
            None => letter,
        };
        level["solution"]
            .as_str()
            .into_iter()
            .for_each(|steps| page.press(&String::from_iter(steps.chars().map(key))));
        for chosen in level["solution"].as_array().into_iter().flatten() {
            match puzzle["family"].as_str().unwrap() {
                "panels" => {
                    let panel = &mut puzzle["panels"][chosen["panel"].as_u64().unwrap() as usize];
                    let axis = panel["axis"].as_str().unwrap().to_owned();
                    let from = std::mem::replace(&mut panel[&axis], chosen["to"].clone());
                    let by = chosen["to"].as_f64().unwrap() - from.as_f64().unwrap();
                    self.drag(
                        pointer,
                        &chosen["panel"],
                        if axis == "x" { (by, 0.0) } else { (0.0, by) },
                    );
                }
                "gates" => {
                    let ways = json!({"left": [-0.6, 0], "right": [0.6, 0], "up": [0, -0.6], "down": [0, 0.6]});
                    let way =
                        serde_json::from_value(ways[chosen["direction"].as_str().unwrap()].clone());
                    self.drag(pointer, &chosen["brick"], way.unwrap());
                }
                "hexpack" => match chosen["turn"].as_str() {
                    Some(turn) => page.click(&format!("[data-control={turn}]")),
                    None => page.click(&format!("[data-piece='{}']", chosen["tap"])),
                },
                _ => {
                    let chips = "[...document.querySelectorAll('#board [aria-pressed=true]')].filter((it) => /^\\d$/.test(it.textContent))";
                    page.0.eval(&format!("{chips}.forEach((it) => it.click())"));
                    let slides = vec![
                        chosen["direction"].as_str().unwrap().to_owned();
                        chosen["distance"].as_u64().unwrap_or(1) as usize
                    ];
                    for text in chosen["pieces"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .map(Value::to_string)
                        .chain(slides)
                    {
                        page.0.eval(&format!("{}.click()", button(&text)));
                        page.settle();
                    }
                }
            }
        }
    }
}

#[test]
fn a_level_of_each_family_is_played_to_three_stars_and_progress_outlasts_an_edition() {
    let chapter = |family: &String| {
        let game =
            if family == "puzzlescript" { format!("game = '''{LEVER}'''") } else { "".into() };
        format!(
            "[[chapter]]\nname = {}\nfamily = '{family}'\nlevels = 1\ndepth = 4\n{game}\n",
            json!(format!("{family} {AWKWARD}"))
        )
    };
    let spec = format!(
        "name = {}\n{}",
        json!(AWKWARD),
        String::from_iter(Project::new().families().iter().map(chapter))
    );
    let site = Site::new(Project::with(&spec), "");
    let (browser, levels) = (&site.page.0, site.project.levels("out"));
    assert!(!site.project.read("www/my/games/site/levels.json").contains("solution"));
    site.open("");
    assert_eq!(
        (browser.text("h1"), browser.text("h2")),
        (AWKWARD.into(), format!("panels {AWKWARD}"))
    );
    browser.wait_for("$('.tile svg')");
    site.follow("#start", "Level 1");
    for (level, next) in levels.iter().zip(2..) {
        site.solve(level, "mouse");
        assert_eq!(site.page.stars(), 3, "{level}");
        if next <= levels.len() {
            browser.wait_for("document.getAnimations().length === 0");
            site.follow("#onward", &format!("Level {next}"));
        }
    }
    let foreign = format!(
        "performance.getEntriesByType('resource').filter((it) => !it.name.startsWith('{}')).length",
        site.url
    );
    assert_eq!(browser.eval(&foreign), 0);
    browser.click("#bell");

    let first = "[[chapter]]\nlevels = 1\ndepth = 3\n[[chapter]]";
    site.project
        .mill(&format!("keep = 'out'\n{}", spec.replacen("[[chapter]]", first, 1)), "second");
    site.export("second", "");
    browser.resize(390, 800);
    site.open("#/");
    assert_eq!(browser.text("#standing"), "6 of 7 solved · 18 of 21 stars");
    assert_eq!(
        browser.eval("[$('#bell').ariaPressed, document.documentElement.scrollWidth]"),
        json!(["false", 390])
    );
    site.open("#/play/1");
    site.page.press("h");
    browser.wait_for("$('#message').innerText.includes('3 moves to go')");
    site.solve(&site.project.levels("second")[0], "touch");
    assert_eq!(
        (site.page.stars(), browser.eval("document.documentElement.scrollWidth")),
        (3, json!(390))
    );
    browser.wait_for("$('#streak').innerText === '3 clean in a row'");
    site.open("#/play/8");
    assert_has(&browser.text("#page"), &["no such level"]);
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn play_goes_on_while_a_search_does() {
    let project = Project::with("[[chapter]]\nfamily = 'sokoban'\nlevels = 1\ndepth = 4");
    project.alter("out/campaign.json", |campaign| {
        campaign["chapters"][0]["levels"][0]["puzzle"]["rows"] = HARD_ROOM.lines().collect();
    });
    let site = Site::new(project, "");
    site.open("#/play/1");
    site.page.press("h");
    assert_eq!(site.page.0.text("#message"), "Looking for a hint…");
    site.page.press("\u{e013}\u{e014}");
    assert_eq!(site.page.0.text("#moves"), "1");
}

#[test]
fn a_daily_site_follows_the_visitors_own_calendar() {
    let site = Site::new(
        Project::with("name = 'Tin'\n[[chapter]]\nlevels = 5\ndepth = 3"),
        "--start 2031-01-06",
    );
    let (browser, levels) = (&site.page.0, site.project.levels("out"));
    let visit = |moment: &str, zone: &str| {
        let source = format!(
            "Date = class extends Date {{ constructor(...given) {{ super(...(given.length ? given : ['{moment}'])); }} }}"
        );
        // Each script wraps the one before it, and so has the last word.
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({"source": source}));
        browser.devtools("Emulation.setTimezoneOverride", json!({"timezoneId": ""}));
        browser.devtools("Emulation.setTimezoneOverride", json!({"timezoneId": zone}));
        site.open("");
        (browser.eval("$('#start')?.hash"), browser.count(".tile"))
    };
    assert_eq!(visit("2031-01-05T12:00Z", "UTC"), (Value::Null, 0));
    assert_has(&browser.text("#standing"), &["The next comes on", "2031"]);
    for (zone, number, streak) in [("America/New_York", 1, "1 day."), ("Asia/Tokyo", 2, "2 days.")]
    {
        assert_eq!(
            visit("2031-01-06T20:00Z", zone),
            (json!(format!("#/play/{number}")), number - 1)
        );
        site.follow("#start", "Jan");
        site.solve(&levels[number as usize - 1], "mouse");
        site.open("");
        assert_has(&browser.text("#standing"), &["Solved", streak]);
    }
    let line = browser.eval("$('.share').dataset.text");
    assert_eq!(line, format!("Tin 2031-01-07 ★★★ 3 moves, 2 days in a row\n{}#/play/2", site.url));
    site.open("#/play/3");
    assert_has(&browser.text("#page"), &["has not come yet"]);
    assert_eq!(visit("2031-01-09T12:00Z", "UTC"), (json!("#/play/4"), 3));
    assert_has(&browser.text("#standing"), &["start a streak"]);

    let spec = site.project.read("spec.toml");
    site.project.mill(&format!("keep = 'out'\nreject = [{}]\n{spec}", levels[1]["id"]), "second");
    // The level that was rejected has been seen, and so keeps its date.
    site.export("second", "--start 2031-01-06 --until 2031-01-07");
    let shipped = site.project.read("www/my/games/site/levels.json");
    let is_shipped = |level: &Value| shipped.contains(level["id"].as_str().unwrap());
    assert_eq!(Vec::from_iter(levels.iter().map(is_shipped)), [true, true, false, false, false]);
    assert_eq!(browser.errors(), [""; 0]);
}
