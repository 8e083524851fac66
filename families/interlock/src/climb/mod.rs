//! The climb: voxels change hands, and the solver's tables follow them.
//!
//! Most changes are judged without a search. One that would block the early moves of the witness
//! is mended or dropped before the tables hear of it. One that touches no offset that the last
//! search saw leaves the depth as it is. One that leaves the witness clear still comes apart.

mod block;
mod effort;
mod heat;
mod judge;
mod layout;
mod seedling;

use levelmill_family::{
    chapter::ChapterConfig,
    search::{self, AnnealingSchedule, Climber, Fitness, Goal, SearchContext},
};
use levelmill_kit::{budget::Budget, range::Range, rng::Rng};

pub use self::effort::typical_effort;
use self::{
    block::{Block, Flip, HOLE},
    heat::Heat,
    judge::{Aim, Trial},
};
use crate::{
    Interlock, checks,
    core::{Reach, SEEN, SWEPT, Solver, Trail},
    moves::Group,
    puzzle::Puzzle,
    settings::Settings,
    space,
};

/// Mutations tried in one step, which keeps the shared loop out of the cheap failures.
const TRIES: u32 = 64;
/// A puzzle grows where the last moves of its witness are blocked, so those are not protected.
const OPEN_MOVES: u32 = 3;

pub fn search(context: &mut SearchContext<'_, Interlock>) {
    let mut carver = Carver::new(context.config, context.goal, context.depths());
    search::climb(context, &mut carver);
}

#[derive(Clone)]
struct Draft {
    puzzle: Puzzle,
    reach: Reach,
    fitness: Fitness,
}

struct Carver<'a> {
    config: &'a ChapterConfig<Settings>,
    aim: Aim,
    block: Block<'a>,
    solver: Solver,
    trail: Trail,
    whole: Group,
    trial: Trial,
    heat: Heat,
    /// The latest of the deepest drafts of this unit. Most restarts melt it and grow it again.
    summit: Option<Draft>,
    /// The tick at which this restart began.
    began: u64,
    /// In a hunt, the greatest depth of this restart that passed the checks.
    vetted: u32,
    /// The tick before which no draft is ready.
    not_before: Option<u64>,
}

impl<'a> Carver<'a> {
    fn new(config: &'a ChapterConfig<Settings>, goal: Goal, depths: Range) -> Self {
        Self {
            config,
            aim: Aim::new(config, goal, depths),
            block: Block::new(&config.settings),
            solver: Solver::new(),
            trail: Trail::default(),
            whole: Group::default(),
            trial: Trial::default(),
            heat: Heat::fresh(&config.settings),
            summit: None,
            began: 0,
            vetted: 0,
            not_before: None,
        }
    }

    fn charge(&mut self, budget: &mut Budget) {
        budget.charge(self.solver.take_ticks() + std::mem::take(&mut self.block.ticks));
    }

    /// Tells the tables of one flip, and returns the marks that it touched.
    fn transfer(solver: &mut Solver, Flip { voxel, from, to }: Flip) -> u8 {
        let freed = if from == HOLE { 0 } else { solver.contacts.remove(from.into(), voxel) };
        freed | if to == HOLE { 0 } else { solver.contacts.add(to.into(), voxel) }
    }

    /// Undoes the flips of a step that the climb did not take.
    fn take_back(&mut self) {
        for &Flip { voxel, from, to } in self.block.flips.iter().rev() {
            Self::transfer(&mut self.solver, Flip { voxel, from: to, to: from });
        }
        self.block.undo();
    }

    fn begin(&mut self, budget: &mut Budget) -> Option<Draft> {
        self.solver.contacts.load(self.block.pieces());
        self.trail.forget();
        self.whole = (0..self.block.pieces().len()).collect();
        (self.began, self.vetted, self.not_before) = (budget.ticks(), 0, None);
        let draft = self.judge(None, SEEN | SWEPT, i64::MIN, budget);
        self.charge(budget);
        draft
    }
}

