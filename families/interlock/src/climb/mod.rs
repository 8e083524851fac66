//! The climb: voxels change hands, and the solver's tables follow them.
//!
//! Most changes are judged without a search. One that would block the early moves of the witness
//! is mended or dropped before the tables hear of it. One that touches no offset that the last
//! search saw leaves the depth as it is. One that leaves the witness clear still comes apart.

mod block;
mod effort;
mod heat;
mod judge;
mod layout;
mod seedling;

use levelmill_shared::{
    draws::Draws,
    family::Brief,
    range::Range,
    search::{self, Climber, Goal, Height, Meter, Pace, Quest},
};

pub use self::effort::typical_effort;
use self::{
    block::{Block, Flip, HOLE},
    heat::Heat,
    judge::{Aim, Trial},
};
use crate::{
    Interlock, checks,
    core::{Reach, SEEN, SWEPT, Solver, Trail},
    moves::Group,
    puzzle::Puzzle,
    settings::Settings,
    space,
};

/// Mutations tried in one step, which keeps the shared loop out of the cheap failures.
const TRIES: u32 = 64;
/// A puzzle grows where the last moves of its witness are blocked, so those are not protected.
const OPEN_MOVES: u32 = 3;

pub fn search(quest: &mut Quest<'_, Interlock>) {
    let mut carver = Carver::new(quest.brief, quest.goal, quest.depths());
    search::climb(quest, &mut carver);
}

#[derive(Clone)]
struct Draft {
    puzzle: Puzzle,
    reach: Reach,
    height: Height,
}

struct Carver<'a> {
    brief: &'a Brief<Settings>,
    aim: Aim,
    block: Block<'a>,
    solver: Solver,
    trail: Trail,
    whole: Group,
    trial: Trial,
    heat: Heat,
    /// The latest of the deepest drafts of this unit. Most restarts melt it and grow it again.
    summit: Option<Draft>,
    /// The tick at which this restart began.
    began: u64,
    /// In a hunt, the greatest depth of this restart that passed the checks.
    vetted: u32,
    /// The tick before which no draft is ready.
    not_before: Option<u64>,
}

impl<'a> Carver<'a> {
    fn new(brief: &'a Brief<Settings>, goal: Goal, depths: Range) -> Self {
        Self {
            brief,
            aim: Aim::new(brief, goal, depths),
            block: Block::new(&brief.settings),
            solver: Solver::new(),
            trail: Trail::default(),
            whole: Group::default(),
            trial: Trial::default(),
            heat: Heat::fresh(&brief.settings),
            summit: None,
            began: 0,
            vetted: 0,
            not_before: None,
        }
    }

    fn charge(&mut self, meter: &mut Meter) {
        meter.charge(self.solver.take_ticks() + std::mem::take(&mut self.block.ticks));
    }

    /// Tells the tables of one flip, and returns the marks that it touched.
    fn transfer(solver: &mut Solver, Flip { voxel, from, to }: Flip) -> u8 {
        let freed = if from == HOLE { 0 } else { solver.contacts.remove(from.into(), voxel) };
        freed | if to == HOLE { 0 } else { solver.contacts.add(to.into(), voxel) }
    }

    /// Undoes the flips of a step that the climb did not take.
    fn take_back(&mut self) {
        for &Flip { voxel, from, to } in self.block.flips.iter().rev() {
            Self::transfer(&mut self.solver, Flip { voxel, from: to, to: from });
        }
        self.block.undo();
    }

    fn begin(&mut self, meter: &mut Meter) -> Option<Draft> {
        self.solver.contacts.load(self.block.pieces());
        self.trail.forget();
        self.whole = (0..self.block.pieces().len()).collect();
        (self.began, self.vetted, self.not_before) = (meter.ticks(), 0, None);
        let draft = self.judge(None, SEEN | SWEPT, i64::MIN, meter);
        self.charge(meter);
        draft
    }
}

