//! What one climb builds with: a theme's tiles, how they stack, and how many of each there may be.

use levelmill_kit::range::Range;

use crate::{
    language::{Game, Grid, Object, Selector, TileId},
    settings::{Brief, Count},
    style::Theme,
};

/// However many of a piece the game's own levels have, a new one may do with this many.
const ENOUGH: u64 = 2;
/// A level has an open goal for every so many moves, until those are enough.
const MOVES_A_GOAL: u64 = 6;
/// Some games get deeper only with more pieces, so a level may have this many times the usual.
const STRETCH: u64 = 3;
/// The most tiles that stand for two pieces on one cell.
const MOST_STACKS: usize = 32;

pub struct Kit<'a> {
    pub theme: &'a Theme,
    /// The tiles that are no stack of two others, with how many a new board gets: from the fewest
    /// that will do to what the theme's own level has.
    pub pieces: Vec<(TileId, Range)>,
    /// A tile, a piece on top of it, and the tile that the two make.
    pub stacks: Vec<[TileId; 3]>,
    /// Where the chapter says nothing: what a level may have, and the most that the game's own do.
    usual: Vec<(Count, u64)>,
    ties: Vec<[Count; 2]>,
    /// A piece that starts on its goal meets the other counts, and is then tidied away.
    open_goals: Vec<Count>,
    brief: &'a Brief,
}

impl<'a> Kit<'a> {
    /// `more` are tiles that the chapter needs, and that the theme may lack.
    pub fn new(brief: &'a Brief, theme: &'a Theme, more: &[TileId], depth: u64) -> Self {
        let game = &*brief.game;
        let mut tiles = theme.pieces.clone();
        tiles.extend(more.iter().filter(|&tile| theme.tiles().all(|it| it != *tile)));
        let (tiles, stacks) = stacks(game, theme.floor, tiles);
        let is_asked = |tiles: &[TileId]| {
            brief.counts.iter().any(|it| it.tiles.iter().any(|it| tiles.contains(it)))
        };
        let count = |selector: &Selector| Count::new(game, "", selector, Range::default());
        let is_settled = |count: &Count| brief.counts.iter().any(|it| it.tiles == count.tiles);
        let mut ties =
            Vec::from_iter(brief.style.ties.iter().map(|pair| pair.each_ref().map(count)));
        ties.retain(|pair| !pair.iter().all(is_settled));
        let mut kit = Self {
            theme,
            pieces: Vec::new(),
            stacks,
            usual: Vec::new(),
            ties,
            open_goals: Vec::new(),
            brief,
        };
        for piece in tiles {
            let mut count =
                count(&Selector { objects: content(game, theme.floor, piece), needs_all: true });
            let follows = |pair: &[Count; 2]| {
                pair.iter().any(|it| it.tiles.contains(&piece)) && pair.iter().any(is_settled)
            };
            if is_asked(&[piece]) || kit.ties.iter().any(follows) {
                kit.pieces.push((piece, Range::exactly(0)));
                continue;
            }
            // Each further player multiplies the states, so a theme keeps to its own number.
            let is_player = game.has(piece, &game.player);
            let themes =
                brief.style.themes.iter().filter(|it| !is_player || it.level == theme.level);
            let owns = Vec::from_iter(themes.map(|it| count.of(&it.level)).filter(|&own| own > 0));
            let least = owns.iter().copied().min().unwrap_or(1).min(ENOUGH);
            let most = owns.into_iter().max().unwrap_or(2 * ENOUGH);
            count.range = Range::new(least, if is_player { most } else { STRETCH * most });
            kit.pieces.push((piece, Range::new(least, count.of(&theme.level).max(least))));
            kit.usual.push((count, most));
        }
        let open = |[goals, pieces]: &[Count; 2]| {
            let tiles =
                goals.tiles.iter().copied().filter(|it| !pieces.tiles.contains(it)).collect();
            let asked = brief
                .counts
                .iter()
                .filter(|it| [goals, pieces].iter().any(|own| own.tiles == it.tiles));
            let most = asked.map(|it| it.range.min).min().unwrap_or(goals.of(&theme.level));
            let least = most.min(ENOUGH).min(depth / MOVES_A_GOAL);
            Count { tiles, range: Range::new(least, u64::MAX), ..goals.clone() }
        };
        kit.open_goals = kit.ties.iter().filter(|_| brief.template.is_none()).map(open).collect();
        kit
    }

