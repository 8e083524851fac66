//! Hill-climbing with restarts, for any family: equal steps are taken, slightly worse ones now
//! and then, and a climb that stalls gives way to a new one.

use levelmill_kit::{budget::Budget, rng::Rng};

use super::{Offer, SearchContext};
use crate::Family;

/// Charged for every step, so that a climb whose mutations all fail still ends.
const STEP_TICKS: u64 = 5;
/// How many of a hunt's earlier records are tried when its best fails a check.
const RECORDS_KEPT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fitness {
    pub depth: u32,
    /// What the climb raises: the depth on some scale, less any penalties.
    pub score: i64,
    /// False while the draft still lacks something that the chapter asks for.
    pub ready: bool,
}

/// How one restart climbs. Varying it between restarts spares the designer from tuning.
#[derive(Clone, Copy, Debug)]
pub struct AnnealingSchedule {
    /// A step that loses this much score is taken half of the time.
    pub temperature: u32,
    /// The ticks without a new best after which the climb restarts.
    pub patience: u64,
}

/// A family's side of the climb. It owns the scratch memory of its core.
pub trait Climber<F: Family> {
    /// A puzzle in the making, with its [`Fitness`] worked out.
    type Draft: Clone;

    /// Begins a restart; `resumed` if it goes on from a parent.
    fn schedule(&mut self, resumed: bool, rng: &mut Rng) -> AnnealingSchedule;

    /// A lower patience for a best draft of this depth, since a shallow one is cheap to find again.
    fn patience_at(&self, _depth: u32) -> u64 {
        u64::MAX
    }

