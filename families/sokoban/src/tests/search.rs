//! Units and whole campaigns.

use levelmill_family::reference_depth;
use levelmill_kit::verdict::Verdict;
use levelmill_planner::plan::Files;
use levelmill_testkit as testkit;
use levelmill_testkit::{chapter_spec, property};

use super::REGISTRY;
use crate::{Sokoban, puzzle::Puzzle, reference};

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    testkit::mill_verified(REGISTRY, &crate::FAMILY.starter(), &Files::new());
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
        let spec = chapter_spec(&format!("levels = 3; {keys}"));
        testkit::mill_verified(REGISTRY, &spec, &Files::new());
    }
}

#[test]
fn a_wall_on_any_empty_cell_makes_a_generated_level_longer() {
    let campaign =
        testkit::mill(REGISTRY, &chapter_spec("levels = 12\ndepth = [8, 30]\nboxes = 3"));
    assert!(campaign.complete);
    for (_, made) in campaign.levels() {
        let rows: Vec<String> = serde_json::from_value(
            made.puzzle.parse::<serde_json::Value>().unwrap()["rows"].take(),
        )
        .unwrap();
        let puzzle = Puzzle::new(&rows).unwrap();
        assert_eq!(reference_depth::<Sokoban>(&puzzle, 1 << 20), Verdict::Solved(made.depth));
        let board = puzzle.encode();
        for (at, _) in board.match_indices(' ') {
            // A wall that cuts off a box on its goal takes that box out of the level.
            let Ok(walled) = Puzzle::new(
                &format!("{}#{}", &board[..at], &board[at + 1..]).lines().collect::<Vec<_>>(),
            ) else {
                continue;
            };
            let longer = match reference::depth(&walled, 1 << 20) {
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
        let campaign = testkit::mill(REGISTRY, &chapter_spec(&keys));
        campaign.levels().map(|(_, made)| made.metrics["box_changes"]).sum()
    };
    let (many, few) = (changes("box_changes"), changes("-box_changes"));
    assert!(2 * many > 3 * few, "{many} against {few}");
}

#[test]
fn a_hunt_is_sound_and_repeats_itself() {
    let level = testkit::sound_level(REGISTRY, "levels = 1; depth = 'deepest'; boxes = 4", 300);
    assert!(level.depth > 60, "{level:?}");
}

#[test]
fn any_chapter_that_is_accepted_can_be_searched() {
    let mut accepted = 0;
    property(600, |rng| {
        let mut number = |usual: u32| match rng.below(20) {
            0 => u64::from(u32::MAX),
            1 => i64::MAX as u64,
            _ => rng.between(0, usual).into(),
        };
        let (width, height, boxes, spare, idle) =
            (number(19), number(19), number(17), number(9), number(3));
        let (depth, least, most, states) = (number(40), number(20), number(99), number(5000));
        let metric =
            rng.pick(&["states", "box_lines", "box_changes", "boxes", "floor", "depth"]).unwrap();
        let order = *rng.pick(&["depth", metric]).unwrap();
        let depth = if rng.chance(1, 4) { "'deepest'".into() } else { depth.to_string() };
        let boxes = if rng.chance(1, 2) { format!("boxes = {boxes}") } else { String::new() };
        let keys = format!(
            "levels = 1\nsize = [{width}, {height}]\n{boxes}\nspare_floor = {spare}\nidle_boxes = {idle}\n\
             depth = {depth}\nmax_states = {states}\nrequire = {{ {metric} = [{least}, {most}] }}\n\
             order_by = '{order}'\nprefer = ['-{metric}']"
        );
        let Ok(chapter) = testkit::try_chapter(REGISTRY, &keys) else { return };
        accepted += 1;
        let ticks = testkit::sound_unit(REGISTRY, &chapter, rng.word(), 3).ticks;
        assert!(ticks < 3_000_000, "{ticks} ticks for\n{keys}");
    });
    assert!(accepted > 60, "{accepted}");
}

#[test]
fn the_search_finds_what_its_version_always_has() {
    testkit::assert_golden(REGISTRY, include_str!("golden.toml"), 5, "e8b46b6297db4933");
}
