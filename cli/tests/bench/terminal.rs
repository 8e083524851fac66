//! `play`, from a pipe.

use crate::desk::{Desk, assert_has};

#[test]
fn a_box_is_played_to_three_stars() {
    let typed = "A+1\nB+1\nC-1\nhint\nC+1\nhint\nundo\nundo\nsolution\nC+1 B+2\r\nA+\nA-1\n";
    let out = Desk::with_pinned_box().pipe("play out", typed).expect(0).out;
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
    let out = Desk::with_pinned_box().pipe("play out", typed).expect(0).out;
    assert!(!out.split_once("0 moves so far").unwrap().0.contains("Neat"), "{out}");
    assert_has(&out, &["Solved in 4 moves: ★★☆", "Neat", "Solved in 7 moves: ★☆☆"]);
}

#[test]
fn streaks_earn_their_words_at_3_5_8_and_12() {
    let desk = Desk::with("[[chapter]]\nlevels = 1\ndepth = 13");
    let out = desk.pipe("play out", "solution").out;
    let moves = out.split_once("From the start: ").unwrap().1.replace(' ', "\n");
    let out = desk.pipe("play out", &moves).out;
    let praise: Vec<_> = out.lines().filter_map(|line| line.strip_suffix(" in a row.")).collect();
    assert_eq!(praise, ["Neat! 3", "Clean! 5", "Masterful! 8", "Flawless! 12"]);
}

#[test]
fn levels_are_named_by_number_or_id() {
    let desk = Desk::with_pinned_box();
    let id = desk.levels("out")[2]["id"].as_str().unwrap().to_owned();
    for name in ["3", &id, &id[..8].to_uppercase()] {
        assert_has(
            &desk.run(&format!("play out/campaign.json {name}")).expect(0).out,
            &["Level 3"],
        );
    }
    assert_has(&desk.run("play out 4").expect(2).err, &["no level `4`", "from 1 to 3"]);
    let out = desk.pipe("play out 2", "next\nreject\nnext\nlevel 1\nprevious\nquit\nhint\n").out;
    assert_has(
        &out,
        &["Level 3", &format!("reject = [\"{id}\"]"), "last level", "Level 1", "first level"],
    );
    assert!(!out.contains("Hint:"));
}

#[test]
fn nothing_from_a_file_or_a_pipe_steers_the_terminal() {
    let desk = Desk::with_pinned_box();
    desk.alter("odd.json", |campaign| campaign["chapters"][0]["name"] = "\x1b[2J".into());
    let out = desk.pipe("play odd.json", "\x1b[31m\nC+1\n").expect(0).out;
    assert!(!out.contains('\x1b'));
    assert_has(&out, &["Type help", "1 move so far"]);
    assert_has(&desk.pipe("play out", &"A".repeat(70_000)).expect(2).err, &["longer than"]);
}
