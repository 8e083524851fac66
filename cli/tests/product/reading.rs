//! Files that are untidy, and small files that would take all the time or memory there is.

use levelmill_campaign::Campaign;
use levelmill_kit::limits;
use levelmill_registry::collection;
use levelmill_spec::Spec;
use serde_json::{Value, json};

use crate::REGISTRY;

const CAMPAIGN: &str = include_str!("../fixtures/format-1/hexpack.json");

/// Each puzzle's line, with its id or what is wrong with it.
fn read(text: &str) -> Vec<(usize, Result<String, String>)> {
    let mut readings = Vec::new();
    collection::read_each(text.as_bytes(), None, *REGISTRY, |it| readings.push(it)).unwrap();
    readings.into_iter().map(|it| (it.line, it.puzzle.map(|puzzle| puzzle.id()))).collect()
}

fn refusal(text: &str) -> String {
    collection::read_each(text.as_bytes(), None, *REGISTRY, drop).unwrap_err()
}

#[test]
fn a_campaign_may_have_a_title_line() {
    assert_eq!(read(&format!("[Мои уровни]\n\n{CAMPAIGN}")), read(CAMPAIGN));
    assert!(refusal("A title\n\n{\n\"format\": ?\n}").contains("line 4"));
}

#[test]
fn puzzle_objects_may_be_spread_out_or_listed() {
    let room = json!({"family": "sokoban", "rows": ["#####", "#@$.#", "#####"]});
    let (id, list) = (&read(&room.to_string())[0].1, json!([room, room]));
    for (text, lines) in [
        (format!("{room}\n\n{room}"), [1, 3]),
        (format!("{room}\n# a comment\n{room}"), [1, 3]),
        (format!("Rooms\n{room:#}\n{room:#}"), [2, 10]),
        (format!("{list}"), [1, 1]),
        (format!("{list:#}"), [2, 10]),
    ] {
        assert_eq!(read(&text), lines.map(|line| (line, id.clone())), "{text}");
    }
    assert!(read(&format!("{{family: sokoban}}\n{room}"))[0].1.is_err());
}

#[test]
fn a_double_spaced_board_is_told_so() {
    for board in ["ooo\nAAo\nooo\n", "######\n#@$.##\n2#$.2#|6#\n", &"12\n".repeat(9)] {
        let cause = read(&board.replace('\n', "\n\n")).remove(0).1.unwrap_err();
        assert!(cause.contains("a blank line ends"), "{cause}");
    }
}

#[test]
fn lines_are_bounded() {
    let blank = "\n".repeat(limits::FILE_LINES);
    assert!(refusal(&format!("AAooooooo\n{blank}")).contains("lines; split it"));
}

#[test]
fn a_name_that_findings_would_repeat_is_bounded() {
    for pointer in ["/chapters/0/name", "/chapters/0/levels/0/id"] {
        let mut campaign: Value = serde_json::from_str(CAMPAIGN).unwrap();
        *campaign.pointer_mut(pointer).unwrap() = "a".repeat(limits::NAME_CHARS + 1).into();
        assert!(Campaign::parse(campaign.to_string().as_bytes()).unwrap_err().contains("longer"));
    }
}

#[test]
fn a_spec_cannot_multiply_its_own_size() {
    let parse = |text: String| Spec::parse("spec.toml", text.as_bytes(), *REGISTRY);
    let keys: String = (0..20_000).map(|number| format!("k{number} = 1\n")).collect();
    let chapters = "[[chapter]]\n".repeat(2_000);
    let error = parse(format!("[defaults]\nfamily = 'none'\n{keys}{chapters}")).err().unwrap();
    assert!(error.to_string().contains("unknown key `k0`"));

    let avoiding = "avoid = ['b', 'a', 'b']\n[[chapter]]\nlevels = 1\ndepth = 3";
    assert_eq!(parse(avoiding.into()).unwrap().avoid, ["b", "a"]);
}
