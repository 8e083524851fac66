//! Settings, checks and whole campaigns.

use levelmill_shared::{
    family::{AnyPuzzle, Family, Held, Rules, Verdict, breadth_first},
    spec::Spec,
    testkit,
};

use super::{REGISTRY, chapter, level, spec_of};
use crate::{Sokoban, puzzle::Puzzle};

fn failure(keys: &str, picture: &str) -> Option<&'static str> {
    let puzzle = level(picture);
    let chapter =
        chapter(&format!("levels = 1\ndepth = [1, 9]\nsize = {:?}\n{keys}", puzzle.size()));
    Held::<Sokoban>(puzzle).appraise(&chapter).err().map(|failure| failure.name)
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
        let text = spec_of(&format!("levels = 9\n{keys}"));
        let error = Spec::parse("spec.toml", text.as_bytes(), REGISTRY).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    let campaign = testkit::mill(REGISTRY, Sokoban::ABOUT.starter);
    assert!(campaign.complete);
    testkit::assert_verifies(REGISTRY, &campaign);
}

#[test]
fn chapters_of_every_kind_are_filled() {
    for keys in [
        "depth = [1, 6]",
        "depth = [20, 30]\nsize = [16, 16]\nboxes = 3",
        "depth = [8, 12]\nsize = [18, 5]",
        "depth = [8, 12]\nsize = [7, 7]\nboxes = 3",
        "depth = [15, 25]\nboxes = 7",
        "depth = [10, 14]\nspare_floor = 6\nidle_boxes = 1",
        "depth = [20, 24]\nrequire = { box_changes = [10, 20], states = [0, 400] }",
        "depth = [25, 30]\nsize = [14, 14]\nspare_floor = 12\nrequire = { floor = [36, 60] }",
        "order_by = 'box_changes'\nrequire = { box_changes = [3, 15] }",
        "order_by = 'box_lines'\nrequire = { box_lines = [5, 20] }\ndepth = [10, 40]",
    ] {
        let campaign = testkit::mill(REGISTRY, &spec_of(&format!("levels = 3\n{keys}")));
        assert!(campaign.complete, "{keys}");
        testkit::assert_verifies(REGISTRY, &campaign);
    }
}

#[test]
fn a_wall_on_any_empty_cell_makes_a_generated_level_longer() {
    let campaign = testkit::mill(REGISTRY, &spec_of("levels = 12\ndepth = [8, 30]\nboxes = 3"));
    assert!(campaign.complete);
    for (_, made) in campaign.levels() {
        let rows: Vec<String> = serde_json::from_value(
            made.puzzle.parse::<serde_json::Value>().unwrap()["rows"].take(),
        )
        .unwrap();
        let puzzle = Puzzle::new(&rows).unwrap();
        assert_eq!(breadth_first::<Sokoban>(&puzzle, 1 << 20), Verdict::Solved(made.depth));
        let board = puzzle.encode();
        for (at, _) in board.match_indices(' ') {
            // A wall that cuts off a box on its goal takes that box out of the level.
            let Ok(walled) = Puzzle::new(
                &format!("{}#{}", &board[..at], &board[at + 1..]).lines().collect::<Vec<_>>(),
            ) else {
                continue;
            };
            let longer = match Sokoban::reference_depth(&walled, 1 << 20) {
                Verdict::Solved(depth) => depth > made.depth,
                verdict => verdict == Verdict::Unsolvable,
            };
            assert!(longer || walled.boxes().len() < 3, "\n{board}\n\n{}", walled.encode());
        }
    }
}

#[test]
fn the_climb_leans_towards_what_a_chapter_prefers() {
    let changes = |prefer: &str| -> u64 {
        let keys = format!("levels = 20\ndepth = 30\nboxes = 3\nprefer = ['{prefer}']");
        let campaign = testkit::mill(REGISTRY, &spec_of(&keys));
        campaign.levels().map(|(_, made)| made.metrics["box_changes"]).sum()
    };
    let (many, few) = (changes("box_changes"), changes("-box_changes"));
    assert!(2 * many > 3 * few, "{many} against {few}");
}

#[test]
fn a_hunt_is_sound_and_repeats_itself() {
    let hunt = chapter("levels = 1\ndepth = 'deepest'\nboxes = 4");
    let outcome = testkit::unit(REGISTRY, &hunt, 0, 5, 300);
    assert!(outcome.candidates[0].depth > 60, "{outcome:?}");
    testkit::assert_sound(REGISTRY, &hunt, &outcome.candidates[0]);
    assert_eq!(testkit::unit(REGISTRY, &hunt, 0, 5, 300), outcome);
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
    let made = Held::<Sokoban>(wide).appraise(&authored).unwrap();
    assert_eq!((made.depth, made.metrics["box_lines"], made.metrics["box_changes"]), (19, 2, 1));
    assert!(!made.metrics.contains_key("states"));
}
