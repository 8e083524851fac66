//! Settings, checks and the search, through the seam.

use levelmill_shared::{
    draws::Draws,
    family::{Failure, FailureKind, Family},
    search::Candidate,
    spec::{Chapter, Spec},
    testkit,
};

use super::{NEEDS_A_STOP, REGISTRY};
use crate::{FAMILY, Gates};

fn parse(keys: &str) -> Result<Chapter, String> {
    let text = format!("[[chapter]]\nfamily = 'gates'\nlevels = 1\n{}", keys.replace("; ", "\n"));
    let spec = Spec::parse("spec.toml", text.as_bytes(), REGISTRY);
    spec.map(|mut spec| spec.chapters.remove(0)).map_err(|error| error.to_string())
}

fn appraise(text: &str, keys: &str) -> Result<Candidate, Failure> {
    let chapter = parse(&format!("depth = [1, 99]; bricks = [1, 9]; colours = [1, 4]; {keys}"));
    FAMILY.read(text).remove(0).puzzle.unwrap().appraise(&chapter.unwrap())
}

fn found(keys: &str) -> Candidate {
    let chapter = parse(keys).unwrap();
    let search = |seed| testkit::unit(REGISTRY, &chapter, 0, seed, 1_000).candidates.pop();
    let candidate = (0..5).find_map(search).unwrap_or_else(|| panic!("nothing for {keys}"));
    testkit::assert_sound(REGISTRY, &chapter, &candidate);
    candidate
}

#[test]
fn the_starter_makes_a_campaign_that_verifies() {
    let campaign = testkit::mill(REGISTRY, Gates::ABOUT.starter);
    assert!(campaign.complete);
    testkit::assert_verifies(REGISTRY, &campaign);
}

#[test]
fn every_mechanic_can_be_introduced() {
    for mechanic in ["key", "ice", "generator", "cycling_gate", "timed_gate"] {
        found(&format!("depth = 16; max_states = 20000; introduces = ['{mechanic}']"));
    }
}

#[test]
fn crowded_boards_are_proven() {
    let level = found("depth = 26; size = [8, 8]; bricks = 12; max_states = 20000");
    assert!(level.proven && level.metrics["bricks"] == 12);
    assert!(level.metrics["move_limit"] > 26 && !level.metrics.contains_key("stuck"));
}

#[test]
fn only_a_chapter_that_settles_for_witnesses_takes_one() {
    let keys = "depth = [50, 60]; size = [8, 8]; bricks = 14; max_states = 4000";
    let chapter = parse(&format!("{keys}; proven = false")).unwrap();
    let search = |seed| testkit::unit(REGISTRY, &chapter, 0, seed, 500).candidates.pop();
    let level = (0..20).filter_map(search).find(|level| !level.proven).unwrap();
    testkit::assert_sound(REGISTRY, &chapter, &level);
    found("depth = 24; bricks = 8; max_states = 9000; proven = false; introduces = ['key']");
    let mut strict = parse(keys).unwrap();
    let puzzle = FAMILY.puzzle(&level.puzzle).unwrap();
    assert_eq!(puzzle.appraise(&strict).unwrap_err().kind, FailureKind::Unknown);
    strict.requirements.authored = true;
    assert!(!puzzle.appraise(&strict).unwrap().proven);
}

#[test]
fn never_stuck_allows_no_stuck_state() {
    assert_eq!(found("depth = 12; never_stuck = true").metrics["stuck"], 0);
    assert!(appraise(NEEDS_A_STOP, "size = [4, 3]").unwrap().metrics["stuck"] > 0);
    let strict = appraise(NEEDS_A_STOP, "size = [4, 3]; never_stuck = true");
    assert_eq!(strict.unwrap_err().name, "never_stuck");
}

const TWO_ROWS: &str = "
    + - - - +
    | A . B a
    | . . . |
    b C . . |
    + - - - +
    A: red
    B: red
    C: blue
    a: red
    b: blue";

