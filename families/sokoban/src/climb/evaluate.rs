//! Maps a room, chooses its start, walls up its spare floor and scores it.

use levelmill_family::search::Fitness;
use levelmill_kit::{budget::Budget, rng::Rng};

use super::{Draft, RoomClimber, looks::Looks, mutate::one_of, target::DOUBLING};
use crate::{
    checks,
    core::{Cells, Room, Setup},
    metrics::{FLOOR, Measures},
};

/// What a box that need not move takes off the score.
const IDLE_PENALTY: i64 = DOUBLING / 3;
/// How many layers above the farthest are looked through for a good start.
const LAYERS_SEEN: u32 = 6;
const PER_PUSH_TO_A_GOOD_START: u32 = 200;
const START_LUCK: u32 = 1_000;
/// Walling up spare floor seldom adds more than this to a score.
const TIDYING_GAIN: i64 = 300;

/// A room that has just been mapped, and the number of its start in the map.
pub(super) type Mapped<C> = (Setup<C>, usize);

impl<C: Cells> RoomClimber<C> {
    /// Maps a room, and takes the best of its farthest states for the start. Under a template, any
    /// state will do that keeps to it and is not too deep.
    pub(super) fn map_room(
        &mut self,
        room: Room<C>,
        most: u64,
        budget: &mut Budget,
    ) -> Option<Mapped<C>> {
        let (most, depths) = (most.min(self.target.states.max) as usize, self.target.depths);
        let is_drawn = self.settings.drawn.is_some();
        let deepest = depths.max.saturating_add(self.target.overshoot());
        let most_states = |depth| if u64::from(depth) > deepest && !is_drawn { 0 } else { most };
        if !self.map.explore(room, &most_states, budget) {
            return None;
        }
        let (map, states) = (&self.map, self.map.states());
        let mut starts = map.layer(map.deepest());
        let allows = |state: &usize| self.frame.allows_start(room.goals, states[*state]);
        if is_drawn {
            let within = 0..map.layer(u64::from(map.deepest()).min(depths.max) as u32).end;
            let depth = map.depth_of(within.rev().find(allows)?);
            let least = if self.target.hunt { depth } else { depth.min(depths.min as u32) };
            starts = map.layer(least).start..map.layer(depth).end;
            budget.charge(starts.len() as u64 * C::TICKS / 4);
        }
        let rank = |&state: &usize| {
            let blemishes = self.looks.map_or(0, |_| Looks::of_start(room.floor, states[state]));
            let luck = if is_drawn {
                Rng::new(self.start_seed ^ state as u64).below(START_LUCK)
            } else {
                0
            };
            (blemishes + luck, (states[state].boxes & room.goals).count())
        };
        let start = starts.filter(allows).min_by_key(rank)?;
        let player = self.player_or(states[start].region.only_first());
        Some((Setup { room, boxes: states[start].boxes, player }, start))
    }

    /// The template's player, if it has one.
    pub(super) fn player_or(&self, cell: C) -> C {
        Some(self.frame.drawn.player).filter(|drawn| !drawn.is_empty()).unwrap_or(cell)
    }

    fn trace(&mut self, start: usize, budget: &mut Budget) {
        self.map.index();
        self.solutions.trace(&self.map, start, budget);
    }

