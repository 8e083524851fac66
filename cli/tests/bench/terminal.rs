//! `play`, from a pipe.

use crate::project::{Project, assert_has};

#[test]
fn a_box_is_played_to_three_stars() {
    let typed = "A+1\nB+1\nC-1\nhint\nC+1\nhint\nundo\nundo\nsolution\nC+1 B+2\r\nA+\nA-1\n";
    let out = Project::with_pinned_box().run_with_input("play out", typed).exits(0).stdout;
    assert_has(
        &out,
        &[
            "Level 1",
            "3 moves",
            " A A B . . >",
            "Refused: B is in the way",
            "Refused: B is pinned",
            "Refused: the groove of C",
            "Hint: C+1 (3 moves to go)",
            "1 move so far",
            "Hint: B+2 (2 moves to go)",
            "0 moves so far",
            "nothing to undo",
            "C+1 B+2 A+3",
            " . . . A A >",
            "Neat! 3 in a row",
            "Solved in 3 moves, with 2 hints: ★★★",
            "is solved",
        ],
    );
}

#[test]
fn a_wasted_move_breaks_the_streak_and_costs_stars() {
    let typed = "C+1 B+1 B+1 A+3\nrestart\nC+1 C-1 C+1 C-1 C+1 B+2 A+3\n";
    let out = Project::with_pinned_box().run_with_input("play out", typed).exits(0).stdout;
    assert!(!out.split_once("0 moves so far").unwrap().0.contains("Neat"), "{out}");
    assert_has(&out, &["Solved in 4 moves: ★★☆", "Neat", "Solved in 7 moves: ★☆☆"]);
}

#[test]
fn streaks_earn_their_words_at_3_5_8_and_12() {
    let project = Project::with("[[chapter]]\nlevels = 1\ndepth = 13");
    let out = project.run_with_input("play out", "solution").stdout;
    let moves = out.split_once("From the start: ").unwrap().1.replace(' ', "\n");
    let out = project.run_with_input("play out", &moves).stdout;
    let praise: Vec<_> = out.lines().filter_map(|line| line.strip_suffix(" in a row.")).collect();
    assert_eq!(praise, ["Neat! 3", "Clean! 5", "Masterful! 8", "Flawless! 12"]);
}

#[test]
fn levels_are_named_by_number_or_id() {
    let project = Project::with_pinned_box();
    let id = project.levels("out")[2]["id"].as_str().unwrap().to_owned();
    for name in ["3", &id, &id[..8].to_uppercase()] {
        assert_has(
            &project.run(&format!("play out/campaign.json {name}")).exits(0).stdout,
            &["Level 3"],
        );
    }
    assert_has(&project.run("play out 4").exits(2).stderr, &["no level `4`", "from 1 to 3"]);
    let out = project
        .run_with_input("play out 2", "next\nreject\nnext\nlevel 1\nprevious\nquit\nhint\n")
        .stdout;
    assert_has(
        &out,
        &["Level 3", &format!("reject = [\"{id}\"]"), "last level", "Level 1", "first level"],
    );
    assert!(!out.contains("Hint:"));
}

#[test]
fn nothing_from_a_file_or_a_pipe_steers_the_terminal() {
    let project = Project::with_pinned_box();
    project.alter("odd.json", |campaign| campaign["chapters"][0]["name"] = "\x1b[2J".into());
    let out = project.run_with_input("play odd.json", "\x1b[31m\nC+1\n").exits(0).stdout;
    assert!(!out.contains('\x1b'));
    assert_has(&out, &["Type help", "1 move so far"]);
    assert_has(
        &project.run_with_input("play out", &"A".repeat(70_000)).exits(2).stderr,
        &["longer than"],
    );
}

#[test]
fn only_pushes_count_and_a_box_in_a_corner_is_lost() {
    let project = Project::new();
    project.write("own.xsb", ["######", "#    #", "# $@.#", "######"].join("\n"));
    project.mill("[[chapter]]\nfamily = 'sokoban'\npuzzles = 'own.xsb'", "out");
    let out = project.run_with_input("play out", "l\nhint\nundo\nhint\null\ndrr\n").exits(0).stdout;
    assert_has(
        &out,
        &[
            "1 push. There is no way on",
            "1 push. There is no way on",
            "0 pushes so far",
            "Hint: u l l d R (2 pushes to go)",
            "0 pushes so far",
            "Solved in 2 pushes",
        ],
    );
}
