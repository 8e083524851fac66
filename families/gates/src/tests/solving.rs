use levelmill_shared::family::{Family, Rules, Search, SolveOptions, Verdict, replay};

use super::{EVERY_MECHANIC, NEEDS_A_STOP, board};
use crate::{Gates, core::Board, metrics::move_limit, puzzle::Puzzle, rules::Move};

const ROOMY: SolveOptions = SolveOptions::within(100_000);
const QUICK: SolveOptions = SolveOptions { quick: true, ..ROOMY };

fn depth(puzzle: &Puzzle, search: &Search<Vec<Move>>) -> u32 {
    replay::<Gates>(puzzle, &search.verdict.clone().solved().unwrap()).unwrap()
}

#[test]
fn both_solvers_clear_a_board_that_needs_another_brick_as_a_stop() {
    let puzzle = board(NEEDS_A_STOP);
    assert_eq!(Board::new(&puzzle).lone_glides(1), None, "the exit table gives up on B");
    let (exact, quick) = (Gates::solve(&puzzle, &ROOMY), Gates::solve(&puzzle, &QUICK));
    assert_eq!((depth(&puzzle, &exact), exact.proven), (4, true));
    assert!(depth(&puzzle, &quick) >= 4 && !quick.proven);
}

#[test]
fn a_budget_that_runs_out_says_unknown() {
    let puzzle = board(EVERY_MECHANIC);
    for quick in [false, true] {
        let options = SolveOptions { quick, ..SolveOptions::within(3) };
        assert_eq!(Gates::solve(&puzzle, &options).verdict, Verdict::Unknown);
    }
    assert_eq!(Gates::reference_depth(&puzzle, 3), Verdict::Unknown);
}

#[test]
fn the_quick_solver_takes_over_where_the_exact_search_is_cut_short() {
    let puzzle = board(
        "+ - a a - - - +
         | A . . . . B |
         | . . C . # . |
         | . . . . . . b
         | . # . . D . b
         | . . . . . . |
         | E . . . . F |
         + - - - - - - +
         A C E a: red
         B D F b: blue",
    );
    let fewest = depth(&puzzle, &Gates::solve(&puzzle, &SolveOptions::within(500_000)));
    let search = Gates::solve(&puzzle, &SolveOptions::within(400));
    assert!(!search.proven && depth(&puzzle, &search) >= fewest);
    assert!(search.facts[0].0 == "at_least" && search.facts[0].1.as_u64() <= Some(fewest.into()));
}

#[test]
fn unsolvable_takes_every_state() {
    let puzzle = board(&NEEDS_A_STOP.replace("b: blue", "b: red"));
    for options in [ROOMY, QUICK] {
        let search = Gates::solve(&puzzle, &options);
        assert_eq!(search.verdict, Verdict::Unsolvable);
        assert_eq!(search.facts[0].1, "brick B can reach no gate that would take it");
    }
    assert_eq!(Gates::solve(&puzzle, &SolveOptions::within(5)).verdict, Verdict::Unknown);
}

#[test]
fn the_move_limit_lies_above_two_stars() {
    for depth in 1..500u32 {
        assert!(move_limit(depth) > u64::from(depth + (2 * depth).div_ceil(5).max(2)));
    }
}