    pub fn tiles(&self) -> impl Iterator<Item = TileId> {
        let pieces = self.pieces.iter().map(|&(piece, _)| piece);
        self.theme.tiles().chain(pieces).chain(self.stacks.iter().map(|stack| stack[2]))
    }

    /// How far a level is from the counts that it should have.
    pub fn miss(&self, grid: &Grid) -> u64 {
        let counts = self.usual.iter().map(|(count, _)| count).chain(&self.brief.counts);
        counts.map(|count| count.miss(grid)).fold(self.imbalance(grid), u64::saturating_add)
    }

    pub fn is_ground(&self, tile: TileId) -> bool {
        [Some(self.theme.floor), self.theme.wall, self.theme.frame].contains(&Some(tile))
    }

    /// What speaks against a level's pieces: their number, more so for those that start on their
    /// goals, and most for those beyond what the game's own levels have.
    pub fn clutter(&self, grid: &Grid) -> u64 {
        let pieces = grid.tiles.iter().filter(|&&tile| !self.is_ground(tile));
        let excess = self.usual.iter().map(|(count, most)| count.of(grid).saturating_sub(*most));
        pieces.map(|&tile| if self.is_home(tile) { 6 } else { 1 }).sum::<u64>()
            + 3 * excess.sum::<u64>()
    }

    /// How many more goals should be open at the start.
    pub fn lack(&self, grid: &Grid) -> u64 {
        self.open_goals.iter().map(|count| count.miss(grid)).sum()
    }

    /// Whether a tile is a piece on its goal.
    pub fn is_home(&self, tile: TileId) -> bool {
        self.ties.iter().any(|pair| pair.iter().all(|count| count.tiles.contains(&tile)))
    }

    pub fn imbalance(&self, grid: &Grid) -> u64 {
        self.ties.iter().map(|[first, second]| first.of(grid).abs_diff(second.of(grid))).sum()
    }
}

/// What a tile has that the floor has not, scenery aside.
fn content(game: &Game, floor: TileId, tile: TileId) -> Vec<Object> {
    let is_more = |&it: &Object| !game.tile(floor).objects.contains(&it) && !game.is_scenery(it);
    game.tile(tile).objects.iter().copied().filter(is_more).collect()
}

/// The pieces that some tiles are made of, and the legend's tiles that stack two of those.
fn stacks(game: &Game, floor: TileId, tiles: Vec<TileId>) -> (Vec<TileId>, Vec<[TileId; 3]>) {
    let contents = Vec::from_iter(game.tile_ids().map(|tile| content(game, floor, tile)));
    let of = |tile: TileId| &contents[tile as usize];
    let is_part = |part: TileId, whole: TileId| {
        (1..of(whole).len()).contains(&of(part).len())
            && of(part).iter().all(|it| of(whole).contains(it))
    };
    let joins = |a: TileId, b: TileId, whole: TileId| {
        is_part(a, whole)
            && is_part(b, whole)
            && of(a).len() + of(b).len() == of(whole).len()
            && of(a).iter().all(|it| !of(b).contains(it))
    };
    let mut pieces = Vec::new();
    for &tile in tiles.iter().filter(|&&tile| !of(tile).is_empty()) {
        // A level may have a piece only as half of a stack, as with a box on each of its goals.
        let parts =
            Vec::from_iter(game.tile_ids().filter(|&part| is_part(part, tile)).take(MOST_STACKS));
        let halves = parts
            .iter()
            .find_map(|&a| parts.iter().find(|&&b| joins(a, b, tile)).map(|&b| vec![a, b]));
        for piece in halves.unwrap_or_else(|| vec![tile]) {
            if pieces.iter().all(|&other| of(other) != of(piece)) {
                pieces.push(piece);
            }
        }
    }
    let mut stacks = Vec::new();
    for whole in tiles.into_iter().chain(game.tile_ids()) {
        let parts = Vec::from_iter(pieces.iter().copied().filter(|&part| is_part(part, whole)));
        let pairs = parts.iter().flat_map(|&a| parts.iter().map(move |&b| [a, b, whole]));
        for stack in pairs.filter(|&[a, b, _]| joins(a, b, whole)) {
            if stacks.len() < 2 * MOST_STACKS && !stacks.contains(&stack) {
                stacks.push(stack);
            }
        }
    }
    (pieces, stacks)
}