    /// Walls up the floor that the room just mapped can do without. That may leave another state
    /// farthest, so it repeats until nothing changes. It leaves the solutions traced.
    pub(super) fn tidy(
        &mut self,
        (mut setup, mut start): Mapped<C>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Mapped<C>> {
        loop {
            self.trace(start, budget);
            setup.player = self.player_or(self.solutions.first_stance());
            let mut spare = checks::spare_floor(&mut self.solutions, setup, &self.frame, budget);
            let mut room = setup.room;
            while let Some(cells) = self.next_wall(room, spare, rng, budget) {
                spare = spare & !cells;
                if self.solutions.keeps_to(room.floor ^ cells, setup.player, budget) {
                    room.floor = room.floor ^ cells;
                }
            }
            if room == setup.room {
                return Some((setup, start));
            }
            (setup, start) = self.map_room(self.frame.fit(room, room)?, u64::MAX, budget)?;
        }
    }

    /// The spare cell to wall up next, with its twin. The chapter's allowance goes to the cells that
    /// square the room off.
    fn next_wall(&self, room: Room<C>, spare: C, rng: &mut Rng, budget: &mut Budget) -> Option<C> {
        let is_surplus = spare.count() > self.settings.spare_floor;
        let Some(looks) = self.looks else {
            return is_surplus.then(|| self.frame.with_twins(one_of(spare, rng)));
        };
        budget.charge(u64::from(spare.count()) * C::TICKS / 3);
        let walls = spare.each().map(|cell| self.frame.with_twins(cell));
        let judged =
            walls.map(|cells| (looks.of_room(Room { floor: room.floor ^ cells, ..room }), cells));
        let (blemishes, cells) = judged.min_by_key(|&(blemishes, _)| blemishes)?;
        (is_surplus || blemishes < looks.of_room(room)).then_some(cells)
    }

    /// Scores a room of up to `most` states. One that a slot could take is tidied first.
    pub(super) fn evaluate(
        &mut self,
        room: Room<C>,
        most: u64,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<C>> {
        let mapped = self.map_room(room, most, budget)?;
        let unmoved = self.map.states().iter().fold(room.goals, |cells, state| cells & state.boxes);
        let floor = floor.saturating_sub(if self.is_polishing { TIDYING_GAIN } else { 0 });
        let asks_for_floor = self.target.least(FLOOR) > 0;
        let mut draft = self.score(mapped, unmoved, false, budget);
        // Looks can only lose by the solutions, so most rooms are spared their tracing.
        let is_hopeless =
            draft.fitness.score < floor && !self.target.needs_stats && !asks_for_floor;
        if self.needs_stats() {
            if is_hopeless && (self.is_polishing || !self.is_deep_enough(&draft)) {
                return None;
            }
            self.trace(mapped.1, budget);
            draft = self.score(mapped, unmoved, true, budget);
        }
        // Looks, and floor that a chapter asks for, count only once the spare floor has gone.
        let is_judged = match self.is_polishing {
            true => draft.fitness.score >= floor,
            false => draft.fitness.ready && self.is_deep_enough(&draft),
        };
        if is_judged || asks_for_floor {
            let tidied = self.tidy(mapped, rng, budget)?;
            let idle = checks::idle_boxes(&mut self.solutions, tidied.0, budget);
            return Some(self.score(tidied, idle, self.needs_stats(), budget));
        }
        (!self.is_polishing).then_some(draft)
    }

    fn needs_stats(&self) -> bool {
        self.target.needs_stats || self.looks.is_some_and(|looks| looks.shapes_solutions)
    }

    pub(super) fn is_deep_enough(&self, draft: &Draft<C>) -> bool {
        !self.target.hunt && u64::from(draft.fitness.depth) >= self.target.depths.min
    }

    fn score(
        &self,
        (setup, start): Mapped<C>,
        idle: C,
        is_traced: bool,
        budget: &mut Budget,
    ) -> Draft<C> {
        let (depth, states) = (self.map.depth_of(start), self.map.states().len() as u32);
        let stats = if is_traced { self.solutions.stats(budget) } else { Default::default() };
        let measures = Measures {
            states: Some(states.into()),
            box_lines: stats.box_lines,
            box_changes: stats.box_changes,
            boxes: setup.boxes.count(),
            floor: setup.room.floor.count(),
        };
        let (score, within) = self.target.score(depth, &measures);
        let idle = idle.count().saturating_sub(self.settings.idle_boxes);
        let blemishes = self.looks.map_or(0, |looks| {
            budget.charge(C::TICKS);
            looks.of_room(setup.room)
                + if is_traced {
                    looks.of_solutions(self.target.depths.min.min(depth.into()), &stats)
                } else {
                    0
                }
                + self.start_blemishes(setup.room.floor, start)
        });
        let score = score - i64::from(idle) * IDLE_PENALTY - i64::from(blemishes);
        let fitness = Fitness { depth, score, ready: within && idle == 0 };
        Draft { setup, states, fitness, blemishes }
    }

    /// The pushes that it takes to get to a better start count too, which gives the climb a slope.
    fn start_blemishes(&self, floor: C, start: usize) -> u32 {
        let of = |state: usize| Looks::of_start(floor, self.map.states()[state]);
        let (own, depth) = (of(start), self.map.depth_of(start));
        let is_better =
            |&back: &u32| self.map.layer(depth - back).take(32).any(|it| of(it) < own / 2);
        let seen = if own == 0 { 0 } else { LAYERS_SEEN.min(depth) };
        own + (1..=seen).find(is_better).unwrap_or(seen) * PER_PUSH_TO_A_GOOD_START
    }
}
