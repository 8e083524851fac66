//! Whether a part of a level matters, which is tried by solving the level without it.

use levelmill_family::Failure;
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    core::{Limits, Program, Report, Solution, Solver},
    ground::Ground,
    language::{Board, EMPTY, Grid, Object, TileId},
    settings::{Brief, MUST_MATTER},
};

/// A level without one of its obstacles has more states.
const ROOM: u64 = 4;

pub struct Trials<'a> {
    brief: &'a Brief,
    max_states: u64,
    pub solver: Solver,
    /// With all the rules, and then without each that has to matter.
    programs: Vec<Program>,
}

impl<'a> Trials<'a> {
    /// For levels that have only these tiles, their parts, and any floor or wall of the game.
    pub fn new(brief: &'a Brief, tiles: &[TileId], max_states: u64) -> Self {
        let game = &*brief.game;
        let floors = brief.style.themes.iter().map(|theme| theme.floor);
        let tiles = tiles.iter().copied().chain(floors);
        let objects: Vec<Object> = tiles.flat_map(|it| &game.tile(it).objects).copied().collect();
        let skipped = [None].into_iter().chain(brief.rules_that_matter.iter().copied().map(Some));
        let programs =
            skipped.map(|line| Program::new(game, objects.iter().copied(), line)).collect();
        Self { brief, max_states, solver: Solver::default(), programs }
    }

    pub fn solve(&mut self, grid: &Grid, limits: Limits, budget: &mut Budget) -> Report {
        self.solver.solve(&self.programs[0], &self.brief.game.board(grid), limits, budget)
    }

    fn attempt(
        &mut self,
        program: usize,
        board: &Board,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<Option<Solution>, Failure> {
        let limits = Limits { depth, ..Limits::within(self.max_states.saturating_mul(ROOM)) };
        match self.solver.solve(&self.programs[program], board, limits, budget).verdict {
            Verdict::Unknown => Err(Failure::unknown(self.max_states)),
            verdict => Ok(verdict.solved().filter(|found| found.depth == depth)),
        }
    }

    /// The solution of a simpler level, if it is just as deep.
    pub fn as_deep(
        &mut self,
        grid: &Grid,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<Option<Solution>, Failure> {
        self.attempt(0, &self.brief.game.board(grid), depth, budget)
    }

    /// The level with something simpler in the place of a piece, if that leaves the depth as it is.
    pub fn without_piece(
        &mut self,
        grid: &Grid,
        ground: &Ground<'_>,
        at: usize,
        depth: u32,
        budget: &mut Budget,
    ) -> Result<Option<Grid>, Failure> {
        if ground.is_piece(grid.tiles[at]) && !self.brief.is_drawn(at) {
            for simpler in ground.stand_ins(grid.tiles[at]).map(|tile| grid.with(at, tile)) {
                if self.as_deep(&simpler, depth, budget)?.is_some() {
                    return Ok(Some(simpler));
                }
            }
        }
        Ok(None)
    }

    /// The cells of pieces that make no difference, but no more than one past `allowed`.
    pub fn idle(
        &mut self,
        grid: &Grid,
        depth: u32,
        allowed: u32,
        budget: &mut Budget,
    ) -> Result<Vec<usize>, Failure> {
        let (ground, mut idle) =
            (Ground::of(&self.brief.game, &self.brief.style, grid), Vec::new());
        for at in 0..grid.tiles.len() {
            if idle.len() <= allowed as usize {
                idle.extend(self.without_piece(grid, &ground, at, depth, budget)?.map(|_| at));
            }
        }
        Ok(idle)
    }

    /// A failure for each object or rule that has to matter, and does not.
    pub fn irrelevant(&mut self, grid: &Grid, depth: u32, budget: &mut Budget) -> Vec<Failure> {
        let brief = self.brief;
        if brief.objects_that_matter.is_empty() && brief.rules_that_matter.is_empty() {
            return Vec::new();
        }
        let (game, board) = (&brief.game, brief.game.board(grid));
        let objects = brief.objects_that_matter.iter().map(|(name, selector)| {
            let mut board = board.clone();
            for slot in board.slots.iter_mut().filter(|it| selector.objects.contains(it)) {
                *slot = if game.is_background(*slot) { game.background } else { EMPTY };
            }
            (0, board, format!("`{name}`"))
        });
        let rules = (1..).zip(&brief.rules_that_matter);
        let rules = rules
            .map(|(program, line)| (program, board.clone(), format!("the rule on line {line}")));
        let failure = |(program, board, what): (usize, Board, String)| match self
            .attempt(program, &board, depth, budget)
        {
            Ok(same) => same.map(|_| {
                Failure::requirement(MUST_MATTER, format!("it is just as deep without {what}"))
            }),
            Err(failure) => Some(failure),
        };
        objects.chain(rules).filter_map(failure).collect()
    }
}
