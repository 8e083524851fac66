//! Reading a game's levels, and writing a campaign as a game.

use levelmill_family::{Formats, SolveOptions};
use levelmill_kit::json::Json;
use levelmill_testkit::{assert_editable, edited, property};

use super::{CRATES, REGISTRY, Sample, erased, first_level};
use crate::{PuzzleScript, solver};

fn levels(source: &str) -> Vec<String> {
    let shown = |it: levelmill_family::Reading<crate::puzzle::Puzzle>| {
        format!("{} {}", it.name, it.puzzle.map_or_else(|cause| cause, |it| it.rows().join("/")))
    };
    PuzzleScript::read(source).into_iter().map(shown).collect()
}

#[test]
fn levels_are_counted_without_the_messages() {
    let source = CRATES.source(
        "message Hi (there/Pco/MESSAGE :)/(a note/over lines)/pC.O (tail)/(more)/#///P?//Pco",
    );
    assert_eq!(levels(&source), ["1 Pco", "2 Pc.o/####", "3 '?' is not in the LEGEND", "4 Pco"]);
    assert!(
        PuzzleScript::recognise(&source) > 0
            && PuzzleScript::recognise("Rules\n#@$.#\nLevels") == 0
    );
}

#[test]
fn case_indents_and_lines_under_headings_change_nothing() {
    let source = CRATES.source("Pc.o/#...");
    let dressed = source
        .replace("\nRULES\n", "\n\n=====\nRules (all of them)\n=====\n")
        .replace('\n', " \n\t");
    for other in [dressed, source.to_uppercase()] {
        assert_eq!(erased(first_level(&other)).key(0), erased(first_level(&source)).key(0));
    }
}

#[test]
fn an_export_is_the_game_with_other_levels() {
    let other = Sample { prelude: "noaction", ..CRATES };
    let [first, second, third] =
        [CRATES.level("Pco//P@"), other.level("ocP"), CRATES.level("P/c/o")];
    let files =
        PuzzleScript::export("puzzlescript", &[("1", &first), ("2", &second), ("3", &third)], &[]);
    let expected = [("game.txt", CRATES.source("Pco//P/c/o")), ("game-2.txt", other.source("ocP"))];
    assert_eq!(files.unwrap(), expected.map(|(name, text)| (name.into(), text.into_bytes())));
}

#[test]
fn a_puzzle_object_is_checked_as_it_is_read() {
    let game = CRATES.level("P").game.text.clone();
    let read = |game: &str, rows: &[&str]| {
        let object = serde_json::json!({"family": "puzzlescript", "game": game, "rows": rows});
        REGISTRY.puzzle(&Json::of(&object)).map(|puzzle| puzzle.id())
    };
    assert_eq!(read(&game, &["pCO"]), Ok(erased(CRATES.level("Pco")).id()));
    for (game, rows, words) in [
        (&*game, &["Pco", "P"][..], "row 2 is not as long"),
        (&game, &["Pco", "P o"], "row 2: ' ' is not in the LEGEND"),
        (&game, &[], "0×0"),
        (&game.replace("Wall #", "Wall # ="), &["P.", "=="], "row 2 would be read as"),
        (&game.replace("yellow", "mauve"), &["P"], "in its game, line 6"),
    ] {
        let cause = read(game, rows).unwrap_err();
        assert!(cause.contains(words), "{cause}");
    }
}

#[test]
fn solve_tells_the_changes_and_the_map() {
    let search = solver::solve(
        &CRATES.level("P.c.o."),
        &SolveOptions { map: true, ..SolveOptions::within(99) },
    );
    assert_eq!(search.verdict.solved().as_deref(), Some("RRR"));
    assert_eq!(search.facts, [("changes", 2.into()), ("states", 5.into()), ("farthest", 4.into())]);
}

#[test]
fn of_the_shortest_solutions_the_one_with_the_fewest_changes_counts() {
    let carried = "late [ Mark no Player ] [ Player ] -> [ ] [ Mark Player ]";
    for (rules, level, changes) in [
        ("late [ Player Ice ] -> [ Player ]", "P./io", 0),
        ("late [ Player Ice ] -> [ Player ]", "Pi/.o", 0),
        ("late [ Player Ice ] -> [ Player ]", "Pi/io", 1),
        (carried, "mP..o", 1),
    ] {
        let puzzle = Sample { prelude: "", rules, wins: "some Player on Target" }.level(level);
        assert_eq!(
            solver::solve(&puzzle, &SolveOptions::within(99)).facts,
            [("changes", changes.into())],
            "{level}"
        );
    }
}

#[test]
fn a_level_is_edited_on_its_picture() {
    for (tool, ends, expected) in [
        ("Move", [(1, 0), (2, 0)], Ok("P.co")),
        ("Copy", [(1, 0), (2, 0)], Ok("Pcco")),
        ("Next", [(1, 0), (1, 0)], Ok("Pi.o")),
        ("Erase", [(3, 0), (3, 0)], Ok("Pc..")),
        ("Erase", [(2, 0), (2, 0)], Err("that changes nothing")),
        ("Move", [(1, 0), (1, 1)], Err("stay on the board")),
    ] {
        let expected = expected.map(|rows| CRATES.source(rows)).map_err(str::to_owned);
        assert_eq!(edited(REGISTRY, &CRATES.source("Pc.o"), tool, ends), expected);
    }
    property(20, |rng| {
        assert_editable(REGISTRY, erased(CRATES.level("#Pc.o/#..b./#.@../#####")), rng)
    });
}
