//! Editing a level on its picture, with the symbols of its game's legend.

use levelmill_family::{Stroke, Tool};

use crate::{draw::UNIT, language::TileId, puzzle::Puzzle, style::ranked};

pub const TOOLS: &[Tool] = &[
    Tool { name: "Move", help: "Drag a cell onto another to swap the two." },
    Tool { name: "Copy", help: "Drag a cell onto another to put the same there." },
    Tool { name: "Next", help: "Tap a cell to go through the symbols of the game's legend." },
    Tool { name: "Erase", help: "Tap a cell to leave only the background." },
];

pub fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
    let (game, mut grid) = (&puzzle.game, puzzle.grid.clone());
    let cell = |(x, y): (i32, i32)| {
        let is_on_board =
            (0..grid.width as i32).contains(&x) && (0..grid.height as i32).contains(&y);
        is_on_board.then(|| y as usize * grid.width + x as usize).ok_or("stay on the board")
    };
    let [from, to] = stroke.cells(UNIT).map(cell);
    let (from, to) = (from?, to?);
    match tool {
        "Move" => grid.tiles.swap(from, to),
        "Copy" => grid.tiles[to] = grid.tiles[from],
        "Next" => grid.tiles[from] = (grid.tiles[from] + 1) % game.tiles.len() as TileId,
        _ => {
            let used = ranked(grid.tiles.iter().copied()).into_iter().map(|(tile, _)| tile);
            let bare = used.chain(game.tile_ids()).find(|&tile| game.is_bare(tile));
            grid.tiles[from] =
                bare.ok_or("the game's legend has no symbol for the background alone")?;
        }
    }
    if grid == puzzle.grid {
        return Err("that changes nothing".into());
    }
    Ok(Puzzle { game: game.clone(), grid })
}
