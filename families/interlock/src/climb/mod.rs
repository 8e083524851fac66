//! The climb: it gives voxels to other pieces, and updates the solver's tables incrementally.
//!
//! Most changes are evaluated without a search. One that would block the early moves of the witness
//! is mended or dropped before the tables are updated. One that touches no offset that the last
//! search saw leaves the depth as it is. One that leaves the witness clear still comes apart.

mod cooling;
mod effort;
mod evaluate;
mod grid;
mod layout;
mod looks;
mod stretch;

use levelmill_family::{
    chapter::ChapterConfig,
    search::{self, AnnealingSchedule, Climber, Fitness, Goal, Polisher, SearchContext},
};
use levelmill_kit::{budget::Budget, range::Range, rng::Rng};

pub use self::effort::typical_effort;
use self::{
    cooling::Cooling,
    evaluate::{SearchesRun, Target},
    grid::{Flip, HOLE, VoxelGrid},
    looks::Looks,
};
use crate::{
    Interlock, checks,
    core::{Dependencies, SEEN, SWEPT, Separation, Solver},
    moves::Group,
    puzzle::Puzzle,
    settings::Settings,
};

/// Mutations tried in one step. Most fail at once, and retrying here saves the shared loop's cost.
const TRIES: u32 = 64;
/// A puzzle grows where the last moves of its witness are blocked, so those are not protected.
const OPEN_MOVES: u32 = 3;

pub fn search(context: &mut SearchContext<'_, Interlock>) {
    let mut climber = VoxelClimber::new(context.config, context.goal, context.depths());
    search::climb_and_polish(context, &mut climber, context.config.settings.polish);
}

#[derive(Clone)]
struct Draft {
    puzzle: Puzzle,
    separation: Separation,
    fitness: Fitness,
    blemishes: u32,
}

struct VoxelClimber<'a> {
    config: &'a ChapterConfig<Settings>,
    target: Target,
    grid: VoxelGrid<'a>,
    solver: Solver,
    dependencies: Dependencies,
    whole: Group,
    searches: SearchesRun,
    cooling: Cooling,
    /// The latest of the deepest drafts of this unit. Most restarts reheat it.
    best: Option<Draft>,
    /// The tick at which this restart began.
    began: u64,
    /// In a hunt, the greatest depth of this restart that passed the checks.
    checked_depth: u32,
    /// The tick before which no draft is ready.
    not_before: Option<u64>,
    looks: Looks,
    is_polishing: bool,
}

impl<'a> VoxelClimber<'a> {
    fn new(config: &'a ChapterConfig<Settings>, goal: Goal, depths: Range) -> Self {
        Self {
            config,
            target: Target::new(config, goal, depths),
            grid: VoxelGrid::new(&config.settings),
            solver: Solver::new(),
            dependencies: Dependencies::default(),
            whole: Group::default(),
            searches: SearchesRun::default(),
            cooling: Cooling::fresh(&config.settings),
            best: None,
            began: 0,
            checked_depth: 0,
            not_before: None,
            looks: Looks::default(),
            is_polishing: false,
        }
    }

    fn charge(&mut self, budget: &mut Budget) {
        budget.charge(self.solver.take_ticks() + std::mem::take(&mut self.grid.ticks));
    }

    /// Applies one flip to the solver's tables, and returns the marks that it touched.
    fn transfer(solver: &mut Solver, Flip { voxel, from, to }: Flip) -> u8 {
        let freed = if from == HOLE { 0 } else { solver.contacts.remove(from.into(), voxel) };
        freed | if to == HOLE { 0 } else { solver.contacts.add(to.into(), voxel) }
    }

    /// Undoes the flips of a step that the climb did not take.
    fn take_back(&mut self) {
        for &Flip { voxel, from, to } in self.grid.flips.iter().rev() {
            Self::transfer(&mut self.solver, Flip { voxel, from: to, to: from });
        }
        self.grid.undo();
    }

    fn begin(&mut self, budget: &mut Budget) -> Option<Draft> {
        self.solver.contacts.load(self.grid.pieces());
        self.dependencies.forget();
        self.whole = (0..self.grid.pieces().len()).collect();
        (self.began, self.checked_depth, self.not_before) = (budget.ticks(), 0, None);
        let draft = self.evaluate(None, SEEN | SWEPT, i64::MIN, budget);
        self.charge(budget);
        draft
    }
}

