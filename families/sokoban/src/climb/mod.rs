//! The climb on walls and goals. A room's start is always a state farthest from solved.

mod effort;
mod mutate;
mod sample;
mod stages;
mod target;

use levelmill_family::search::{self, AnnealingSchedule, Climber, Fitness, SearchContext};
use levelmill_kit::{
    budget::{Budget, TICKS_PER_EFFORT},
    rng::Rng,
};
use rustc_hash::FxHashMap;

pub use self::effort::typical_effort;
use self::{
    mutate::{Interior, connected, one_of},
    sample::Sampler,
    target::{DOUBLING, Target},
};
use crate::{
    Sokoban,
    checks::{self, EVERY_BOX_MOVES, NO_USELESS_FLOOR},
    core::{Cells, Map, Narrow, Room, Setup, SolutionGraph, Wide},
    metrics::{FLOOR, Measures},
    puzzle::Puzzle,
    settings::Settings,
};

/// What a box that need not move takes off the score.
const IDLE_PENALTY: i64 = DOUBLING / 3;
/// A step that loses a fortieth of the depth is taken half of the time.
const TEMPERATURE: u32 = 600;
const MUTATION_TICKS: u64 = 20;
const LAYOUT_TICKS: u64 = 150;
/// How many rooms are remembered, so that a climb does not map one twice.
const REMEMBERED: usize = 1 << 13;

pub fn search(context: &mut SearchContext<'_, Sokoban>) {
    if context.config.settings.inside().iter().all(|&side| side <= Narrow::SIDE) {
        let mut climber = RoomClimber::<Narrow>::new(context);
        search::climb(context, &mut climber);
    } else {
        let mut climber = RoomClimber::<Wide>::new(context);
        search::climb(context, &mut climber);
    }
}

#[derive(Clone, Copy)]
struct Draft<C> {
    setup: Setup<C>,
    states: u32,
    fitness: Fitness,
}

