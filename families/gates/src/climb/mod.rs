//! Lays out, mutates and tidies boards for the shared climb.

mod effort;
mod evaluator;
mod lay_out;
mod mutate;
mod parts;

use levelmill_family::search::{AnnealingSchedule, Climber, Fitness, SearchContext, climb};
use levelmill_kit::{budget::Budget, range::Range, rng::Rng, verdict::Verdict};

pub use self::effort::typical_effort;
use self::evaluator::{Draft, Evaluator, MOVE};
use crate::{
    Gates,
    checks::meets_settings,
    core::Board,
    mechanic::Mechanic,
    puzzle::{Puzzle, Setup, validate},
    settings::{Resolved, most_bricks},
};

/// The places tried for each lock, ice, generator or clock of a first board.
const MECHANIC_TRIES: u32 = 12;
/// Copying, changing and validating a board.
const MUTATION_TICKS: u64 = 50;
/// The ticks without a gain that end a climb, for each squared move of the depth that it aims at.
const PATIENCE: u64 = 2_000;

pub fn search(context: &mut SearchContext<'_, Gates>) {
    let mut climber = GatesClimber {
        evaluator: Evaluator::new(context.config, context.depths()),
        hunt: context.goal.hunt,
    };
    climb(context, &mut climber);
}

struct GatesClimber {
    evaluator: Evaluator,
    hunt: bool,
}

/// Legal, as the chapter asks, and without what would look like a mistake: a wall in front of a
/// gate, floor that is cut off, or a gate of a colour that no brick has.
fn is_acceptable(setup: &Setup, settings: &Resolved) -> bool {
    let is_used = |colour| setup.all_bricks().any(|brick| brick.colour == colour);
    validate::defects(setup, &validate::Numbers).is_empty()
        && meets_settings(setup, settings).is_ok()
        && !parts::gate_fronts(setup).meets(setup.wall_cells())
        && (setup.area().cells() & !setup.wall_cells()).is_connected()
        && setup.gates.iter().all(|gate| gate.colours.iter().copied().all(is_used))
}

impl GatesClimber {
    /// The board with one more of a mechanic, where it can still be cleared.
    fn with(
        &mut self,
        kind: Mechanic,
        setup: &Setup,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Setup> {
        let Evaluator { settings, core, .. } = &mut self.evaluator;
        (0..MECHANIC_TRIES).find_map(|_| {
            budget.charge(MUTATION_TICKS);
            let mut next = setup.clone();
            if kind == Mechanic::Key
                && (next.gates.len() as u64) < settings.gates.max
                && rng.chance(1, 3)
            {
                let gate = parts::gate(&next, settings, parts::colour(&next, rng)?, rng)?;
                next.gates.push(gate);
            }
            parts::add(kind, &mut next, settings, rng)?;
            validate::defects(&next, &validate::Numbers).is_empty().then_some(())?;
            let board = Some(Board::new(&next)).filter(|board| board.walled_in().is_none())?;
            matches!(core.quick_once(&board, 2_000, budget).verdict, Verdict::Solved(_))
                .then_some(next)
        })
    }
}

impl Climber<Gates> for GatesClimber {
    type Draft = Draft;

    fn schedule(&mut self, _: bool, rng: &mut Rng) -> AnnealingSchedule {
        let depth = if self.hunt { 80 } else { self.evaluator.depths.min.clamp(10, 100) };
        let temperature = rng.between(MOVE as u32 / 4, MOVE as u32 * 3 / 4);
        AnnealingSchedule { temperature, patience: PATIENCE * depth * depth }
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let (settings, depths) = (&self.evaluator.settings, self.evaluator.depths);
        let queued = settings.fewest_bricks() - settings.bricks.min;
        let most = most_bricks(depths).saturating_sub(queued);
        let bricks = Range::new(settings.bricks.min, settings.bricks.max.min(most)).draw(rng);
        let mut setup = lay_out::plain(settings, bricks, depths.max as u32, rng, budget)?;
        for kind in Mechanic::ALL {
            for _ in 0..self.evaluator.settings.count(kind).draw(rng) {
                setup = self.with(kind, &setup, rng, budget)?;
            }
        }
        is_acceptable(&setup, &self.evaluator.settings).then_some(())?;
        self.evaluator.first(setup, budget)
    }

    fn adopt(&mut self, puzzle: &Puzzle, _: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        is_acceptable(puzzle, &self.evaluator.settings).then_some(())?;
        self.evaluator.adopted(Setup::clone(puzzle), budget)
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        budget.charge(MUTATION_TICKS);
        let mut setup = from.setup.clone();
        mutate::mutate(&mut setup, &self.evaluator.settings, rng)?;
        // The number of colours stays fixed, or the climb would drift to the fewest.
        let is_new = setup != from.setup && setup.colour_count() == from.setup.colour_count();
        (is_new && is_acceptable(&setup, &self.evaluator.settings)).then_some(())?;
        self.evaluator.next(setup, from, floor, budget)
    }

    fn fitness(draft: &Draft) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        let mut setup = draft.setup.clone();
        setup.gates.sort_by_key(|gate| (gate.side as u8, gate.at));
        Puzzle::try_from(setup).expect("every draft was validated")
    }

    /// Removes the plain gates whose loss changes neither the depth nor any check.
    fn finish(
        &mut self,
        draft: &Draft,
        _: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        let mut tidy = draft.clone();
        for number in (0..draft.setup.gates.len()).rev() {
            let mut setup = tidy.setup.clone();
            let gate = setup.gates.remove(number);
            let is_plain = gate.key.is_none() && gate.timer.is_none() && !gate.is_cycling();
            if is_plain
                && is_acceptable(&setup, &self.evaluator.settings)
                && let Some(next) = self.evaluator.next(setup, &tidy, i64::MIN, budget)
                && (next.fitness.ready, next.fitness.depth) == (true, draft.fitness.depth)
            {
                tidy = next;
            }
        }
        Ok(self.puzzle(&tidy))
    }
}
