//! The solvers, against known answers and against each other.

use levelmill_family::{Rules, reference_depth, replay};
use levelmill_kit::verdict::Verdict;
use levelmill_testkit::property;

use super::{BLOCKED, any_board, board, moves, solve};
use crate::{
    Hexpack,
    grid::Turn,
    metrics::{Scorecard, bot_moves},
    reference,
    rules::{Move, free_pieces, tap_all},
    solver,
};

#[test]
fn six_headings_take_five_turns() {
    let star = board(
        "  . . .
          . ↖ ↗ .
         . ← . → .
          . ↙ ↘ .
           . . .",
    );
    assert_eq!(solve(&star, 100), Verdict::Solved(moves("3 r 1 r 0 r 2 r 4 r 5")));
    assert_eq!(reference::depth(&star, 100), Verdict::Solved(5));
    assert_eq!(solve(&star, 3), Verdict::Unknown);
    assert_eq!(reference::depth(&star, 3), Verdict::Unknown);
}

#[test]
fn pieces_that_face_each_other_never_leave() {
    let puzzle = board(
        "  . . .
          . . . .
         . → . ← .
          . . . .
           . . .",
    );
    assert_eq!(solve(&puzzle, 100), Verdict::Unsolvable);
    assert_eq!(reference::depth(&puzzle, 100), Verdict::Unsolvable);
    assert!(!Scorecard::of(&puzzle, &bot_moves(&puzzle)).cleared);
}

#[test]
fn the_bot_turns_right_while_it_sees_nothing() {
    let puzzle = board(
        "  . . .
          . . . .
         . . ↙ . .
          . . . .
           . . .",
    );
    assert_eq!(bot_moves(&puzzle), moves("r r r r 0"));
    assert_eq!(Scorecard::of(&puzzle, &bot_moves(&puzzle)).blind_streak, 3);
    assert_eq!(solve(&puzzle, 100), Verdict::Solved(moves("l l 0")));
}

#[test]
fn a_scorecard_counts_dead_taps() {
    let card = Scorecard::of(&board(BLOCKED), &moves("0 1 l r r 1 l 0"));
    let expected = Scorecard { cleared: true, turns: 4, blind_streak: 2, dead_taps: 2, release: 0 };
    assert_eq!(card, expected);
}

#[test]
fn the_core_the_reference_and_a_search_of_every_state_agree() {
    let mut solved = 0;
    property(400, |rng| {
        let puzzle = any_board(rng);
        let core = |max_states| {
            let path = solver::solve_from(&puzzle, &Hexpack::start(&puzzle), max_states);
            path.map(|moves| replay::<Hexpack>(&puzzle, &moves).unwrap())
        };
        assert_eq!(core(1 << 20), reference_depth::<Hexpack>(&puzzle, 1 << 20), "{puzzle:?}");
        for max_states in [rng.between(1, 40).into(), 1 << 20] {
            assert_eq!(core(max_states), reference::depth(&puzzle, max_states));
        }
        solved += usize::from(matches!(core(1 << 20), Verdict::Solved(_)));
    });
    assert!((80..320).contains(&solved), "both verdicts must occur: {solved}");
}

#[test]
fn the_bot_follows_its_rule() {
    property(400, |rng| {
        let puzzle = any_board(rng);
        let (mut state, mut direction) = (Hexpack::start(&puzzle), Turn::Right);
        for chosen in bot_moves(&puzzle) {
            if let Move::Turn(turn) = chosen {
                assert_eq!(tap_all(&puzzle, &mut state), [0usize; 0]);
                let frees = |turn| free_pieces(&puzzle, &state.after(turn)).count();
                let better = Turn::BOTH.into_iter().find(|&other| frees(other) > frees(direction));
                direction = better.unwrap_or(direction);
                assert_eq!(turn, direction);
            }
            state = Hexpack::apply(&puzzle, &state, &chosen).unwrap().state;
        }
        let solvable = reference::depth(&puzzle, 1 << 20) != Verdict::Unsolvable;
        assert_eq!(Hexpack::is_solved(&puzzle, &state), solvable);
    });
}
