//! Levels: the symbols that they are drawn with, and the boards that those make.

use super::{
    EMPTY, Game, Layer, MOST_CELLS, Mistake, Object, Selector, Source,
    legend::{Kind, Names},
    lower_case,
    source::{Section, is_message},
};

const MOST_TILES: usize = 1_000;

/// A position in [`Game::tiles`].
pub type TileId = u32;

/// A name of one character, which can stand in a level.
#[derive(Debug)]
pub struct Tile {
    pub symbol: char,
    folded: char,
    /// In rising order.
    pub objects: Vec<Object>,
}

/// A level as it is written, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
    pub tiles: Vec<TileId>,
}

/// What each layer of each cell holds. Cells go column by column, as moves are made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    pub layers: usize,
    pub slots: Vec<Object>,
}

/// One entry of the section LEVELS.
pub struct Entry<'a> {
    /// The line of each row. A message has no rows.
    pub lines: Vec<usize>,
    pub rows: Vec<&'a str>,
}

/// In the order of their symbols, so that one is found by bisection.
pub fn tiles(names: &Names, layer_of: &[Layer]) -> Result<Vec<Tile>, Mistake> {
    let mut tiles = Vec::new();
    for name in names.all.iter().filter(|name| name.kind != Kind::Property) {
        let mut layers = Vec::from_iter(name.objects.iter().map(|&it| layer_of[usize::from(it)]));
        layers.sort_unstable();
        if layers.windows(2).any(|pair| pair[0] == pair[1]) {
            let cause =
                format!("`{}` joins objects of one layer, which never share a cell", name.spelling);
            return Err(Mistake::at(name.line, cause));
        }
        if let Ok(symbol) = name.spelling.parse() {
            if tiles.len() == MOST_TILES {
                let cause = format!("a game has at most {MOST_TILES} names of one character");
                return Err(Mistake::at(name.line, cause));
            }
            let mut objects = name.objects.clone();
            objects.sort_unstable();
            tiles.push(Tile { symbol, folded: lower_case(symbol), objects });
        }
    }
    tiles.sort_by_key(|tile| tile.folded);
    Ok(tiles)
}

impl Source<'_> {
    pub fn entries(&self) -> Vec<Entry<'_>> {
        let (mut entries, mut is_open) = (Vec::new(), false);
        for line in self.section(Section::Levels) {
            let is_row = !line.code.is_empty() && !is_message(&line.code);
            if !(line.code.is_empty() || is_row && is_open) {
                entries.push(Entry { lines: Vec::new(), rows: Vec::new() });
            }
            if let Some(entry) = entries.last_mut().filter(|_| is_row) {
                entry.lines.push(line.number);
                entry.rows.push(&line.code);
            }
            is_open = is_row;
        }
        entries
    }

    /// Each level with its first line, messages aside.
    pub fn levels(&self, game: &Game) -> impl Iterator<Item = Result<(usize, Grid), Mistake>> {
        self.entries().into_iter().filter(|entry| !entry.rows.is_empty()).map(|entry| {
            let grid = game.grid(&entry.rows);
            Ok((entry.lines[0], grid.map_err(|(row, cause)| Mistake::at(entry.lines[row], cause))?))
        })
    }
}

impl Game {
    pub fn tile(&self, tile: TileId) -> &Tile {
        &self.tiles[tile as usize]
    }

    pub fn has(&self, tile: TileId, selector: &Selector) -> bool {
        selector.is_met(|object| self.tile(tile).objects.contains(&object))
    }

    /// Whether a tile has nothing but a background.
    pub fn is_bare(&self, tile: TileId) -> bool {
        self.tile(tile).objects.iter().all(|&object| self.is_background(object))
    }

    pub fn tile_ids(&self) -> std::ops::Range<TileId> {
        0..self.tiles.len() as TileId
    }

    pub fn tile_of(&self, symbol: char) -> Result<TileId, String> {
        let found = self.tiles.binary_search_by_key(&lower_case(symbol), |tile| tile.folded);
        found.map(|at| at as TileId).map_err(|_| match self.names.get(&symbol.to_string()) {
            Some(_) => format!("{symbol:?} is made with `or`, so it cannot stand in a level"),
            None => format!("{symbol:?} is not in the LEGEND"),
        })
    }

