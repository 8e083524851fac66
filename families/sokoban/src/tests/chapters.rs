//! What a chapter refuses, in its keys and in a puzzle.

use levelmill_registry::{AnyPuzzle, ErasedPuzzle};
use levelmill_testkit as testkit;

use super::{REGISTRY, chapter, level};
use crate::Sokoban;

fn failure(keys: &str, picture: &str) -> Option<&'static str> {
    let puzzle = level(picture);
    let chapter =
        chapter(&format!("levels = 1\ndepth = [1, 9]\nsize = {:?}\n{keys}", puzzle.size()));
    ErasedPuzzle::<Sokoban>(puzzle).appraise(&chapter).err().map(|failure| failure.name)
}

#[test]
fn each_check_turns_its_own_fault_away() {
    let corridor = "######
                    #@$ .#
                    ######";
    let alcove = "######
                  #@$ .#
                  ## ###
                  ######";
    let idle = "######
                #@$ .#
                ##*###
                ######";
    let pocket = "########
                  #@$ .# #
                  ########";
    assert_eq!(failure("boxes = 1", corridor), None);
    assert_eq!(failure("boxes = 2", corridor), Some("boxes"));
    assert_eq!(failure("boxes = 1\nmax_states = 2", corridor), Some("max_states"));
    assert_eq!(failure("boxes = 1", alcove), Some("no useless floor"));
    assert_eq!(failure("boxes = 1\nspare_floor = 1", alcove), None);
    assert_eq!(failure("boxes = 2", idle), Some("every box moves"));
    assert_eq!(failure("boxes = 2\nidle_boxes = 1", idle), None);
    assert_eq!(failure("boxes = 1", pocket), Some("one room"));
    assert_eq!(
        failure("boxes = 1\nspare_floor = 1", "######\n# @$.#\n######"),
        Some("farthest start")
    );
    assert_eq!(failure("boxes = 1", "######\n#@.$ #\n######"), Some("unsolvable"));
}

#[test]
fn impossible_chapters_are_refused() {
    for (keys, cause) in [
        ("depth = 9\nsize = [19, 10]", "cannot be 19×10"),
        ("depth = 9\nsize = [4, 4]", "cannot be 4×4"),
        ("depth = 9\nboxes = 0", "`boxes` cannot be 0"),
        ("depth = 9\nboxes = 8\nsize = [5, 5]", "cannot move"),
        ("depth = [1, 9]\nboxes = 4", "have to move"),
        ("depth = 9\nminimal = true\nspare_floor = 2", "minimal"),
        ("depth = 9\nboxes = 1\nrequire = { box_changes = [1, 5] }", "`box_changes` cannot"),
        ("depth = 9\nrequire = { box_lines = [10, 20] }", "`box_lines` cannot"),
        ("depth = 9\nmax_states = 5", "more states"),
    ] {
        testkit::assert_refused(REGISTRY, &format!("levels = 9; {keys}"), cause);
    }
}

#[test]
fn a_designers_level_that_is_too_wide_to_map_is_still_measured() {
    let mut authored = chapter("levels = 1\ndepth = 5");
    authored.requirements.authored = true;
    let wide = level(
        "######################
         #@$                 .#
         # $.##################
         ######################",
    );
    let made = ErasedPuzzle::<Sokoban>(wide).appraise(&authored).unwrap();
    assert_eq!((made.depth, made.metrics["box_lines"], made.metrics["box_changes"]), (19, 2, 1));
    assert!(!made.metrics.contains_key("states"));
}