#[test]
fn an_introduced_mechanic_must_change_the_depth() {
    for (mechanic, old, idle, telling) in [
        ("ice", "B: red", None, "B: red, ice 1"),
        ("key", "a: red", Some("a: red, key C"), ""),
        (
            "timed_gate",
            "b: blue",
            Some("b: blue, period 2 open 1"),
            "b: blue, period 6 open 1 offset 1",
        ),
        ("cycling_gate", "b: blue", Some("b: blue red"), "b: red red red blue"),
    ] {
        let keys = format!("size = [3, 3]; introduces = ['{mechanic}']");
        if let Some(idle) = idle {
            let failure = appraise(&TWO_ROWS.replace(old, idle), &keys).unwrap_err();
            assert_eq!(failure.name, "an introduced mechanic matters", "{idle}");
        }
        if !telling.is_empty() {
            assert!(appraise(&TWO_ROWS.replace(old, telling), &keys).unwrap().depth > 3);
        }
    }
}

#[test]
fn thick_ice_is_padding_from_ten_moves_on() {
    let iced = |layers| TWO_ROWS.replace("B: red", &format!("B: red, ice {layers}"));
    let keys = "size = [3, 3]; ice = 1; ice_layers = [1, 9]";
    assert_eq!(appraise(&iced(3), keys).unwrap().depth, 8);
    assert_eq!(appraise(&iced(4), keys).unwrap_err().name, "no padding");
    assert_eq!(appraise(&iced(4), "size = [3, 3]; ice = 1").unwrap_err().name, "ice_layers");
}

#[test]
fn a_minimal_board_has_no_brick_that_stands_apart() {
    assert_eq!(
        appraise(TWO_ROWS, "size = [3, 3]; minimal = true").unwrap_err().name,
        "every brick matters"
    );
    assert!(appraise(NEEDS_A_STOP, "size = [4, 3]; minimal = true").is_ok());
    found("depth = 15; minimal = true; max_states = 20000");
}

#[test]
fn a_board_is_held_to_the_settings() {
    for (keys, name) in [
        ("", "size"),
        ("size = [3, 3]; walls = 1", "walls"),
        ("size = [3, 3]; shapes = ['1x2']", "shapes"),
        ("size = [3, 3]; locks = 1", "locks"),
    ] {
        assert_eq!(appraise(TWO_ROWS, keys).unwrap_err().name, name);
    }
}

#[test]
fn impossible_chapters_are_refused_with_the_cause() {
    for (keys, cause) in [
        ("depth = 20; size = [9, 6]", "cannot be 9×6"),
        ("depth = 3; bricks = 5", "take at least 5 moves"),
        ("depth = 18; bricks = 10", "is padded"),
        ("depth = 20; bricks = 2; colours = 3", "cannot have 3 colours"),
        ("depth = 40; bricks = 10; shapes = ['2x2']", "at least 40 of 36 cells"),
        ("depth = 20; ice = 0; introduces = ['ice']", "cannot introduce"),
        ("depth = 20; colours = 1; cycling_gates = 1", "needs two colours"),
        ("depth = 20; introduces = ['lava']", "timed_gate"),
    ] {
        let error = parse(keys).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn any_settings_are_refused_or_settled_for_good_and_searched_without_a_panic() {
    let keys = "bricks colours walls gates locks ice ice_layers generators queue cycling_gates timed_gates";
    let values = ["0", "1", "2", "3", "[0, 2]", "[1, 8]", "[1, 24]", "9", "9223372036854775807"];
    let (mut draws, mut searched) = (Draws::new(8), 0);
    for seed in 0..600 {
        let depth = draws.pick(&["1", "[2, 9]", "14", "[20, 90]", "100000", "'deepest'"]).unwrap();
        let (width, height) = (draws.between(3, 8), draws.between(3, 8));
        let mut text = format!("depth = {depth}; max_states = 2000; size = [{width}, {height}]");
        for key in keys.split(' ') {
            if draws.chance(1, 5) {
                text += &format!("; {key} = {}", draws.pick(&values).unwrap());
            }
        }
        let Ok(chapter) = parse(&text) else { continue };
        assert_eq!(FAMILY.settle(&chapter), Ok(chapter.requirements.settings.clone()), "{text}");
        for candidate in testkit::unit(REGISTRY, &chapter, 0, seed, 3).candidates {
            testkit::assert_sound(REGISTRY, &chapter, &candidate);
        }
        searched += 1;
    }
    assert!(searched > 150, "{searched}");
}