    /// The first row sets the width: a longer one is cut, and a shorter one repeats its last
    /// symbol. An error comes with its row, from 0.
    pub fn grid(&self, rows: &[impl AsRef<str>]) -> Result<Grid, (usize, String)> {
        let (width, height) =
            (rows.first().map_or(0, |it| it.as_ref().chars().count()), rows.len());
        if !(1..=MOST_CELLS).contains(&width.saturating_mul(height)) {
            return Err((
                0,
                format!("the level is {width}×{height}, and may have 1 to {MOST_CELLS} cells"),
            ));
        }
        let mut tiles = Vec::with_capacity(width * height);
        for (y, row) in rows.iter().map(AsRef::as_ref).enumerate() {
            let last = row.chars().next_back().ok_or((y, "the row is empty".into()))?;
            for symbol in row.chars().chain(std::iter::repeat(last)).take(width) {
                tiles.push(self.tile_of(symbol).map_err(|cause| (y, cause))?);
            }
        }
        Ok(Grid { width, height, tiles })
    }

    pub fn rows(&self, grid: &Grid) -> Vec<String> {
        let row = |tiles: &[TileId]| tiles.iter().map(|&tile| self.tile(tile).symbol).collect();
        grid.tiles.chunks(grid.width).map(row).collect()
    }

    /// Whether a row would be read as a row, and not as a message or a line under a heading.
    pub fn can_write(row: &str) -> bool {
        !is_message(row) && row.chars().any(|symbol| symbol != '=')
    }

    /// A cell without a background gets the first that the level has.
    pub fn board(&self, grid: &Grid) -> Board {
        let (&Grid { width, height, .. }, layers) = (grid, self.layers.len());
        let mut slots = vec![EMPTY; width * height * layers];
        let columns = (0..width).flat_map(|x| (0..height).map(move |y| y * width + x));
        for (cell, at) in slots.chunks_exact_mut(layers).zip(columns) {
            self.tile(grid.tiles[at]).objects.iter().for_each(|&it| cell[self.layer(it)] = it);
        }
        let bottom = self.layer(self.background);
        let first = slots[bottom..].iter().step_by(layers).copied().find(|&it| it != EMPTY);
        for slot in slots[bottom..].iter_mut().step_by(layers).filter(|it| **it == EMPTY) {
            *slot = first.unwrap_or(self.background);
        }
        Board { width, height, layers, slots }
    }
}

impl Grid {
    pub fn place(&self, at: usize) -> (usize, usize) {
        (at % self.width, at / self.width)
    }

    pub fn is_on_border(&self, at: usize) -> bool {
        let (x, y) = self.place(at);
        x == 0 || y == 0 || x + 1 == self.width || y + 1 == self.height
    }

    pub fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let ((x, y), width) = (self.place(at), self.width);
        let all = [
            (y > 0).then(|| at - width),
            (y + 1 < self.height).then(|| at + width),
            (x > 0).then(|| at - 1),
            (x + 1 < width).then(|| at + 1),
        ];
        all.into_iter().flatten()
    }

    pub fn with(&self, at: usize, tile: TileId) -> Self {
        let mut grid = self.clone();
        grid.tiles[at] = tile;
        grid
    }
}

impl Board {
    pub fn cells(&self) -> impl Iterator<Item = &[Object]> {
        self.slots.chunks_exact(self.layers)
    }

    pub fn place(&self, cell: usize) -> (usize, usize) {
        (cell / self.height, cell % self.height)
    }

    pub fn at(&self, x: usize, y: usize) -> &[Object] {
        &self.slots[(x * self.height + y) * self.layers..][..self.layers]
    }

    pub fn players(&self, game: &Game) -> impl Iterator<Item = usize> {
        self.cells().enumerate().filter(|(_, cell)| game.player.takes(game, cell)).map(|(at, _)| at)
    }
}
