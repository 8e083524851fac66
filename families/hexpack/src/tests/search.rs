//! Units and whole campaigns.

use std::collections::BTreeSet;

use levelmill_campaign::Campaign;
use levelmill_family::Family;
use levelmill_planner::plan::Files;
use levelmill_testkit as testkit;
use levelmill_testkit::{chapter_spec, property};

use super::REGISTRY;
use crate::Hexpack;

fn mill(text: &str, files: &Files) -> Campaign {
    testkit::mill_verified(REGISTRY, text, files)
}

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn the_starter_makes_its_levels() {
    assert_eq!(mill(&crate::FAMILY.starter(), &Files::new()).levels().count(), 10);
}

#[test]
fn the_examples_make_two_editions_with_no_level_in_common() {
    let first = mill(&example("hexpack.toml"), &Files::new());
    let levels: Vec<_> = first.levels().map(|(_, level)| level).collect();
    assert_eq!(levels.len(), 50);
    assert!(levels[44..].iter().all(|level| level.metrics["density"] == 100));
    assert!(levels.iter().any(|level| level.depth >= 8 && level.metrics["release"] >= 2));

    let files = Files::from([("../out/hexpack/campaign.json".into(), first.to_bytes())]);
    // With the first edition's seed, only `avoid` keeps the two apart.
    let second = mill(&example("hexpack-second.toml").replace("seed = 2", "seed = 1"), &files);
    let both = first.levels().chain(second.levels());
    let keys: BTreeSet<_> =
        both.map(|(_, level)| REGISTRY.puzzle(&level.puzzle).unwrap().key(1)).collect();
    assert_eq!(keys.len(), 100);
}

#[test]
fn every_radius_can_be_packed_full() {
    for radius in 2..=6 {
        let keys = "levels = 3; order_by = 'density'; require = { density = 100 }";
        testkit::sound_level(REGISTRY, &format!("{keys}; radius = {radius}"), 100);
    }
}

#[test]
fn the_default_likeness_leaves_room_for_hundreds() {
    for keys in [
        "levels = 200; order_by = 'density'; require = { density = 100 }",
        "levels = 200; depth = [4, 7]",
    ] {
        mill(&chapter_spec(keys), &Files::new());
    }
}

#[test]
fn each_kind_meets_other_demands_too() {
    for keys in [
        "depth = [4, 7]; minimal = true",
        "depth = [3, 5]; require = { release = [3, 5] }",
        "depth = [5, 7]; radius = 4; pieces = [30, 33]",
        "depth = [5, 7]; require = { detour = [1, 9] }",
        "depth = [1, 2]; radius = 6",
        "depth = 'deepest'; effort = 600",
        "kind = 'lock'; depth = [6, 9]; order_by = 'density'; require = { density = [70, 100] }",
        "kind = 'packed'; depth = [6, 10]; require = { density = 100 }",
        "order_by = 'pieces'; require = { pieces = [4, 8], headings = [2, 3] }",
    ] {
        mill(&chapter_spec(&format!("levels = 3; {keys}")), &Files::new());
    }
}

fn hunt(keys: &str, effort: u64) -> u32 {
    testkit::sound_level(REGISTRY, &format!("levels = 1; depth = 'deepest'; {keys}"), effort).depth
}

#[test]
fn a_hunt_reaches_the_limit_of_radius_three() {
    assert_eq!(hunt("radius = 3", 300), 9);
}

#[test]
fn a_hunt_goes_deep_on_the_largest_board() {
    assert!(hunt("radius = 6", 500) >= 20);
}

#[test]
fn packed_boards_can_be_hunted_too() {
    assert!(hunt("kind = 'packed'; radius = 4", 200) >= 10);
}

#[test]
fn authored_boards_are_measured_but_not_checked() {
    let files = Files::from([("own.txt".into(), super::BLOCKED.into())]);
    let campaign = mill(&chapter_spec("puzzles = 'own.txt'"), &files);
    let (_, level) = campaign.levels().next().unwrap();
    assert_eq!((level.depth, level.metrics["release"], level.metrics["density"]), (2, 1, 28));
}

#[test]
fn any_settings_are_refused_or_searched() {
    let mut found = 0;
    let metrics: Vec<_> = Hexpack::ABOUT.metrics().map(|metric| metric.name).collect();
    property(500, |rng| {
        let mut range = || {
            let mut ends = [0; 2].map(|_| *rng.pick(&[0, 1, 2, 3, 6, 19, 100, i64::MAX]).unwrap());
            ends.sort_unstable();
            format!("{ends:?}")
        };
        let (pieces, bounds) = (range(), range());
        let metric = rng.pick(&metrics).unwrap();
        let optional = [
            format!("pieces = {pieces}"),
            format!("radius = {}", rng.below(8)),
            format!("order_by = '{metric}'"),
            "kind = 'packed'".into(),
            "minimal = true".into(),
        ];
        let keys: Vec<_> = optional.into_iter().filter(|_| rng.chance(1, 3)).collect();
        let (levels, depth) = (rng.between(1, 3), rng.between(1, 12));
        let keys = format!(
            "levels = {levels}; depth = [1, {depth}]; require = {{ {metric} = {bounds} }}; {}",
            keys.join("; ")
        );
        let Ok(chapter) = testkit::try_chapter(REGISTRY, &keys) else { return };
        found += testkit::sound_unit(REGISTRY, &chapter, rng.word(), 2).candidates.len();
    });
    assert!(found > 30, "{found}");
}

#[test]
fn the_search_finds_what_its_version_always_has() {
    testkit::assert_golden(REGISTRY, include_str!("golden.toml"), 4, "cc62769575e3b6de");
}
