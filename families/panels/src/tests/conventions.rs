//! The ways in which other Rush Hour programs write their boards.

use levelmill_family::{Formats, Reading, SolveOptions};

use crate::{Panels, puzzle::Puzzle, solver};

/// Three moves with `XX` for the red car, and two with `AA`.
const RED_X: &str = "AA...B\n...C.B\nXX.C.B\n...DD.\n......\n..EE..\n";

fn only(text: &str) -> Reading<Puzzle> {
    let mut read = Panels::read(text);
    assert_eq!(read.len(), 1, "{text}");
    read.remove(0)
}

fn depth(text: &str) -> Option<usize> {
    let puzzle = only(text).puzzle.unwrap_or_else(|cause| panic!("{cause}\n{text}"));
    solver::solve(&puzzle, &SolveOptions::within(10_000)).verdict.solved().map(|path| path.len())
}

fn each_row(change: impl Fn(usize, &str) -> String) -> String {
    RED_X.lines().enumerate().map(|(y, row)| change(y, row) + "\n").collect()
}

#[test]
fn frames_spaces_and_exit_marks_change_nothing() {
    let spaced = |row: &str| Vec::from_iter(row.chars().map(String::from)).join(" ");
    let at_exit = |y, mark, other| if y == 2 { mark } else { other };
    let ruled = |rule: &str, rows: String| format!("{rule}\n{rows}{rule}\n");
    for text in [
        RED_X.replace('.', "0"),
        RED_X.replace('.', "_"),
        RED_X.replace('.', "-"),
        each_row(|_, row| spaced(row)),
        each_row(|_, row| spaced(row).replace(' ', ",")),
        each_row(|y, row| spaced(row) + at_exit(y, " ==>", "")),
        each_row(|y, row| row.to_owned() + at_exit(y, "K", "")),
        ruled("+------+", each_row(|y, row| format!("|{row}{}", at_exit(y, "", "|")))),
        ruled("+------+", each_row(|_, row| format!("|{}|", row.replace('.', " ")))),
        ruled(
            "+-------------+",
            each_row(|y, row| format!("| {} {}", spaced(row), at_exit(y, "=>", "|"))),
        ),
        ruled("########", each_row(|y, row| format!("#{row}{}", at_exit(y, ".", "#")))),
        RED_X.replace('\n', ""),
    ] {
        assert_eq!(only(&text).puzzle, only(RED_X).puzzle, "{text}");
    }
}

#[test]
fn the_red_car_is_found_and_can_be_chosen() {
    for red in ["X", "R", "r"] {
        assert_eq!(depth(&RED_X.replace('X', red)), Some(3), "{red}");
    }
    assert_eq!(depth(&RED_X.to_lowercase()), Some(3));
    assert!(only(RED_X).note.unwrap().contains("`lid: A`"));
    let chosen = format!("lid: A\n{RED_X}");
    assert_eq!((depth(&chosen), only(&chosen).note), (Some(2), None));
    let alone = RED_X.replace('A', "G");
    assert_eq!((depth(&alone), only(&alone).note), (Some(3), None));
    assert!(only(&format!("lid: Q\n{RED_X}")).puzzle.unwrap_err().contains("no `Q`"));
}

#[test]
fn a_hash_is_a_wall_in_a_row_and_a_comment_before_words() {
    let walled = only("..B...\n..B..C\nAAB..C\nx....C\n......\n......").puzzle;
    for text in [
        "..B...\n..B..C\nAAB..C\n#....C\n......\n......",
        "# first board\n#easy\n..B...\n..B..C # a truck\nAAB..C\n#....C\n......\n......",
        ". . B . . .\n. . B . . C\nA A B . . C\n# . . . . C\n. . . . . .\n. . . . . .",
        "..B.....B..CAAB..C#....C............",
    ] {
        assert_eq!(only(text).puzzle, walled, "{text}");
    }
}

#[test]
fn a_list_of_vehicles_is_a_board() {
    let cars = [("A", 'H', 0, 0, 2), ("B", 'V', 5, 0, 3), ("C", 'V', 3, 1, 2), ("X", 'H', 0, 2, 2)];
    let list = |base: u8, mark: &str| {
        let line = |(name, way, x, y, length): (&str, char, u8, u8, u8)| {
            format!("{name},{way},{},{},{length}\n", x + base, y + base)
        };
        format!("car,orientation,col,row,length\n{}", cars.map(line).concat()).replace(',', mark)
    };
    let board = only("AA...B\n...C.B\nXX.C.B\n......\n......\n......").puzzle;
    let with_gaps = list(1, ",").replace("\nC", "\n,,,,\n\nC").replace(",3\n", ",3.0\n");
    for text in [list(0, ","), with_gaps, format!("sep=;\n{}", list(1, ";"))] {
        assert_eq!(only(&text).puzzle, board, "{text}");
        assert_eq!(only(&text).labels, ["X", "A", "B", "C"]);
    }
    for (red, is_guess) in [("#", false), ("red", false), ("7", true)] {
        let reading = only(&list(0, ",").replace("X,", &format!("# the red car\n{red},")));
        assert_eq!((&reading.puzzle, reading.note.is_some()), (&board, is_guess), "{red}");
    }
    let crash = only(&(list(1, ",") + "D,V,1,1,2"));
    assert_eq!((crash.line, crash.puzzle), (6, Err("`D` overlaps another vehicle".into())));
}

#[test]
fn boards_on_one_line_keep_their_names_and_their_number() {
    let board = "ooooooooooooAAoBoooooBoooooooooooooo";
    for (text, names) in [
        (format!("{board} {board},{board}"), &["1", "2", "3"][..]),
        (format!("Harbour\n{board}\nLevel 2:\n{board}"), &["Harbour", "Level 2"]),
        (format!("id,board,moves\n17,{board},2\n18,{board},2"), &["17", "18"]),
        (format!("old mill: {board}\n02 {board} 21"), &["old mill", "2"]),
    ] {
        let read = Panels::read(&text);
        assert_eq!(Vec::from_iter(read.iter().map(|it| &it.name)), names, "{text}");
        assert!(read.iter().all(|it| it.puzzle.is_ok()), "{text}");
    }
}
