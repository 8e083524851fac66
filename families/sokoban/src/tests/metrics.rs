//! The metrics that follow a solution.

use levelmill_family::reference_depth;
use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{levels, metrics, property, safe_moves};

use super::{REGISTRY, level, random_puzzle};
use crate::Sokoban;

fn measured(rows: &str) -> [u64; 4] {
    let metrics = metrics(&ErasedPuzzle::<Sokoban>(level(&rows.replace('/', "\n")))).unwrap();
    ["forced_moves", "safe_moves", "idle_pieces", "difficulty"].map(|name| metrics[name])
}

#[test]
fn a_corridor_is_forced_and_an_open_room_can_be_lost_at_once() {
    assert_eq!(measured("########/#*@$  .#/########"), [100, 3, 1, 0]);
    assert_eq!(measured("#######/#     #/# $  .#/#  @  #/#######"), [0, 0, 0, 0]);
}

#[test]
fn only_pushes_that_do_not_plainly_lose_take_a_guess() {
    // The push to the goal weighs 8, up and down 1 each, and the one into the wall nothing.
    let [.., difficulty] = measured("#######/#     #/#     #/# $.  #/#     #/#  @  #/#######");
    assert_eq!(difficulty, 3);
}

#[test]
fn safe_moves_are_what_the_plain_rules_say() {
    let mut some = 0;
    property(1_500, |rng| {
        let puzzle = random_puzzle(rng);
        let Some(depth) = reference_depth::<Sokoban>(&puzzle, 5_000).solved() else { return };
        let Some(safe) = safe_moves::<Sokoban>(&puzzle) else { return };
        let measured = metrics(&ErasedPuzzle::<Sokoban>(puzzle.clone())).unwrap();
        assert_eq!(measured["safe_moves"], safe.min(depth.into()), "\n{}", puzzle.encode());
        some += usize::from((1..depth.into()).contains(&safe));
    });
    assert!(some > 3, "{some}");
}

#[test]
fn a_chapter_can_steer_by_them() {
    levels(
        REGISTRY,
        "levels = 3; depth = [10, 16]; require = { safe_moves = [2, 16], forced_moves = [0, 20] }",
    );
    let keys = "levels = 4; depth = [5, 40]; order_by = 'difficulty'; require = { difficulty = [30, 110] }";
    assert_eq!(levels(REGISTRY, keys)[3].metrics["difficulty"], 110);
}
