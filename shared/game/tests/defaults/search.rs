//! Solving, measuring and generating.

use std::sync::Arc;

use levelmill_family::{
    SolveOptions,
    search::{Goal, WorkRequest},
};
use levelmill_game::erase;
use levelmill_kit::{budget::CancelToken, json::Json, range::Range, verdict::Verdict};
use levelmill_planner::{
    Planner,
    plan::{Files, Plan},
};
use levelmill_testkit::{
    self as testkit, assert_golden, assert_refused, chapter, chapter_spec, mill_verified, property,
};
use serde_json::json;

use crate::{
    games::{Lights, Pegs, Tolls, VALIDATIONS, flaw, press},
    registry,
};

fn tolls(tolls: &[u32]) -> Tolls {
    Tolls { tolls: tolls.into(), paint: 0 }
}

fn depths<G: levelmill_game::Game>(keys: &str) -> Vec<u32> {
    let campaign = mill_verified(registry::<G>(), &chapter_spec(keys), &Files::new());
    campaign.levels().map(|(_, level)| level.depth).collect()
}

#[test]
fn the_default_search_finds_the_least_cost_with_free_moves_too() {
    property(200, |rng| {
        let road: Vec<_> = (0..rng.between(1, 12)).map(|_| rng.below(4)).collect();
        let puzzle = erase(tolls(&road)).unwrap();
        let own = puzzle.solve(&SolveOptions::within(100), &[]).verdict.map(|found| found.depth);
        assert!(
            matches!(own, Verdict::Solved(_)) && puzzle.reference_depth(100) == own,
            "{road:?}"
        );
    });
}

#[test]
fn a_search_that_is_cut_short_says_unknown() {
    let depth = |lit, max_states| erase(Lights(lit)).unwrap().reference_depth(max_states);
    let three = [0, 6, 13].into_iter().fold(0, press);
    assert_eq!([depth(three, 20), depth(three, 4_096)], [Verdict::Unknown, Verdict::Solved(3)]);
    assert_eq!([depth(1, 4_095), depth(1, 4_096)], [Verdict::Unknown, Verdict::Unsolvable]);
}

#[test]
fn a_unit_without_end_can_be_cancelled() {
    let (registry, token) = (registry::<Lights>(), CancelToken::default());
    let request = WorkRequest {
        chapter: Arc::new(chapter(registry, "levels = 1; depth = 99")),
        goal: Goal { window: Range::exactly(99), hunt: false },
        seed: 1,
        budget: u64::MAX,
        wanted: 1,
        surplus: 0,
        concessions: 0,
        parent: None,
    };
    std::thread::scope(|scope| {
        let search = scope.spawn(|| registry.get("lights").unwrap().search(&request, &token));
        while token.ticks() == 0 {
            std::thread::yield_now();
        }
        token.cancel();
        assert_eq!(search.join().unwrap().unwrap().candidates, []);
    });
}

#[test]
fn metrics_come_from_the_map() {
    let metrics = |puzzle: Arc<dyn levelmill_registry::AnyPuzzle>, chapter| {
        Json::of(&puzzle.appraise(&chapter).unwrap().metrics)
    };
    // A jump to the right and then one down wins. The jump to the left is stuck.
    let pegs = erase(Pegs { pegs: vec![(1, 0), (2, 0), (3, 1)] }).unwrap();
    let expected = json!({
        "branching": 2, "difficulty": 10, "forced_moves": 50, "repeated_moves": 0, "safe_moves": 0,
        "shortest_solutions": 1, "states": 4, "stuck": 25
    });
    assert_eq!(
        metrics(pegs, chapter(registry::<Pegs>(), "levels = 1; depth = 2")),
        Json::of(&expected)
    );
    // Three presses in any order.
    let lights = erase(Lights([0, 6, 13].into_iter().fold(0, press))).unwrap();
    let level = lights.appraise(&chapter(registry::<Lights>(), "levels = 1; depth = 3")).unwrap();
    assert_eq!(level.metrics["shortest_solutions"] % 6, 0);
}

#[test]
fn the_climb_reaches_depths_that_random_puzzles_hardly_ever_have() {
    // A random road of 20 cells costs about 40, give or take 9.
    assert_eq!(depths::<Tolls>("levels = 1; depth = 85; length = 20"), [85]);
    assert_eq!(depths::<Tolls>("levels = 1; depth = 4; length = 20"), [4]);
}

#[test]
fn a_hunt_goes_on_from_its_parents_and_its_levels_carry_no_tape() {
    let registry = registry::<Tolls>();
    let chapter = chapter(registry, "levels = 1; depth = 'deepest'; length = 60");
    let first = testkit::unit(registry, &chapter, 0, 1, 2);
    let goal = Goal { window: chapter.depths(), hunt: true };
    let parent = first.elite.map(|elite| elite.puzzle);
    let request = WorkRequest {
        chapter: Arc::new(chapter),
        goal,
        seed: 2,
        budget: 2,
        wanted: 1,
        surplus: 0,
        concessions: 0,
        parent,
    };
    let second = testkit::search(registry, &request).candidates.remove(0);
    assert!(second.depth > first.candidates[0].depth);
    assert!(!second.puzzle.text().contains("tape"));
}

