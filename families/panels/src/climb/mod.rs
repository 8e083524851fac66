//! The climb: change a box from some arrangement of its map, map it again, and start it from an
//! arrangement farthest from open.

mod additions;
mod edit;
mod effort;
mod evaluator;
mod generator;
mod looks;
mod memo;
mod mutate;
mod rebuild;
mod refill;

use levelmill_family::search::{
    self, AnnealingSchedule, Climber, Fitness, Polisher, SearchContext,
};
use levelmill_kit::{
    budget::Budget,
    range::Range,
    rng::{Rng, log2},
};
use rustc_hash::FxHashMap;

pub use self::effort::typical_effort;
use self::{
    effort::reach,
    evaluator::{Draft, Evaluator},
    generator::Generator,
    memo::{Fingerprint, Memo},
    mutate::Mutation,
};
use crate::{
    Panels,
    checks::meets_settings,
    core::{Cap, Scratch, Sweep},
    metrics::DENSITY,
    puzzle::Puzzle,
};

const TICKS_PER_MUTATION: u64 = 50;
const TICKS_PER_LAYOUT: u64 = 400;
const FIRST_LAYOUT_CAP: u64 = 400;
/// About two seconds.
const LONGEST_PATIENCE: u64 = 200_000_000;
/// How many steps a hunt spends on a record that fails a check.
const MENDING_STEPS: usize = 200;
const POLISHING_TEMPERATURE: u32 = 150;
/// A map of two thirds the size wanted, or a few percent of crowding.
const GOOD_ENOUGH: u32 = 150;

pub fn search(context: &mut SearchContext<'_, Panels>) {
    let density = match context.config.order_by == DENSITY {
        true => context.goal.window,
        false => context.config.require.get(DENSITY).copied().unwrap_or(Range::new(0, 100)),
    };
    let evaluator = Evaluator {
        config: context.config,
        depths: context.depths(),
        hunt: context.goal.hunt,
        checking: !context.goal.hunt,
        map: Scratch::take(),
        memo: Memo::default(),
        last_failed: None,
        density,
        looks: None,
        is_polishing: false,
        was_deep_enough: false,
        near_misses: 0,
    };
    let generator = Generator::new(&context.config.settings, evaluator.is_deep(), &mut context.rng);
    let mut climber = BoxClimber {
        evaluator,
        mutations: generator.mutations(context.goal.hunt),
        generator,
        base: Scratch::take(),
        sweep: Sweep::default(),
        swept: Default::default(),
        layout_cap: FIRST_LAYOUT_CAP,
    };
    search::climb_and_polish(context, &mut climber, context.config.settings.polish);
}

struct BoxClimber<'a> {
    evaluator: Evaluator<'a>,
    generator: Generator<'a>,
    mutations: Vec<Mutation>,
    /// The map that a sweep runs on.
    base: Scratch,
    sweep: Sweep,
    /// How often each box has been swept.
    swept: FxHashMap<Fingerprint, u32>,
    /// The largest map to start from. It rises while layouts exceed it.
    layout_cap: u64,
}

impl BoxClimber<'_> {
    /// The short step: one change at random.
    fn nudge(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        budget.charge(TICKS_PER_MUTATION);
        let mut puzzle = from.puzzle.clone();
        let mut distance = from.fitness.depth;
        if rng.chance(3, 4) {
            let &(arrangement, own) = rng.pick(&from.samples)?;
            puzzle.arrange(arrangement);
            distance = own;
        }
        let before = puzzle.start();
        let repaired = from.failed.filter(|_| rng.chance(1, 4));
        match repaired {
            Some(check) => self.generator.repair(&mut puzzle, check, rng)?,
            None => self.generator.mutate(&mut puzzle, *rng.pick(&self.mutations)?, rng)?,
        }
        if puzzle.start() == before
            && !self.evaluator.is_checked(from.fitness.depth)
            && from.has_the_map_of(&puzzle)
        {
            puzzle.arrange(from.puzzle.start());
            return Some(Draft { puzzle, ..from.clone() });
        }
        // A box seen before most likely has the same map, but another start may lie on another.
        let fingerprint = Fingerprint::of(&puzzle);
        let is_known = self.evaluator.memo.recall(fingerprint).is_some_and(|seen| {
            seen.score < floor
                || (seen.states == from.states && fingerprint == Fingerprint::of(&from.puzzle))
        });
        if (is_known && !rng.chance(1, 50)) || self.evaluator.overcrowds(from, &puzzle) {
            return None;
        }
        // A box that loses an idle panel keeps its depth, however much its map grows.
        let is_freed = self.evaluator.is_polishing && repaired.is_some();
        let cap = self.evaluator.cap_after(from, if is_freed { 32 } else { 8 });
        // A change that opens the box in fewer steps than it took moves has all but surely spoilt it.
        let cap = Cap { shortcut: distance, ..cap };
        self.evaluator.evaluate(puzzle, cap, floor, rng, budget)
    }
}

