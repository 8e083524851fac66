//! Rush Hour text and puzzle JSON.

use levelmill_family::{Formats, SolveOptions};
use levelmill_kit::json::to_text;
use levelmill_testkit::{mangle, property};

use super::{REGISTRY, drawn, pinned, random_box};
use crate::{Panels, puzzle::Puzzle, solver};

const GRID: &str = "oooQ\nAAoQ\noooo\nxoCC\n";

#[test]
fn one_board_can_be_written_in_many_ways() {
    let spellings = [
        "oooQAAoQooooxoCC",
        "02\toooQAAoQooooxoCC\t17  ",
        "moves board states\n2,oooQAAoQooooxoCC,17 # two moves",
        "OOOQAAOQOOOOXOCC",
        "\n\n; a comment\n...q\naa.q\n....\nx.cc",
        "  . . . Q\n  A A . Q\n  . . . .\n  x . C C\n\n",
    ];
    for text in spellings {
        let read = Panels::read(text);
        assert_eq!(read.len(), 1, "{text}");
        assert_eq!(read[0].puzzle, Ok(drawn("...C AA.C .... x.BB")), "{text}");
        assert!(Panels::recognise(text) > 0);
    }
    assert_eq!(Panels::recognise("#####\n#@$.#\n#####\n\n1222\n3222"), 0);
}

#[test]
fn grids_take_their_titles() {
    let text = format!("Easy\n{GRID}\nLevel 2:\n\n{GRID}\n入門\n{GRID}\nEXPERT\n{GRID}\n{GRID}");
    let read = Panels::read(&text);
    assert!(read.iter().all(|reading| reading.puzzle.is_ok()));
    let names: Vec<_> = read.iter().map(|reading| reading.name.as_str()).collect();
    assert_eq!(names, ["Easy", "Level 2", "入門", "EXPERT", "5"]);
}

#[test]
fn solutions_keep_the_letters_of_the_file() {
    let reading = Panels::read("oooQ\nAAoQ\noooo\noooo").remove(0);
    let puzzle = reading.puzzle.unwrap();
    let path = solver::solve(&puzzle, &SolveOptions::within(100)).verdict.solved().unwrap();
    assert_eq!(Panels::notation(&puzzle, &path, &reading.labels), "Q+2 A+2");
    assert_eq!(Panels::labelled(&path, &reading.labels).unwrap()[0]["label"], "Q");
}

#[test]
fn a_broken_board_names_its_line_and_cause() {
    let broken = [
        ("oooQAAoQooooxoC", 1, "this has 15 cells"),
        ("oooo\nAAo\noooo", 2, "this row has 3 cells"),
        ("oooo\nAAoo\noo?o", 3, "'?' at (2, 2)"),
        ("oooo\nBBoo\noooo", 1, "no lid"),
        ("oooo\nAAoo\noooB", 3, "`B` is a single cell"),
        ("AAoo\nooBB\nooBB", 2, "which way it slides"),
        ("AAoB\noooB\nBBoo", 1, "a letter of its own"),
        ("Aooo\nAooo\noooo", 1, "side by side"),
    ];
    for (text, line, cause) in broken {
        let read = Panels::read(&format!("{text}\n\n{GRID}"));
        let error = read[0].puzzle.clone().unwrap_err();
        assert!(read[0].line == line && error.contains(cause), "{text}: {error}");
        assert!(read[1].puzzle.is_ok());
    }
}

#[test]
fn exports_read_back_and_leave_out_what_letters_cannot_say() {
    let (square, oblong) = (drawn("...B AA.B .... x..."), drawn("....B AA..B ....."));
    let with_pin = pinned(square.clone(), 1, 0, 1);
    let levels = [("one", &square), ("two", &with_pin), ("three", &oblong)];
    let files = Panels::export("rush-hour", &levels, &[]).unwrap();
    let texts: Vec<_> = files.iter().map(|(_, bytes)| str::from_utf8(bytes).unwrap()).collect();
    assert_eq!(texts[0], "02 oooBAAoBooooxooo 7\n");
    assert_eq!(Panels::read(texts[1])[0].puzzle, Ok(oblong));
}

#[test]
fn json_and_the_encoding_are_pinned() {
    let puzzle = pinned(drawn("...B AA.B .... x..."), 0, 1, 2);
    assert_eq!(puzzle.encode(), "4x4;#0,3;x,2,1,0,1,0,2,1,2;y,1,2,3,0,0,2");
    let json = concat!(
        r#"{"width":4,"height":4,"walls":[[0,3]],"panels":["#,
        r#"{"axis":"x","w":2,"h":1,"x":0,"y":1,"groove":[0,2],"pin":{"key":1,"ring":2}},"#,
        r#"{"axis":"y","w":1,"h":2,"x":3,"y":0,"groove":[0,2]}]}"#
    );
    assert_eq!(to_text(&puzzle), json);
    let spoilt = [
        (r#""width":4"#, r#""width":9"#, "must be 3×3 to 8×8"),
        ("[0,3]", "[1,1]", "panel 0 overlaps a wall"),
        (r#""x":3"#, r#""x":1"#, "panel 1 overlaps panel 0"),
        (r#""x":3"#, r#""x":-1"#, "panel 1 at (-1, 0) is off the board"),
        (r#""w":1,"h":2"#, r#""w":2,"h":1"#, "panel 1 is 2×1 on axis y"),
        (r#""key":1"#, r#""key":0"#, "panel 0 is in a loop of keys"),
        (r#""key":1"#, r#""key":2"#, "no such panel"),
        (r#""ring":2"#, r#""ring":3"#, "outside the groove of its key"),
        ("[0,2],", "[0,1],", "must reach the right side"),
        ("[0,2]}", "[1,2]}", "stands outside it"),
    ];
    for (from, to, cause) in spoilt {
        let error = serde_json::from_str::<Puzzle>(&json.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn mangled_input_is_refused_or_is_a_valid_box() {
    let pieces = ["0", "1", "7", "-1", "99999999999999999999", "\n", " ", "A", "x", "é", "#", "oo"];
    let mut taken = 0;
    property(1500, |rng| {
        let json = mangle(&to_text(&random_box(rng)), &pieces, rng);
        let text = mangle(&format!("Easy\n{GRID}\n2 oooQAAoQooooxoCC 17"), &pieces, rng);
        let read = Panels::read(&text).into_iter().filter_map(|reading| reading.puzzle.ok());
        for puzzle in read.chain(serde_json::from_str::<Puzzle>(&json)) {
            assert_eq!(serde_json::from_str::<Puzzle>(&to_text(&puzzle)).unwrap(), puzzle);
            solver::solve(&puzzle, &SolveOptions::within(200));
            taken += 1;
        }
    });
    assert!(taken > 500, "{taken}");
}

#[test]
fn a_box_reads_alike_wherever_its_family_stands() {
    let read = |text: String| {
        let json = serde_json::from_str(&text).ok()?;
        Some(REGISTRY.puzzle(&json).map(|puzzle| puzzle.id()))
    };
    property(500, |rng| {
        let keys = serde_json::to_string(&random_box(rng)).unwrap();
        let scraps = ["9", "-", "e", r#""width":4,"#, r#""other":1,"#];
        let keys = mangle(&keys[1..keys.len() - 1], &scraps, rng);
        let first = read(format!(r#"{{"family":"panels",{keys}}}"#));
        assert_eq!(first, read(format!(r#"{{{keys},"family":"panels"}}"#)), "{keys}");
    });
}
