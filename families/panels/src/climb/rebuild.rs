//! The climb's long step: take one thing out, and put in the best of all that a sweep evaluates.

use levelmill_kit::{budget::Budget, rng::Rng};

use super::{
    BoxClimber, TICKS_PER_MUTATION, additions::Additions, evaluator::Draft, generator::Generator,
    memo::Fingerprint,
};
use crate::{
    checks::Check,
    core::Cap,
    puzzle::{Panel, Puzzle},
};

const TICKS_PER_REBUILD: u64 = 500;
/// How many of a sweep's deepest findings are looked at, and how many of those are mapped.
const LOOKS: usize = 24;
const TRIES: usize = 2;
/// A sweep takes several times the memory of its map.
const LARGEST_SWEPT: u64 = 20_000;

impl BoxClimber<'_> {
    pub(super) fn rebuild(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let Self { evaluator, generator, base, sweep, swept, .. } = self;
        let mut puzzle = from.puzzle.clone();
        // A short step first takes the sweep to a box that it has not seen.
        if from.failed.is_none() && rng.chance(1, 4) {
            puzzle.arrange(rng.pick(&from.samples)?.0);
            generator.mutate(&mut puzzle, *rng.pick(&self.mutations)?, rng)?;
        }
        loosen(generator, &mut puzzle, from.failed, rng)?;
        // The same box gives much the same findings.
        let times = swept.entry(Fingerprint::of(&puzzle)).or_default();
        rng.chance(1, 1 + *times * 30).then_some(())?;
        *times += 1;
        let cap =
            evaluator.cap_after(from, 14).at_most(LARGEST_SWEPT.min(evaluator.config.max_states));
        let cap = Cap { shortcut: from.fitness.depth * 2 / 5, ..cap };
        base.discover(&puzzle, cap, budget).then_some(())?;
        budget.charge(TICKS_PER_REBUILD);
        let additions = Additions::draw(&puzzle, base, generator, rng);
        sweep.run(
            base,
            &additions.trials(&puzzle),
            puzzle.open_stop(),
            evaluator.deepest().try_into().unwrap_or(u32::MAX),
            budget,
        );
        for tie in sweep.findings.chunk_by_mut(|a, b| a.depth == b.depth) {
            rng.shuffle(tie);
        }
        // A sweep does not count arrangements, so hope for a somewhat smaller map.
        let states = from.states * 3 / 4;
        sweep.findings.sort_by_cached_key(|finding| evaluator.score(finding.depth, states));
        let mut tries = 0;
        for &finding in sweep.findings.iter().rev().take(LOOKS) {
            if tries == TRIES || evaluator.score(finding.depth, states) < floor {
                break;
            }
            budget.charge(TICKS_PER_MUTATION);
            let is_new = |made: &Puzzle| {
                finding.depth > from.fitness.depth
                    || evaluator.memo.recall(Fingerprint::of(made)).is_none()
            };
            let made = additions.make(&puzzle, base, finding);
            if let Some(made) = made.filter(|made| generator.allows(made) && is_new(made)) {
                tries += 1;
                if !evaluator.overcrowds(from, &made)
                    && let Some(draft) = evaluator.evaluate(made, u64::MAX, floor, rng, budget)
                {
                    return Some(draft);
                }
            }
        }
        None
    }
}

/// Takes out what a check found idle, or else one thing at random, or nothing.
fn loosen(
    generator: &Generator,
    puzzle: &mut Puzzle,
    failed: Option<Check>,
    rng: &mut Rng,
) -> Option<()> {
    match failed {
        Some(Check::Pin(panel)) => puzzle.panels[panel].pin = None,
        Some(Check::Panel(panel)) => puzzle.remove(panel),
        _ => {
            let pinned = puzzle.any_panel(rng, |_, panel| panel.pin.is_some());
            match (rng.below(16), pinned) {
                (0..4, Some(panel)) => puzzle.panels[panel].pin = None,
                (12..14, _) if puzzle.lengthen_groove(rng).is_some() => {}
                (14, _) if generator.remove_wall(puzzle, rng).is_some() => {}
                (15, _) => {}
                _ => {
                    let fixed = generator.settings.fixed_panels();
                    let is_key = |index| puzzle.rings_of(index).next().is_some();
                    let spare =
                        |index, it: &Panel| index >= fixed && it.pin.is_none() && !is_key(index);
                    puzzle.remove(puzzle.any_panel(rng, spare)?);
                }
            }
        }
    }
    Some(())
}
