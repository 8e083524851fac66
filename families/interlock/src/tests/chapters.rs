//! What a chapter refuses, in its keys and in a puzzle.

use levelmill_kit::budget::Budget;
use levelmill_testkit as testkit;

use super::*;
use crate::checks;

#[test]
fn impossible_chapters_are_refused_with_the_cause() {
    for (keys, expected) in [
        ("size = [4, 4]", "has three numbers"),
        ("size = [4, 4, 9]", "`size` cannot be 9"),
        ("pieces = [1, 10]", "`pieces` cannot be"),
        ("min_piece = 4294967295", "do not fit"),
        ("holes = 62", "leave too little"),
        ("holes = 0", "first move or never"),
        ("require = { assemblies = 2 }", "at most 1"),
        ("require = { total_moves = 3 }", "at least 6"),
    ] {
        testkit::assert_refused(REGISTRY, &format!("levels = 1; depth = 5; {keys}"), expected);
    }
}

#[test]
fn a_ramp_is_refused_if_its_first_or_last_level_is_out_of_reach() {
    let ramp = |range| {
        format!(
            "levels = 4; pieces = [4, 5]; order_by = 'pieces'; require = {{ pieces = {range} }}"
        )
    };
    testkit::chapter(REGISTRY, &ramp("[4, 5]"));
    testkit::assert_refused(REGISTRY, &ramp("[4, 7]"), "at most 5");
    testkit::assert_refused(REGISTRY, &ramp("[2, 5]"), "at least 4");
}

#[test]
fn appraisal_names_what_a_puzzle_breaks() {
    let name = |picture, config| {
        checks::appraise(&puzzle(picture), &config, &mut Budget::unlimited()).err().map(|f| f.name)
    };
    let usual = Settings::default;
    assert_eq!(name(FOUR_PIECES, config(usual())), None);
    for (key, settings) in [
        ("size", Settings { size: vec![4, 4, 5], ..usual() }),
        ("pieces", Settings { pieces: Range::exactly(3), ..usual() }),
        ("holes", Settings { holes: Some(Range::new(0, 5)), ..usual() }),
        ("min_piece", Settings { min_piece: Some(12), ..usual() }),
        ("printable", Settings { printable: true, ..usual() }),
    ] {
        assert_eq!(name(FOUR_PIECES, config(settings)), Some(key));
    }
    let small = || config(Settings { size: vec![3; 3], ..usual() });
    let slabs = "111 222 333\n111 222 333\n111 222 333";
    assert_eq!(name(slabs, small()), None);
    assert_eq!(
        name(slabs, ChapterConfig { minimal: true, ..small() }),
        Some("every piece matters")
    );
    assert_eq!(name("111 222 333\n111 222 333\n111 222 444", small()), Some("one assembly"));
    assert_eq!(name("111 222 333\n111 222 333\n111 222 334", small()), Some("min_piece"));
    assert_eq!(name("111 222 333\n111 222 333\n000 000 000", small()), Some("touches every face"));
}

#[test]
fn a_piece_prints_if_some_face_carries_all_of_it() {
    let prints = |picture| puzzle(picture).pieces()[0].is_printable();
    assert!(prints("111 101\n222 000"));
    assert!(prints("110 010\n010 002"));
    assert!(!prints("110 000\n010 011\n000 002"));
}