impl Climber<Panels> for BoxClimber<'_> {
    type Draft = Draft;

    fn schedule(&mut self, resumed: bool, rng: &mut Rng) -> AnnealingSchedule {
        self.swept.clear();
        self.generator = Generator::new(
            self.generator.settings,
            self.evaluator.is_deep() || self.evaluator.looks.is_some(),
            rng,
        );
        let patience = if resumed { LONGEST_PATIENCE } else { LONGEST_PATIENCE / 4 };
        // Leaving a local optimum takes a higher temperature where boxes get deeper.
        let hottest = if resumed { 2 * reach(self.generator.settings) as u32 } else { 0 };
        let percent = match resumed && self.evaluator.hunt {
            true => rng.between(150, 300),
            false => rng.between(100, hottest.min(200)),
        };
        AnnealingSchedule { temperature: rng.between(110, 273) * percent / 100, patience }
    }

    fn patience_at(&self, depth: u32) -> u64 {
        let for_big_maps = self.evaluator.states_wanted().saturating_mul(100);
        for_big_maps.saturating_add(40_000 + 4 * u64::from(depth.min(200)).pow(4))
    }

    fn overshoot(&self) -> u64 {
        self.evaluator.overshoot()
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        budget.charge(TICKS_PER_LAYOUT);
        // Shallow levels start sparse. The density rises if earlier maps were too big.
        let depth = if self.evaluator.hunt { u64::MAX } else { self.evaluator.depths.min };
        let densest = 40 + 3 * depth.min(17) as u32;
        let densest =
            self.evaluator.looks.map_or(densest, |looks| densest.min(looks.density + 4).max(25));
        let crowding = (log2(self.layout_cap / FIRST_LAYOUT_CAP) / 32) as u32;
        let percent = match self.evaluator.looks.filter(|looks| looks.is_airy) {
            Some(looks) => rng.between(looks.density / 2, looks.density),
            None => rng.between(densest - 20, densest) + crowding,
        };
        let Range { min, max } = self.evaluator.density;
        let (least, most) = (min.min(96) as u32, max.min(100) as u32);
        let mut percent = percent.min(90).max(least);
        if percent + 8 > most {
            // The last panel goes in past the percentage.
            percent = most.saturating_sub(rng.below(8));
        }
        if self.generator.settings.drawn.is_some() {
            // The box is laid out shut, and a crowded one seldom opens.
            percent = rng.between(percent / 2, percent);
        }
        let puzzle = self.generator.lay_out(percent, rng)?;
        let draft = self.evaluator.evaluate(puzzle, self.layout_cap, i64::MIN, rng, budget);
        if self.evaluator.map.states() as u64 > self.layout_cap {
            self.layout_cap = self.evaluator.config.max_states.min(self.layout_cap * 5 / 4);
        }
        draft
    }

    fn adopt(&mut self, puzzle: &Puzzle, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        meets_settings(puzzle, self.generator.settings).ok()?;
        self.evaluator.evaluate(puzzle.clone(), u64::MAX, i64::MIN, rng, budget)
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        self.evaluator.last_failed = from.failed;
        // A sweep pays best on the small maps of a shallow climb.
        if rng.chance(1, if from.failed.is_some() || self.evaluator.hunt { 10 } else { 5 }) {
            self.rebuild(from, floor, rng, budget)
        } else {
            self.nudge(from, floor, rng, budget)
        }
    }

    fn fitness(draft: &Draft) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.puzzle.clone()
    }

    /// A hunt climbs unchecked, so a record may have an idle pin. It is mended, not thrown away.
    fn finish(
        &mut self,
        draft: &Draft,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        if !self.evaluator.hunt {
            (self.evaluator.was_deep_enough, self.evaluator.near_misses) = (false, 0);
            return Ok(draft.puzzle.clone());
        }
        self.evaluator.checking = true;
        let mut mended =
            self.evaluator.evaluate(draft.puzzle.clone(), u64::MAX, i64::MIN, rng, budget);
        for _ in 0..MENDING_STEPS {
            let Some(from) = mended.as_ref().filter(|from| !from.fitness.ready) else { break };
            mended = self.step(from, from.fitness.score, rng, budget).or(mended);
        }
        self.evaluator.checking = false;
        Ok(mended.as_ref().unwrap_or(draft).puzzle.clone())
    }
}

impl Polisher<Panels> for BoxClimber<'_> {
    const IS_SURE: bool = true;

    fn good_enough(&self) -> u32 {
        GOOD_ENOUGH
    }

    fn mind_looks(&mut self, minds: bool) {
        self.evaluator.is_polishing = false;
        self.evaluator.set_looks(minds);
    }

    fn take_up(
        &mut self,
        puzzle: &Puzzle,
        depths: Range,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Draft, AnnealingSchedule)> {
        let evaluator = &mut self.evaluator;
        (evaluator.depths, evaluator.hunt, evaluator.checking) = (depths, false, true);
        evaluator.is_polishing = true;
        evaluator.set_looks(true);
        self.generator = Generator::new(self.generator.settings, true, rng);
        let patience = 75_000 + 1_000 * depths.min.min(100).pow(2);
        let schedule = AnnealingSchedule { temperature: POLISHING_TEMPERATURE, patience };
        Some((self.adopt(puzzle, rng, budget)?, schedule))
    }

    fn blemishes(draft: &Draft) -> u32 {
        draft.blemishes
    }
}
