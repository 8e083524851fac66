//! What a chapter refuses, in its keys and in a puzzle.

use levelmill_registry::{AnyPuzzle, ErasedPuzzle};
use levelmill_testkit as testkit;
use serde_json::json;

use super::{BLOCKED, REGISTRY, board, chapter};
use crate::{Hexpack, checks::check_game, metrics::Scorecard, settings::Kind};

/// The name of what keeps a board out of a chapter.
fn failure(picture: &str, keys: &str) -> Option<&'static str> {
    let chapter = chapter(&format!("levels = 1; depth = [1, 3]; {keys}"));
    ErasedPuzzle::<Hexpack>(board(picture)).appraise(&chapter).err().map(|failure| failure.name)
}

#[test]
fn a_board_is_held_to_the_settings() {
    assert_eq!(failure(BLOCKED, "kind = 'packed'; radius = 2"), None);
    assert_eq!(failure(BLOCKED, "kind = 'packed'; radius = 3"), Some("radius"));
    assert_eq!(failure(BLOCKED, "kind = 'packed'; radius = 2; pieces = 3"), Some("pieces"));
    let on_the_rim = "
        . . .
       . . . .
      ↗ . . . .
       . . . .
        . . .";
    assert_eq!(failure(on_the_rim, "kind = 'packed'; radius = 2"), Some("empty rim"));
}

#[test]
fn two_blind_turns_or_a_dead_tap_fail_the_bot() {
    let backwards = "
        . . .
       . . . .
      . . ← . .
       . . . .
        . . .";
    let keys = "kind = 'packed'; radius = 2";
    assert_eq!(failure(backwards, keys), Some("rule bot"));
    assert_eq!(failure(&backwards.replace('←', "↖"), keys), None);
    assert_eq!(failure(backwards, &format!("{keys}; max_states = 1")), Some("max_states"));
    let clumsy = Scorecard { cleared: true, dead_taps: 1, ..Scorecard::default() };
    assert_eq!(check_game(&clumsy, Kind::Packed).unwrap_err().name, "rule bot");
}

#[test]
fn a_lock_frees_two_pieces_a_turn_and_a_minimal_one_has_none_to_spare() {
    assert_eq!(failure(BLOCKED, "radius = 2"), Some("release gate"));
    let lock = "
        . . .
       . ↗ ↗ .
      . . . → .
       . . . .
        . . .";
    assert_eq!(failure(lock, "radius = 2"), None);
    assert_eq!(failure(lock, "radius = 2; minimal = true"), Some("every piece matters"));
    assert_eq!(failure(&lock.replace('→', "."), "radius = 2; minimal = true"), None);
}

#[test]
fn defaults_follow_the_chapter() {
    let settings = |keys| json!(chapter(keys).requirements.settings);
    assert_eq!(
        settings("levels = 3; depth = [8, 12]"),
        json!({"kind": "lock", "radius": 4, "pieces": [1, 37]})
    );
    assert_eq!(
        settings("levels = 3; order_by = 'density'; require = { density = [50, 100] }"),
        json!({"kind": "packed", "radius": 3, "pieces": [1, 19]})
    );
}

#[test]
fn the_impossible_is_refused_with_its_cause() {
    let dense = |rest| format!("order_by = 'density'; {rest}");
    for (keys, words) in [
        (dense("levels = 3; require = { density = [40, 60] }"), "the nearest are 57 and 63"),
        (dense("levels = 30; require = { density = [42, 100] }"), "the nearest are 42 and 47"),
        (dense("levels = 1; require = { density = 2 }"), "the nearest is 5"),
        (dense("levels = 2; require = { density = [50, 120] }"), "at most 100"),
        (dense("levels = 2; pieces = 5; require = { density = 100 }"), "no number of pieces"),
        (dense("levels = 1; minimal = true; require = { density = 100 }"), "cannot be minimal"),
        ("levels = 2; radius = 3; depth = [8, 10]".into(), "its depth is at most 9"),
        ("levels = 1; radius = 3; depth = 7; require = { release = 3 }".into(), "at most 6"),
        ("levels = 1; depth = 5; require = { blind_streak = 1 }".into(), "`blind_streak` cannot"),
        ("levels = 1; depth = 3; require = { headings = 6 }".into(), "at most 4"),
        ("levels = 1; depth = 3; radius = 7".into(), "within 2 to 6"),
        ("levels = 1; depth = 3; radius = 2; pieces = 8".into(), "room for 1 to 7"),
    ] {
        testkit::assert_refused(REGISTRY, &keys, words);
    }
}
