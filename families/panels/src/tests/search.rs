//! Units and whole campaigns.

use levelmill_planner::plan::Files;
use levelmill_testkit as testkit;
use levelmill_testkit::property;

use super::{REGISTRY, random_box, verdict};

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    testkit::mill_verified(REGISTRY, &crate::FAMILY.starter(), &Files::new());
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
        "depth = [18, 24]; pins = [0, 2]; require = { density = [0, 58] }",
        "depth = [5, 30]; require = { density = [88, 100] }",
        "depth = \"deepest\"; size = 5; pins = 2; short_grooves = [0, 4]",
    ];
    for keys in kinds {
        let budget = if keys.contains("deepest") { 50 } else { 5000 };
        testkit::sound_level(REGISTRY, &format!("levels = 1; {keys}"), budget);
    }
}

#[test]
fn any_settings_are_refused_or_searched_and_appraise_any_box() {
    let mut resolved = 0;
    property(400, |rng| {
        let (width, height) = (rng.between(3, 8), rng.between(3, 8));
        let mut keys =
            format!("levels = 1; depth = [2, 30]; max_states = 2000; size = [{width}, {height}]");
        for key in ["panels", "walls", "short_grooves", "pins", "chain"] {
            let (min, span) = (rng.below(4).pow(2), rng.below(5).pow(2));
            keys += &if rng.chance(1, 2) {
                format!("; {key} = [{min}, {}]", min + span)
            } else {
                String::new()
            };
        }
        let shapes = "shapes = [\"long\", \"rail\", \"wide\"]; introduces = [\"wide\"]";
        let more = ["", "pinned_lid = true", "pinned_lid = false", "minimal = true", shapes];
        keys += &format!("; {}", rng.pick(&more).unwrap());
        let Ok(chapter) = testkit::try_chapter(REGISTRY, &keys) else { return };
        testkit::sound_unit(REGISTRY, &chapter, 1, 3);
        let puzzle = random_box(rng);
        let is_other_size = [puzzle.width, puzzle.height].map(u32::from) != [width, height];
        assert_eq!(verdict(&puzzle, &chapter) == Err("size"), is_other_size, "{keys}");
        resolved += 1;
    });
    assert!(resolved > 100, "{resolved}");
}

#[test]
fn the_search_finds_what_its_version_always_has() {
    testkit::assert_golden(REGISTRY, include_str!("golden.toml"), 6, "0439fa04fd6d325e");
}
