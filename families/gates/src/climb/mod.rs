//! Lays out, mutates and tidies boards for the shared climb.

mod effort;
mod evaluator;
mod lay_out;
mod looks;
mod mutate;
mod parts;

use levelmill_family::{
    chapter::ChapterConfig,
    search::{self, AnnealingSchedule, Climber, Fitness, Polisher, SearchContext},
};
use levelmill_kit::{budget::Budget, range::Range, rng::Rng, verdict::Verdict};

pub use self::effort::typical_effort;
use self::{
    evaluator::{Draft, Evaluator, MOVE},
    looks::Looks,
};
use crate::{
    Gates,
    checks::meets_settings,
    core::Board,
    mechanic::Mechanic,
    puzzle::{Puzzle, Setup, validate},
    settings::{Resolved, Settings, most_bricks},
};

/// The places tried for each lock, ice, generator or clock of a first board.
const MECHANIC_TRIES: u32 = 12;
/// Copying, changing and validating a board.
const MUTATION_TICKS: u64 = 50;
/// The ticks without a gain that end a climb, for each squared move of the depth that it aims at.
const PATIENCE: u64 = 1_200;

pub fn search(context: &mut SearchContext<'_, Gates>) {
    let mut climber = GatesClimber {
        config: context.config,
        evaluator: Evaluator::new(context.config, context.depths()),
        hunt: context.goal.hunt,
    };
    search::climb_and_polish(context, &mut climber, context.config.settings.polish);
}

struct GatesClimber<'a> {
    config: &'a ChapterConfig<Settings>,
    evaluator: Evaluator,
    hunt: bool,
}

/// Legal, as the chapter asks, and without what would look like a mistake: a wall in front of a
/// gate, floor that is cut off, or a gate of a colour that no brick has. A template may have the
/// first two.
fn is_acceptable(setup: &Setup, settings: &Resolved) -> bool {
    let is_used = |colour| setup.all_bricks().any(|brick| brick.colour == colour);
    let blocked = |setup: &Setup| parts::gate_fronts(setup) & setup.wall_cells();
    let is_whole = |setup: &Setup| (setup.area().cells() & !setup.wall_cells()).is_connected();
    let drawn = settings.template.as_ref().map(|template| &template.setup);
    validate::defects(setup, &validate::Numbers).is_empty()
        && meets_settings(setup, settings).is_ok()
        && blocked(setup) == drawn.map(blocked).unwrap_or_default()
        && (is_whole(setup) || drawn.is_some_and(|drawn| !is_whole(drawn)))
        && setup.gates.iter().all(|gate| gate.colours.iter().copied().all(is_used))
}

impl GatesClimber<'_> {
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

impl Climber<Gates> for GatesClimber<'_> {
    type Draft = Draft;

    fn schedule(&mut self, _: bool, rng: &mut Rng) -> AnnealingSchedule {
        let depth = if self.hunt { 80 } else { self.evaluator.depths.min.clamp(10, 100) };
        let temperature = rng.between(MOVE as u32 * 3 / 20, MOVE as u32 * 9 / 20);
        AnnealingSchedule { temperature, patience: PATIENCE * depth * depth }
    }

    fn overshoot(&self) -> u64 {
        3
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let Evaluator { ref settings, depths, looks, .. } = self.evaluator;
        let queued = settings.fewest_bricks() - settings.bricks.min;
        let most = settings.bricks.max.min(most_bricks(depths).saturating_sub(queued));
        let bricks = Range::new(settings.bricks.min, most).draw(rng);
        let walls = looks.map_or(settings.walls, |looks| looks.walls);
        let mut settings = settings.clone();
        // A climb seldom gets from the smallest bricks to a crowded board.
        if looks.is_some() && settings.shapes.len() > 2 && rng.chance(7, 8) {
            settings.shapes.remove(0);
        }
        let mut setup = lay_out::plain(&settings, bricks, walls, depths.max as u32, rng, budget)?;
        for kind in Mechanic::ALL {
            for _ in kind.count(&setup) as u32..self.evaluator.settings.count(kind).draw(rng) {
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
        mutate::mutate(&mut setup, &self.evaluator.settings, self.evaluator.looks.is_some(), rng)?;
        // The number of colours stays fixed, or the climb would drift to the fewest.
        let is_new = setup != from.setup && setup.colour_count() == from.setup.colour_count();
        (is_new && is_acceptable(&setup, &self.evaluator.settings)).then_some(())?;
        if let Some(looks) = self.evaluator.looks {
            // Looks cost far less to judge than a search does, and the rest seldom makes up for them.
            let worse = i64::from(looks.of_board(&setup)) - i64::from(looks.of_board(&from.setup));
            let margin = if self.evaluator.is_polishing { 300 } else { 500 };
            (from.fitness.score - worse - margin >= floor).then_some(())?;
        }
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

impl Polisher<Gates> for GatesClimber<'_> {
    const IS_SURE: bool = true;

    fn good_enough(&self) -> u32 {
        looks::PER_BARE_CELL
    }

    fn mind_looks(&mut self, minds: bool) {
        let Evaluator { settings, depths, looks, is_polishing, .. } = &mut self.evaluator;
        *is_polishing = false;
        *looks = minds.then(|| Looks::of(self.config, settings, depths.min));
    }

    fn take_up(
        &mut self,
        puzzle: &Puzzle,
        depths: Range,
        _: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Draft, AnnealingSchedule)> {
        self.evaluator.depths = depths;
        self.mind_looks(true);
        let patience = 2 * PATIENCE * depths.min.clamp(10, 100).pow(2);
        let schedule = AnnealingSchedule { temperature: MOVE as u32 / 2, patience };
        Some((self.evaluator.taken_up(Setup::clone(puzzle), budget)?, schedule))
    }

    fn blemishes(draft: &Draft) -> u32 {
        draft.blemishes
    }
}