impl Climber<Interlock> for Carver<'_> {
    type Draft = Draft;

    fn pace(&mut self, resumed: bool, draws: &mut Draws) -> Pace {
        // A shallow summit is likelier to be a dead end than a fresh start is.
        let is_promising = self.summit.as_ref().is_some_and(|summit| summit.reach.depth > 3);
        self.heat = if resumed || (is_promising && draws.chance(15, 16)) {
            Heat::melting(draws)
        } else {
            Heat::fresh(&self.brief.settings)
        };
        self.heat.pace()
    }

    fn lay_out(&mut self, draws: &mut Draws, meter: &mut Meter) -> Option<Draft> {
        if let Some(summit) = self.summit.as_ref().filter(|_| self.heat.goes_on) {
            self.block.load(summit.puzzle.pieces());
            return self.begin(meter);
        }
        if self.needs_seedling() && draws.chance(7, 8) {
            return self.plant(draws, meter);
        }
        let settings = &self.brief.settings;
        let room = space::volume(settings.size()) / settings.min_piece.unwrap_or(1).max(1);
        let pieces = settings.pieces.draw(draws).min(room);
        let laid_out = layout::lay_out(&mut self.block, settings.size(), pieces, draws);
        self.charge(meter);
        if laid_out { self.begin(meter) } else { None }
    }

    fn adopt(&mut self, puzzle: &Puzzle, _: &mut Draws, meter: &mut Meter) -> Option<Draft> {
        checks::meets_settings(puzzle, &self.brief.settings).ok()?;
        self.block.load(puzzle.pieces());
        self.begin(meter)
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Draft> {
        self.take_back();
        let floor = self.heat.floor(from.height, floor, meter.ticks() - self.began);
        let mut draft = None;
        for _ in 0..TRIES {
            // Blocking an early move mostly ruins the puzzle, but now and then it forces a detour.
            let trail = draws.chance(3, 4).then_some(&self.trail);
            let block = &mut self.block;
            if block.mutate(trail, draws) && block.shortfall() == 0 && block.is_sound() {
                let flips = block.flips.iter();
                let touched =
                    flips.fold(0, |all, &flip| all | Self::transfer(&mut self.solver, flip));
                draft = self.judge(Some(from), touched, floor, meter);
                break;
            }
            block.undo();
        }
        self.charge(meter);
        draft
    }

    fn moved_to(&mut self, draft: &Draft) {
        self.block.flips.clear();
        if self.trial.searched {
            self.trail.note_search(&mut self.solver, self.whole, draft.reach.states);
        }
        if self.trial.disassembled {
            let early = draft.reach.depth.saturating_sub(OPEN_MOVES);
            self.trail.note_witness(&mut self.solver, early as usize);
        }
        if self.summit.as_ref().is_none_or(|summit| draft.reach.depth >= summit.reach.depth) {
            self.summit = Some(draft.clone());
        }
    }

    fn height(draft: &Draft) -> Height {
        draft.height
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.puzzle.clone()
    }

    fn finish(
        &mut self,
        draft: &Draft,
        _: &mut Draws,
        _: &mut Meter,
    ) -> Result<Puzzle, &'static str> {
        // A slot's next candidate should not be a relative of this one.
        if !self.aim.hunt {
            self.summit = None;
        }
        Ok(draft.puzzle.clone())
    }
}

#[cfg(test)]
mod tests {
    use levelmill_shared::family::Verdict;

    use super::*;
    use crate::tests::brief;

    #[test]
    fn the_shortcuts_agree_with_solving_afresh() {
        let usual = Settings::default;
        let one_hole = Settings { size: vec![5, 4, 6], holes: Some(Range::exactly(1)), ..usual() };
        let mut draws = Draws::new(1);
        let (mut deepest, mut unsearched) = (0, 0);
        for settings in [usual(), one_hole, Settings { printable: true, ..usual() }] {
            let brief = brief(settings);
            let mut carver =
                Carver::new(&brief, Goal { window: brief.depth, hunt: true }, brief.depth);
            let meter = &mut Meter::unlimited();
            let mut draft = (0..50).find_map(|_| carver.lay_out(&mut draws, meter)).unwrap();
            carver.moved_to(&draft);
            for _ in 0..20_000 {
                let floor = draft.height.score - draws.decay(carver.heat.pace().temperature);
                let Some(next) = carver.step(&draft, floor, &mut draws, meter) else { continue };
                let puzzle = &next.puzzle;
                let (reach, verdict) = Solver::of(puzzle).solve(puzzle.everything(), 100_000);
                assert_eq!(next.reach, reach, "{}", puzzle.encode());
                assert!(matches!(verdict, Verdict::Solved(_)), "{}", puzzle.encode());
                assert_eq!(&Puzzle::from_layers(&puzzle.layers()).unwrap().0, puzzle);
                assert_eq!(checks::meets_settings(puzzle, &brief.settings), Ok(()));
                deepest = deepest.max(reach.depth);
                unsearched += u32::from(!carver.trial.searched);
                if draws.chance(9, 10) {
                    carver.moved_to(&next);
                    draft = next;
                }
            }
        }
        assert!(deepest >= 5 && unsearched > 100, "{deepest} {unsearched}");
    }
}
