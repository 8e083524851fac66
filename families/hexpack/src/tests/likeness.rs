//! Duplicates and likeness, under every symmetry.

use levelmill_shared::{draws::Draws, family::Family};

use super::any_board;
use crate::{
    Hexpack,
    grid::Symmetry,
    puzzle::{Piece, Puzzle},
};

#[test]
fn every_image_of_a_board_is_its_duplicate() {
    let mut draws = Draws::new(3);
    for _ in 0..60 {
        let (puzzle, other) = (any_board(&mut draws), any_board(&mut draws));
        let (grid, theirs) = (puzzle.grid(), Hexpack::sketch(&other));
        assert_ne!(Hexpack::canonical(&puzzle, 1), Hexpack::canonical(&other, 1));
        for symmetry in Symmetry::all() {
            let Piece { cell, heading } = puzzle.pieces()[0];
            let ahead = symmetry.cell(grid, cell).next(symmetry.heading(heading));
            assert_eq!(symmetry.cell(grid, cell.next(heading)), ahead);

            let pieces = puzzle.pieces().iter().rev().map(|piece| piece.under(symmetry, grid));
            let image = Puzzle::new(grid, pieces.collect()).unwrap();
            assert_eq!(Hexpack::canonical(&image, 1), Hexpack::canonical(&puzzle, 1));
            let likeness = |puzzle| Hexpack::sketch(puzzle).likeness(&theirs);
            assert_eq!(likeness(&image), likeness(&puzzle));
        }
    }
}
