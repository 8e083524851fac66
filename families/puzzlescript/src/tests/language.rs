//! What each part of the language does, on both engines.

use levelmill_family::Rules;

use super::{CRATES, PUSH, Sample, engines::ENGINES, first_level};
use crate::{PuzzleScript, draw, language::Motion, puzzle::Puzzle, rules::Refused};

/// The rows after some keys, with `!` after them for a win and `…` for a turn that does not end.
fn played(puzzle: &Puzzle, keys: &str) -> String {
    let [plain, fast] = ENGINES.map(|(_, open)| {
        let mut engine = open(&puzzle.game, puzzle.board());
        let start = engine.start();
        let end = keys.chars().fold(start, |_, key| engine.press(Motion::of_letter(key).unwrap()));
        let Some(is_won) = end else { return "…".to_owned() };
        let text = draw::text(&puzzle.game, &engine.board());
        Vec::from_iter(text.lines().take(puzzle.grid.height)).join("/")
            + if is_won { "!" } else { "" }
    });
    assert_eq!(plain, fast, "the engines differ");
    plain
}

/// Each case has rules, a level, keys, and what comes of them.
fn check(prelude: &str, cases: &[(&str, &str, &str, &str)]) {
    for &(rules, level, keys, expected) in cases {
        let puzzle = Sample { prelude, rules, wins: "" }.level(level);
        assert_eq!(played(&puzzle, keys), expected, "{rules}\n{level} {keys}");
    }
}

#[test]
fn things_of_one_layer_block_each_other() {
    check(
        "",
        &[
            ("", "Pc.", "R", "Pc."),
            ("", "Po.", "RRR", ".oP"),
            (PUSH, "Pc..#", "RRR", "..Pc#"),
            (PUSH, "Pcc.", "R", "Pcc."),
            ("", "PP.", "R", ".PP"),
            // Of two that make for one cell, the one further left gets it.
            ("[ > Player ] [ Ball ] -> [ > Player ] [ < Ball ]", "P.b", "R", ".Pb"),
            ("[ > Player ] [ Ball ] -> [ > Player ] [ < Ball ]", "b.P", "L", ".bP"),
        ],
    );
}

#[test]
fn directions_turn_with_the_rule() {
    check(
        "",
        &[
            ("[ < Player | Crate ] -> [ < Player | < Crate ]", "./P/c", "U", "P/c/."),
            ("[ > Player | Crate ] -> [ Player | ^ Crate ]", "../Pc/..", "R", ".c/P./.."),
            ("[ > Player | Crate ] -> [ Player | v Crate ]", "../Pc/..", "R", "../P./.c"),
            ("horizontal [ > Player | Crate ] -> [ > Player | > Crate ]", "P/c/.", "D", "P/c/."),
            (
                "[ perpendicular Player | Crate ] -> [ perpendicular Player | perpendicular Crate ]",
                "Pc/..",
                "D",
                "../Pc",
            ),
            (
                "[ parallel Player | Crate ] -> [ parallel Player | parallel Crate ]",
                "Pc/..",
                "D",
                ".c/P.",
            ),
            (
                "[ moving Player ] [ Ball ] -> [ moving Player ] [ moving Ball ]",
                "P.b.",
                "R",
                ".P.b",
            ),
            ("[ stationary Player | Ball ] -> [ Player | ]", "Pb", "X", "Pb"),
            ("[ action Player | Ball ] -> [ action Player | Crate ]", "bPb", "X", "cPc"),
        ],
    );
}

#[test]
fn properties_keep_their_object_and_aggregates_need_all_of_theirs() {
    check(
        "",
        &[
            ("[ > Player | Thing ] -> [ Thing | Player ]", "cPb", "R", "cbP"),
            ("[ > Player | Mixed ] -> [ > Player | > Mixed ]", "Pm.", "R", ".Pm"),
            ("[ > Player | no Thing ] -> [ Ball | Player ]", "P.c", "RR", "bPc"),
            ("[ Both ] -> [ Crate ]", "Pbxm", "X", "Pbcm"),
            ("[ Mark ] -> [ Mark no Thing ]", "Px", "X", "Pm"),
        ],
    );
}

#[test]
fn an_ellipsis_takes_the_nearest_match_first() {
    check(
        "",
        &[
            ("[ > Player | ... | Ball ] -> [ | ... | Player ]", "P.b.b", "R", "..P.b"),
            ("[ > Player | ... | Ball ] -> [ | ... | Player ]", "b.b.P", "L", "b.P.."),
            (
                "[ Crate | ... | Ball | ... | Crate ] -> [ Crate | ... | | ... | Crate ]",
                "bc.bb.cP",
                "X",
                "bc....cP",
            ),
            (
                "late right [ Ball | ... | no Player ] -> [ Ball | ... | Mark ]",
                ".b.P.",
                "X",
                ".bmPm",
            ),
        ],
    );
}

#[test]
fn groups_and_loops_run_until_nothing_changes() {
    let [spread, turn] = ["right [ Ball | Crate ] -> [ Ball | Mark ]", "[ Mark ] -> [ Ball ]"];
    check(
        "",
        &[
            (&format!("{spread}\n{turn}"), "Pbccc", "X", "Pbbcc"),
            (&format!("{spread}\n+ {turn}"), "Pbccc", "X", "Pbbbb"),
            (&format!("startloop\n{spread}\n{turn}\nendloop"), "Pbccc", "X", "Pbbbb"),
            // These two would go on for ever, so they stop after an even number of passes.
            (
                "right [ Ball | Crate ] -> [ Crate | Ball ]\n+ right [ Crate | Ball ] -> [ Ball | Crate ]",
                "Pbc",
                "X",
                "Pbc",
            ),
            ("late [ Crate | Crate | Crate ] -> [ | | ]", "Pcccc", "X", "P...c"),
            ("[ Player Target ] -> [ Player Ice ]", "Po.", "R", ".&."),
            ("late [ Player Target ] -> [ Player ]", "Po.", "RR", "..P"),
        ],
    );
}

