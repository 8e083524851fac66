//! The themes that suit a chapter, and first boards to climb from.

use levelmill_kit::{range::Range, rng::Rng};

use super::{kit::Kit, mutate::Bench};
use crate::{
    core::Reach,
    language::{Grid, TileId},
    settings::{Brief, SIDES, Settings},
    style::Theme,
};

/// The longest side within the frame. A board of 11×11 still takes two words.
const LONGEST_SIDE: usize = 9;
const MOST_WALL_PERCENT: u32 = 40;

/// The themes that have all that the chapter asks for. If none has, each gets it added.
pub fn kits(brief: &Brief, depth: u64) -> Vec<Kit<'_>> {
    let game = &*brief.game;
    let themes =
        &brief.style.themes[..if brief.start.is_some() { 1 } else { brief.style.themes.len() }];
    let lacking = |theme: &Theme| {
        let counted = brief.counts.iter().filter(|it| it.range.min > 0).map(|it| it.tiles.clone());
        let placing = |selector| game.tile_ids().filter(|&tile| game.has(tile, selector)).collect();
        let wanted = counted.chain(brief.objects_that_matter.iter().map(|(_, it)| placing(it)));
        let missing =
            wanted.filter(|tiles: &Vec<TileId>| theme.tiles().all(|it| !tiles.contains(&it)));
        let plainest =
            |tiles: Vec<TileId>| tiles.into_iter().min_by_key(|&it| game.tile(it).objects.len());
        let mut more = Vec::from_iter(missing.filter_map(plainest));
        more.extend(brief.rules_that_matter.iter().flat_map(|&line| for_rule(brief, theme, line)));
        more.sort_unstable();
        more.dedup();
        more
    };
    // A template says which floor and walls it means by those that it has.
    let foreign = |theme: &Theme| {
        let drawn = brief.template.iter().flat_map(|it| &it.cells).flatten();
        drawn.filter(|&&tile| theme.tiles().all(|it| it != tile)).count()
    };
    let all = Vec::from_iter(themes.iter().map(|theme| (theme, lacking(theme))));
    let fault = |(theme, more): &(&Theme, Vec<TileId>)| (more.len(), foreign(theme));
    let least = all.iter().map(fault).min();
    all.iter()
        .filter(|it| Some(fault(it)) == least)
        .map(|(theme, more)| Kit::new(brief, theme, more, depth))
        .collect()
}

/// The tiles that a theme lacks for a rule to apply.
fn for_rule(brief: &Brief, theme: &Theme, line: usize) -> Vec<TileId> {
    let game = &*brief.game;
    let reach =
        Reach::new(game, theme.tiles().flat_map(|tile| game.tile(tile).objects.clone()), None);
    let variants = game.rules().filter(|rule| rule.line == line).take(64).map(|rule| {
        let unmet = rule.needs().filter(|need| !need.objects.iter().any(|&it| reach.has(it)));
        let tile = |objects: &[_]| {
            game.tile_ids().find(|&it| game.tile(it).objects.iter().any(|it| objects.contains(it)))
        };
        unmet.map(|need| tile(&need.objects)).collect::<Option<Vec<_>>>()
    });
    // An object that only a rule makes could come from any tile.
    variants.flatten().min_by_key(Vec::len).unwrap_or_else(|| {
        brief.style.themes.iter().flat_map(|theme| theme.pieces.clone()).collect()
    })
}

/// The cells that the search may change, in rising order.
pub fn open_cells(brief: &Brief, theme: &Theme, grid: &Grid) -> Vec<usize> {
    let is_framed = brief.template.is_none() && grid.border().all(|tile| Some(tile) == theme.frame);
    let is_open = |&at: &usize| !(brief.is_drawn(at) || (is_framed && grid.is_on_border(at)));
    (0..grid.tiles.len()).filter(is_open).collect()
}

/// An empty board for a level of about this depth.
pub fn empty(brief: &Brief, settings: &Settings, kit: &Kit<'_>, depth: u64, rng: &mut Rng) -> Grid {
    let theme = kit.theme;
    if let Some(template) = &brief.template {
        return template.filled(theme.floor);
    }
    let asked = brief.counts.iter().map(|count| count.range.min as usize).sum::<usize>();
    let [width, height] = settings.size.map_or_else(
        || {
            [0, 1].map(|axis| {
                let own = brief.style.themes.iter().map(|it| it.room[axis]).max().unwrap_or(1);
                // A game of small levels needs more room for a deeper one.
                let most =
                    own.max(4 + depth as usize / 10).min(LONGEST_SIDE).max((3 * asked).isqrt());
                let least = (5 + depth as usize / 25).min(most);
                let side = rng.between(least as u32, most as u32) as usize;
                (side + 2 * usize::from(theme.frame.is_some())).min(SIDES.max as usize)
            })
        },
        |size| size.map(|side| side as usize),
    );
    framed(kit, &Grid { width, height, tiles: vec![theme.floor; width * height] })
}

/// A level with the theme's frame all along its border, pieces aside.
pub fn framed(kit: &Kit<'_>, grid: &Grid) -> Grid {
    let frame = kit.theme.frame.filter(|_| grid.width.min(grid.height) > 2);
    let tile = |(at, &tile): (usize, &TileId)| {
        frame.filter(|_| grid.is_on_border(at) && kit.is_ground(tile)).unwrap_or(tile)
    };
    Grid { tiles: grid.tiles.iter().enumerate().map(tile).collect(), ..*grid }
}

impl Bench<'_> {
    /// Strews walls, and of each piece the fewest and up to `more`. Returns whether the chapter's
    /// counts are met.
    pub fn strew(&mut self, brief: &Brief, more: u64, rng: &mut Rng) -> bool {
        for _ in 0..self.open.len() as u32 * rng.below(MOST_WALL_PERCENT) / 100 {
            self.toggle_wall(rng);
        }
        for &(piece, Range { min, max }) in &self.kit.pieces {
            let drawn = self.grid.tiles.iter().filter(|&&tile| tile == piece).count() as u64;
            let wanted = Range::new(min, max.min(min + more)).draw(rng).into();
            (drawn..wanted).for_each(|_| _ = self.add(piece, rng));
        }
        let miss = self.kit.miss(&self.grid).min(self.open.len() as u64) as u32;
        self.mend(0, miss * (8 * self.kit.pieces.len() as u32 + 8), rng);
        // Many pieces seldom all find their goals by chance, so some start there.
        let sixths = rng.below(4);
        for &[goal, piece, home] in self.kit.stacks.iter().filter(|it| self.kit.is_home(it[2])) {
            let tiles = &self.grid.tiles;
            let cells = |tile| self.open.iter().filter(move |&&at| tiles[at] == tile);
            let pairs = cells(piece).zip(cells(goal)).filter(|_| rng.chance(sixths, 6));
            for (from, to) in Vec::from_iter(pairs.map(|(&from, &to)| (from, to))) {
                (self.grid.tiles[from], self.grid.tiles[to]) = (self.kit.theme.floor, home);
            }
        }
        brief.unmet_count(&self.grid).is_none() && self.kit.imbalance(&self.grid) == 0
    }
}
