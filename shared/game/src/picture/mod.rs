//! A state as tiles on a grid.

mod svg;
mod text;

use std::collections::BTreeMap;

/// The most cells across or down.
const MOST_SIDE: usize = 256;

/// A state as tiles on a grid of up to 256×256 cells. x runs right and y down, and later tiles lie
/// on top of earlier ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) tiles: Vec<Tile>,
}

/// A shape on a rectangle of cells.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tile {
    pub(crate) look: Look,
    pub(crate) area: Area,
    pub(crate) piece: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Look {
    pub shape: Shape,
    pub colour: Colour,
    pub label: String,
}

pub(crate) type Cell = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// How a tile is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Shape {
    /// Fills its cells to their edges: a floor or a wall.
    Flat,
    /// A rounded block with a gap around it.
    Block,
    /// A circle, or an oval.
    Disc,
    /// A frame with nothing in it: a goal or a container.
    Outline,
}

/// The colours of tiles. Each has a character of its own in a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[expect(missing_docs, reason = "a colour's name says it all")]
pub enum Colour {
    Red,
    Blue,
    Yellow,
    Green,
    Violet,
    Orange,
    Teal,
    Pink,
    Lime,
    Wood,
    /// For a floor.
    Light,
    /// For a wall.
    Dark,
}

impl Colour {
    /// One of the ten colours from red to wood. They repeat after that.
    pub const fn nth(number: usize) -> Self {
        use Colour::*;
        [Red, Blue, Yellow, Green, Violet, Orange, Teal, Pink, Lime, Wood][number % 10]
    }
}

impl Tile {
    /// A tile on one cell.
    pub fn new(shape: Shape, colour: Colour, (x, y): (usize, usize)) -> Self {
        let look = Look { shape, colour, label: String::new() };
        Self { look, area: Area { x, y, width: 1, height: 1 }, piece: None }
    }

    /// Stretches it to the right and down.
    #[must_use]
    pub fn size(self, width: usize, height: usize) -> Self {
        Self { area: Area { width, height, ..self.area }, ..self }
    }

    /// Writes a character or two on it.
    #[must_use]
    pub fn label(self, label: impl ToString) -> Self {
        Self { look: Look { label: label.to_string(), ..self.look }, ..self }
    }

    /// Makes it part of a piece, which keeps its number from state to state. A piece glides when it
    /// moves, and can be dragged. One without a label shows a letter: A for 0, B for 1.
    #[must_use]
    pub fn piece(self, number: usize) -> Self {
        Self { piece: Some(number), ..self }
    }
}

impl Picture {
    /// The side of a cell, in the units of [`svg`](Self::svg).
    pub const CELL: usize = 40;

    /// A grid with no tiles yet.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, tiles: Vec::new() }
    }

    /// Lays a tile on top.
    pub fn add(&mut self, tile: Tile) {
        self.tiles.push(tile);
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let Self { width, height, .. } = *self;
        if ![width, height].iter().all(|side| (1..=MOST_SIDE).contains(side)) {
            return Err(format!("its picture is {width}×{height}, and a side is 1 to {MOST_SIDE}"));
        }
        let fits = |at: usize, length, side| length > 0 && at.saturating_add(length) <= side;
        let is_stray = |tile: &&Tile| {
            !fits(tile.area.x, tile.area.width, width)
                || !fits(tile.area.y, tile.area.height, height)
        };
        match self.tiles.iter().find(is_stray).map(|tile| tile.area.corner()) {
            Some(cell) => {
                Err(format!("the tile at {cell:?} is not within its {width}×{height} picture"))
            }
            None => Ok(()),
        }
    }

    /// The uppermost piece on a cell.
    pub(crate) fn piece_at(&self, cell: Cell) -> Option<usize> {
        self.tiles.iter().rev().filter(|tile| tile.area.covers(cell)).find_map(|tile| tile.piece)
    }

    pub(crate) fn tiles_of(&self, piece: usize) -> impl Iterator<Item = &Tile> {
        self.tiles.iter().filter(move |tile| tile.piece == Some(piece))
    }

    /// The smallest rectangle around each piece.
    pub(crate) fn pieces(&self) -> BTreeMap<usize, Area> {
        let mut pieces = BTreeMap::new();
        for (piece, area) in self.tiles.iter().filter_map(|tile| Some((tile.piece?, tile.area))) {
            pieces.entry(piece).and_modify(|all: &mut Area| *all = all.with(area)).or_insert(area);
        }
        pieces
    }
}

impl Area {
    pub fn of((x, y): Cell) -> Self {
        Self { x, y, width: 1, height: 1 }
    }

    pub fn corner(self) -> Cell {
        (self.x, self.y)
    }

    pub fn covers(self, (x, y): Cell) -> bool {
        x.wrapping_sub(self.x) < self.width && y.wrapping_sub(self.y) < self.height
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (self.y..self.y + self.height)
            .flat_map(move |y| (self.x..self.x + self.width).map(move |x| (x, y)))
    }

    /// In the units of the SVG.
    pub fn centre(self) -> [f64; 2] {
        [(self.x, self.width), (self.y, self.height)]
            .map(|(at, length)| ((2 * at + length) * Picture::CELL / 2) as f64)
    }

    fn with(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let width = (self.x + self.width).max(other.x + other.width) - x;
        let height = (self.y + self.height).max(other.y + other.height) - y;
        Self { x, y, width, height }
    }
}

/// A for 0, and lower case after Z.
fn letter(piece: usize) -> char {
    char::from(if piece % 52 < 26 { b'A' } else { b'a' } + (piece % 26) as u8)
}
