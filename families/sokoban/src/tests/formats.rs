//! Reading and writing collections.

use levelmill_family::{Formats, SolveOptions};
use levelmill_kit::{json::Json, verdict::Verdict};
use levelmill_testkit::{mangle, property};

use super::{chapter, level, random_puzzle};
use crate::{FAMILY, Sokoban, solver};

const BOARD: &str = "#####\n#@$.#\n#####\n";

fn boards(text: &str) -> Vec<String> {
    assert!(Sokoban::recognise(text) > 0, "{text}");
    Sokoban::read(text).into_iter().map(|reading| reading.puzzle.unwrap().encode()).collect()
}

/// `B` stands for a board.
fn names(text: &str) -> Vec<String> {
    let readings = Sokoban::read(&text.replace("B\n", BOARD));
    readings.into_iter().map(|reading| reading.puzzle.map(|_| reading.name).unwrap()).collect()
}

fn verdict(text: &str) -> Verdict<String> {
    let puzzle = Sokoban::read(text).remove(0).puzzle.unwrap();
    solver::solve(&puzzle, &SolveOptions::within(1000)).verdict
}

#[test]
fn one_board_can_be_spelled_in_many_ways() {
    let usual = " ######\n## *  #\n#@$ .##\n######";
    for text in [
        usual,
        "-######\n##-B--#\n#pb_.##\n######-\n",
        " ######  \t\n## *  # ; the top\n#@$ .##\n######\n",
        "\t ######\n\t## *  #\n\t#@$ .##\n\t######\n",
        "-6#|2#-*2-#|#@$-.2#|6#",
        "-3(2#)|2#-*2(-)#|\n#@$-.(##)|2(3(#))",
        "# A comment with # in it\n ######\n## *  #\n#@$ .##\n######\n; #1 of #2\n",
        "##########\n# Our set #\n##########\n\n#1\n ######\n## *  #\n#@$ .##\n######\n",
        " ######\n## *  #\n#@$ .##\n######\nComment:\n#####\n#@$.#\n#####\nComment-End:\n",
    ] {
        assert_eq!(boards(text), [usual], "{text}");
    }
}

#[test]
fn titles_stand_before_a_board_or_after_it() {
    for (text, expected) in [
        ("; A set\n\n; 12\n\nB\n\n; 0\nB\n", ["12", "0"]),
        ("B\n\nB\n", ["1", "2"]),
        ("; 7\n; see #3\nB\n; 8\n\n; a remark\n\nB\n", ["7", "8"]),
        ("Первый\nB\n\n; a remark\n倉庫番\n\nB\n", ["Первый", "倉庫番"]),
        ("Title: Set\n\nB\nTitle: One\nAuthor: A\n\nB\ntitle: Two\n", ["One", "Two"]),
        ("; 1\nB\nTitle: One\nB\n\nTitle: Two\n", ["One", "Two"]),
        ("Title: One\nB\n\nTitle: Two\n\nB\n", ["One", "Two"]),
        ("Title: Set\n\n; 4\nB\n\n; 5\nB\n", ["4", "5"]),
        ("Level 1\nB\nAuthor: A\n\nSolution\nrrRRdd\n\nB\n", ["Level 1", "2"]),
    ] {
        assert_eq!(names(text), expected, "{text}");
    }
}

#[test]
fn a_broken_level_is_named_with_its_line_and_the_rest_are_read() {
    for (board, line, cause) in [
        ("#####\n# $.#\n#####", 5, "no player"),
        ("######\n#@$. #\n#  @ #\n######", 7, "two players"),
        ("#####\n#@$.#\n## ##", 7, "open"),
        ("######\n#@$..#\n######", 5, "do not match"),
        ("######\n#@$x.#\n######", 6, "'x'"),
        ("######\n#@$\t.#\n######", 6, "tab"),
        ("5#|#@$.#|999999999999999999999999#", 5, "larger"),
        ("5#|#@2($.#|5#", 5, "never closed"),
        ("101#|#@$.#|5#", 5, "columns"),
    ] {
        let readings = Sokoban::read(&format!("{BOARD}\n{board}\n\n{BOARD}"));
        let [first, broken, last] = &readings[..] else { panic!("{readings:?}") };
        assert!(first.puzzle.is_ok() && last.puzzle.is_ok());
        assert_eq!(broken.line, line, "{board}");
        assert!(broken.puzzle.as_ref().unwrap_err().contains(cause), "{broken:?}");
    }
}

#[test]
fn what_lies_beyond_the_wall_is_decoration() {
    assert_eq!(verdict("##### $\n#@$.# * #\n#####"), Verdict::Solved("R".into()));
    assert_eq!(verdict("#######\n#@$.#*#\n#######"), Verdict::Solved("R".into()));
    assert_eq!(verdict("########\n#@$.#$.#\n########"), Verdict::Unsolvable);
    assert_eq!(verdict("####\n#@*#\n####"), Verdict::Solved(String::new()));
}

#[test]
fn exports_read_back() {
    property(5, |rng| {
        let mut puzzles: Vec<_> = (0..4).map(|_| random_puzzle(rng)).collect();
        puzzles.push(level("--###\n-\n#####\n#@$.#\n#####"));
        let levels: Vec<_> = puzzles.iter().map(|puzzle| ("Tom & \"Jerry\" <é>", puzzle)).collect();
        for export in Sokoban::EXPORTS {
            let [(_, bytes)] = &Sokoban::export(export.name, &levels, &[]).unwrap()[..] else {
                panic!()
            };
            let readings = Sokoban::read(str::from_utf8(bytes).unwrap());
            let read: Vec<_> =
                readings.iter().map(|it| (&it.name[..], it.puzzle.as_ref().unwrap())).collect();
            assert_eq!(read, levels, "{}", export.name);
        }
    });
}

