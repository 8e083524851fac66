//! The rules, and why a move is refused.

use levelmill_family::{BreakKind, Refusal as _, Rules, replay};

use super::level;
use crate::Sokoban;

#[test]
fn a_replay_names_the_move_that_breaks() {
    let puzzle = level("######\n#@ $.#\n######");
    let broken =
        |moves: &str| replay::<Sokoban>(&puzzle, &moves.into()).map_err(|it| (it.at, it.kind));
    assert_eq!(broken("rR"), Ok(1));
    for (moves, at) in [("rr", 2), ("RR", 1), ("rRR", 3), ("u", 1), ("r?", 2)] {
        assert_eq!(broken(moves), Err((at, BreakKind::Legality)), "{moves}");
    }
    assert_eq!(broken("r"), Err((1, BreakKind::FinalClear)));
}

#[test]
fn refusals_say_what_is_in_the_way() {
    let puzzle = level("#######\n#@$$..#\n#*#####\n#######");
    let reason =
        |letter| Sokoban::apply(&puzzle, &Sokoban::start(&puzzle), &letter).unwrap_err().reason();
    assert_eq!(['l', 'D', 'R', '?'].map(reason), ["wall", "wall", "box", "notation"]);
}
