//! What the climb finds.

use levelmill_planner::plan::Files;
use levelmill_testkit::{
    Level, assert_any_template_is_safe, assert_golden, chapter_spec, levels, median, mill_verified,
    sound_level, template,
};

use super::{CRATES, REGISTRY, Sample, chapters::ROOMS};

fn rows(level: &Level) -> Vec<String> {
    let puzzle: serde_json::Value = level.puzzle.parse().unwrap();
    serde_json::from_value(puzzle["rows"].clone()).unwrap()
}

fn count(level: &Level, symbols: &str) -> usize {
    rows(level).concat().chars().filter(|&it| symbols.contains(it)).count()
}

#[test]
fn the_game_alone_gives_levels_in_its_manner() {
    let found = levels(REGISTRY, &format!("levels = 8; depth = [14, 30]; {}", CRATES.key(ROOMS)));
    for level in &found {
        assert_eq!((count(level, "P&"), count(level, "c@")), (1, count(level, "o@&")), "{level:?}");
        assert!(count(level, "c@") >= 2 && count(level, "bimx") == 0, "{:?}", rows(level));
        assert!(rows(level).iter().all(|row| row.starts_with('#') && row.ends_with('#')));
    }
}

#[test]
fn polishing_takes_walking_out() {
    let changes = |keys| {
        median(
            &levels(REGISTRY, &format!("levels = 9; depth = 24; {keys}; {}", CRATES.key(ROOMS))),
            "changes",
        )
    };
    assert!(changes("") > changes("polish = false"));
}

#[test]
fn each_key_is_met() {
    let melt = format!("{}\nlate [ Crate Ice ] -> [ Wall ]", CRATES.rules);
    let game = Sample { rules: &melt, ..CRATES }.key(ROOMS);
    for keys in [
        "size = [6, 9]",
        "counts = { Crate = 4 }",
        "counts = { Wall = [30, 34], Player = 2 }",
        "start_from = 2",
        "must_matter = ['Ice']",
        "must_matter = [34]",
        "require = { changes = [3, 4] }",
        "idle_objects = 2; margin = true",
        "candidates = 3; prefer = ['difficulty']",
        &template("#######/#?????#/#?o#o?#/#?????#/#?????#/#######"),
    ] {
        let level =
            sound_level(REGISTRY, &format!("levels = 1; depth = [12, 18]; {keys}; {game}"), 3_000);
        assert!((12..=18).contains(&level.depth));
    }
}

#[test]
fn a_track_can_rise_in_changes_and_a_hunt_goes_deeper() {
    let game = CRATES.key(ROOMS);
    let ramp = levels(
        REGISTRY,
        &format!("levels = 3; order_by = 'changes'; require = {{ changes = [3, 8] }}; {game}"),
    );
    assert!(
        ramp.is_sorted_by_key(|level| level.metrics["changes"]) && ramp[2].metrics["changes"] == 8
    );
    let hunt = |effort| {
        levels(REGISTRY, &format!("levels = 1; depth = 'deepest'; effort = {effort}; {game}"))[0]
            .depth
    };
    assert!(hunt(1_500) > hunt(30));
}

#[test]
fn games_without_walls_and_with_gravity_work_too() {
    let jump = "[ > Player | ... | Ball ] -> [ | ... | Player ]\n[ > Player ] -> [ Player ]";
    let fall = format!(
        "{}\nlate down [ Crate | no Thing no Wall no Player ] -> [ | Crate ]",
        CRATES.rules
    );
    for (rules, wins, own) in
        [(jump, "no Ball", "P...b/...../b...b/...../....."), (&fall, CRATES.wins, ROOMS)]
    {
        let game = Sample { prelude: "", rules, wins }.key(own);
        assert_eq!(levels(REGISTRY, &format!("levels = 3; depth = [6, 9]; {game}")).len(), 3);
    }
}

#[test]
fn a_game_can_come_as_a_file_beside_its_own_levels() {
    let files =
        Files::from([("g.txt".into(), CRATES.source(ROOMS).replace('\n', "\r\n").into_bytes())]);
    let made = |game: &str| {
        mill_verified(REGISTRY, &chapter_spec(&format!("levels = 2; depth = 9; {game}")), &files)
    };
    assert_eq!(made("game = 'g.txt'"), made(&CRATES.key(ROOMS)));
    let own = mill_verified(REGISTRY, &chapter_spec("puzzles = 'g.txt'"), &files);
    assert_eq!(own.chapters[0].levels.len(), 2);
}

#[test]
fn any_template_is_safe() {
    let scraps = ["?", "#", "P", "c", "o", "@", "/", " ", "é", "("];
    assert_any_template_is_safe(
        REGISTRY,
        "######/#P???#/#??o?#/######",
        &scraps,
        &[&CRATES.key(ROOMS)],
    );
}

#[test]
fn the_search_is_that_of_its_version() {
    let game = CRATES.key(ROOMS);
    let chapters = [
        "levels = 3; depth = [8, 20]",
        "levels = 1; depth = 'deepest'; effort = 200; must_matter = [33]",
    ];
    let spec = String::from_iter(chapters.map(|keys| chapter_spec(&format!("{keys}; {game}"))));
    assert_golden(REGISTRY, &spec, 1, "edc1e968c6e82d9e");
}