#[test]
fn xml_names_its_broken_lines() {
    let xml = "<?xml version='1.0' encoding='ISO-8859-1'?>\n<SokobanLevels><LevelCollection>\n\
               <Level Id='Open'>\n<L>#####</L>\n<L>#@$. </L>\n<L>#####</L></Level>\n\
               <Level><L>5#</L><L>#@$.#</L><L>5#</L></Level>\n</LevelCollection></SokobanLevels>";
    let seen = |xml: &str| -> Vec<_> {
        Sokoban::read(xml).into_iter().map(|it| (it.name, it.line, it.puzzle.is_ok())).collect()
    };
    assert_eq!(seen(xml), [("Open".into(), 5, false), ("2".into(), 7, true)]);
    assert_eq!(seen(&xml.replace("</Level>", "</Lever>")), [("1".into(), 6, false)]);
    assert_eq!(seen(&"<Level a='/>'><!--</-->".repeat(100_000)), [("1".into(), 1, false)]);
}

#[test]
fn other_families_text_is_not_claimed() {
    for text in ["ooBBoo\nAAoooo\n......\n", "1122\n1002\n\n3333\n", "# a comment\n### ###\n", ""] {
        assert_eq!(Sokoban::recognise(text), 0, "{text}");
    }
}

#[test]
fn xml_may_be_in_another_letter_case() {
    let xml = "<sokobanlevels><level id='a'><l>5#</l><l>#@$.#</l><l>5#</l></level></sokobanlevels>";
    assert_eq!(boards(xml), [BOARD.trim_end()]);
}

#[test]
fn run_lengths_are_bounded_even_in_broken_boards() {
    for board in ["100#|#@97*#|97(#98*#|)100#\n\n", "20000#$)|#\n\n", "100#|@99(|)#\n\n"] {
        let last = Sokoban::read(&board.repeat(1000)).pop().unwrap();
        assert!(last.puzzle.unwrap_err().contains("too large to hold"), "{board}");
    }
}

/// What a damaged file may have in place of a character.
const SCRAPS: &[&str] = &[
    "#",
    " ",
    ".",
    "$",
    "*",
    "@",
    "+",
    "-",
    "\n",
    "\n\n",
    "\t",
    "(",
    ")",
    "|",
    "9",
    "99",
    ";",
    "Title:",
    "Comment:",
    "Comment-End:",
    "é",
    "倉",
    "<",
    ">",
    "\"",
];

#[test]
fn damaged_collections_puzzles_and_solutions_get_answers() {
    let (mut sound, mut broken) = (0, 0);
    let strict = chapter("levels = 1\ndepth = 5\nsize = [7, 6]\nboxes = [1, 4]");
    let mut authored = strict.clone();
    authored.requirements.authored = true;
    property(1500, |rng| {
        let puzzle = random_puzzle(rng);
        let export = rng.pick(Sokoban::EXPORTS).unwrap().name;
        let (_, bytes) = Sokoban::export(export, &[("1", &puzzle)], &[]).unwrap().remove(0);
        let text = mangle(str::from_utf8(&bytes).unwrap(), SCRAPS, rng);
        let object = format!(r#"{{"family":"sokoban","rows":{:?}}}"#, puzzle.rows());
        let json = serde_json::from_str::<Json>(&mangle(&object, SCRAPS, rng));
        FAMILY.recognise(&text);
        let read = FAMILY.read(&text).into_iter().map(|reading| reading.puzzle);
        for result in read.chain(json.map(|json| FAMILY.puzzle(&json))) {
            let Ok(puzzle) = result else {
                broken += 1;
                continue;
            };
            sound += 1;
            let solved = puzzle.solve(&SolveOptions::within(100_000), &[]).verdict.solved();
            let depth = |chapter| puzzle.appraise(chapter).ok().map(|made| made.depth);
            assert_eq!(depth(&authored), solved.as_ref().map(|found| found.depth));
            assert!(depth(&strict).is_none() || depth(&strict) == depth(&authored));
            let moves =
                mangle(&solved.map_or("rRuU".into(), |found| found.notation + "l"), SCRAPS, rng);
            let pushes = moves.chars().filter(char::is_ascii_uppercase).count() as u32;
            assert!(puzzle.replay(&Json::of(&moves)).ok().is_none_or(|depth| depth == pushes));
            assert_eq!(puzzle.sketch().likeness(&puzzle.sketch()), 1000);
            assert!(puzzle.play().picture().ends_with("</svg>"));
        }
    });
    assert!(sound > 300 && broken > 300, "{sound} sound, {broken} broken");
}

#[test]
fn a_board_in_a_comment_is_left_out_with_a_note() {
    let room = "#####\n#@$.#\n#####\n";
    let read = Sokoban::read(&format!("{room}Comment:\nA first try:\n{room}Comment-End:\n"));
    assert_eq!(read.len(), 1);
    assert_eq!(read[0].note.as_deref(), Some("a board in the comment from line 4 is left out"));
}
