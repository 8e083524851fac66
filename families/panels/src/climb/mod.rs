//! The climb: change a box from some arrangement of its map, map it again, and start it from an
//! arrangement farthest from open.

mod additions;
mod edit;
mod effort;
mod memo;
mod mutate;
mod rebuild;
mod recipe;
mod refill;
mod scales;

use levelmill_shared::{
    draws::{Draws, log2},
    range::Range,
    search::{Climber, Height, Meter, Pace, Quest, climb},
};

pub use self::effort::typical_effort;
use self::{
    effort::reach,
    memo::{Memo, Print},
    mutate::Mutation,
    recipe::Recipe,
    scales::{Draft, Scales},
};
use crate::{
    Panels,
    checks::meets_settings,
    core::{Scratch, Sweep},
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

pub fn search(quest: &mut Quest<'_, Panels>) {
    let density = match quest.brief.order_by == DENSITY {
        true => quest.goal.window,
        false => quest.brief.require.get(DENSITY).copied().unwrap_or(Range::new(0, 100)),
    };
    let scales = Scales {
        brief: quest.brief,
        depths: quest.depths(),
        hunt: quest.goal.hunt,
        checking: !quest.goal.hunt,
        map: Scratch::take(),
        memo: Memo::default(),
        suspect: None,
        density,
    };
    let recipe = Recipe::new(&quest.brief.settings, scales.is_deep(), &mut quest.draws);
    let mut climber = BoxClimber {
        scales,
        mutations: recipe.mutations(),
        recipe,
        base: Scratch::take(),
        sweep: Sweep::default(),
        layout_cap: FIRST_LAYOUT_CAP,
    };
    climb(quest, &mut climber);
}

struct BoxClimber<'a> {
    scales: Scales<'a>,
    recipe: Recipe<'a>,
    mutations: Vec<Mutation>,
    /// The map that a sweep runs on.
    base: Scratch,
    sweep: Sweep,
    /// The largest map to start from. It rises while layouts are past it.
    layout_cap: u64,
}

impl BoxClimber<'_> {
    /// The short step: one change at random.
    fn nudge(
        &mut self,
        from: &Draft,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Draft> {
        meter.charge(TICKS_PER_MUTATION);
        let mut puzzle = from.puzzle.clone();
        if draws.chance(1, 2) {
            puzzle.arrange(*draws.pick(&from.anchors)?);
        }
        match from.failed.filter(|_| draws.chance(1, 4)) {
            Some(check) => self.recipe.repair(&mut puzzle, check, draws)?,
            None => self.recipe.mutate(&mut puzzle, *draws.pick(&self.mutations)?, draws)?,
        }
        // This start most likely lies on the map that was seen, but now and then on another.
        let print = Print::of(&puzzle);
        let in_vain = self.scales.memo.recall(print).is_some_and(|seen| {
            seen.score < floor || (seen.states == from.states && print == Print::of(&from.puzzle))
        });
        if (in_vain && !draws.chance(1, 20)) || self.scales.overcrowds(from, &puzzle) {
            return None;
        }
        let cap = self.scales.room(from, 8);
        self.scales.weigh(puzzle, cap, floor, draws, meter)
    }
}

impl Climber<Panels> for BoxClimber<'_> {
    type Draft = Draft;

    fn pace(&mut self, resumed: bool, draws: &mut Draws) -> Pace {
        self.recipe = Recipe::new(self.recipe.settings, self.scales.is_deep(), draws);
        let patience = if resumed { LONGEST_PATIENCE } else { LONGEST_PATIENCE / 4 };
        // To leave a high hill takes more heat, the deeper boxes of this kind get.
        let hottest = if resumed { 2 * reach(self.recipe.settings) as u32 } else { 0 };
        let percent = draws.between(100, hottest.min(200));
        Pace { temperature: draws.between(110, 273) * percent / 100, patience }
    }

    fn patience_at(&self, depth: u32) -> u64 {
        let for_big_maps = self.scales.states_wanted().saturating_mul(500);
        for_big_maps.saturating_add(60_000 + 6 * u64::from(depth.min(200)).pow(4))
    }

    fn lay_out(&mut self, draws: &mut Draws, meter: &mut Meter) -> Option<Draft> {
        meter.charge(TICKS_PER_LAYOUT);
        // Easy levels are airy, and a board on which the maps were too big gets more crowded.
        let depth = if self.scales.hunt { u64::MAX } else { self.scales.depths.min };
        let densest = 40 + 3 * depth.min(17) as u32;
        let crowding = (log2(self.layout_cap / FIRST_LAYOUT_CAP) / 32) as u32;
        let percent = draws.between(densest - 20, densest) + crowding;
        let Range { min, max } = self.scales.density;
        let (least, most) = (min.min(96) as u32, max.min(100) as u32);
        let mut percent = percent.min(90).max(least);
        if percent + 8 > most {
            // The last panel goes in past the percentage.
            percent = most.saturating_sub(draws.below(8));
        }
        let puzzle = self.recipe.lay_out(percent, draws)?;
        let draft = self.scales.weigh(puzzle, self.layout_cap, i64::MIN, draws, meter);
        if self.scales.map.states() as u64 > self.layout_cap {
            self.layout_cap = self.scales.brief.max_states.min(self.layout_cap * 5 / 4);
        }
        draft
    }

    fn adopt(&mut self, puzzle: &Puzzle, draws: &mut Draws, meter: &mut Meter) -> Option<Draft> {
        meets_settings(puzzle, self.recipe.settings).ok()?;
        self.scales.weigh(puzzle.clone(), u64::MAX, i64::MIN, draws, meter)
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Draft> {
        self.scales.suspect = from.failed;
        if draws.chance(1, if from.failed.is_some() { 3 } else { 16 }) {
            self.rebuild(from, floor, draws, meter)
        } else {
            self.nudge(from, floor, draws, meter)
        }
    }

    fn height(draft: &Draft) -> Height {
        draft.height
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.puzzle.clone()
    }

    /// A hunt climbs unchecked, so a record may have an idle pin. It is mended, not thrown away.
    fn finish(
        &mut self,
        draft: &Draft,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Result<Puzzle, &'static str> {
        if !self.scales.hunt {
            return Ok(draft.puzzle.clone());
        }
        self.scales.checking = true;
        let mut mended = self.scales.weigh(draft.puzzle.clone(), u64::MAX, i64::MIN, draws, meter);
        for _ in 0..MENDING_STEPS {
            let Some(from) = mended.as_ref().filter(|from| !from.height.ready) else { break };
            mended = self.step(from, from.height.score, draws, meter).or(mended);
        }
        self.scales.checking = false;
        Ok(mended.as_ref().unwrap_or(draft).puzzle.clone())
    }
}