#[test]
fn a_rigid_body_moves_whole_or_not_at_all() {
    let body = |rigid: &str| {
        format!(
            "{rigid} {PUSH}\n+ {rigid} [ moving Crate | Crate ] -> [ moving Crate | moving Crate ]"
        )
    };
    check(
        "",
        &[
            (&body(""), "Pc./.c#", "R", ".Pc/.c#"),
            (&body("rigid"), "Pc./.c#", "R", "Pc./.c#"),
            (&body("rigid"), "Pc./.c.", "R", ".Pc/..c"),
        ],
    );
}

#[test]
fn commands_end_repeat_and_undo_turns() {
    let fall = "down [ stationary Ball | no Wall ] -> [ down Ball | ] again";
    let deadly = "late [ Player Ice ] -> restart\nlate [ Player Target ] -> checkpoint";
    check(
        "",
        &[
            (fall, "Pb/../../.#", "X", "P./../.b/.#"),
            ("late [ Player Ice ] -> cancel", "P.i", "RR", ".Pi"),
            ("late [ Player Ice ] -> win", "P.i", "RRL", ".Pi"),
            ("late [ Player Target ] -> win", "P.o", "RR", "..&!"),
            ("late [ Player Target ] -> win\nlate [ Player Target ] -> cancel", "Po", "R", "Po"),
            (deadly, "P.i", "RR", "P.i"),
            (deadly, "Po.i", "RRR", ".&.i"),
            (
                "[ Ball ] -> [ Mark ]\n[ Crate ] -> [ Ball ]\n[ Mark ] -> [ Crate ] again",
                "Pbc",
                "X",
                "…",
            ),
        ],
    );
}

#[test]
fn the_prelude_changes_the_start_and_what_counts_as_a_turn() {
    let grow = "[ Ball ] -> [ Crate ]";
    check("", &[(grow, "Pb", "", "Pb"), (grow, "Pb", "L", "Pc")]);
    check("run_rules_on_level_start", &[(grow, "Pb", "", "Pc")]);
    check("require_player_movement", &[(grow, ".Pb", "R", ".Pb"), (grow, ".Pb", "L", "P.c")]);
    let puzzle = Sample { prelude: "noaction", ..CRATES }.level("Pco");
    assert_eq!(
        PuzzleScript::apply(&puzzle, &PuzzleScript::start(&puzzle), &'X'),
        Err(Refused::NoKey('X'))
    );
}

#[test]
fn a_level_is_won_after_a_turn_that_meets_every_condition() {
    for (wins, level, keys, is_won) in [
        ("all Target on Crate", "Pco", "R", true),
        ("all Target on Crate", "Pcoo", "R", false),
        ("all Crate on Target", "Pcoo", "R", true),
        ("all Target on Crate", "P@", "", false),
        ("all Target on Crate", "P@", "L", true),
        ("some Player on Target\nno Ball", "Pob", "R", false),
        ("any Player on Target\nno Crate", "Pob", "R", true),
        ("no Thing on Target", "P@.", "R", true),
        ("some Both", "Pbm", "X", false),
        ("some Both", "Px", "X", true),
    ] {
        let end = played(&Sample { wins, ..CRATES }.level(level), keys);
        assert_eq!(end.ends_with('!'), is_won, "{wins}: {level} {keys}");
    }
}

#[test]
fn a_game_can_have_hundreds_of_objects_and_a_board_thousands_of_cells() {
    let steps = || (0..300).map(|step| format!("Step{step}"));
    let objects = String::from_iter(steps().map(|name| format!("{name}\nred\n")));
    let chain = steps().zip(steps().skip(1)).map(|(from, to)| format!("[ {from} ] -> [ {to} ]\n"));
    let rules = format!(
        "[ Mark ] -> [ Step0 ]\n{}[ Step299 ] -> [ Ball ]\n{PUSH}",
        String::from_iter(chain)
    );
    let level = |first: &str| format!("{first}/{}Pc./{}", ".../".repeat(1_000), "...");
    let source = (Sample { rules: &rules, ..CRATES }.source(&level("m.o")))
        .replace("LEGEND", &format!("{objects}LEGEND"))
        .replace("\nRULES", &format!(", {}\nRULES", Vec::from_iter(steps()).join(", ")));
    assert_eq!(played(&first_level(&source), "R"), level("b.o").replace("Pc.", ".Pc"));
}

#[test]
fn a_turn_of_too_much_work_is_cut_short() {
    let rules =
        "[ Ball ] [ Ball ] [ Ball ] [ Ball ] [ Ball ] [ Ball ] -> [ Ball ] [ ] [ ] [ ] [ ] [ ]";
    let puzzle = Sample { rules, ..CRATES }.level(&format!("P{}", "b".repeat(60)));
    assert_eq!(played(&puzzle, "X"), "…");
    let options = levelmill_family::SolveOptions::within(10);
    assert_eq!(
        crate::solver::solve(&puzzle, &options).verdict,
        levelmill_kit::verdict::Verdict::Unknown
    );
    assert_eq!(crate::reference::depth(&puzzle, 10), levelmill_kit::verdict::Verdict::Unknown);
}
