//! Hill-climbing with restarts, for any family: equal steps are taken, slightly worse ones now
//! and then, and a climb that stalls gives way to a new one.

use super::{Meter, Offer, Quest};
use crate::{draws::Draws, family::Family};

/// Charged for every step, so that a climb whose mutations all fail still ends.
const STEP_TICKS: u64 = 5;
/// How many of a hunt's earlier records are tried when its best fails a check.
const RECORDS_KEPT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Height {
    pub depth: u32,
    /// What the climb raises: the depth on some scale, less any penalties.
    pub score: i64,
    /// False while the draft still lacks something that the chapter asks for.
    pub ready: bool,
}

/// How one restart climbs. Varying it between restarts spares the designer from tuning.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// A step that loses this much score is taken half of the time.
    pub temperature: u32,
    /// The ticks without a new best after which the climb restarts.
    pub patience: u64,
}

/// A family's side of the climb. It owns the scratch memory of its core.
pub trait Climber<F: Family> {
    /// A puzzle in the making, with its [`Height`] worked out.
    type Draft: Clone;

    /// Begins a restart; `resumed` if it goes on from a parent.
    fn pace(&mut self, resumed: bool, draws: &mut Draws) -> Pace;

    /// Shortens the pace's patience while the best draft is this shallow, and cheap to find again.
    fn patience_at(&self, _depth: u32) -> u64 {
        u64::MAX
    }

    fn lay_out(&mut self, draws: &mut Draws, meter: &mut Meter) -> Option<Self::Draft>;

    /// `None` if the puzzle breaks the chapter's settings.
    fn adopt(
        &mut self,
        puzzle: &F::Puzzle,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Self::Draft>;

    /// Mutates a draft. One that scores below `floor` is thrown away, so it may stop early.
    fn step(
        &mut self,
        from: &Self::Draft,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Self::Draft>;

    /// The climb now stands on the draft that was last returned.
    fn moved_to(&mut self, _draft: &Self::Draft) {}

    fn height(draft: &Self::Draft) -> Height;

    /// The draft as it is, for a later unit to adopt.
    fn puzzle(&self, draft: &Self::Draft) -> F::Puzzle;

    /// The puzzle to offer, tidied if the family can do that, or the check that it would fail.
    fn finish(
        &mut self,
        draft: &Self::Draft,
        _draws: &mut Draws,
        _meter: &mut Meter,
    ) -> Result<F::Puzzle, &'static str> {
        Ok(self.puzzle(draft))
    }
}

pub fn climb<F: Family, C: Climber<F>>(quest: &mut Quest<'_, F>, climber: &mut C) {
    while !quest.is_over() {
        quest.meter.charge(STEP_TICKS);
        let parent = quest.parent.take();
        let pace = climber.pace(parent.is_some(), &mut quest.draws);
        let start = match parent {
            Some(puzzle) => climber.adopt(&puzzle, &mut quest.draws, &mut quest.meter),
            None => climber.lay_out(&mut quest.draws, &mut quest.meter),
        };
        if let Some(start) = start {
            Ascent { quest, climber, pace, miss: None, records: Vec::new(), shallower: Vec::new() }
                .run(start);
        }
    }
}

/// One restart.
struct Ascent<'q, 'a, F: Family, C: Climber<F>> {
    quest: &'q mut Quest<'a, F>,
    climber: &'q mut C,
    pace: Pace,
    /// Once the depth is right and only metrics are off: how far. The climb then lowers that.
    miss: Option<u64>,
    /// In a hunt, the deepest drafts so far, in rising order.
    records: Vec<C::Draft>,
    /// The records before those.
    shallower: Vec<C::Draft>,
}

impl<F: Family, C: Climber<F>> Ascent<'_, '_, F, C> {
    fn run(mut self, start: C::Draft) {
        if u64::from(C::height(&start).depth) > self.quest.depths().max {
            return;
        }
        self.climber.moved_to(&start);
        match self.arrive(&start) {
            Some(Offer::Taken) => return,
            Some(Offer::Missed(miss)) => self.miss = Some(miss),
            _ => {}
        }
        let (mut current, mut best) = (start.clone(), start);
        let mut last_gain = self.quest.meter.ticks();
        while !self.quest.is_over() && self.quest.meter.ticks() - last_gain < self.patience(&best) {
            let Some(next) = self.propose(&current) else { continue };
            let gained = match (self.arrive(&next), self.miss) {
                (Some(Offer::Taken), _) => return,
                (Some(Offer::Missed(new)), old) if old.is_none_or(|old| new <= old) => {
                    self.miss = Some(new);
                    old != Some(new)
                }
                (_, Some(_)) => continue,
                (_, None) => C::height(&next).score > C::height(&best).score,
            };
            if gained {
                last_gain = self.quest.meter.ticks();
            }
            if self.miss.is_some() || C::height(&next).score >= C::height(&best).score {
                best = next.clone();
            }
            self.climber.moved_to(&next);
            current = next;
        }
        self.leave(&best);
    }

    fn patience(&self, best: &C::Draft) -> u64 {
        self.pace.patience.min(self.climber.patience_at(C::height(best).depth))
    }

    fn propose(&mut self, current: &C::Draft) -> Option<C::Draft> {
        let quest = &mut *self.quest;
        quest.meter.charge(STEP_TICKS);
        let floor = match self.miss {
            Some(_) => i64::MIN / 2,
            None => C::height(current).score - quest.draws.decay(self.pace.temperature),
        };
        let next = self.climber.step(current, floor, &mut quest.draws, &mut quest.meter)?;
        let height = C::height(&next);
        (height.score >= floor && u64::from(height.depth) <= quest.depths().max).then_some(next)
    }

    /// Offers a draft that a slot could take. A hunt only notes it, since checks are dear.
    fn arrive(&mut self, draft: &C::Draft) -> Option<Offer> {
        let height = C::height(draft);
        self.quest.reached(height.depth);
        if !height.ready || u64::from(height.depth) < self.quest.bar() {
            return None;
        }
        if !self.quest.goal.hunt {
            return Some(self.offer(draft));
        }
        if self.records.last().is_none_or(|record| height.depth > C::height(record).depth) {
            if self.records.len() == RECORDS_KEPT {
                self.shallower.push(self.records.remove(0));
            }
            self.records.push(draft.clone());
        }
        None
    }

    fn offer(&mut self, draft: &C::Draft) -> Offer {
        match self.climber.finish(draft, &mut self.quest.draws, &mut self.quest.meter) {
            Ok(puzzle) => self.quest.offer(&puzzle),
            Err(check) => {
                self.quest.turn_away(check);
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
            if self.quest.brief.levels > 1 && u64::from(C::height(record).depth) >= self.quest.bar()
            {
                self.offer(record);
            }
        }
        self.quest.leave(C::height(best).score, || self.climber.puzzle(best));
    }
}
