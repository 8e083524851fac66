//! What a chapter refuses, in its keys and in a puzzle.

use levelmill_testkit as testkit;

use super::{REGISTRY, chapter, drawn, pinned, verdict};
use crate::puzzle::Puzzle;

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
        ("require = { states = [60000, 90000] }", "at most 50000"),
    ];
    for (keys, cause) in refused {
        testkit::assert_refused(REGISTRY, &format!("levels = 1; depth = 5; {keys}"), cause);
    }
}

#[test]
fn each_check_passes_one_box_and_fails_another() {
    let check = |puzzle: &Puzzle, keys: &str| {
        verdict(puzzle, &chapter(&format!("depth = [1, 9]; size = 4; {keys}")))
    };
    let plain = drawn("...B AA.B .... ....");
    assert_eq!(check(&plain, "minimal = true; introduces = [\"short\"]"), Ok(()));
    assert_eq!(check(&plain, "pins = 1"), Err("pins"));
    assert_eq!(check(&plain, "shapes = [\"long\"]"), Err("shapes"));
    assert_eq!(check(&plain, "max_states = 6"), Err("max_states"));
    assert_eq!(check(&drawn("AA.B ...B .... ...."), ""), Err("lid"));
    assert_eq!(check(&drawn(".... AA.. ...B ...B"), ""), Err("the start is farthest from open"));

    assert_eq!(check(&pinned(plain.clone(), 1, 0, 1), "pins = 1"), Ok(()));
    assert_eq!(check(&pinned(plain.clone(), 0, 1, 2), "pins = 1"), Err("every pin matters"));

    let idle = drawn("...B AA.B .... CCC.");
    assert_eq!(check(&idle, "minimal = true"), Err("every panel matters"));
    assert_eq!(check(&idle, "introduces = [\"long\"]"), Err("the new shape is used"));
    assert_eq!(check(&drawn("...B AA.B .... .CCC"), "introduces = [\"long\"]"), Ok(()));

    let grooves = "short_grooves = 1; introduces = [\"short_groove\"]";
    let mut needless = plain;
    needless.panels[1].groove.first = 1;
    needless.panels[1].stop = 1;
    assert_eq!(check(&needless, grooves), Err("short grooves matter"));
    let mut needed = drawn("..... ...B. AA.B. ...CC ...DD");
    needed.panels[1].groove.first = 1;
    let roomy = chapter(&format!("depth = [1, 9]; size = 5; {grooves}"));
    assert_eq!(verdict(&needed, &roomy), Ok(()));
}
