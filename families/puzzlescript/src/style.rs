//! What a game's own levels show: which tile is floor and which is wall, how large a level is, and
//! which pieces go together.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::{
    core::Reach,
    language::{Game, Grid, Object, Quantifier, Selector, TileId},
};

/// Only so many of a game's levels are looked at, and so many kinds of piece in each.
const MOST_THEMES: usize = 64;
const MOST_PIECES: usize = 32;
/// Fewer blocks than this are pieces, and no wall.
const LEAST_WALL: usize = 4;

pub struct Style {
    pub themes: Vec<Theme>,
    /// Where the game wants all of one kind on another, and always has as many of each.
    pub ties: Vec<[Selector; 2]>,
}

/// The makings of one of the game's own levels.
pub struct Theme {
    pub level: Grid,
    pub floor: TileId,
    /// What the search may build with inside a level.
    pub wall: Option<TileId>,
    /// What surrounds it.
    pub frame: Option<TileId>,
    /// The other tiles that play can get to, and that a rule speaks of.
    pub pieces: Vec<TileId>,
    /// The size of the part that play can get to.
    pub room: [usize; 2],
}

/// The commonest first, and of equally common ones the lowest.
pub fn ranked(tiles: impl IntoIterator<Item = TileId>) -> Vec<(TileId, usize)> {
    let mut counts = BTreeMap::new();
    tiles.into_iter().for_each(|tile| *counts.entry(tile).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

impl Style {
    /// Levels without a player, such as title pictures, teach nothing.
    pub fn learn(game: &Game, levels: &[Grid]) -> Self {
        let has_player = |level: &&Grid| level.tiles.iter().any(|&it| game.has(it, &game.player));
        let levels = Vec::from_iter(levels.iter().filter(has_player).take(MOST_THEMES));
        let reader = Reader::new(game);
        let mut themes = Vec::from_iter(levels.iter().map(|level| reader.theme(level)));
        let is_inside = |tile| {
            let has = |it: &&Grid| {
                (0..it.tiles.len()).any(|at| it.tiles[at] == tile && !it.is_on_border(at))
            };
            levels.iter().any(has)
        };
        for theme in &mut themes {
            theme.wall = theme.wall.or(theme.frame).filter(|&tile| is_inside(tile));
        }
        let count = |level: &Grid, of: &Selector| {
            level.tiles.iter().filter(|&&tile| game.has(tile, of)).count()
        };
        let is_tied =
            |[a, b]: &[&Selector; 2]| levels.iter().all(|it| count(it, a) == count(it, b));
        let alls = game.conditions.iter().filter(|it| it.quantifier == Quantifier::All);
        let pairs = alls.filter_map(|it| Some([&it.subject, it.on.as_ref()?])).take(MOST_PIECES);
        Self { ties: pairs.filter(is_tied).map(|pair| pair.map(Selector::clone)).collect(), themes }
    }

    /// Whether it is a wall or a frame in some level.
    pub fn is_terrain(&self, tile: TileId) -> bool {
        self.themes.iter().any(|theme| [theme.wall, theme.frame].contains(&Some(tile)))
    }

    pub fn is_floor(&self, tile: TileId) -> bool {
        self.themes.iter().any(|theme| theme.floor == tile)
    }
}

impl Theme {
    pub fn tiles(&self) -> impl Iterator<Item = TileId> {
        self.pieces.iter().copied().chain([self.floor]).chain(self.wall).chain(self.frame)
    }
}

/// What the rules say of each object.
struct Reader<'a> {
    game: &'a Game,
    /// It can move, or it is in a win condition.
    is_active: Vec<bool>,
    is_obstacle: Vec<bool>,
}

impl<'a> Reader<'a> {
    fn new(game: &'a Game) -> Self {
        let objects = || 0..game.looks.len() as Object;
        let mut is_active = Reach::new(game, objects(), None).moves;
        game.selectors()
            .flat_map(|it| &it.objects)
            .for_each(|&it| is_active[usize::from(it)] = true);
        let is_obstacle = |object: Object| {
            let blocks = game.player.objects.iter().any(|&it| game.layer(it) == game.layer(object));
            !is_active[usize::from(object)]
                && (blocks || game.name(object).eq_ignore_ascii_case("wall"))
        };
        Self { game, is_obstacle: objects().map(is_obstacle).collect(), is_active }
    }

    fn has_any(&self, tile: TileId, objects: &[bool]) -> bool {
        self.game.tile(tile).objects.iter().any(|&object| objects[usize::from(object)])
    }

    fn theme(&self, level: &Grid) -> Theme {
        let (game, tiles) = (self.game, || level.tiles.iter().copied());
        let is_player = |tile| game.has(tile, &game.player);
        let is_obstacle = |tile| self.has_any(tile, &self.is_obstacle) && !is_player(tile);
        let obstacles = ranked(tiles().filter(|&tile| is_obstacle(tile)));
        let wall = obstacles.first().filter(|(_, count)| *count >= LEAST_WALL).map(|it| it.0);
        let is_scenery = |tile| is_obstacle(tile) && !self.has_any(tile, &game.is_mentioned);
        let room = level.flood(is_player, |tile| Some(tile) != wall && !is_scenery(tile));
        let inside = ranked(room.iter().map(|&at| level.tiles[at]));

        let is_bare = |tile| game.is_bare(tile);
        let others = || inside.iter().map(|it| it.0).filter(|&tile| !is_player(tile));
        let is_inert = |&tile: &TileId| !self.has_any(tile, &self.is_active);
        let floor = (others().find(|&tile| is_bare(tile)).or_else(|| others().find(is_inert)))
            .or_else(|| game.tile_ids().find(|&tile| is_bare(tile)).or(others().next()))
            .unwrap_or(level.tiles[0]);
        let frame = match room.iter().any(|&at| level.is_on_border(at)) {
            true => level.border_tile().filter(|&tile| tile != floor && !is_bare(tile)),
            false => wall,
        };
        // Things that are shut in can still take part, so pieces come from the whole level.
        let is_piece = |&tile: &TileId| {
            ![Some(floor), wall, frame].contains(&Some(tile))
                && self.has_any(tile, &game.is_mentioned)
        };
        let mut pieces =
            Vec::from_iter(ranked(tiles().filter(is_piece)).into_iter().map(|it| it.0));
        pieces.sort_by_key(|&tile| !is_player(tile));
        pieces.truncate(MOST_PIECES);
        let places =
            || room.iter().filter(|&&at| Some(level.tiles[at]) != frame).map(|&at| level.place(at));
        let span = |along: fn((usize, usize)) -> usize| {
            1 + places().map(along).max().unwrap_or(0) - places().map(along).min().unwrap_or(0)
        };
        Theme {
            level: level.clone(),
            floor,
            wall,
            frame,
            pieces,
            room: [span(|it| it.0), span(|it| it.1)],
        }
    }
}

impl Grid {
    /// The cells that can be reached from some tiles, over others.
    pub fn flood(
        &self,
        from: impl Fn(TileId) -> bool,
        over: impl Fn(TileId) -> bool,
    ) -> Vec<usize> {
        let mut is_seen = Vec::from_iter(self.tiles.iter().map(|&tile| from(tile)));
        let mut cells = Vec::from_iter((0..self.tiles.len()).filter(|&at| is_seen[at]));
        let mut done = 0;
        while let Some(&cell) = cells.get(done) {
            done += 1;
            for next in self.neighbours(cell) {
                if !std::mem::replace(&mut is_seen[next], true) && over(self.tiles[next]) {
                    cells.push(next);
                }
            }
        }
        cells
    }

    pub fn border(&self) -> impl Iterator<Item = TileId> {
        (0..self.tiles.len()).filter(|&at| self.is_on_border(at)).map(|at| self.tiles[at])
    }

    /// The tile that makes up two thirds of the border.
    fn border_tile(&self) -> Option<TileId> {
        let &(tile, count) = ranked(self.border()).first()?;
        (3 * count >= 2 * self.border().count()).then_some(tile)
    }
}