#[test]
fn a_wrong_solver_gets_no_false_depth_into_a_campaign() {
    let greedy = registry::<Tolls<{ flaw::GREEDY_SOLVER }>>();
    let (campaign, progress) =
        testkit::mill_with(greedy, &chapter_spec("levels = 12; depth = [15, 27]"), &Files::new());
    assert!(
        campaign.complete && progress[0].stats.turned_away.get("proof failed") > 0,
        "{progress:?}"
    );
    testkit::assert_verifies(greedy, &campaign);
}

#[test]
fn wrong_keys_are_refused_at_their_line() {
    for (keys, words) in [
        ("length = 1", "line 4: `length`: a road has two ends"),
        ("length = 'long'", "line 4: `length`"),
        ("lenght = 3", "did you mean `length`"),
        ("minimal = true", "leave `minimal` out"),
    ] {
        assert_refused(registry::<Tolls>(), &format!("levels = 1; depth = 3; {keys}"), words);
    }
}

#[test]
fn a_puzzle_that_the_game_cannot_take_is_refused_even_without_validate() {
    let read = |value| registry::<Tolls>().puzzle(&Json::of(&value)).err().unwrap();
    assert!(read(json!({"family": "tolls", "tolls": []})).contains("panic on it"));
    assert!(read(json!({"family": "tolls", "tolls": vec![1; 300]})).contains("300×1"));
    assert!(read(json!({"family": "tolls"})).contains("missing field `tolls`"));
    assert_eq!(erase(Lights(3)).unwrap().json().text(), r#"{"family":"lights","puzzle":3}"#);
}

#[test]
fn work_is_not_resumed_under_other_rules() {
    let own = registry::<Lights>();
    let mut plan = Plan::build(
        &testkit::spec(own, &chapter_spec("levels = 1; depth = 2")),
        &Files::new(),
        own,
    )
    .unwrap();
    assert!(Planner::new(Arc::new(plan.clone()), own).is_ok());
    // Stored jobs hold this, so it may never change for these rules.
    assert_eq!(plan.rules["lights"], "2bf6b794d311bc13");
    plan.rules.insert("lights".into(), "0".into());
    assert_eq!(
        Planner::new(Arc::new(plan), own).err(),
        Some(levelmill_planner::Unusable::OtherRules)
    );
}

#[test]
fn the_default_search_is_pinned_to_its_version() {
    let spec = "[[chapter]]\nlevels = 4\ndepth = [2, 8]\ncandidates = 2\nprefer = ['stuck']\n[[chapter]]\nlevels = 2\ndepth = 'deepest'\neffort = 500";
    assert_golden(registry::<Pegs>(), spec, 3001, "a62ea439bf4da38f");
}

#[test]
fn a_panic_deep_in_a_puzzle_ends_only_that_puzzle() {
    type Fragile = Tolls<{ flaw::LATE_PANIC }>;
    let puzzle = erase(Fragile { tolls: vec![0, 99, 99, 1], paint: 0 }).unwrap();
    assert!(matches!(puzzle.solve(&SolveOptions::within(99), &[]).verdict, Verdict::Unknown));
    assert_eq!(puzzle.reference_depth(99), Verdict::Unknown);
    assert_eq!(puzzle.replay(&Json::of(&[1, 2])).unwrap_err().at, 2);
    let chapter = chapter(registry::<Fragile>(), "levels = 1; depth = 3; length = 4");
    assert_eq!(puzzle.appraise(&chapter).unwrap_err().name, "panic");
}

#[test]
fn a_search_that_max_states_holds_back_says_so() {
    let registry = registry::<Lights>();
    let outcome = testkit::unit(
        registry,
        &chapter(registry, "levels = 1; depth = 6; max_states = 50"),
        0,
        1,
        5,
    );
    assert_eq!(outcome.turned_away.ranked()[0].0, "max_states");
}

#[test]
fn a_chapter_is_resolved_once_however_often_it_is_used() {
    let registry = registry::<Tolls>();
    let chapters = [7, 8]
        .map(|length| chapter(registry, &format!("levels = 1; depth = 3; length = {length}")));
    let before = VALIDATIONS.get();
    for (seed, (chapter, length)) in (0..6).zip(chapters.iter().zip([7, 8]).cycle()) {
        let level = testkit::unit(registry, chapter, 0, seed, 1_000_000).candidates.remove(0);
        assert_eq!(level.puzzle.parse::<Tolls>().unwrap().tolls.len(), length);
        registry.puzzle(&level.puzzle).unwrap().appraise(chapter).unwrap();
    }
    // Reading the spec resolved them as they were written, which may be with fewer keys.
    assert!(before >= 2 && VALIDATIONS.get() - before <= 2);
}
