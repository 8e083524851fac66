//! Units and whole campaigns.

use levelmill_family::{FailureKind, search::Candidate};
use levelmill_planner::plan::Files;
use levelmill_testkit as testkit;
use levelmill_testkit::property;

use super::{REGISTRY, chapter};
use crate::FAMILY;

fn found(keys: &str) -> Candidate {
    let chapter = chapter(keys);
    let search = |seed| testkit::sound_unit(REGISTRY, &chapter, seed, 1_000).candidates.pop();
    (0..5).find_map(search).unwrap_or_else(|| panic!("nothing for {keys}"))
}

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    testkit::mill_verified(REGISTRY, &crate::FAMILY.starter(), &Files::new());
}

#[test]
fn every_mechanic_can_be_introduced() {
    for mechanic in ["key", "ice", "generator", "cycling_gate", "timed_gate"] {
        found(&format!("depth = 16; max_states = 20000; introduces = ['{mechanic}']"));
    }
}

#[test]
fn boards_are_found_that_never_get_stuck_or_have_no_brick_to_spare() {
    assert_eq!(found("depth = 12; never_stuck = true").metrics["stuck"], 0);
    found("depth = 15; minimal = true; max_states = 20000");
}

#[test]
fn crowded_boards_are_proven() {
    let level = found("depth = 26; size = [8, 8]; bricks = 12; max_states = 20000");
    assert!(level.proven && level.metrics["bricks"] == 12);
    assert!(level.metrics["move_limit"] > 26 && !level.metrics.contains_key("stuck"));
}

#[test]
fn only_a_chapter_that_accepts_witnesses_takes_one() {
    let keys = "depth = [50, 60]; size = [8, 8]; bricks = 14; max_states = 4000";
    let lenient = chapter(&format!("{keys}; proven = false"));
    let search = |seed| testkit::sound_unit(REGISTRY, &lenient, seed, 500).candidates.pop();
    let level = (0..20).filter_map(search).find(|level| !level.proven).unwrap();
    found("depth = 24; bricks = 8; max_states = 9000; proven = false; introduces = ['key']");
    let mut strict = chapter(keys);
    let puzzle = FAMILY.puzzle(&level.puzzle).unwrap();
    assert_eq!(puzzle.appraise(&strict).unwrap_err().kind, FailureKind::Unknown);
    strict.requirements.authored = true;
    assert!(!puzzle.appraise(&strict).unwrap().proven);
}

#[test]
fn any_settings_are_refused_or_resolved_and_searched_without_a_panic() {
    let keys = "bricks colours walls gates locks ice ice_layers generators queue cycling_gates timed_gates";
    let values = ["0", "1", "2", "3", "[0, 2]", "[1, 8]", "[1, 24]", "9", "9223372036854775807"];
    let mut searched = 0;
    property(600, |rng| {
        let depth = rng.pick(&["1", "[2, 9]", "14", "[20, 90]", "100000", "'deepest'"]).unwrap();
        let (width, height) = (rng.between(3, 8), rng.between(3, 8));
        let mut text =
            format!("levels = 1; depth = {depth}; max_states = 2000; size = [{width}, {height}]");
        for key in keys.split(' ') {
            if rng.chance(1, 5) {
                text += &format!("; {key} = {}", rng.pick(&values).unwrap());
            }
        }
        let Ok(chapter) = testkit::try_chapter(REGISTRY, &text) else { return };
        testkit::sound_unit(REGISTRY, &chapter, rng.word(), 3);
        searched += 1;
    });
    assert!(searched > 150, "{searched}");
}

#[test]
fn the_search_finds_what_its_version_always_has() {
    testkit::assert_golden(REGISTRY, include_str!("golden.toml"), 5, "a5800ae2de8e2c62");
}
