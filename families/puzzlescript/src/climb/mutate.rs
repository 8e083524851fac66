//! Small changes to a level.

use levelmill_kit::rng::Rng;

use super::kit::Kit;
use crate::language::{Grid, TileId};

/// How often a change is followed by another that may set the counts right again.
const MENDS: u32 = 12;

/// A level, with the cells that the search may change.
pub struct Bench<'a> {
    pub kit: &'a Kit<'a>,
    pub grid: Grid,
    pub open: &'a [usize],
}

impl Bench<'_> {
    /// Returns whether the counts are no worse than they were.
    pub fn mutate(&mut self, rng: &mut Rng) -> bool {
        let allowed = self.kit.miss(&self.grid);
        for _ in 0..[1, 1, 1, 2, 2, 3][rng.index(6)] {
            _ = (0..8).find_map(|_| self.change(rng));
        }
        self.mend(allowed, MENDS, rng)
    }

    /// Adds and takes out until the counts miss by no more than is `allowed`, and says if they do.
    pub fn mend(&mut self, allowed: u64, tries: u32, rng: &mut Rng) -> bool {
        let mut miss = self.kit.miss(&self.grid);
        for _ in 0..tries {
            if miss <= allowed {
                break;
            }
            let before = self.grid.tiles.clone();
            _ = match rng.below(5) {
                0 | 1 => self.add_any(rng),
                2 | 3 => self.lift(rng).map(drop),
                _ => self.toggle_wall(rng),
            };
            match self.kit.miss(&self.grid) {
                less if less < miss => miss = less,
                _ => self.grid.tiles = before,
            }
        }
        miss <= allowed
    }

    fn change(&mut self, rng: &mut Rng) -> Option<()> {
        match rng.below(20) {
            0..6 => self.toggle_wall(rng),
            6..9 => self.shift_wall(rng),
            9..13 => self.move_piece(true, rng),
            13..17 => self.move_piece(false, rng),
            17..19 => self.add_any(rng),
            _ => self.lift(rng).map(drop),
        }
    }

    fn pick(&self, rng: &mut Rng, is: impl Fn(TileId) -> bool) -> Option<usize> {
        let cells = || self.open.iter().copied().filter(|&at| is(self.grid.tiles[at]));
        let count = cells().count();
        (count > 0).then(|| cells().nth(rng.index(count))).flatten()
    }

    fn beside(&self, at: usize, rng: &mut Rng) -> Option<usize> {
        self.grid
            .neighbours(at)
            .nth(rng.index(4))
            .filter(|next| self.open.binary_search(next).is_ok())
    }

    /// A wall that lies in solid rock is left there, since opening it would change nothing.
    pub fn toggle_wall(&mut self, rng: &mut Rng) -> Option<()> {
        let (floor, wall) = (self.kit.theme.floor, self.kit.theme.wall?);
        let at = self.pick(rng, |tile| self.kit.is_ground(tile))?;
        self.grid.neighbours(at).find(|&next| self.grid.tiles[next] != wall)?;
        self.grid.tiles[at] = if self.grid.tiles[at] == floor { wall } else { floor };
        Some(())
    }

    fn shift_wall(&mut self, rng: &mut Rng) -> Option<()> {
        let wall = self.kit.theme.wall?;
        let from = self.pick(rng, |tile| tile == wall)?;
        let to = self.beside(from, rng).filter(|&to| self.grid.tiles[to] != wall)?;
        self.grid.tiles.swap(from, to);
        Some(())
    }

    fn move_piece(&mut self, is_near: bool, rng: &mut Rng) -> Option<()> {
        let before = self.grid.tiles.clone();
        let (from, piece) = self.lift(rng)?;
        let to = if is_near { self.beside(from, rng) } else { rng.pick(self.open).copied() };
        if to.and_then(|to| self.put(piece, to)).is_none() {
            self.grid.tiles = before;
            self.grid.tiles.swap(from, to?);
        }
        Some(())
    }

    /// Takes a piece off the board, which may be one half of a stack.
    fn lift(&mut self, rng: &mut Rng) -> Option<(usize, TileId)> {
        let at = self.pick(rng, |tile| !self.kit.is_ground(tile))?;
        let tile = self.grid.tiles[at];
        let stacks = || self.kit.stacks.iter().filter(|stack| stack[2] == tile);
        let whole = [self.kit.theme.floor, tile, tile];
        let [rest, piece, _] = *stacks().nth(rng.index(stacks().count() + 1)).unwrap_or(&whole);
        self.grid.tiles[at] = rest;
        Some((at, piece))
    }

    fn put(&mut self, piece: TileId, at: usize) -> Option<()> {
        let under = self.grid.tiles[at];
        let stacked = self.kit.stacks.iter().find(|stack| stack[..2] == [under, piece]);
        self.grid.tiles[at] = if self.kit.is_ground(under) { piece } else { stacked?[2] };
        Some(())
    }

    pub fn add(&mut self, piece: TileId, rng: &mut Rng) -> Option<()> {
        self.put(piece, *rng.pick(self.open)?)
    }

    fn add_any(&mut self, rng: &mut Rng) -> Option<()> {
        self.add(rng.pick(&self.kit.pieces)?.0, rng)
    }
}