impl Climber<Interlock> for VoxelClimber<'_> {
    type Draft = Draft;

    fn schedule(&mut self, resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        // A shallow best draft is likelier to be a dead end than a fresh start is.
        let is_promising = self.best.as_ref().is_some_and(|best| best.separation.depth > 3);
        self.cooling = if resumed || (is_promising && rng.chance(15, 16)) {
            Cooling::reheated(rng)
        } else {
            Cooling::fresh(&self.config.settings)
        };
        self.cooling.schedule()
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        if let Some(best) = self.best.as_ref().filter(|_| self.cooling.is_reheated) {
            self.grid.load(best.puzzle.pieces());
            return self.begin(budget);
        }
        if self.needs_small_start() && rng.chance(7, 8) {
            return self.start_from_small(rng, budget);
        }
        let settings = &self.config.settings;
        let room = settings.shape().len() / settings.min_piece.unwrap_or(1).max(1);
        let pieces = settings.pieces.draw(rng).min(room);
        let laid_out = layout::lay_out(&mut self.grid, settings.size(), pieces, rng);
        self.charge(budget);
        if laid_out { self.begin(budget) } else { None }
    }

    fn adopt(&mut self, puzzle: &Puzzle, _: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        checks::meets_settings(puzzle, &self.config.settings).ok()?;
        self.grid.load(puzzle.pieces());
        self.begin(budget)
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        self.take_back();
        let floor = self.cooling.floor(from.fitness, floor, budget.ticks() - self.began);
        let mut draft = None;
        for _ in 0..TRIES {
            // Blocking an early move mostly ruins the puzzle, but now and then it forces a detour.
            let dependencies = rng.chance(3, 4).then_some(&self.dependencies);
            let grid = &mut self.grid;
            if grid.mutate(dependencies, rng) && grid.shortfall() == 0 && grid.is_sound() {
                let flips = grid.flips.iter();
                let touched =
                    flips.fold(0, |all, &flip| all | Self::transfer(&mut self.solver, flip));
                draft = self.evaluate(Some(from), touched, floor, budget);
                break;
            }
            grid.undo();
        }
        self.charge(budget);
        draft
    }

    fn moved_to(&mut self, draft: &Draft) {
        self.grid.flips.clear();
        if self.searches.searched {
            self.dependencies.note_search(&mut self.solver, self.whole, draft.separation.states);
        }
        if self.searches.disassembled {
            let early = draft.separation.depth.saturating_sub(OPEN_MOVES);
            self.dependencies.note_witness(&mut self.solver, early as usize);
        }
        if self.best.as_ref().is_none_or(|best| draft.separation.depth >= best.separation.depth) {
            self.best = Some(draft.clone());
        }
    }

    fn fitness(draft: &Draft) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.puzzle.clone()
    }

    fn finish(
        &mut self,
        draft: &Draft,
        _: &mut Rng,
        _: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        // A slot's next candidate should not be a relative of this one.
        if !self.target.hunt {
            self.best = None;
        }
        Ok(draft.puzzle.clone())
    }
}

impl Polisher<Interlock> for VoxelClimber<'_> {
    fn mind_looks(&mut self, minds: bool) {
        let looks = minds.then(|| Looks::of(self.config, self.target.depths.min, false));
        self.looks = looks.unwrap_or_default();
    }

    fn take_up(
        &mut self,
        puzzle: &Puzzle,
        depths: Range,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Draft, AnnealingSchedule)> {
        (self.target.depths, self.is_polishing) = (depths, true);
        (self.looks, self.cooling) =
            (Looks::of(self.config, depths.min, true), Cooling::polishing());
        Some((self.adopt(puzzle, rng, budget)?, self.cooling.schedule()))
    }

    fn blemishes(draft: &Draft) -> u32 {
        draft.blemishes
    }
}

#[cfg(test)]
mod tests {
    use levelmill_kit::verdict::Verdict;

    use super::*;
    use crate::tests::config;

    #[test]
    fn the_shortcuts_agree_with_solving_afresh() {
        let usual = Settings::default;
        let one_hole = Settings { size: vec![5, 4, 6], holes: Some(Range::exactly(1)), ..usual() };
        let mut rng = Rng::new(1);
        let (mut deepest, mut unsearched) = (0, 0);
        for settings in [usual(), one_hole, Settings { printable: true, ..usual() }] {
            let config = config(settings);
            let mut climber =
                VoxelClimber::new(&config, Goal { window: config.depth, hunt: true }, config.depth);
            let budget = &mut Budget::unlimited();
            let mut draft = (0..50).find_map(|_| climber.lay_out(&mut rng, budget)).unwrap();
            climber.moved_to(&draft);
            for _ in 0..20_000 {
                let floor = draft.fitness.score - rng.decay(climber.cooling.schedule().temperature);
                let Some(next) = climber.step(&draft, floor, &mut rng, budget) else { continue };
                let puzzle = &next.puzzle;
                let (separation, verdict) = Solver::of(puzzle).solve(puzzle.everything(), 100_000);
                assert_eq!(next.separation, separation, "{}", puzzle.encode());
                assert!(matches!(verdict, Verdict::Solved(_)), "{}", puzzle.encode());
                assert_eq!(&Puzzle::from_layers(&puzzle.layers()).unwrap().0, puzzle);
                assert_eq!(checks::meets_settings(puzzle, &config.settings), Ok(()));
                deepest = deepest.max(separation.depth);
                unsearched += u32::from(!climber.searches.searched);
                if rng.chance(9, 10) {
                    climber.moved_to(&next);
                    draft = next;
                }
            }
        }
        assert!(deepest >= 5 && unsearched > 100, "{deepest} {unsearched}");
    }
}
