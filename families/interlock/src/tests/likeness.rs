//! Duplicates and likeness, under every symmetry.

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_same_puzzle, property};

use super::*;
use crate::likeness::{canonical, sketch};

#[test]
fn images_and_renumberings_are_duplicates() {
    property(12, |rng| {
        let puzzle = variation(rng);
        let original = ErasedPuzzle::<Interlock>(puzzle.clone());
        for symmetry in Symmetry::all() {
            let image = puzzle.image(symmetry);
            let mut pieces = image.pieces().to_vec();
            rng.shuffle(&mut pieces);
            let image = ErasedPuzzle::<Interlock>(Puzzle::of(image.size(), pieces));
            assert_same_puzzle(&original, &image, 0);
        }
    });
}

#[test]
fn one_flip_makes_a_lookalike_but_no_duplicate() {
    let [first, flipped, other] =
        [THREE_PIECES, &THREE_PIECES.replacen("2013", "2213", 1), FOUR_PIECES].map(puzzle);
    let likeness = |other| sketch(&first).likeness(&sketch(other));
    assert_ne!(canonical(&first), canonical(&flipped));
    assert!(likeness(&flipped) > Interlock::ABOUT.max_similarity);
    assert!(likeness(&other) < Interlock::ABOUT.max_similarity);
}
