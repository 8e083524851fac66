//! The metrics that follow a solution.

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::metrics;

use super::{THREE_PIECES, puzzle};
use crate::Interlock;

fn measured(picture: &str) -> [u64; 4] {
    let metrics = metrics(&ErasedPuzzle::<Interlock>(puzzle(picture))).unwrap();
    ["forced_moves", "repeated_moves", "idle_pieces", "difficulty"].map(|name| metrics[name])
}

#[test]
fn a_piece_with_one_way_out_takes_no_guess() {
    assert_eq!(measured("1111 1111 1111\n1111 1201 1111\n1111 1101 1111"), [100, 0, 1, 0]);
    let [forced, _, _, difficulty] = measured(THREE_PIECES);
    assert!((1..100).contains(&forced) && difficulty > 30, "{forced} {difficulty}");
}
