use levelmill_shared::{
    draws::Draws,
    family::{AnyPuzzle, Formats, Held, Verdict},
    json::Json,
};

use super::{BLOCKED, any_board, board, chapter, moves};
use crate::{FAMILY, Hexpack};

#[test]
fn exported_boards_read_back() {
    let mut draws = Draws::new(4);
    for _ in 0..100 {
        let puzzle = any_board(&mut draws);
        let (_, bytes) = Hexpack::export("hexpack", &[("E", &puzzle)], &[]).unwrap().remove(0);
        let text = String::from_utf8(bytes).unwrap();
        assert!(Hexpack::recognise(&text) > 0);
        assert_eq!(board(&text).encode(), puzzle.encode());
    }
}

fn mangle(text: &str, draws: &mut Draws) -> String {
    let scraps =
        ["", "\n", " ", ".", "→", "↖", "é", "#", "0", "3", "-1", "255", "9223372036854775807"];
    let mut parts: Vec<String> = text.chars().map(String::from).collect();
    for _ in 0..draws.between(1, 3) {
        let at = draws.index(parts.len());
        parts[at] = (*draws.pick(&scraps).unwrap()).into();
    }
    parts.concat()
}

#[test]
fn mangled_boards_and_solutions_end_in_an_answer() {
    let (mut draws, mut valid) = (Draws::new(5), 0);
    let chapter = chapter("levels = 1; depth = 2; radius = 2; minimal = true");
    let object = Held::<Hexpack>(board(BLOCKED)).json();
    let solution = Json::of(&moves("r 1 l 0"));
    let json = |text: String| serde_json::from_str::<Json>(&text).ok();
    for _ in 0..6000 {
        let text = mangle(BLOCKED, &mut draws);
        FAMILY.recognise(&text);
        let read = FAMILY.read(&text).into_iter().map(|reading| reading.puzzle);
        let parsed = json(mangle(object.text(), &mut draws)).map(|json| FAMILY.puzzle(&json));
        for puzzle in read.chain(parsed).flatten() {
            valid += 1;
            assert!(puzzle.picture().ends_with("</svg>"));
            if let Ok(level) = puzzle.appraise(&chapter) {
                assert_eq!(puzzle.reference_depth(1000), Verdict::Solved(level.depth));
            }
            let replayed =
                json(mangle(solution.text(), &mut draws)).map(|json| puzzle.replay(&json));
            assert!(replayed.and_then(Result::ok).is_none_or(|depth| depth == 2));
        }
    }
    assert!(valid > 300, "{valid}");
}
