//! Takes out of a level all that makes no difference to its depth.

use levelmill_family::Failure;
use levelmill_kit::budget::Budget;

use crate::{
    core::Solution,
    ground::{EDGES, Ground},
    language::Grid,
    settings::{Brief, Settings},
    trials::Trials,
};

const MOST_ROUNDS: u32 = 20;

pub struct Tidying<'t, 'a> {
    pub brief: &'a Brief,
    pub settings: &'a Settings,
    pub trials: &'t mut Trials<'a>,
    pub grid: Grid,
    pub solution: Solution,
}

impl<'a> Tidying<'_, 'a> {
    /// Each step can make way for another, so they go round until none does anything.
    pub fn run(mut self, budget: &mut Budget) -> Result<Grid, Failure> {
        self.fill_pockets(budget)?;
        for _ in 0..MOST_ROUNDS {
            let is_leaner = self.drop_idle(budget)? | self.trim(budget)?;
            if !(is_leaner | self.smooth(budget)? | self.fill_pockets(budget)?) {
                break;
            }
        }
        Ok(self.grid)
    }

    fn ground(&self) -> Ground<'a> {
        Ground::of(&self.brief.game, &self.brief.style, &self.grid)
    }

    /// Takes a level in place of this one, if it is as deep and has at least so many `changes`.
    fn adopt(&mut self, grid: Grid, changes: u32, budget: &mut Budget) -> Result<bool, Failure> {
        if self.brief.unmet_count(&grid).is_some() {
            return Ok(false);
        }
        let depth = self.solution.depth;
        let found = self.trials.as_deep(&grid, depth, budget)?.filter(|it| it.changes >= changes);
        let Some(solution) =
            found.filter(|_| self.trials.irrelevant(&grid, depth, budget).is_empty())
        else {
            return Ok(false);
        };
        (self.grid, self.solution) = (grid, solution);
        Ok(true)
    }

    fn drop_idle(&mut self, budget: &mut Budget) -> Result<bool, Failure> {
        let (depth, allowed) = (self.solution.depth, self.settings.idle_objects);
        if allowed > 0
            && self.trials.idle(&self.grid, depth, allowed, budget)?.len() <= allowed as usize
        {
            return Ok(false);
        }
        let (ground, mut has_changed) = (self.ground(), false);
        for at in 0..self.grid.tiles.len() {
            if let Some(simpler) =
                self.trials.without_piece(&self.grid, &ground, at, depth, budget)?
            {
                has_changed |= self.adopt(simpler, 0, budget)?;
            }
        }
        Ok(has_changed)
    }

    fn trim(&mut self, budget: &mut Budget) -> Result<bool, Failure> {
        let cells = self.grid.tiles.len();
        for edge in EDGES.into_iter().filter(|_| !self.settings.allows_margin()) {
            while let Some(smaller) = self.ground().without(&self.grid, edge)
                && self.adopt(smaller, 0, budget)?
            {}
        }
        Ok(self.grid.tiles.len() < cells)
    }

    /// Walls up floor that is cut off from every piece.
    fn fill_pockets(&mut self, budget: &mut Budget) -> Result<bool, Failure> {
        let ground = self.ground();
        let Some(wall) = ground.wall else { return Ok(false) };
        let room = self.grid.flood(|tile| ground.is_piece(tile), |tile| tile == ground.floor);
        let mut filled = self.grid.clone();
        for at in
            (0..filled.tiles.len()).filter(|at| !room.contains(at) && !self.brief.is_drawn(*at))
        {
            if filled.tiles[at] == ground.floor {
                filled.tiles[at] = wall;
            }
        }
        Ok(filled != self.grid && self.adopt(filled, self.solution.changes, budget)?)
    }

    /// A cell of floor or wall that has mostly the other kind around it becomes that kind.
    fn smooth(&mut self, budget: &mut Budget) -> Result<bool, Failure> {
        let (ground, mut has_changed) = (self.ground(), false);
        let Some(wall) = ground.wall else { return Ok(false) };
        for at in 0..self.grid.tiles.len() {
            let grid = &self.grid;
            let open = grid
                .neighbours(at)
                .filter(|&next| !self.brief.style.is_terrain(grid.tiles[next]))
                .count();
            let other = match grid.tiles[at] {
                _ if self.brief.is_drawn(at) || (ground.is_framed && grid.is_on_border(at)) => {
                    continue;
                }
                tile if tile == wall && open > 2 => ground.floor,
                tile if tile == ground.floor && open < 2 => wall,
                _ => continue,
            };
            // Looks are not worth losing the level for, so a search that is cut short only means no.
            has_changed |=
                self.adopt(grid.with(at, other), self.solution.changes, budget).unwrap_or(false);
        }
        Ok(has_changed)
    }
}
