//! Duplicates and likeness, under every symmetry.

use levelmill_registry::ErasedPuzzle;
use levelmill_testkit::{assert_same_puzzle, property};

use super::any_board;
use crate::{
    Hexpack,
    grid::Symmetry,
    likeness::{canonical, sketch},
    puzzle::{Piece, Puzzle},
};

#[test]
fn every_image_of_a_board_is_its_duplicate() {
    property(60, |rng| {
        let (puzzle, other) = (any_board(rng), any_board(rng));
        let (grid, theirs) = (puzzle.grid(), sketch(&other));
        assert_ne!(canonical(&puzzle), canonical(&other));
        let original = ErasedPuzzle::<Hexpack>(puzzle.clone());
        for symmetry in Symmetry::all() {
            let Piece { cell, heading } = puzzle.pieces()[0];
            let ahead = symmetry.cell(grid, cell).next(symmetry.heading(heading));
            assert_eq!(symmetry.cell(grid, cell.next(heading)), ahead);

            let pieces = puzzle.pieces().iter().rev().map(|piece| piece.under(symmetry, grid));
            let image = Puzzle::new(grid, pieces.collect()).unwrap();
            assert_eq!(sketch(&image).likeness(&theirs), sketch(&puzzle).likeness(&theirs));
            assert_same_puzzle(&original, &ErasedPuzzle::<Hexpack>(image), 1);
        }
    });
}
