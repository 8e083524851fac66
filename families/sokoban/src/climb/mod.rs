//! The climb on walls and goals. A room's start is always a state farthest from solved.

mod effort;
mod evaluate;
mod looks;
mod mutate;
mod sample;
mod stages;
mod target;

use levelmill_family::search::{
    self, AnnealingSchedule, Climber, Fitness, Polisher, SearchContext,
};
use levelmill_kit::{
    budget::{Budget, TICKS_PER_EFFORT},
    range::Range,
    rng::Rng,
};
use rustc_hash::FxHashMap;

pub use self::effort::typical_effort;
use self::{
    looks::{Looks, is_gathered},
    mutate::one_of,
    sample::Sampler,
    target::Target,
};
use crate::{
    Sokoban,
    checks::{self, EVERY_BOX_MOVES, NO_USELESS_FLOOR},
    core::{Cells, Map, Narrow, Room, Setup, SolutionGraph, Wide},
    frame::{Frame, ORIGIN},
    metrics::FLOOR,
    puzzle::Puzzle,
    settings::Settings,
};

/// A step that loses a fortieth of the depth is taken half of the time.
const TEMPERATURE: u32 = 600;
/// Polishing ends after the work of about this many maps without a gain.
const POLISHING_MAPS: u64 = 90;
/// About the blemishes of a typical room after a long polish.
const GOOD_ENOUGH: u32 = 3_800;
const MUTATION_TICKS: u64 = 20;
const LAYOUT_TICKS: u64 = 150;
/// How many rooms are remembered, so that a climb does not map one twice.
const REMEMBERED: usize = 1 << 13;

pub fn search(context: &mut SearchContext<'_, Sokoban>) {
    if context.config.settings.inside().iter().all(|&side| side <= Narrow::SIDE) {
        search_with::<Narrow>(context);
    } else {
        search_with::<Wide>(context);
    }
}

fn search_with<C: Cells>(context: &mut SearchContext<'_, Sokoban>) {
    let mut climber = RoomClimber::<C>::new(context);
    search::climb_and_polish(context, &mut climber, context.config.settings.polish);
}

#[derive(Clone, Copy)]
struct Draft<C> {
    setup: Setup<C>,
    states: u32,
    fitness: Fitness,
    blemishes: u32,
}

struct RoomClimber<C> {
    settings: Settings,
    target: Target,
    frame: Frame<C>,
    /// Set in a restart that minds them, and while polishing.
    looks: Option<Looks>,
    is_polishing: bool,
    /// Picks among the starts under a template, which may have only one room to give.
    start_seed: u64,
    patience: u64,
    sampler: Sampler<C>,
    map: Map<C>,
    solutions: SolutionGraph<C>,
    known: FxHashMap<Room<C>, Option<Draft<C>>>,
}

impl<C: Cells> RoomClimber<C> {
    fn new(context: &SearchContext<'_, Sokoban>) -> Self {
        let settings = context.config.settings.clone();
        Self {
            target: Target::of(context),
            frame: Frame::of(&settings),
            looks: None,
            is_polishing: false,
            start_seed: 0,
            settings,
            patience: effort::plain_effort(context.config, context.goal) * TICKS_PER_EFFORT,
            map: Map::default(),
            solutions: SolutionGraph::default(),
            sampler: Sampler::default(),
            known: FxHashMap::default(),
        }
    }

    /// Rooms that are remembered were scored by the looks before.
    fn gather_goals(&mut self, gathers_goals: bool) {
        if let Some(looks) = &mut self.looks {
            self.known.clear();
            looks.gathers_goals = gathers_goals;
        }
    }

    /// The room of a puzzle, if the chapter could have made it.
    fn room_of(&self, puzzle: &Puzzle) -> Option<Room<C>> {
        let room = Setup::<C>::placed(puzzle, ORIGIN)?.room;
        let is_ours = !room.floor.meets(!self.frame.cells)
            && !self.frame.drawn.room.goals.meets(!room.goals)
            && self.target.boxes.contains(room.goals.count().into());
        self.frame.fit(room, room).filter(|_| is_ours)
    }
}

impl<C: Cells> Climber<Sokoban> for RoomClimber<C> {
    type Draft = Draft<C>;

    fn schedule(&mut self, _resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        // Looks are lost at a heat that depth would stand, and are easier to find anew than to mend.
        let (heat, patience) = if self.looks.is_some() { (50, 60) } else { (100, 100) };
        let temperature = rng.between(TEMPERATURE / 2, TEMPERATURE * 5 / 4) * heat / 100;
        AnnealingSchedule { temperature, patience: self.patience * patience / 100 }
    }

