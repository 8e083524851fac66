//! Units and whole campaigns.

use levelmill_planner::plan::Files;
use levelmill_testkit as testkit;
use levelmill_testkit::{chapter_spec, property};

use super::*;

/// Mills a spec, verifies it and returns its levels' metrics.
fn metrics_of(spec: &str, name: &str) -> Vec<u64> {
    let campaign = testkit::mill_verified(REGISTRY, spec, &Files::new());
    campaign.levels().map(|(_, level)| level.value(name).unwrap()).collect()
}

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    assert_eq!(metrics_of(&crate::FAMILY.starter(), "depth").len(), 8);
}

#[test]
fn the_example_makes_rising_printable_cubes() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/interlock.toml");
    let depths = metrics_of(&std::fs::read_to_string(path).unwrap(), "depth");
    assert!(depths.is_sorted() && depths.last() == Some(&10), "{depths:?}");
}

#[test]
fn every_kind_of_chapter_gives_sound_levels() {
    for keys in [
        "size = [3, 3, 3]; pieces = 2; depth = 3",
        "size = [3, 4, 6]; holes = 1; depth = 4",
        "size = [8, 8, 8]; pieces = 9; depth = 2",
        "size = [5, 5, 5]; holes = [30, 34]; min_piece = 20; depth = 5",
        "holes = 0; depth = 1",
        "printable = true; depth = 4",
        "size = [5, 6, 5]; pieces = 5; printable = true; depth = 6",
        "minimal = true; depth = 6",
        "depth = 6; require = { box_assemblies = 1, second_level = [3, 99] }",
        "depth = \"deepest\"; require = { box_assemblies = 1 }",
    ] {
        let budget = if keys.contains("deepest") { 100 } else { 5_000 };
        testkit::sound_level(REGISTRY, &format!("levels = 1; {keys}"), budget);
    }
}

#[test]
fn preferring_the_total_lengthens_the_rest_of_the_disassembly() {
    let total = |more| {
        let keys = format!("levels = 4; depth = 5; pieces = 4; {more}");
        metrics_of(&chapter_spec(&keys), "total_moves").iter().sum::<u64>()
    };
    let (plain, preferred) = (total(""), total("prefer = [\"total_moves\"]"));
    assert!(preferred >= plain + 8, "{plain} {preferred}");
}

#[test]
fn a_chapter_can_rise_in_its_total_of_moves() {
    let keys = "levels = 2; order_by = \"total_moves\"; require = { total_moves = [8, 14] }";
    assert_eq!(metrics_of(&chapter_spec(keys), "total_moves").last(), Some(&14));
}

#[test]
fn a_short_hunt_passes_the_published_record() {
    let keys = "levels = 1; depth = \"deepest\"; size = [5, 5, 5]; pieces = 3; effort = 800";
    assert!(metrics_of(&chapter_spec(keys), "depth")[0] > 13);
}

#[test]
fn any_settings_are_refused_or_searched_within_the_budget() {
    let mut searched = 0;
    property(120, |rng| {
        let mut number = |usual| match rng.below(25) {
            0 => i64::MAX,
            1 => 0,
            _ => rng.between(1, usual).into(),
        };
        let size = [(); 3].map(|()| number(6).saturating_add(2).min(u32::MAX.into()));
        let keys = format!(
            "levels = 1; depth = {}; size = {size:?}; pieces = [2, {}]; holes = [{}, {}]; min_piece = {}; \
             max_states = {}; printable = {}",
            number(4),
            number(9),
            number(20),
            number(400),
            number(12),
            number(50),
            rng.chance(1, 2),
        );
        let Ok(chapter) = testkit::try_chapter(REGISTRY, &keys) else { return };
        let ticks = testkit::sound_unit(REGISTRY, &chapter, rng.word(), 5).ticks;
        assert!(ticks < 30_000_000, "{keys}");
        searched += 1;
    });
    assert!(searched > 30, "{searched}");
}

#[test]
fn the_search_finds_what_its_version_always_has() {
    testkit::assert_golden(REGISTRY, include_str!("golden.toml"), 4, "561b2badbb79d256");
}
