//! When two levels are alike, and when they are the same. Only the game's own symmetries count.

use levelmill_family::likeness::Sketch;

use crate::{
    language::{Board, EMPTY, Object},
    puzzle::Puzzle,
    symmetry::{Image, mix},
};

/// Each object but the scenery, with its cell in the image. Cells are counted from the middle of
/// the board, so that boards of different sizes compare alike whichever of them is turned.
fn objects(
    puzzle: &Puzzle,
    board: &Board,
    image: &Image,
    skips_border: bool,
) -> Vec<(i32, i32, Object)> {
    let from_middle = |at: usize, side: usize| {
        let halves = (2 * at + 1) as i32 - side as i32;
        (halves + halves.signum()) / 2
    };
    let mut all = Vec::new();
    for (cell, objects) in board.cells().enumerate() {
        let (x, y) = board.place(cell);
        if skips_border && puzzle.grid.is_on_border(y * board.width + x) {
            continue;
        }
        let (x, y) =
            image.symmetry.offset((from_middle(x, board.width), from_middle(y, board.height)));
        let counts = |&&it: &&Object| it != EMPTY && !puzzle.game.is_scenery(it);
        all.extend(objects.iter().filter(counts).map(|&it| (x, y, image.objects[usize::from(it)])));
    }
    all.sort_unstable();
    all
}

/// A feature is an object on a cell. A border that is the same all round has none.
pub fn sketch(puzzle: &Puzzle) -> Sketch {
    let (board, grid) = (puzzle.board(), &puzzle.grid);
    let is_framed = grid.border().all(|tile| tile == grid.tiles[0]);
    let features = |image| {
        let feature = |(x, y, object)| mix(mix(x as u64, y as u64), u64::from(object)) as u32;
        objects(puzzle, &board, image, is_framed).into_iter().map(feature).collect()
    };
    Sketch::new(puzzle.game.digest(), puzzle.game.images().iter().map(features).collect())
}

pub fn canonical(puzzle: &Puzzle) -> Vec<u8> {
    let board = puzzle.board();
    let form = |image: &Image| {
        let size =
            image.symmetry.rectangle([0, 0, board.width as i32, board.height as i32], (0, 0));
        (size[2], size[3], objects(puzzle, &board, image, false))
    };
    let (width, height, objects) = puzzle.game.images().iter().map(form).min().unwrap_or_default();
    let numbers = objects.into_iter().flat_map(|(x, y, object)| [x, y, object.into()]);
    let bytes = [width, height].into_iter().chain(numbers).flat_map(i32::to_le_bytes);
    puzzle.game.digest().to_le_bytes().into_iter().chain(bytes).collect()
}
