//! The default climber.
//!
//! A game need not know how to change a puzzle a little. The climber records the random draws that
//! `Game::random` took, changes one or two, and runs it again, which gives a puzzle nearby.

use levelmill_family::search::{AnnealingSchedule, Climber, Fitness, SearchContext, climb};
use levelmill_kit::{
    budget::Budget,
    graph::Graph,
    range::Range,
    rng::{Rng, log2, replay},
    verdict::Verdict,
};

use super::{Defaults, puzzle::Puzzle, rules::depth_of, search::explore};
use crate::{Game, StateBudget};

/// What making a puzzle costs, before any search.
const PUZZLE_TICKS: u64 = 200;
/// Searches start with this limit, since time goes into big maps. It doubles whenever a fresh
/// start does not fit.
const FIRST_CAP: u64 = 2_000;
/// The fitness that is lost for each doubling of a search's states.
const SIZE_PENALTY: i64 = 8;
/// The mutations that a fresh start is given to get shallow enough.
const DESCENT_STEPS: u32 = 200;

#[derive(Clone)]
struct Draft<G> {
    puzzle: Puzzle<G>,
    fitness: Fitness,
    states: u64,
}

struct Annealer<'a, G: Game> {
    settings: &'a G::Settings,
    depths: Range,
    is_hunt: bool,
    max_states: u64,
    cap: u64,
    was_cut_short: bool,
    /// Puzzles that were given up at `max_states`, for the designer to hear of.
    too_big: u64,
    /// The depth that this restart aims at, for a game that can start anywhere.
    target: u32,
    /// The puzzles evaluated so far and their ticks, which give patience its scale.
    evaluations: u64,
    ticks: u64,
}

pub fn run<G: Game>(context: &mut SearchContext<'_, Defaults<G>>) {
    let max_states = context.config.max_states;
    let mut annealer = Annealer::<G> {
        settings: &context.config.settings.0,
        depths: context.depths(),
        is_hunt: context.goal.hunt,
        max_states,
        cap: FIRST_CAP.min(max_states),
        was_cut_short: false,
        too_big: 0,
        target: 0,
        evaluations: 0,
        ticks: 0,
    };
    climb(context, &mut annealer);
    (0..annealer.too_big).for_each(|_| context.turn_away("max_states"));
}

