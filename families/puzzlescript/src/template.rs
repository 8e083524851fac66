//! A designer's sketch of a level, and whether a level keeps to it.

use levelmill_family::chapter::{
    Defect,
    template::{OPEN, template_defect},
};

use crate::{
    language::{Game, Grid, TileId},
    settings::SIDES,
};

pub struct Template {
    pub width: usize,
    /// Row by row, with nothing where the search may choose.
    pub cells: Vec<Option<TileId>>,
}

impl Template {
    pub fn read(text: &str, game: &Game) -> Result<Self, Defect> {
        let width = text.lines().next().map_or(0, |row| row.trim().chars().count());
        let height = text.lines().count();
        if ![width, height].iter().all(|&side| SIDES.contains(side as u64)) {
            let fix = format!("keep each side within {SIDES}");
            return Err(template_defect(format!("it is {width}×{height}"), fix));
        }
        let mut cells = Vec::new();
        for (y, row) in text.lines().map(str::trim).enumerate() {
            if row.chars().count() != width {
                let cause = format!("row {} is not as long as the first", y + 1);
                return Err(template_defect(cause, "make it a rectangle"));
            }
            for (x, symbol) in row.chars().enumerate() {
                let tile = (symbol != OPEN).then(|| game.tile_of(symbol)).transpose();
                let fix = "write a symbol of the game's levels, or `?`";
                cells
                    .push(tile.map_err(|it| template_defect(format!("at ({x}, {y}), {it}"), fix))?);
            }
        }
        if !cells.contains(&None) {
            let fix = "write `?` where the search may choose, or place a finished level with `own`";
            return Err(template_defect("it leaves no cell open", fix));
        }
        Ok(Self { width, cells })
    }

    pub fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    pub fn filled(&self, with: TileId) -> Grid {
        let tiles = self.cells.iter().map(|cell| cell.unwrap_or(with)).collect();
        Grid { width: self.width, height: self.height(), tiles }
    }

    /// A cell where a level of the template's size differs from it.
    pub fn departure(&self, grid: &Grid) -> Option<(usize, usize)> {
        let differs = |(drawn, &tile): (&Option<TileId>, _)| drawn.is_some_and(|it| it != tile);
        self.cells.iter().zip(&grid.tiles).position(differs).map(|at| grid.place(at))
    }
}
