//! The climb: mutate a box from any arrangement of its map, map it again, and start it from the
//! arrangement farthest from open.

mod edit;
mod mutate;
mod recipe;

use levelmill_shared::{
    draws::{Draws, log2},
    family::{Brief, Verdict},
    range::Range,
    search::{Climber, DEPTH, Goal, Height, Meter, Pace, Quest, climb},
};

use self::{mutate::Mutation, recipe::Recipe};
use crate::{
    Panels,
    checks::{Check, meets_settings},
    core::Scratch,
    puzzle::{Arrangement, Puzzle},
    settings::{Settings, is_past_known_depth},
};

macro_rules! knob {
    ($name:literal, $default:expr) => {{
        let value: i64 = $default;
        value
    }};
}
use knob;

const TICKS_PER_MUTATION: u64 = 30;
const TICKS_PER_LAYOUT: u64 = 300;
/// What a doubling of the depth adds to the score.
const DOUBLING: i64 = 4096;
/// How many arrangements of the present map are kept to mutate from.
const ANCHORS: usize = 64;

pub fn search(quest: &mut Quest<'_, Panels>) {
    let recipe = Recipe::new(&quest.brief.settings, &mut quest.draws);
    let mut climber = BoxClimber {
        brief: quest.brief,
        depths: quest.depths(),
        hunt: quest.goal.hunt,
        mutations: recipe.mutations(),
        recipe,
        map: Scratch::take(),
        anchors: Vec::new(),
        fresh_anchors: Vec::new(),
        layout_cap: knob!("lcap", 300) as u64,
    };
    climb(quest, &mut climber);
}

pub fn typical_effort(brief: &Brief<Settings>, goal: Goal) -> u64 {
    let settings = &brief.settings;
    let depth = if brief.order_by == DEPTH { goal.window.min } else { brief.depth.min.max(20) };
    if goal.hunt {
        return 500;
    }
    if is_past_known_depth(settings, depth) {
        return 1;
    }
    // The effort doubles with every so many moves, and room and mechanics make those more.
    let freedom = 8 + 2 * settings.pins.max.min(4) + settings.short_grooves.max.min(8) / 2;
    let doublings = depth * 36 * 8 * 2 / (settings.area() * freedom * 9);
    let demands =
        1 + settings.fewest_pins() + 4 * (u64::from(brief.minimal) + brief.require.len() as u64);
    match doublings {
        0..20 => ((demands << doublings) / 8).clamp(1, 20_000),
        _ => 100,
    }
}

#[derive(Clone)]
struct Draft {
    /// Started from an arrangement farthest from open.
    puzzle: Puzzle,
    height: Height,
    states: u64,
    /// A check that it is known to fail.
    failed: Option<Check>,
}

struct BoxClimber<'a> {
    brief: &'a Brief<Settings>,
    depths: Range,
    hunt: bool,
    recipe: Recipe<'a>,
    mutations: Vec<Mutation>,
    map: Scratch,
    /// Arrangements of the draft that the climb stands on, and of the one last returned.
    anchors: Vec<Arrangement>,
    fresh_anchors: Vec<Arrangement>,
    /// The largest map to start from. It rises while layouts are past it.
    layout_cap: u64,
}