    fn overshoot(&self) -> u64 {
        self.target.overshoot()
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft<C>> {
        self.gather_goals(rng.chance(3, 5));
        self.start_seed = rng.word();
        budget.charge(LAYOUT_TICKS * C::TICKS / Narrow::TICKS);
        let (boxes, cells) = (self.target.boxes.draw(rng), self.frame.cells.count());
        let asked = self.target.least(FLOOR).min(cells.into()) as u32;
        let floor = (2 * boxes + rng.between(3, 7 + cells / 8)).max(asked / 2).min(cells);
        let room = self.frame.lay_out(floor, boxes.min(2), rng)?;
        // A template or a symmetry may need a larger room than the search would begin with.
        let needed = if self.settings.is_anchored() { room.floor.count().pow(2) } else { 0 };
        let draft = self.evaluate(room, needed.max(500 * boxes).into(), i64::MIN, rng, budget)?;
        self.add_boxes(draft, boxes, rng, budget)
    }

    fn adopt(&mut self, puzzle: &Puzzle, rng: &mut Rng, budget: &mut Budget) -> Option<Draft<C>> {
        let mut room = self.room_of(puzzle)?;
        let boxes = room.goals.count();
        self.gather_goals(is_gathered(room.goals));
        // With a goal or two taken away, the climb can leave a local optimum.
        let dropped = [0, 0, 1, 1, 2][rng.index(5)];
        for _ in 0..boxes.saturating_sub(2).min(dropped) {
            room.goals = room.goals ^ one_of(room.goals, rng);
        }
        let draft = self.evaluate(room, u64::MAX, i64::MIN, rng, budget)?;
        self.add_boxes(draft, boxes, rng, budget)
    }

    fn step(
        &mut self,
        from: &Draft<C>,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<C>> {
        budget.charge(MUTATION_TICKS * C::TICKS / Narrow::TICKS);
        let room = self.frame.mutate(from.setup.room, rng)?;
        if let Some(&draft) = self.known.get(&room) {
            return draft;
        }
        if let Some(looks) = self.looks {
            budget.charge(C::TICKS / 2);
            // Looks cost far less to judge than a map does, and the rest seldom makes up for them.
            let worse = i64::from(looks.of_room(room)) - i64::from(looks.of_room(from.setup.room));
            let margin = if self.is_polishing { 0 } else { 300 };
            if from.fitness.score - worse - margin < floor {
                return None;
            }
        }
        if (!self.is_deep_enough(from) || self.is_polishing)
            && !self.sampler.is_promising(
                from.setup.room,
                room,
                from.states,
                self.looks.is_some(),
                rng,
                budget,
            )
        {
            return None;
        }
        let draft = self.evaluate(room, u64::from(from.states) * 5 / 2 + 200, floor, rng, budget);
        if self.known.len() >= REMEMBERED {
            self.known.clear();
        }
        self.known.insert(room, draft);
        draft
    }

    fn fitness(draft: &Draft<C>) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft<C>) -> Puzzle {
        draft.setup.puzzle(&self.settings)
    }

    fn finish(
        &mut self,
        draft: &Draft<C>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        let mapped = self.map_room(draft.setup.room, u64::MAX, budget);
        let (setup, _) =
            mapped.and_then(|mapped| self.tidy(mapped, rng, budget)).ok_or(NO_USELESS_FLOOR)?;
        if checks::idle_boxes(&mut self.solutions, setup, budget).count() > self.settings.idle_boxes
        {
            return Err(EVERY_BOX_MOVES);
        }
        // A player who starts behind the right box gives the first push away.
        let region = setup.player.flood(setup.room.floor & !setup.boxes);
        let moved = Setup { player: self.player_or(one_of(region, rng)), ..setup };
        let spare = checks::spare_floor(&mut self.solutions, moved, &self.frame, budget).count();
        // A dead end without the player in it is a stub.
        let leaves_a_stub =
            self.looks.is_some() && (setup.player.grown() & setup.room.floor).count() == 2;
        let may_move = spare <= self.settings.spare_floor && !leaves_a_stub;
        Ok(if may_move { moved } else { setup }.puzzle(&self.settings))
    }
}

impl<C: Cells> Polisher<Sokoban> for RoomClimber<C> {
    const IS_SURE: bool = true;

    fn good_enough(&self) -> u32 {
        GOOD_ENOUGH
    }

    fn mind_looks(&mut self, minds: bool) {
        if std::mem::take(&mut self.is_polishing) || minds != self.looks.is_some() {
            self.known.clear();
        }
        self.looks = minds.then_some(Looks {
            gathers_goals: false,
            shapes_solutions: self.target.leaves_solutions_free,
        });
    }

    fn take_up(
        &mut self,
        puzzle: &Puzzle,
        depths: Range,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Draft<C>, AnnealingSchedule)> {
        let room = self.room_of(puzzle)?;
        self.mind_looks(true);
        self.gather_goals(is_gathered(room.goals));
        (self.target.depths.min, self.target.hunt, self.is_polishing) = (depths.min, false, true);
        let draft = self.evaluate(room, u64::MAX, i64::MIN, rng, budget)?;
        let patience = POLISHING_MAPS * (u64::from(draft.states) + 100) * C::TICKS;
        Some((draft, AnnealingSchedule { temperature: TEMPERATURE / 2, patience }))
    }

    fn blemishes(draft: &Draft<C>) -> u32 {
        draft.blemishes
    }
}
