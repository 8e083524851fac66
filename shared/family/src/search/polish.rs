//! The search for levels that look made by hand. Restarts mind looks for as long as they can afford
//! to, and each find then gets a second climb, which holds its depth and takes blemishes away.
//!
//! A find that cannot be improved stays as it is, so looks never cost a chapter a level.

use levelmill_kit::{budget::Budget, range::Range, rng::Rng};

use super::{
    AnnealingSchedule, Candidate, Climber, DEPTH, SearchContext,
    climb::{climb, propose, restart},
};
use crate::{Family, tagged};

/// How many of the last improvements are tried, in case the best fails a check.
const TRIES: usize = 6;

/// A climber that can also judge how a puzzle looks.
pub trait Polisher<F: Family>: Climber<F> {
    /// Whether a draft that is ready nearly always passes its checks. A find is then appraised
    /// only once it has been polished, and [`Self::mind_looks`] has to end any polishing.
    const IS_SURE: bool = false;

    /// The blemishes that are not worth polishing away.
    fn good_enough(&self) -> u32 {
        0
    }

    /// Whether scores count blemishes in the restart that is about to begin.
    fn mind_looks(&mut self, minds: bool);

    /// Begins on a find, whose depth has to stay within `depths`. From here on, scores count
    /// blemishes.
    fn take_up(
        &mut self,
        puzzle: &F::Puzzle,
        depths: Range,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Self::Draft, AnnealingSchedule)>;

    /// 0 for a draft that is as good as one made by hand.
    fn blemishes(draft: &Self::Draft) -> u32;
}

/// Runs a unit by the chapter's `polish` key. With `false` it is a plain [`climb`].
pub fn climb_and_polish<F: Family, P: Polisher<F>>(
    context: &mut SearchContext<'_, F>,
    polisher: &mut P,
    polish: Option<bool>,
) {
    if polish == Some(false) || context.concessions > 1 {
        return climb(context, polisher);
    }
    let defers = P::IS_SURE && !context.goal.hunt && !is_bounded(context);
    let mut ticks = context.polishing_ticks();
    // It goes round again only if a find has failed its late appraisal.
    while !context.is_over() {
        context.defers = defers;
        while !context.is_over() {
            polisher.mind_looks(context.concessions == 0 && context.minds_looks());
            restart(context, polisher);
        }
        context.defers = false;
        let end = context.budget.ticks().saturating_add(ticks);
        if !defers {
            return polish_candidates(context, polisher, end);
        }
        let finds = std::mem::take(&mut context.finds);
        for (left, find) in (1..=finds.len() as u64).rev().zip(finds) {
            match improve(context, polisher, &find, context.depths(), share(context, end, left)) {
                Some(polished) => context.keep(polished),
                None => _ = context.offer(&find),
            }
        }
        ticks = end.saturating_sub(context.budget.ticks());
    }
}

/// Only an appraisal knows every metric, so under bounds each improvement gets one.
fn is_bounded<F: Family>(context: &SearchContext<'_, F>) -> bool {
    context.config.order_by != DEPTH || !context.config.require.is_empty()
}

/// The tick at which the first of so many finds has had its share of the work up to `end`.
fn share<F: Family>(context: &SearchContext<'_, F>, end: u64, finds: u64) -> u64 {
    context.budget.ticks() + end.saturating_sub(context.budget.ticks()) / finds
}

fn polish_candidates<F: Family, P: Polisher<F>>(
    context: &mut SearchContext<'_, F>,
    polisher: &mut P,
    end: u64,
) {
    let finds = context.take_candidates();
    for (left, find) in (1..=finds.len() as u64).rev().zip(finds) {
        let Range { min, max } = context.depths();
        let depths = Range::new(if context.goal.hunt { find.depth.into() } else { min }, max);
        let polished = tagged::from_json::<F>(&find.puzzle).ok().and_then(|puzzle| {
            improve(context, polisher, &puzzle, depths, share(context, end, left))
        });
        context.keep(polished.unwrap_or(find));
    }
}

fn improve<F: Family, P: Polisher<F>>(
    context: &mut SearchContext<'_, F>,
    polisher: &mut P,
    find: &F::Puzzle,
    depths: Range,
    end: u64,
) -> Option<Candidate> {
    let (mut current, schedule) =
        polisher.take_up(find, depths, &mut context.rng, &mut context.budget)?;
    polisher.moved_to(&current);
    let is_bounded = is_bounded(context);
    let (mut least, mut last_gain) = (P::blemishes(&current), context.budget.ticks());
    let (mut best, mut unjudged) = (None, Vec::new());
    while least > polisher.good_enough()
        && context.budget.ticks() < end.min(last_gain.saturating_add(schedule.patience))
        && !context.budget.is_cancelled()
    {
        let floor = P::fitness(&current).score - context.rng.decay(schedule.temperature);
        let Some(next) = propose(context, polisher, &current, floor) else { continue };
        let fitness = P::fitness(&next);
        if fitness.ready && depths.contains(fitness.depth.into()) && P::blemishes(&next) < least {
            if is_bounded {
                let Some(candidate) = judge(context, polisher, &next) else { continue };
                best = Some(candidate);
            } else {
                unjudged.push(next.clone());
            }
            (least, last_gain) = (P::blemishes(&next), context.budget.ticks());
        }
        polisher.moved_to(&next);
        current = next;
    }
    let best = best
        .or_else(|| unjudged.iter().rev().take(TRIES).find_map(|it| judge(context, polisher, it)));
    best.filter(|candidate| depths.contains(candidate.depth.into()))
}

fn judge<F: Family, P: Polisher<F>>(
    context: &mut SearchContext<'_, F>,
    polisher: &mut P,
    draft: &P::Draft,
) -> Option<Candidate> {
    let puzzle = polisher.finish(draft, &mut context.rng, &mut context.budget).ok()?;
    context.appraise(&puzzle).ok().filter(|candidate| context.miss(candidate).is_none())
}
