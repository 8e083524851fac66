//! Which cells of a level are floor, wall and frame, and the simpler levels that follow from that.

use crate::{
    language::{Game, Grid, TileId},
    style::{Style, ranked},
};

pub struct Ground<'a> {
    game: &'a Game,
    style: &'a Style,
    pub floor: TileId,
    pub wall: Option<TileId>,
    pub is_framed: bool,
}

/// A row or a column.
#[derive(Clone, Copy)]
pub struct Edge {
    pub name: &'static str,
    is_row: bool,
    is_far: bool,
}

pub const EDGES: [Edge; 4] = [
    Edge { name: "top row", is_row: true, is_far: false },
    Edge { name: "bottom row", is_row: true, is_far: true },
    Edge { name: "left column", is_row: false, is_far: false },
    Edge { name: "right column", is_row: false, is_far: true },
];

impl<'a> Ground<'a> {
    /// The style has to have a theme.
    pub fn of(game: &'a Game, style: &'a Style, grid: &Grid) -> Self {
        let tiles = ranked(grid.tiles.iter().copied());
        let commonest =
            |is: &dyn Fn(TileId) -> bool| tiles.iter().map(|it| it.0).find(|&it| is(it));
        let corner = grid.tiles[0];
        Self {
            game,
            style,
            floor: commonest(&|tile| style.is_floor(tile)).unwrap_or(style.themes[0].floor),
            wall: commonest(&|tile| style.themes.iter().any(|theme| theme.wall == Some(tile))),
            is_framed: grid.width.min(grid.height) > 2
                && style.is_terrain(corner)
                && grid.border().all(|tile| tile == corner),
        }
    }

    pub fn is_piece(&self, tile: TileId) -> bool {
        !self.style.is_floor(tile) && !self.style.is_terrain(tile)
    }

    /// What could stand in the place of a piece: floor, wall, or a part of it.
    pub fn stand_ins(&self, piece: TileId) -> impl Iterator<Item = TileId> {
        let (game, whole) = (self.game, &self.game.tile(piece).objects);
        let is_part = move |&tile: &TileId| {
            let part = &game.tile(tile).objects;
            part.len() < whole.len()
                && part.iter().all(|object| whole.contains(object))
                && self.style.themes.iter().any(|theme| theme.pieces.contains(&tile))
        };
        [self.floor].into_iter().chain(self.wall).chain(game.tile_ids().filter(is_part))
    }

    /// The level without its outermost row or column within the frame, if no piece is on that.
    pub fn without(&self, grid: &Grid, edge: Edge) -> Option<Grid> {
        let (side, inset) =
            (if edge.is_row { grid.height } else { grid.width }, usize::from(self.is_framed));
        if side <= 1 + 2 * inset {
            return None;
        }
        let line = if edge.is_far { side - 1 - inset } else { inset };
        let is_on_line =
            |at: &usize| line == if edge.is_row { grid.place(*at).1 } else { grid.place(*at).0 };
        let (gone, kept): (Vec<_>, Vec<_>) = (0..grid.tiles.len()).partition(is_on_line);
        gone.iter().all(|&at| !self.is_piece(grid.tiles[at])).then(|| Grid {
            width: grid.width - usize::from(!edge.is_row),
            height: grid.height - usize::from(edge.is_row),
            tiles: kept.iter().map(|&at| grid.tiles[at]).collect(),
        })
    }
}
