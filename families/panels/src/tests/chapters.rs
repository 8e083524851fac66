//! Settings, checks and the search, through the seam.

use levelmill_shared::{
    draws::Draws,
    json::Json,
    spec::{Chapter, Spec},
    testkit,
};

use super::{REGISTRY, drawn, pinned, random_box};
use crate::puzzle::Puzzle;

fn chapter(keys: &str) -> Result<Chapter, String> {
    let text = format!("[[chapter]]\nlevels = 1\n{}", keys.replace("; ", "\n"));
    let spec = Spec::parse("spec.toml", text.as_bytes(), REGISTRY);
    spec.map(|spec| spec.chapters[0].clone()).map_err(|error| error.to_string())
}

/// The name of the key or check that turns a box away.
fn verdict(puzzle: &Puzzle, chapter: &Chapter) -> Result<(), &'static str> {
    let mut json = serde_json::to_value(puzzle).unwrap();
    json["family"] = "panels".into();
    let appraisal = REGISTRY.puzzle(&Json::of(&json)).unwrap().appraise(chapter);
    appraisal.map(drop).map_err(|failure| failure.name)
}

#[test]
fn impossible_chapters_are_refused_with_their_cause() {
    let refused = [
        ("size = [9, 6]", "a board cannot be 9×6"),
        ("size = \"big\"", "is no size"),
        ("pins = 2; chain = 3", "a chain of 3 is longer than the chapter's 2 pins"),
        ("pins = 1; chain = 0", "already makes a chain"),
        ("pinned_lid = true", "has no pins"),
        ("introduces = [\"block\"]", "`shapes` does not allow it"),
        ("introduces = [\"short_groove\"]", "allows none"),
        ("shapes = [\"huge\"]", "`wide`"),
        ("size = 3; shapes = [\"rail\"]", "no shape that fits"),
        ("panels = 19", "19 panels do not fit"),
        ("panels = 3; pins = 3", "`pins` needs 4 panels"),
        ("walls = 35", "no room to move"),
    ];
    for (keys, cause) in refused {
        let error = chapter(&format!("depth = 5; {keys}")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn each_check_passes_one_box_and_fails_another() {
    let judge = |puzzle: &Puzzle, keys: &str| {
        verdict(puzzle, &chapter(&format!("depth = [1, 9]; size = 4; {keys}")).unwrap())
    };
    let plain = drawn("...B AA.B .... ....");
    assert_eq!(judge(&plain, "minimal = true; introduces = [\"short\"]"), Ok(()));
    assert_eq!(judge(&plain, "pins = 1"), Err("pins"));
    assert_eq!(judge(&plain, "shapes = [\"long\"]"), Err("shapes"));
    assert_eq!(judge(&plain, "max_states = 6"), Err("max_states"));
    assert_eq!(judge(&drawn("AA.B ...B .... ...."), ""), Err("lid"));
    assert_eq!(judge(&drawn(".... AA.. ...B ...B"), ""), Err("the start is farthest from open"));

    assert_eq!(judge(&pinned(plain.clone(), 1, 0, 1), "pins = 1"), Ok(()));
    assert_eq!(judge(&pinned(plain.clone(), 0, 1, 2), "pins = 1"), Err("every pin matters"));

    let idle = drawn("...B AA.B .... CCC.");
    assert_eq!(judge(&idle, "minimal = true"), Err("every panel matters"));
    assert_eq!(judge(&idle, "introduces = [\"long\"]"), Err("the new shape is used"));
    assert_eq!(judge(&drawn("...B AA.B .... .CCC"), "introduces = [\"long\"]"), Ok(()));

    let grooves = "short_grooves = 1; introduces = [\"short_groove\"]";
    let mut needless = plain;
    needless.panels[1].groove.first = 1;
    needless.panels[1].stop = 1;
    assert_eq!(judge(&needless, grooves), Err("short grooves matter"));
    let mut needed = drawn("..... ...B. AA.B. ...CC ...DD");
    needed.panels[1].groove.first = 1;
    let roomy = chapter(&format!("depth = [1, 9]; size = 5; {grooves}")).unwrap();
    assert_eq!(verdict(&needed, &roomy), Ok(()));
}

#[test]
fn every_kind_of_chapter_gets_a_sound_level() {
    let kinds = [
        "depth = 1; size = 3; panels = 1",
        "depth = [3, 9]; size = [4, 3]; walls = [0, 1]; pins = [0, 1]",
        "depth = 12; minimal = true; walls = 2",
        "depth = [8, 12]; size = 8; panels = [27, 32]; shapes = [\"short\"]",
        "depth = [5, 7]; size = [8, 7]; panels = [3, 6]; shapes = [\"rail\", \"wide\"]",
        "depth = 16; pins = 3; chain = 3; pinned_lid = true",
        "depth = 14; pins = 3; chain = 1; pinned_lid = false",
        "depth = 10; short_grooves = [4, 5]; introduces = [\"short_groove\"]",
        "depth = 12; size = 7; shapes = [\"short\", \"block\", \"wide\"]; introduces = [\"block\", \"wide\"]",
        "depth = [6, 12]; require = { cascades = [1, 9], states = [300, 900] }",
        "depth = \"deepest\"; size = 5; pins = 2; short_grooves = [0, 4]",
    ];
    for keys in kinds {
        let chapter = chapter(keys).unwrap();
        let budget = if chapter.is_hunt() { 50 } else { 5000 };
        let outcome = testkit::unit(REGISTRY, &chapter, 0, 1, budget);
        let level = outcome.candidates.first().unwrap_or_else(|| panic!("{keys}: {outcome:?}"));
        testkit::assert_sound(REGISTRY, &chapter, level);
        assert_eq!(testkit::unit(REGISTRY, &chapter, 0, 1, budget), outcome, "{keys}");
    }
}

#[test]
fn any_settings_are_refused_or_searched_and_judge_any_box() {
    let (mut draws, mut settled) = (Draws::new(6), 0);
    for _ in 0..400 {
        let (width, height) = (draws.between(3, 8), draws.between(3, 8));
        let mut keys = format!("depth = [2, 30]; max_states = 2000; size = [{width}, {height}]");
        for key in ["panels", "walls", "short_grooves", "pins", "chain"] {
            let (min, span) = (draws.below(4).pow(2), draws.below(5).pow(2));
            keys += &if draws.chance(1, 2) {
                format!("; {key} = [{min}, {}]", min + span)
            } else {
                String::new()
            };
        }
        let shapes = "shapes = [\"long\", \"rail\", \"wide\"]; introduces = [\"wide\"]";
        let more = ["", "pinned_lid = true", "pinned_lid = false", "minimal = true", shapes];
        let Ok(chapter) = chapter(&format!("{keys}; {}", draws.pick(&more).unwrap())) else {
            continue;
        };
        let mut again = chapter.clone();
        assert_eq!((again.settle(REGISTRY), &again), (Ok(()), &chapter));
        for level in testkit::unit(REGISTRY, &chapter, 0, 1, 3).candidates {
            testkit::assert_sound(REGISTRY, &chapter, &level);
        }
        let _ = verdict(&random_box(&mut draws), &chapter);
        settled += 1;
    }
    assert!(settled > 100, "{settled}");
}

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    let campaign = testkit::mill(REGISTRY, crate::FAMILY.about().starter);
    assert!(campaign.complete);
    testkit::assert_verifies(REGISTRY, &campaign);
}