struct RoomClimber<C> {
    settings: Settings,
    target: Target,
    interior: Interior<C>,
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
            interior: Interior::new(settings.inside()),
            settings,
            patience: typical_effort(context.config, context.goal) * TICKS_PER_EFFORT,
            map: Map::default(),
            solutions: SolutionGraph::default(),
            sampler: Sampler::default(),
            known: FxHashMap::default(),
        }
    }

    /// Maps a room, and takes its farthest state with the fewest boxes on goals for the start.
    fn map_room(
        &mut self,
        room: Room<C>,
        most: u64,
        budget: &mut Budget,
    ) -> Option<(Setup<C>, usize)> {
        let (most, deepest) = (most.min(self.target.states.max) as usize, self.target.depths.max);
        let most_states = |depth| if u64::from(depth) > deepest { 0 } else { most };
        if !self.map.explore(room, &most_states, budget) {
            return None;
        }
        let (states, farthest) = (self.map.states(), self.map.layer(self.map.deepest()));
        let start = farthest.min_by_key(|&state| (states[state].boxes & room.goals).count())?;
        let (boxes, player) = (states[start].boxes, states[start].region.only_first());
        Some((Setup { room, boxes, player }, start))
    }

    fn trace(&mut self, start: usize, budget: &mut Budget) {
        self.map.index();
        self.solutions.trace(&self.map, start, budget);
    }

    /// Walls up the floor that the room just mapped can do without. That may leave another state
    /// farthest, so it repeats until nothing changes. It leaves the solutions traced.
    fn tidy(
        &mut self,
        (mut setup, mut start): (Setup<C>, usize),
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Setup<C>> {
        loop {
            self.trace(start, budget);
            setup.player = self.solutions.first_stance();
            let mut spare = checks::spare_floor(&mut self.solutions, setup, budget);
            let Room { mut floor, goals } = setup.room;
            if spare.count() <= self.settings.spare_floor {
                return Some(setup);
            }
            while spare.count() > self.settings.spare_floor {
                let cell = one_of(spare, rng);
                spare = spare ^ cell;
                if self.solutions.keeps_to(floor ^ cell, setup.player, budget) {
                    floor = floor ^ cell;
                }
            }
            (setup, start) = self.map_room(connected(Room { floor, goals })?, u64::MAX, budget)?;
        }
    }

    /// Scores a room of up to `most` states. One that a slot could take is tidied first.
    fn evaluate(
        &mut self,
        room: Room<C>,
        most: u64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<C>> {
        let (mut setup, start) = self.map_room(room, most, budget)?;
        if self.target.needs_stats {
            self.trace(start, budget);
        }
        let unmoved = self.map.states().iter().fold(room.goals, |cells, state| cells & state.boxes);
        let mut draft = self.score(setup, unmoved, budget);
        // Floor that a chapter asks for counts only once it is known to be of use.
        if (draft.fitness.ready && self.is_deep_enough(&draft)) || self.target.least(FLOOR) > 0 {
            setup = self.tidy((setup, start), rng, budget)?;
            let idle = checks::idle_boxes(&mut self.solutions, setup, budget);
            draft = self.score(setup, idle, budget);
        }
        Some(draft)
    }

    fn is_deep_enough(&self, draft: &Draft<C>) -> bool {
        !self.target.hunt && u64::from(draft.fitness.depth) >= self.target.depths.min
    }

    fn score(&self, setup: Setup<C>, idle: C, budget: &mut Budget) -> Draft<C> {
        let (depth, states) = (self.map.deepest(), self.map.states().len() as u32);
        let stats =
            if self.target.needs_stats { self.solutions.stats(budget) } else { Default::default() };
        let measures = Measures {
            states: Some(states.into()),
            box_lines: stats.box_lines,
            box_changes: stats.box_changes,
            boxes: setup.boxes.count(),
            floor: setup.room.floor.count(),
        };
        let (score, within) = self.target.score(depth, &measures);
        let idle = idle.count().saturating_sub(self.settings.idle_boxes);
        let score = score - i64::from(idle) * IDLE_PENALTY;
        Draft { setup, states, fitness: Fitness { depth, score, ready: within && idle == 0 } }
    }
}

impl<C: Cells> Climber<Sokoban> for RoomClimber<C> {
    type Draft = Draft<C>;

    fn schedule(&mut self, _resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        self.known.clear();
        let temperature = rng.between(TEMPERATURE / 2, TEMPERATURE * 5 / 4);
        AnnealingSchedule { temperature, patience: self.patience }
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft<C>> {
        budget.charge(LAYOUT_TICKS * C::TICKS / Narrow::TICKS);
        let (boxes, cells) = (self.target.boxes.draw(rng), self.interior.cells.count());
        let asked = self.target.least(FLOOR).min(cells.into()) as u32;
        let floor = (2 * boxes + rng.between(3, 7 + cells / 8)).max(asked / 2).min(cells);
        let room = self.interior.lay_out(floor, boxes.min(2), rng)?;
        let draft = self.evaluate(room, 500 * u64::from(boxes), rng, budget)?;
        self.add_boxes(draft, boxes, rng, budget)
    }

    fn adopt(&mut self, puzzle: &Puzzle, rng: &mut Rng, budget: &mut Budget) -> Option<Draft<C>> {
        let mut room = connected(Setup::<C>::of(puzzle)?.room)?;
        let boxes = room.goals.count();
        if room.floor.meets(!self.interior.cells) || !self.target.boxes.contains(boxes.into()) {
            return None;
        }
        // With a goal or two taken away, the climb can leave a local optimum.
        let dropped = [0, 0, 1, 1, 2][rng.index(5)];
        for _ in 0..boxes.saturating_sub(2).min(dropped) {
            room.goals = room.goals ^ one_of(room.goals, rng);
        }
        let draft = self.evaluate(room, u64::MAX, rng, budget)?;
        self.add_boxes(draft, boxes, rng, budget)
    }

    fn step(
        &mut self,
        from: &Draft<C>,
        _floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<C>> {
        budget.charge(MUTATION_TICKS * C::TICKS / Narrow::TICKS);
        let room = self.interior.mutate(from.setup.room, rng)?;
        if let Some(&draft) = self.known.get(&room) {
            return draft;
        }
        if !self.is_deep_enough(from)
            && !self.sampler.is_promising(from.setup.room, room, from.states, rng, budget)
        {
            return None;
        }
        let draft = self.evaluate(room, 2 * u64::from(from.states) + 200, rng, budget);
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
        draft.setup.puzzle(self.settings.size)
    }

    fn finish(
        &mut self,
        draft: &Draft<C>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        let mapped = self.map_room(draft.setup.room, u64::MAX, budget);
        let setup =
            mapped.and_then(|mapped| self.tidy(mapped, rng, budget)).ok_or(NO_USELESS_FLOOR)?;
        if checks::idle_boxes(&mut self.solutions, setup, budget).count() > self.settings.idle_boxes
        {
            return Err(EVERY_BOX_MOVES);
        }
        // A player who starts behind the right box gives the first push away.
        let region = setup.player.flood(setup.room.floor & !setup.boxes);
        let moved = Setup { player: one_of(region, rng), ..setup };
        let spare = checks::spare_floor(&mut self.solutions, moved, budget).count();
        Ok(if spare <= self.settings.spare_floor { moved } else { setup }
            .puzzle(self.settings.size))
    }
}
