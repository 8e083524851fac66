//! Games with nothing planned about them, on which the two engines and the two solvers must agree.

use levelmill_family::{Formats, Rules, SolveOptions, replay};
use levelmill_kit::{rng::Rng, verdict::Verdict};
use levelmill_testkit::property;

use super::{PUSH, Sample, engines::ENGINES};
use crate::{PuzzleScript, language::Motion, puzzle::Puzzle, reference, solver};

fn one_of<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.pick(&Vec::from_iter(words.split(','))).unwrap()
}

fn cell(rng: &mut Rng, is_late: bool) -> String {
    let motions = ",,,no,>,>,>,<,^,up,moving,stationary,action,perpendicular";
    let term = |rng: &mut Rng| {
        let modifier = one_of(rng, if is_late { ",,,no" } else { motions });
        format!("{modifier} {} ", one_of(rng, "Player,Player,Crate,Ball,Ice,Mark,Thing,Mixed,Both"))
    };
    (0..[0, 1, 1, 1, 2][rng.index(5)]).map(|_| term(rng)).collect()
}

fn rule(rng: &mut Rng) -> String {
    let prefix = one_of(rng, ",,,up,vertical,rigid,rigid right,late,late,late down");
    let mut sides = [String::new(), String::new()];
    for _ in 0..[1, 1, 1, 2][rng.index(4)] {
        let mut rows = [Vec::new(), Vec::new()];
        for at in 0..rng.between(1, 3) {
            if at > 0 && rng.chance(1, 5) {
                rows.iter_mut().for_each(|row| row.push("...".into()));
            }
            let left = cell(rng, prefix.starts_with("late"));
            rows[1].push(if rng.chance(1, 2) {
                left.clone()
            } else {
                cell(rng, prefix.starts_with("late"))
            });
            rows[0].push(left);
        }
        sides
            .iter_mut()
            .zip(rows)
            .for_each(|(side, row)| *side += &format!("[ {} ]", row.join(" | ")));
    }
    let command = one_of(rng, ",,,,,,again,again,cancel,restart,checkpoint,win");
    format!("{prefix} {} -> {} {command}", sides[0], sides[1])
}

fn puzzle(rng: &mut Rng) -> Puzzle {
    let is_valid = |rules: &String| {
        PuzzleScript::read(&Sample { prelude: "", rules, wins: "" }.source("P"))[0].puzzle.is_ok()
    };
    let mut rules = one_of(rng, &format!("[ Wall ] -> [ Wall ],{PUSH},rigid {PUSH}")).to_owned();
    for _ in 0..rng.between(1, 5) {
        let next = (0..20).map(|_| rule(rng)).find(is_valid).unwrap_or(PUSH.into());
        rules += &format!("\n{}{next}", one_of(rng, ",,,+ "));
    }
    if rng.chance(1, 4) {
        rules = format!("startloop\n{rules}\nendloop");
    }
    // Some boards take several words.
    let (width, height) = (rng.between(1, 4), rng.between(1, 4) * [1, 1, 1, 9][rng.index(4)]);
    let mut cells =
        Vec::from_iter((0..width * height).map(|_| one_of(rng, ".,.,.,.,.,.,c,b,i,m,x,o,#")));
    for _ in 0..rng.between(1, 2) {
        let at = rng.index(cells.len());
        cells[at] = "P";
    }
    let prelude = one_of(rng, ",,,run_rules_on_level_start,require_player_movement");
    let wins = one_of(rng, "no Crate,all Target on Thing,some Player on Ice,no Mixed\nsome Ball");
    let rows = Vec::from_iter(cells.chunks(width as usize).map(<[_]>::concat));
    Sample { prelude, rules: &rules, wins }.level(&rows.join("/"))
}

#[test]
fn the_engines_agree_on_every_turn() {
    let mut changed = 0;
    property(2_000, |rng| {
        let puzzle = puzzle(rng);
        let [mut plain, mut fast] = ENGINES.map(|(_, open)| open(&puzzle.game, puzzle.board()));
        let mut ends = [plain.start(), fast.start()];
        for _ in 0..12 {
            // Each has a limit of its own on the work of a turn.
            let [Some(is_won), Some(also)] = ends else { break };
            assert_eq!((is_won, plain.board()), (also, fast.board()), "{}", puzzle.encode());
            let (key, before) = (Motion::ALL[rng.index(5)], plain.board());
            ends = [plain.press(key), fast.press(key)];
            changed += u32::from(plain.board() != before);
        }
    });
    assert!(changed > 3_000, "{changed}");
}

#[test]
fn the_solvers_agree_from_the_start_and_on_the_way() {
    let (mut deep, mut lost) = (0, 0);
    property(1_000, |rng| {
        let puzzle = puzzle(rng);
        let verdict = solver::solve(&puzzle, &SolveOptions::within(150)).verdict;
        if verdict == Verdict::Unknown {
            return;
        }
        let depth = verdict.clone().map(|keys| replay::<PuzzleScript>(&puzzle, &keys).unwrap());
        assert_eq!(reference::depth(&puzzle, 150), depth, "{}", puzzle.encode());
        lost += u32::from(verdict == Verdict::Unsolvable);
        let Some(keys) = verdict.solved().filter(|keys| keys.len() > 1) else { return };
        let first = keys.chars().next().unwrap();
        let next =
            PuzzleScript::apply(&puzzle, &PuzzleScript::start(&puzzle), &first).unwrap().state;
        let rest = solver::solve_from(&puzzle, &next, 1_000).map(|rest| rest.len());
        assert_eq!(rest, Verdict::Solved(keys.len() - 1), "{}", puzzle.encode());
        deep += 1;
    });
    assert!(deep > 25 && lost > 100, "{deep} deep, {lost} lost");
}