impl<G: Game> Annealer<'_, G> {
    fn generate(&self, tape: Vec<u64>, rng: &mut Rng) -> Option<Puzzle<G>> {
        let (game, tape) = replay(tape, rng.word(), |rng| G::random(self.settings, rng));
        Some(Puzzle { game: game?, tape })
    }

    fn mutate(&self, from: &Puzzle<G>, rng: &mut Rng) -> Option<Puzzle<G>> {
        if let Some(game) = from.game.mutate(self.settings, rng) {
            return Some(Puzzle::new(game));
        }
        let mut tape = from.tape.clone();
        for _ in 0..1 + rng.below(3) / 2 {
            let at = rng.index(tape.len());
            *tape.get_mut(at)? = rng.word();
        }
        self.generate(tape, rng)
    }

    /// Searches stop at `cap` states.
    fn evaluate(
        &mut self,
        Puzzle { game, tape }: Puzzle<G>,
        cap: u64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<G>> {
        let began = budget.ticks();
        let measured = self.measure(game, cap, rng, budget);
        self.evaluations += 1;
        self.ticks += budget.ticks() - began;
        let (game, depth, states) = measured?;
        let score = game.fitness(depth).clamp(i64::MIN / 4, i64::MAX / 4)
            - SIZE_PENALTY * log2(states) / 256;
        Some(Draft {
            puzzle: Puzzle { game, tape },
            fitness: Fitness { depth, score, ready: true },
            states,
        })
    }

    /// The puzzle to offer, its depth, and the states that it took to know that.
    fn measure(
        &mut self,
        mut game: G,
        cap: u64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(G, u32, u64)> {
        game.validate().ok()?;
        let mut known = None;
        if game.starting_from(&game.start()).is_some() {
            let (graph, states) =
                StateBudget::run(budget, cap, |budget| explore(&game, true, budget));
            self.was_cut_short = !graph.is_whole;
            match self.best_start(&game, &graph, rng) {
                // Part of a map only bounds the depth, so the start is then solved like any other.
                Some((restarted, depth)) => {
                    (game, known) = (restarted, graph.is_whole.then_some((depth, states)))
                }
                None if graph.is_whole => return None,
                None => {}
            }
        }
        game.check(self.settings).ok()?;
        let (depth, states) = known.or_else(|| {
            let (verdict, states) =
                StateBudget::run(budget, cap, |budget| game.solve(&game.start(), budget));
            self.was_cut_short |= verdict == Verdict::Unknown;
            self.too_big += u64::from(verdict == Verdict::Unknown && cap == self.max_states);
            Some((depth_of(&game, &verdict.solved()?)?, states))
        })?;
        Some((game, depth, states))
    }

    /// The puzzle from one of the farthest states that are not past the target, and its depth.
    fn best_start(&self, game: &G, graph: &Graph<G::State>, rng: &mut Rng) -> Option<(G, u32)> {
        let mut starts = graph.distances(|state| game.is_won(state));
        starts.truncate(starts.partition_point(|&(_, depth)| depth <= self.target));
        let &(_, depth) = starts.last()?;
        let &(state, _) =
            rng.pick(&starts[starts.partition_point(|&(_, other)| other < depth)..])?;
        let restarted = game.starting_from(&graph.states[state as usize])?;
        restarted.validate().is_ok().then_some((restarted, depth))
    }

    fn first_draft(
        &mut self,
        puzzle: Puzzle<G>,
        cap: u64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<G>> {
        self.was_cut_short = false;
        let draft = self.evaluate(puzzle, cap, rng, budget);
        if self.was_cut_short {
            self.cap = (2 * self.cap).min(self.max_states);
        }
        draft
    }
}

impl<G: Game> Climber<Defaults<G>> for Annealer<'_, G> {
    type Draft = Draft<G>;

    fn schedule(&mut self, _resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        self.target = if self.is_hunt { self.depths.max as u32 } else { self.depths.draw(rng) };
        AnnealingSchedule { temperature: 15 << rng.below(3), patience: u64::MAX }
    }

    fn patience_at(&self, depth: u32) -> u64 {
        let ticks_each = (self.ticks / self.evaluations.max(1)).max(PUZZLE_TICKS);
        ticks_each.saturating_mul(60 + 10 * u64::from(depth))
    }

    /// The climb only goes up, so a puzzle that is too deep is first walked down.
    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft<G>> {
        budget.charge(PUZZLE_TICKS);
        let mut draft = self.first_draft(self.generate(Vec::new(), rng)?, self.cap, rng, budget)?;
        for _ in 0..DESCENT_STEPS {
            if u64::from(draft.fitness.depth) <= self.depths.max || budget.is_spent() {
                break;
            }
            let next = self.step(&draft, i64::MIN, rng, budget);
            draft = next.filter(|next| next.fitness.depth <= draft.fitness.depth).unwrap_or(draft);
        }
        Some(draft)
    }

    fn adopt(
        &mut self,
        puzzle: &Puzzle<G>,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<G>> {
        self.first_draft(puzzle.clone(), self.max_states, rng, budget)
    }

    fn step(
        &mut self,
        from: &Draft<G>,
        _floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft<G>> {
        let cap = self.cap.max(3 * from.states).min(self.max_states);
        budget.charge(PUZZLE_TICKS);
        self.evaluate(self.mutate(&from.puzzle, rng)?, cap, rng, budget)
    }

    fn fitness(draft: &Draft<G>) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft<G>) -> Puzzle<G> {
        draft.puzzle.clone()
    }

    fn finish(
        &mut self,
        draft: &Draft<G>,
        _: &mut Rng,
        _: &mut Budget,
    ) -> Result<Puzzle<G>, &'static str> {
        Ok(Puzzle::new(draft.puzzle.game.clone()))
    }
}