impl Climber<Interlock> for Carver<'_> {
    type Draft = Draft;

    fn schedule(&mut self, resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        // A shallow summit is likelier to be a dead end than a fresh start is.
        let is_promising = self.summit.as_ref().is_some_and(|summit| summit.reach.depth > 3);
        self.heat = if resumed || (is_promising && rng.chance(15, 16)) {
            Heat::melting(rng)
        } else {
            Heat::fresh(&self.config.settings)
        };
        self.heat.schedule()
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        if let Some(summit) = self.summit.as_ref().filter(|_| self.heat.goes_on) {
            self.block.load(summit.puzzle.pieces());
            return self.begin(budget);
        }
        if self.needs_seedling() && rng.chance(7, 8) {
            return self.plant(rng, budget);
        }
        let settings = &self.config.settings;
        let room = space::volume(settings.size()) / settings.min_piece.unwrap_or(1).max(1);
        let pieces = settings.pieces.draw(rng).min(room);
        let laid_out = layout::lay_out(&mut self.block, settings.size(), pieces, rng);
        self.charge(budget);
        if laid_out { self.begin(budget) } else { None }
    }

    fn adopt(&mut self, puzzle: &Puzzle, _: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        checks::meets_settings(puzzle, &self.config.settings).ok()?;
        self.block.load(puzzle.pieces());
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
        let floor = self.heat.floor(from.fitness, floor, budget.ticks() - self.began);
        let mut draft = None;
        for _ in 0..TRIES {
            // Blocking an early move mostly ruins the puzzle, but now and then it forces a detour.
            let trail = rng.chance(3, 4).then_some(&self.trail);
            let block = &mut self.block;
            if block.mutate(trail, rng) && block.shortfall() == 0 && block.is_sound() {
                let flips = block.flips.iter();
                let touched =
                    flips.fold(0, |all, &flip| all | Self::transfer(&mut self.solver, flip));
                draft = self.judge(Some(from), touched, floor, budget);
                break;
            }
            block.undo();
        }
        self.charge(budget);
        draft
    }

    fn moved_to(&mut self, draft: &Draft) {
        self.block.flips.clear();
        if self.trial.searched {
            self.trail.note_search(&mut self.solver, self.whole, draft.reach.states);
        }
        if self.trial.disassembled {
            let early = draft.reach.depth.saturating_sub(OPEN_MOVES);
            self.trail.note_witness(&mut self.solver, early as usize);
        }
        if self.summit.as_ref().is_none_or(|summit| draft.reach.depth >= summit.reach.depth) {
            self.summit = Some(draft.clone());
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
        if !self.aim.hunt {
            self.summit = None;
        }
        Ok(draft.puzzle.clone())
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
            let mut carver =
                Carver::new(&config, Goal { window: config.depth, hunt: true }, config.depth);
            let budget = &mut Budget::unlimited();
            let mut draft = (0..50).find_map(|_| carver.lay_out(&mut rng, budget)).unwrap();
            carver.moved_to(&draft);
            for _ in 0..20_000 {
                let floor = draft.fitness.score - rng.decay(carver.heat.schedule().temperature);
                let Some(next) = carver.step(&draft, floor, &mut rng, budget) else { continue };
                let puzzle = &next.puzzle;
                let (reach, verdict) = Solver::of(puzzle).solve(puzzle.everything(), 100_000);
                assert_eq!(next.reach, reach, "{}", puzzle.encode());
                assert!(matches!(verdict, Verdict::Solved(_)), "{}", puzzle.encode());
                assert_eq!(&Puzzle::from_layers(&puzzle.layers()).unwrap().0, puzzle);
                assert_eq!(checks::meets_settings(puzzle, &config.settings), Ok(()));
                deepest = deepest.max(reach.depth);
                unsearched += u32::from(!carver.trial.searched);
                if rng.chance(9, 10) {
                    carver.moved_to(&next);
                    draft = next;
                }
            }
        }
        assert!(deepest >= 5 && unsearched > 100, "{deepest} {unsearched}");
    }
}
