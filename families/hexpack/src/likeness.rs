//! Boards compared under their six rotations and six mirrors, whatever the first way out.

use levelmill_family::likeness::Sketch;

use crate::{
    grid::Symmetry,
    puzzle::{Piece, Puzzle},
};

/// Each image is a sorted list with one number for each piece's cell and heading.
fn images(puzzle: &Puzzle) -> impl Iterator<Item = Vec<u32>> {
    let feature = |Piece { cell, heading }| {
        u32::from_be_bytes([0, cell.y as u8, cell.x as u8, heading.index() as u8])
    };
    Symmetry::all().map(move |symmetry| {
        let moved = puzzle.pieces().iter().map(|piece| piece.under(symmetry, puzzle.grid()));
        let mut image: Vec<_> = moved.map(feature).collect();
        image.sort_unstable();
        image
    })
}

pub fn sketch(puzzle: &Puzzle) -> Sketch {
    Sketch::new(puzzle.grid().radius() as u64, images(puzzle).collect())
}

pub fn canonical(puzzle: &Puzzle) -> Vec<u8> {
    let least = images(puzzle).min().unwrap_or_default();
    let radius = puzzle.grid().radius() as u32;
    [radius].into_iter().chain(least).flat_map(u32::to_be_bytes).collect()
}