    /// How far past the slot's depths a draft may be. Where depth comes in leaps, the way down to a
    /// slot is often shorter than the way up. The score has to lead back.
    fn overshoot(&self) -> u64 {
        0
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Self::Draft>;

    /// `None` if the puzzle breaks the chapter's settings.
    fn adopt(
        &mut self,
        puzzle: &F::Puzzle,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Self::Draft>;

    /// Mutates a draft. One that scores below `floor` is thrown away, so it may stop early.
    fn step(
        &mut self,
        from: &Self::Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Self::Draft>;

    /// The climb now stands on the draft that was last returned.
    fn moved_to(&mut self, _draft: &Self::Draft) {}

    fn fitness(draft: &Self::Draft) -> Fitness;

    /// The draft as it is, for a later unit to adopt.
    fn puzzle(&self, draft: &Self::Draft) -> F::Puzzle;

    /// The puzzle to offer, tidied if the family can do that, or the check that it would fail.
    fn finish(
        &mut self,
        draft: &Self::Draft,
        _draws: &mut Rng,
        _meter: &mut Budget,
    ) -> Result<F::Puzzle, &'static str> {
        Ok(self.puzzle(draft))
    }
}

pub fn climb<F: Family, C: Climber<F>>(context: &mut SearchContext<'_, F>, climber: &mut C) {
    while !context.is_over() {
        restart(context, climber);
    }
}

/// One climb, from the unit's parent or else from a new layout.
pub(super) fn restart<F: Family, C: Climber<F>>(
    context: &mut SearchContext<'_, F>,
    climber: &mut C,
) {
    context.budget.charge(STEP_TICKS);
    let parent = context.parent.take();
    let schedule = climber.schedule(parent.is_some(), &mut context.rng);
    let start = match parent {
        Some(puzzle) => (climber.adopt(&puzzle, &mut context.rng, &mut context.budget))
            .map(|draft| stray(context, climber, draft)),
        None => climber.lay_out(&mut context.rng, &mut context.budget),
    };
    if let Some(start) = start {
        let (records, shallower) = (Vec::new(), Vec::new());
        Restart { context, climber, schedule, miss: None, records, shallower }.run(start);
    }
}

fn stray<F: Family, C: Climber<F>>(
    context: &mut SearchContext<'_, F>,
    climber: &mut C,
    mut draft: C::Draft,
) -> C::Draft {
    if context.strays > 0 {
        climber.moved_to(&draft);
    }
    while context.strays > 0 && !context.budget.is_spent() {
        // Much below the parent, the way back up would lead to something else.
        let least = C::fitness(&draft).depth * 3 / 4;
        let next = propose(context, climber, &draft, i64::MIN / 2);
        if let Some(next) = next.filter(|next| C::fitness(next).depth >= least) {
            climber.moved_to(&next);
            (draft, context.strays) = (next, context.strays - 1);
        }
    }
    draft
}

/// One step, if it scores `floor` or more and is not too deep.
pub(super) fn propose<F: Family, C: Climber<F>>(
    context: &mut SearchContext<'_, F>,
    climber: &mut C,
    current: &C::Draft,
    floor: i64,
) -> Option<C::Draft> {
    context.budget.charge(STEP_TICKS);
    let next = climber.step(current, floor, &mut context.rng, &mut context.budget)?;
    (C::fitness(&next).score >= floor && !is_too_deep(context, climber, &next)).then_some(next)
}

fn is_too_deep<F: Family, C: Climber<F>>(
    context: &SearchContext<'_, F>,
    climber: &C,
    draft: &C::Draft,
) -> bool {
    u64::from(C::fitness(draft).depth) > context.depths().max.saturating_add(climber.overshoot())
}

/// The climb from one start.
struct Restart<'q, 'a, F: Family, C: Climber<F>> {
    context: &'q mut SearchContext<'a, F>,
    climber: &'q mut C,
    schedule: AnnealingSchedule,
    /// Once the depth is right and only metrics are off: how far. The climb then lowers that.
    miss: Option<u64>,
    /// In a hunt, the deepest drafts so far, in rising order.
    records: Vec<C::Draft>,
    /// The records before those.
    shallower: Vec<C::Draft>,
}

impl<F: Family, C: Climber<F>> Restart<'_, '_, F, C> {
    fn run(mut self, start: C::Draft) {
        if is_too_deep(self.context, self.climber, &start) {
            return;
        }
        self.climber.moved_to(&start);
        match self.arrive(&start) {
            Some(Offer::Taken) => return,
            Some(Offer::Missed(miss)) => self.miss = Some(miss),
            _ => {}
        }
        let (mut current, mut best) = (start.clone(), start);
        let mut last_gain = self.context.budget.ticks();
        while !self.context.is_over()
            && self.context.budget.ticks() - last_gain < self.patience(&best)
        {
            let Some(next) = self.propose(&current) else { continue };
            let gained = match (self.arrive(&next), self.miss) {
                (Some(Offer::Taken), _) => return,
                (Some(Offer::Missed(new)), old) if old.is_none_or(|old| new <= old) => {
                    self.miss = Some(new);
                    old != Some(new)
                }
                (_, Some(_)) => continue,
                (_, None) => C::fitness(&next).score > C::fitness(&best).score,
            };
            if gained {
                last_gain = self.context.budget.ticks();
            }
            if self.miss.is_some() || C::fitness(&next).score >= C::fitness(&best).score {
                best = next.clone();
            }
            self.climber.moved_to(&next);
            current = next;
        }
        self.leave(&best);
    }

    fn patience(&self, best: &C::Draft) -> u64 {
        self.schedule.patience.min(self.climber.patience_at(C::fitness(best).depth))
    }

    fn propose(&mut self, current: &C::Draft) -> Option<C::Draft> {
        let floor = match self.miss {
            Some(_) => i64::MIN / 2,
            None => C::fitness(current).score - self.context.rng.decay(self.schedule.temperature),
        };
        propose(self.context, self.climber, current, floor)
    }

    /// Offers a draft that a slot could take. A hunt only notes it, since checks are slow.
    fn arrive(&mut self, draft: &C::Draft) -> Option<Offer> {
        let fitness = C::fitness(draft);
        if u64::from(fitness.depth) > self.context.depths().max {
            return None;
        }
        self.context.reached(fitness.depth);
        if !fitness.ready || u64::from(fitness.depth) < self.context.least_useful_depth() {
            return None;
        }
        if !self.context.goal.hunt {
            return Some(self.offer(draft));
        }
        if self.records.last().is_none_or(|record| fitness.depth > C::fitness(record).depth) {
            if self.records.len() == RECORDS_KEPT {
                self.shallower.push(self.records.remove(0));
            }
            self.records.push(draft.clone());
        }
        None
    }

    fn offer(&mut self, draft: &C::Draft) -> Offer {
        match self.climber.finish(draft, &mut self.context.rng, &mut self.context.budget) {
            Ok(puzzle) => self.context.offer(&puzzle),
            Err(check) => {
                self.context.turn_away(check);
                Offer::Failed
            }
        }
    }

    fn leave(mut self, best: &C::Draft) {
        while let Some(record) = self.records.pop() {
            if self.offer(&record) == Offer::Taken {
                break;
            }
        }
        // A hunt for several levels needs unlike ones, and the way up passed through other shapes.
        let passed = std::mem::take(&mut self.shallower);
        for record in passed.iter().rev().step_by(RECORDS_KEPT) {
            if self.context.config.levels > 1
                && u64::from(C::fitness(record).depth) >= self.context.least_useful_depth()
            {
                self.offer(record);
            }
        }
        self.context.leave(C::fitness(best).score, || self.climber.puzzle(best));
    }
}
