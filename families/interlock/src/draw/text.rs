//! The parts' layers, for a terminal.

use std::{collections::BTreeMap, fmt::Write};

use crate::{
    moves::Group,
    puzzle::Puzzle,
    rules::State,
    space::{self, Point},
};

/// The longest side that the text shows. Only pieces that are about to fall apart spread wider.
const LONGEST_TEXT_SIDE: i32 = 72;

/// Each part that still has to come apart, with its layers side by side.
pub fn text(puzzle: &Puzzle, state: &State) -> String {
    let mut text = String::new();
    for part in state.parts.iter().filter(|part| part.pieces.len() > 1) {
        let owners: BTreeMap<Point, usize> =
            state.voxels(puzzle, part.pieces).into_iter().collect();
        let (low, size) = space::bounds(owners.keys().copied());
        let [width, height, layers] = size.map(|side| side.min(LONGEST_TEXT_SIDE));
        let mark = |point| {
            owners
                .get(&space::plus(low, point))
                .map_or('.', |&piece| char::from(b'1' + piece as u8))
        };
        let layers: Vec<i32> = (0..layers).collect();
        for band in layers.chunks((80 / (2 * width + 2)).max(1) as usize) {
            for y in 0..height {
                let row =
                    |&z: &i32| (0..width).flat_map(|x| [mark([x, y, z]), ' ']).collect::<String>();
                let _ = writeln!(
                    text,
                    "{}",
                    band.iter().map(row).collect::<Vec<_>>().join("  ").trim_end()
                );
            }
            text.push('\n');
        }
    }
    let singles = state.parts.iter().filter(|part| part.pieces.len() == 1);
    let free: Group = singles.map(|part| part.pieces.first()).collect();
    if free.len() > 0 {
        let _ = writeln!(text, "Free: {free}.");
    }
    text + "+x is right, +y is down, and +z is the next layer.\n"
}
