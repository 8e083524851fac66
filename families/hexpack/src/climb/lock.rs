//! Deep locks, climbed for turns.
//!
//! The release gate is a penalty here, not a constraint: a new turn needs two new pieces, and the
//! climb adds them one at a time. Each piece costs a little, which keeps lanes open for later
//! turns.

use levelmill_family::{
    chapter::ChapterConfig,
    search::{AnnealingSchedule, Climber, Fitness, Polisher},
};
use levelmill_kit::{budget::Budget, range::Range, rng::Rng};

use super::Target;
use crate::{
    Hexpack,
    checks::idle_piece,
    core::{Board, CellIndex, Cells, Solver, run_bot},
    grid::Heading,
    metrics::{BOT_TURNS, DETOUR},
    puzzle::Puzzle,
    settings::Settings,
};

const PER_TURN: i64 = 100;
/// The bot's turns rise before the depth does, so they give the climb a slope.
const PER_BOT_TURN: i64 = 30;
/// For each turn that the chapter wants the bot to take beyond those that it does. It is more than
/// a turn is worth, or the climb would settle for the depth alone.
const PER_TURN_LACKING: i64 = 160;
const PER_PIECE: i64 = 20;
/// For each piece that the chapter has too few or too many.
const PER_PIECE_MISCOUNTED: i64 = 80;
/// For each piece that the bot's turns free too few, when the release gate is 2.
const PER_PIECE_SHORT: i64 = 90;
/// Added once more pieces are short than one new turn explains, or the climb stays among boards
/// that are no locks.
const PER_FURTHER_PIECE_SHORT: i64 = 60;
/// The bot stops early on a draft that lacks the pieces for this many turns.
const MOST_SHORT: u64 = 3;
/// Shallower locks teach the rules, so the obvious turn may be the best.
const SUBTLE_FROM: u64 = 5;
const MUTATION_TICKS: u64 = 5;

#[derive(Clone, Copy)]
pub struct Draft {
    board: Board,
    fitness: Fitness,
    /// The bot takes no more than the fewest turns.
    is_obvious: bool,
}

pub struct LockClimber {
    target: Target,
    minimal: bool,
    /// What `require` asks of the bot at the least.
    detour: u32,
    bot_turns: u32,
    solver: Solver,
}

impl LockClimber {
    pub(super) fn new(target: Target, config: &ChapterConfig<Settings>) -> Self {
        let most = target.settings.most_turns(target.counts.max);
        let least =
            |metric| config.require.get(metric).map_or(0, |range| range.min.min(most) as u32);
        let (detour, bot_turns) = (least(DETOUR), least(BOT_TURNS));
        Self { target, minimal: config.minimal, detour, bot_turns, solver: Solver::default() }
    }

    fn mutate(&self, board: &mut Board, rng: &mut Rng) -> Option<()> {
        let empty = self.target.lanes.interior - board.pieces();
        match rng.below(20) {
            0 => board.way_out = board.way_out.turned(*rng.pick(&[1, -1])?),
            1..=3 => board.take(Cells::only(board.pieces().pick(rng)?)),
            4..=8 => {
                let from = board.pieces().pick(rng)?;
                board.put(empty.pick(rng)?, board.heading_at(from)?);
                board.take(Cells::only(from));
            }
            _ => {
                let index = rng.below(self.target.settings.grid.interior() as u32) as CellIndex;
                board.take(Cells::only(index));
                board.put(index, *rng.pick(&Heading::ALL)?);
            }
        }
        Some(())
    }

