use levelmill_family::Formats;
use levelmill_kit::{json::Json, verdict::Verdict};
use levelmill_registry::{AnyPuzzle, ErasedPuzzle};
use levelmill_testkit::{mangle, property};
use serde_json::json;

use super::{BLOCKED, any_board, board, chapter, moves};
use crate::{FAMILY, Hexpack};

#[test]
fn the_json_and_the_encoding_are_pinned() {
    let puzzle = board(BLOCKED);
    assert_eq!(puzzle.encode(), "2;1,2,e;2,2,ne");
    let pieces = r#"[{"x":1,"y":2,"heading":"e"},{"x":2,"y":2,"heading":"ne"}]"#;
    assert_eq!(
        ErasedPuzzle::<Hexpack>(puzzle).json().text(),
        format!(r#"{{"family":"hexpack","radius":2,"pieces":{pieces}}}"#)
    );
    let solution = Json::of(&super::moves("right 1"));
    assert_eq!(solution.text(), r#"[{"turn":"right"},{"tap":1}]"#);
}

#[test]
fn a_puzzle_object_reports_every_defect() {
    let at = |x, y| json!({"x": x, "y": y, "heading": "e"});
    let object =
        json!({"family": "hexpack", "radius": 2, "pieces": [at(0, 0), at(2, 2), at(2, 2)]});
    assert_eq!(
        FAMILY.puzzle(&Json::of(&object)).err().unwrap(),
        "piece 0 at (0, 0) is off the board; pieces 1 and 2 are both at (2, 2)"
    );
}

#[test]
fn spellings_titles_and_comments_change_nothing() {
    let text = format!(
        "# Mine\nTitle: Соты\n. . .\n. . . .\n; the middle\n.\te\tNe . .  # here\n. . . .\n. . . \n\
         ...\n....\n.→\u{fe0f}↗..\n....\n...\nAuthor: me\n\nThe third\n{BLOCKED}"
    );
    let readings = Hexpack::read(&text);
    let names: Vec<_> = readings.iter().map(|reading| (&*reading.name, reading.line)).collect();
    assert_eq!(names, [("Соты", 3), ("2", 9), ("The third", 18)]);
    assert!(readings.iter().all(|reading| reading.puzzle == Ok(board(BLOCKED))));
    assert_eq!(Hexpack::recognise(&text), 15);
}

#[test]
fn a_broken_board_names_its_line_and_spares_the_next() {
    for (from, to, line, words) in [
        ("↗", "N", 4, "`N` is no cell"),
        ("↗", "", 4, "this row has 4 cells"),
        ("→ ↗", ". .", 2, "0 pieces"),
        ("  . → ↗ . .\n   . . . .\n    . . .", "  . → ↗ . .", 2, "has 5 rows, not 3"),
    ] {
        let readings = Hexpack::read(&format!("{}\n{BLOCKED}", BLOCKED.replace(from, to)));
        let cause = readings[0].puzzle.as_ref().unwrap_err();
        assert!(cause.contains(words) && readings[0].line == line, "{readings:?}");
        assert_eq!(readings[1].puzzle, Ok(board(BLOCKED)));
    }
}

#[test]
fn other_families_files_are_not_recognised() {
    for text in
        ["..E...\n..E...\nAAE...\n......", "#####\n#@$.#\n#####", "1222\n3222", ". . .\n. . ."]
    {
        assert_eq!(Hexpack::recognise(text), 0, "{text}");
    }
}

#[test]
fn the_export_sets_rows_off_as_on_the_board() {
    let files = Hexpack::export("hexpack", &[("One", &board(BLOCKED))], &[]).unwrap();
    let expected = "\
Title: One
    .   .   .
  .   .   .   .
.   E   NE  .   .
  .   .   .   .
    .   .   .
";
    assert_eq!(files, [("hexpack.txt".to_owned(), expected.into())]);
}

#[test]
fn exported_boards_read_back() {
    property(100, |rng| {
        let puzzle = any_board(rng);
        let (_, bytes) = Hexpack::export("hexpack", &[("E", &puzzle)], &[]).unwrap().remove(0);
        let text = String::from_utf8(bytes).unwrap();
        assert!(Hexpack::recognise(&text) > 0);
        assert_eq!(board(&text).encode(), puzzle.encode());
    });
}

/// What a damaged file may have in place of a character.
const SCRAPS: &[&str] =
    &["\n", " ", ".", "→", "↖", "é", "#", "0", "3", "-1", "255", "9223372036854775807"];

#[test]
fn mangled_boards_and_solutions_end_in_an_answer() {
    let mut valid = 0;
    let chapter = chapter("levels = 1; depth = 2; radius = 2; minimal = true");
    let object = ErasedPuzzle::<Hexpack>(board(BLOCKED)).json();
    let solution = Json::of(&moves("r 1 l 0"));
    let json = |text: String| serde_json::from_str::<Json>(&text).ok();
    property(6000, |rng| {
        let text = mangle(BLOCKED, SCRAPS, rng);
        FAMILY.recognise(&text);
        let read = FAMILY.read(&text).into_iter().map(|reading| reading.puzzle);
        let parsed = json(mangle(object.text(), SCRAPS, rng)).map(|json| FAMILY.puzzle(&json));
        for puzzle in read.chain(parsed).flatten() {
            valid += 1;
            assert!(puzzle.play().picture().ends_with("</svg>"));
            if let Ok(level) = puzzle.appraise(&chapter) {
                assert_eq!(puzzle.reference_depth(1000), Verdict::Solved(level.depth));
            }
            let replayed =
                json(mangle(solution.text(), SCRAPS, rng)).map(|json| puzzle.replay(&json));
            assert!(replayed.and_then(Result::ok).is_none_or(|depth| depth == 2));
        }
    });
    assert!(valid > 300, "{valid}");
}
