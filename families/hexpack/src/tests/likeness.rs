//! Duplicates and likeness, under every symmetry.

use levelmill_family::Family;
use levelmill_kit::rng::Rng;

use super::any_board;
use crate::{
    Hexpack,
    grid::Symmetry,
    puzzle::{Piece, Puzzle},
};

#[test]
fn every_image_of_a_board_is_its_duplicate() {
    let mut rng = Rng::new(3);
    for _ in 0..60 {
        let (puzzle, other) = (any_board(&mut rng), any_board(&mut rng));
        let (grid, theirs) = (puzzle.grid(), (Hexpack::ENGINE.sketch)(&other));
        assert_ne!((Hexpack::ENGINE.canonical)(&puzzle, 1), (Hexpack::ENGINE.canonical)(&other, 1));
        for symmetry in Symmetry::all() {
            let Piece { cell, heading } = puzzle.pieces()[0];
            let ahead = symmetry.cell(grid, cell).next(symmetry.heading(heading));
            assert_eq!(symmetry.cell(grid, cell.next(heading)), ahead);

            let pieces = puzzle.pieces().iter().rev().map(|piece| piece.under(symmetry, grid));
            let image = Puzzle::new(grid, pieces.collect()).unwrap();
            assert_eq!(
                (Hexpack::ENGINE.canonical)(&image, 1),
                (Hexpack::ENGINE.canonical)(&puzzle, 1)
            );
            let likeness = |puzzle| (Hexpack::ENGINE.sketch)(puzzle).likeness(&theirs);
            assert_eq!(likeness(&image), likeness(&puzzle));
        }
    }
}
