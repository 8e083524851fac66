//! Templates and symmetry.

use levelmill_family::{Rules, tagged};
use levelmill_registry::{AnyPuzzle, ErasedPuzzle};
use levelmill_testkit::{assert_any_template_is_safe, assert_templates_refused, levels, template};

use super::{REGISTRY, board, chapter};
use crate::{Gates, formats, puzzle::Puzzle};

const SKETCH: &str = "+aa????+/|??????|/|?#??#?|/???..???/|?#??#?|/|????AA|/+------+/A a: red";

fn boards(keys: &str) -> Vec<Puzzle> {
    let made = levels(REGISTRY, keys);
    made.iter().map(|level| tagged::from_json::<Gates>(&level.puzzle).unwrap()).collect()
}

#[test]
fn every_cell_but_the_open_ones_stays_as_drawn() {
    let closed = "+aa---+/|?????b/|?#???|/|?????|/+---cc+/a: red/b: blue/c: green";
    for (lines, more) in [
        (SKETCH, ""),
        (SKETCH, "introduces = ['ice']"),
        (closed, "introduces = ['key']"),
        (closed, "never_stuck = true"),
    ] {
        for puzzle in boards(&format!("levels = 2; depth = [8, 12]; {more}; {}", template(lines))) {
            let text = formats::write(&puzzle, &Gates::start(&puzzle)).replace(' ', "");
            let frame = lines.split('/').filter(|line| !line.contains(':')).flat_map(str::chars);
            for (drawn, found) in frame.zip(text.replace('\n', "").chars()) {
                let is_gate = drawn.is_ascii_lowercase() && found.is_ascii_lowercase();
                assert!(drawn == '?' || drawn == found || is_gate, "{text}");
            }
            assert_eq!((puzzle.gates[0].at, puzzle.gates[0].colours[0].name()), (0, "red"));
        }
    }
}

#[test]
fn walls_come_with_their_twins() {
    for (symmetry, flip) in [("mirror", false), ("turn", true)] {
        for puzzle in boards(&format!(
            "levels = 3; depth = [10, 16]; walls = [2, 8]; symmetry = '{symmetry}'"
        )) {
            let twins = puzzle.walled().iter().map(|(x, y)| (5 - x, if flip { 5 - y } else { y }));
            assert_eq!(puzzle.walled(), twins.collect());
        }
    }
}

#[test]
fn a_board_that_departs_from_its_template_is_turned_away() {
    let chapter =
        chapter(&format!("depth = [1, 3]; {}", template("+---+/???.|/|???|/|???|/+---+")));
    let verdict = |rows: &str| {
        let puzzle = board(&format!("+---+\n{}\n|...|\n+---+\nA a: red", rows.replace('/', "\n")));
        ErasedPuzzle::<Gates>(puzzle).appraise(&chapter).map(drop).map_err(|failure| failure.detail)
    };
    assert_eq!(verdict("a.A.|/|...|"), Ok(()));
    assert!(verdict("a..A|/|...|").unwrap_err().contains("(2, 0)"));
    assert!(verdict("|.A.|/a...|").unwrap_err().contains("(-1, 1)"));
}

#[test]
fn a_template_that_nothing_can_meet_is_refused_with_the_cause() {
    let cases = [
        ("+??-+/|?#A|/|??#|/|???|/+---+/A: red", "", "the brick at (2, 0) can reach no gate"),
        ("+---+/|???|/|???|/|???|/+---+", "", "room for 0 gates"),
        ("+-?-+/|...|/|...|/|...|/+---+", "", "room for 0 bricks"),
        ("+-a-+/|???|/|???|/|???|/+---+", "", "line 1: a has no colour"),
        (
            "+-?-+/|#?.|/|???|/|???|/+---+",
            "symmetry = 'mirror'",
            "the wall at (0, 0) needs one at (2, 0)",
        ),
        ("+-?-+/|#?#|/|???|/|???|/+---+", "walls = 1", "the template already has 2"),
        ("???/???/???", "", "it has no frame"),
    ];
    assert_templates_refused(REGISTRY, &cases);
}

#[test]
fn any_template_is_refused_or_searched() {
    let more = [
        "",
        "locks = 1",
        "symmetry = 'turn'",
        "generators = 1",
        "never_stuck = true",
        "cycling_gates = 1",
    ];
    assert_any_template_is_safe(REGISTRY, SKETCH, &["?", ".", "#", "A", "a", "-", "/", "é"], &more);
}