impl BoxClimber<'_> {
    /// Maps a box, and makes a draft of it if that scores at least `floor`.
    fn weigh(
        &mut self,
        mut puzzle: Puzzle,
        cap: u64,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Verdict<Draft> {
        let depth = match self.map.chart(&puzzle, cap.min(self.brief.max_states), meter) {
            Verdict::Solved(depth) => depth,
            Verdict::Unsolvable => return Verdict::Unsolvable,
            Verdict::Unknown => return Verdict::Unknown,
        };
        let states = self.map.states() as u64;
        let useful = if self.hunt { depth.into() } else { self.depths.min.min(depth.into()) };
        let bulk = log2(states.max(knob!("free", 100) as u64)) * knob!("pen", 300) / 256;
        let score = log2(useful + 4) * DOUBLING / 256 - bulk;
        let to_check = !self.hunt && self.depths.contains(depth.into());
        let reward = if to_check { DOUBLING } else { 0 };
        if score + reward < floor || u64::from(depth) > self.depths.max {
            return Verdict::Unsolvable;
        }
        let farthest = self.map.farthest();
        puzzle.arrange(self.map.arrangement(farthest[draws.index(farthest.len())] as usize));
        self.fresh_anchors.clear();
        let anchors = (0..ANCHORS).map(|_| self.map.arrangement(draws.index(states as usize)));
        self.fresh_anchors.extend(anchors);
        let height = Height { depth, score: score + reward, ready: true };
        let mut draft = Draft { puzzle, height, states, failed: None };
        if to_check {
            self.check(&mut draft, floor, draws, meter);
        }
        Verdict::Solved(draft)
    }

    /// Takes the reward back, share by share, for the checks that a draft fails.
    fn check(&mut self, draft: &mut Draft, floor: i64, draws: &mut Draws, meter: &mut Meter) {
        let mut checks = Check::all(&draft.puzzle, self.brief);
        draws.shuffle(&mut checks);
        let share = DOUBLING / checks.len().max(1) as i64;
        let (height, max_states) = (&mut draft.height, self.brief.max_states);
        for check in checks {
            if check.passes(&draft.puzzle, height.depth, max_states, &mut self.map, meter)
                != Some(true)
            {
                (height.score, height.ready) = (height.score - share, false);
                draft.failed = Some(check);
                if height.score < floor {
                    break;
                }
            }
        }
    }
}

impl Climber<Panels> for BoxClimber<'_> {
    type Draft = Draft;

    fn pace(&mut self, _resumed: bool, draws: &mut Draws) -> Pace {
        self.recipe = Recipe::new(&self.brief.settings, draws);
        let depth = self.depths.min.min(200);
        let patience = if self.hunt {
            knob!("hpat", 20_000_000) as u64
        } else {
            20_000 + depth.pow(3) * knob!("pat", 20) as u64
        };
        Pace {
            temperature: draws.between(knob!("tlo", 50) as u32, knob!("thi", 150) as u32),
            patience,
        }
    }

    fn lay_out(&mut self, draws: &mut Draws, meter: &mut Meter) -> Option<Draft> {
        meter.charge(TICKS_PER_LAYOUT);
        let densest = if self.hunt { 80 } else { 80.min(40 + 3 * self.depths.min as u32) };
        let crowding = (log2(self.layout_cap / 256) / 64) as u32;
        let percent = draws.between(densest - 20, densest) + crowding;
        let puzzle = self.recipe.lay_out(percent.min(90), draws)?;
        let verdict = self.weigh(puzzle, self.layout_cap, i64::MIN, draws, meter);
        if matches!(verdict, Verdict::Unknown) {
            self.layout_cap = self.brief.max_states.min(self.layout_cap + self.layout_cap / 4);
        }
        verdict.solved()
    }

    fn adopt(&mut self, puzzle: &Puzzle, draws: &mut Draws, meter: &mut Meter) -> Option<Draft> {
        meets_settings(puzzle, &self.brief.settings).ok()?;
        self.weigh(puzzle.clone(), u64::MAX, i64::MIN, draws, meter).solved()
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        draws: &mut Draws,
        meter: &mut Meter,
    ) -> Option<Draft> {
        meter.charge(TICKS_PER_MUTATION);
        let mut puzzle = from.puzzle.clone();
        puzzle.arrange(*draws.pick(&self.anchors)?);
        match from.failed.filter(|_| draws.chance(1, 2)) {
            Some(check) => self.recipe.repair(&mut puzzle, check, draws)?,
            None => self.recipe.mutate(&mut puzzle, *draws.pick(&self.mutations)?, draws)?,
        }
        let cap = from.states * knob!("cap", 30) as u64 / 10 + knob!("cap0", 200) as u64;
        self.weigh(puzzle, cap, floor, draws, meter).solved()
    }

    fn moved_to(&mut self, _draft: &Draft) {
        std::mem::swap(&mut self.anchors, &mut self.fresh_anchors);
    }

    fn height(draft: &Draft) -> Height {
        draft.height
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        draft.puzzle.clone()
    }
}
