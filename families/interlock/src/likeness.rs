//! Duplicates and likeness, under the cube's symmetries and any numbering of the pieces.

use levelmill_family::likeness::Sketch;

use crate::{
    puzzle::{MOST_PIECES, Puzzle},
    space::{self, Point, Symmetry},
};

/// The puzzle under each symmetry that leaves its sides in rising order, as a digit a voxel.
fn images(puzzle: &Puzzle) -> (Point, impl Iterator<Item = Vec<u8>> + use<>) {
    let mut size = puzzle.size();
    size.sort_unstable();
    let voxels: Vec<(Point, u8)> = (1..)
        .zip(puzzle.pieces())
        .flat_map(|(digit, piece)| piece.points().map(move |point| (point, digit)))
        .collect();
    let from = puzzle.size();
    let image = move |symmetry: Symmetry| {
        let mut digits = vec![0; space::volume(size) as usize];
        for &(point, digit) in &voxels {
            let [x, y, z] = symmetry.point(point, from);
            digits[(x + size[0] * (y + size[1] * z)) as usize] = digit;
        }
        digits
    };
    (size, Symmetry::all().filter(move |symmetry| symmetry.size(from) == size).map(image))
}

/// The same for two assemblies in a box exactly when one is an image of the other.
pub fn least_image(puzzle: &Puzzle) -> Vec<u8> {
    let renumbered = |mut digits: Vec<u8>| {
        let (mut numbers, mut used) = ([0; MOST_PIECES + 1], 0);
        for digit in digits.iter_mut().filter(|digit| **digit != 0) {
            let number = &mut numbers[usize::from(*digit)];
            if *number == 0 {
                used += 1;
                *number = used;
            }
            *digit = *number;
        }
        digits
    };
    let (size, images) = images(puzzle);
    let mut least = images.map(renumbered).min().unwrap_or_default();
    least.extend(size.map(|side| side as u8));
    least
}

pub fn canonical(puzzle: &Puzzle) -> Vec<u8> {
    least_image(&puzzle.trimmed())
}

/// The features are the holes and the seams: the faces where two different pieces meet.
pub fn sketch(puzzle: &Puzzle) -> Sketch {
    let (size, images) = images(&puzzle.trimmed());
    let strides = [1, size[0], size[0] * size[1]].map(|stride| stride as usize);
    let features = |digits: Vec<u8>| {
        let mut features = Vec::new();
        for (index, point) in space::points(size).enumerate() {
            if digits[index] == 0 {
                features.push(4 * index as u32 + 3);
                continue;
            }
            for axis in (0..3).filter(|&axis| point[axis] + 1 < size[axis]) {
                if ![0, digits[index]].contains(&digits[index + strides[axis]]) {
                    features.push((4 * index + axis) as u32);
                }
            }
        }
        features
    };
    let class = size.iter().fold(0, |class, &side| class * 16 + side as u64);
    Sketch::new(class, images.map(features).collect())
}
