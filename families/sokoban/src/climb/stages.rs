//! Climbing with few boxes first.
//!
//! A room that is deep for two boxes is a good room for three, and each box fewer makes a step
//! several times cheaper. So the walls are shaped while that is cheap, and goals come one by one.

use levelmill_family::search::Climber;
use levelmill_kit::{budget::Budget, rng::Rng};

use super::{Draft, RoomClimber, TEMPERATURE};
use crate::core::{Cells, Room};

/// How many times larger a map may grow with one more box.
const GROWTH: u64 = 12;

impl<C: Cells> RoomClimber<C> {
    /// Climbs and adds a goal in turn, until the draft has all its boxes.
    pub(super) fn add_boxes(
        &mut self,
        mut draft: Draft<C>,
        boxes: u32,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<C>> {
        for present in draft.setup.boxes.count()..boxes {
            let ticks = budget.ticks_left().min(self.patience) / u64::from(boxes - present + 1);
            // A slot's stage ends a little beyond its share of the depth. A hunt's runs out its ticks.
            let share = self.target.depths.min
                * u64::from(10 * present + if present == 2 { 8 } else { 5 })
                / u64::from(10 * boxes);
            let enough = if self.target.hunt { u64::MAX } else { share };
            draft = self.anneal(draft, ticks, enough, rng, budget);
            draft = self.add_goal(draft, rng, budget)?;
        }
        Some(draft)
    }

    /// The best draft within so many ticks, or the first that is deep enough.
    fn anneal(
        &mut self,
        start: Draft<C>,
        ticks: u64,
        enough: u64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Draft<C> {
        let (mut current, mut best, end) = (start, start, budget.ticks() + ticks);
        while budget.ticks() < end && !budget.is_spent() && u64::from(best.fitness.depth) < enough {
            let floor = current.fitness.score - rng.decay(TEMPERATURE * 5 / 6);
            let next = self.step(&current, floor, rng, budget);
            current = next.filter(|next| next.fitness.score >= floor).unwrap_or(current);
            if current.fitness.score > best.fitness.score {
                best = current;
            }
        }
        best
    }

    /// Tries a new goal on each cell, near the others first. A slot takes the first that adds as
    /// much depth as the others have each, and a hunt the best that it has time for.
    fn add_goal(
        &mut self,
        draft: Draft<C>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<C>> {
        let room @ Room { floor, goals } = draft.setup.room;
        // The search cannot shrink a template's floor.
        let growth = GROWTH.max(self.frame.drawn.room.floor.count().into());
        let (most, places) = (growth * u64::from(draft.states) + 200, self.frame.goal_places(room));
        let near = goals.grown().grown();
        let in_step = draft.fitness.depth * (goals.count() + 1) / goals.count();
        let enough =
            if self.target.hunt { u64::MAX } else { self.target.depths.min.min(in_step.into()) };
        let (mut best, end) =
            (None::<Draft<C>>, budget.ticks() + budget.ticks_left().min(self.patience) / 4);
        for goal in (places & near).each().chain((places & !near).each()) {
            let room = self.frame.fit(room, Room { floor, goals: goals | goal })?;
            let floor = best.map_or(i64::MIN, |best| best.fitness.score);
            let next = self.evaluate(room, most, floor, rng, budget);
            best = best.into_iter().chain(next).max_by_key(|draft| draft.fitness.score);
            // A goal beside the others is worth looking for.
            let is_rash = self.looks.is_some_and(|it| it.gathers_goals) && near.meets(goal);
            let will_do = |best: Draft<C>| {
                (u64::from(best.fitness.depth) >= enough && !is_rash) || budget.ticks() > end
            };
            if budget.is_spent() || best.is_some_and(will_do) {
                break;
            }
        }
        best
    }
}
