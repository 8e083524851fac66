//! The report and `view` on campaigns that one page cannot hold. Their levels are copies of one.

use std::collections::BTreeSet;

use levelmill_built_in::BUILT_IN;
use levelmill_campaign::{Campaign, Level};
use levelmill_studio::report;

use crate::{
    browser::Browser,
    project::{Project, assert_has},
    server::page,
};

fn small() -> (Project, Campaign) {
    let project = Project::with("[[chapter]]\nlevels = 1\ndepth = 4");
    let campaign = Campaign::parse(project.read("out/campaign.json").as_bytes()).unwrap();
    (project, campaign)
}

/// Chapters with these numbers of slots. A level's id is its number in 12 digits.
fn grown(small: &Campaign, sizes: &[u32], is_gap: impl Fn(u32) -> bool) -> Campaign {
    let mut numbers = 1..;
    let chapter = |&size: &u32| {
        let mut chapter = small.chapters[0].clone();
        let model = chapter.levels.remove(0);
        let copy = |number| Level { number, id: format!("{number:012}"), ..model.clone() };
        let slots = numbers.by_ref().take(size as usize);
        chapter.levels = slots.filter(|&number| !is_gap(number)).map(copy).collect();
        chapter.requirements.as_mut().unwrap().levels = size;
        chapter
    };
    Campaign { chapters: sizes.iter().map(chapter).collect(), ..small.clone() }
}

fn numbers_after(text: &str, prefix: &str) -> Vec<u32> {
    let number = |rest: &str| rest.split_once('"').unwrap().0.parse().unwrap();
    text.split(prefix).skip(1).map(number).collect()
}

fn shown(text: &str) -> Vec<u32> {
    numbers_after(text, "data-reject=\"")
}

#[track_caller]
fn assert_bounded(text: &str) {
    assert!(text.len() <= 24 << 20, "{} bytes", text.len());
    let anchors = BTreeSet::from_iter(numbers_after(text, "id=\"level-"));
    let bars = numbers_after(text, "href=\"#level-");
    assert!(anchors.len() <= 6_000 && (1..=6_000).contains(&bars.len()));
    assert!(bars.iter().all(|number| anchors.contains(number)), "a bar leads nowhere");
}

#[test]
fn the_report_samples_every_chapter_and_keeps_every_gap() {
    let is_gap = |number| number == 777 || (number > 90_000 && number % 2 == 0);
    let text = report(&grown(&small().1, &[4, 89_996, 10_000], is_gap), BUILT_IN);
    assert_bounded(&text);
    assert_has(&text, &["5001 gaps", "shows 1,000 of the 94,999 levels", "levelmill view"]);
    assert_has(&text, &["<h3>777</h3><p><strong>Gap", "10 gaps</strong> among these levels"]);
    assert_has(&text, &["Levels 605 to 804, depth up to 4, 1 gap</title>", "class=\"missing\""]);
    let shown = shown(&text);
    assert_eq!((&shown[..5], shown[501], shown[999]), (&[1, 2, 3, 4, 5][..], 90_000, 99_999));
    assert!(shown[4..502].windows(2).all(|pair| (181..=183).contains(&(pair[1] - pair[0]))));
}

#[test]
fn the_report_is_bounded_with_many_chapters_and_with_large_cards() {
    let (_project, mut small) = small();
    let text = report(&grown(&small, &[5; 2_000], |_| false), BUILT_IN);
    assert_bounded(&text);
    assert_eq!(shown(&text), Vec::from_iter((1..10_000).step_by(5)));

    small.chapters[0].levels[0].name = Some("n".repeat(100_000));
    let text = report(&grown(&small, &[300], |_| false), BUILT_IN);
    assert_bounded(&text);
    assert!((150..300).contains(&shown(&text).len()));
}

#[test]
fn view_reaches_and_rejects_any_level() {
    let (project, small) = small();
    let campaign = grown(&small, &[250, 5_000], |number| (300..310).contains(&number));
    project.write("large.json", campaign.to_bytes());
    let served = project.view("large.json");
    let paged = (1..=27).flat_map(|at| shown(&page(&served, &format!("/cards/{at}")).1));
    assert!(paged.eq(campaign.levels().map(|(_, level)| level.number)));
    assert_has(&page(&served, "/cards?level=305").1, &["Page 2 of 27", "<h3>300 to 309"]);
    for path in ["/cards/0", "/cards/28", "/cards/x", "/cards", "/cards?level=5251"] {
        assert_eq!(page(&served, path).0, 404, "{path}");
    }

    let browser = Browser::start();
    browser.resize(360, 700);
    browser.visit(&served.url);
    assert_eq!((browser.count(".level"), browser.count("#level-4321")), (1_000, 0));
    browser.click(".part input");
    browser.press("4321\u{e007}");
    crate::support::wait_for("its page", || (browser.count("#level-4321") == 1).then_some(()));
    browser.visit(&format!("{}/play/4321", served.url));
    browser.visit(browser.eval("$('.back').href").as_str().unwrap());
    browser.click("#level-4321:target [data-reject]");
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 360);
    browser.wait_for(&crate::page::rejected(1));
    browser.visit(&served.url);
    browser.wait_for("!$('#rejects').hidden");
    assert_eq!(browser.text("#reject-line"), r#"reject = ["000000004321"]"#);
    assert_eq!(browser.errors(), [""; 0]);
}