    /// The bot plays first: it is far cheaper than the solver, and its turns bound the depth.
    fn evaluate(&mut self, board: Board, floor: i64, budget: &mut Budget) -> Option<Draft> {
        let Target { settings, counts, enough, max_states, .. } = self.target;
        let pieces = board.pieces().count();
        let mut short = 0;
        let run = run_bot(&board, |_, freed| {
            short += settings.release.saturating_sub(freed.into());
            short < MOST_SHORT * settings.release
        });
        budget.charge(run.ticks(&board));
        if !run.cleared || pieces == 0 {
            return None;
        }
        let miscount = counts.distance(pieces.into());
        // A stricter gate needs more pieces a turn, so each costs less and a turn is worth as much.
        let scaled = |weight: i64| weight * 2 / settings.release as i64;
        let base = PER_BOT_TURN * i64::from(run.turns.min(enough + self.detour))
            - scaled(PER_PIECE_SHORT) * short as i64
            - scaled(PER_FURTHER_PIECE_SHORT) * short.saturating_sub(settings.release - 1) as i64
            - scaled(PER_PIECE) * i64::from(pieces)
            - PER_PIECE_MISCOUNTED * miscount as i64;
        let lacking =
            |depth: u32| self.bot_turns.max(depth + self.detour).saturating_sub(run.turns);
        let score = |depth: u32| {
            base + PER_TURN * i64::from(depth.min(enough))
                - PER_TURN_LACKING * i64::from(lacking(depth))
        };
        if score(run.turns.min(enough)) < floor {
            return None;
        }
        let verdict = self.solver.depth(&board, max_states);
        budget.charge(self.solver.ticks(&board));
        let depth = verdict.solved()?;
        let ready = short == 0 && miscount == 0 && lacking(depth) == 0;
        // A draft that is no lock yet must not be reported as the deepest found.
        let fitness = Fitness { depth: if ready { depth } else { 0 }, score: score(depth), ready };
        Some(Draft { board, fitness, is_obvious: run.turns == depth })
    }
}

impl Climber<Hexpack> for LockClimber {
    type Draft = Draft;

    fn schedule(&mut self, _resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        let patience = 200 * self.target.settings.grid.interior().pow(3);
        AnnealingSchedule { temperature: rng.between(10, 15), patience }
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let mut board = Board::empty(self.target.lanes);
        board.put(self.target.lanes.interior.pick(rng)?, board.way_out);
        self.evaluate(board, i64::MIN, budget)
    }

    fn adopt(&mut self, puzzle: &Puzzle, _: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let board = Board::of(puzzle);
        let fits = puzzle.grid() == self.target.settings.grid
            && board.pieces().is_within(self.target.lanes.interior);
        fits.then(|| self.evaluate(board, i64::MIN, budget))?
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let mut board = from.board;
        loop {
            budget.charge(MUTATION_TICKS);
            self.mutate(&mut board, rng)?;
            if !rng.chance(1, 16) {
                return (!board.is_same(&from.board))
                    .then(|| self.evaluate(board, floor, budget))?;
            }
        }
    }

    fn fitness(draft: &Draft) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.board.puzzle()
    }

    fn finish(
        &mut self,
        draft: &Draft,
        _: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        let Target { settings, max_states, .. } = self.target;
        let (mut board, depth) = (draft.board, draft.fitness.depth);
        while self.minimal
            && board.pieces().count() > 1
            && let Some(index) =
                idle_piece(&board, depth, &settings, max_states, &mut self.solver, budget)
                    .map_err(|failure| failure.name)?
        {
            board.take(Cells::only(index));
        }
        Ok(board.puzzle())
    }
}

impl Polisher<Hexpack> for LockClimber {
    /// A lock is quick to find, so all of its looks are left to polishing.
    fn mind_looks(&mut self, _: bool) {}

    /// Asks for a detour, where the board has room for one.
    fn take_up(
        &mut self,
        puzzle: &Puzzle,
        depths: Range,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Draft, AnnealingSchedule)> {
        let most = self.target.settings.most_turns(self.target.counts.max);
        (SUBTLE_FROM..most).contains(&depths.min).then_some(())?;
        (self.detour, self.target.enough) = (1, depths.min as u32);
        let schedule = AnnealingSchedule { temperature: 12, patience: u64::MAX };
        Some((self.adopt(puzzle, rng, budget)?, schedule))
    }

    fn blemishes(draft: &Draft) -> u32 {
        draft.is_obvious.into()
    }
}
