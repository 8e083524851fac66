//! Scores a board for the climb.

use levelmill_family::{chapter::ChapterConfig, search::Fitness};
use levelmill_kit::{budget::Budget, range::Range, rng::log2};

use super::looks::Looks;
use crate::{
    checks::Checker,
    core::{Board, Bounds, Core, LOOSE, StateCounts},
    mechanic::Mechanic,
    metrics::{DETOUR, STATES, STUCK},
    puzzle::Setup,
    settings::{PADDING_FROM, Resolved, Settings},
};

/// The score of one move of depth.
pub const MOVE: i64 = 1024;
/// The penalty for a search twice as big. Time would otherwise go into big, shallow boards.
const DOUBLING: i64 = 4_000;
/// A crowded board has a larger search, so polishing minds that less.
const POLISHED_DOUBLING: i64 = 1_200;
/// The same for the map, since counting its states is most of an appraisal. It is judged only near
/// the size at which that gets slow: far beyond, the penalty would only buy walls.
const LOOSE_DOUBLING: i64 = 1_500;
const QUICK_TO_COUNT: i64 = 20 * 256;
const MOST_LOOSENESS: i64 = 3 * 256;
/// The penalty for each move past the slot's depths.
const EXCESS_MOVE: i64 = 300;
/// Searches below this size all count as small.
const SMALL: u64 = 80;
/// The penalty for each check that fails.
const FAILED_CHECK: i64 = 2 * MOVE;
/// The penalty for each move of padding.
const PADDED_MOVE: i64 = MOVE * 3 / 4;
/// The penalty if every state were stuck, in a chapter that allows none.
const ALL_STUCK: i64 = 12 * MOVE;
/// The states that a first board's search may store, and how much each failure adds to that.
const FIRST_STATES: u64 = 250;
const MORE_STATES: u64 = 50;

#[derive(Clone)]
pub struct Draft {
    pub setup: Setup,
    pub fitness: Fitness,
    /// The states that its search stored.
    states: u64,
    pub blemishes: u32,
}

/// What one search showed.
struct Measurement {
    depth: Bounds,
    states: u64,
    /// The moves that the bricks would need alone, if they could stop anywhere.
    direct: u32,
    /// The score lost for stuck states.
    stuck: i64,
    /// By how much its map is likely to be slow to count, as a logarithm.
    looseness: i64,
    /// Those of its solution.
    blemishes: u32,
}

pub struct Evaluator {
    pub settings: Resolved,
    pub depths: Range,
    pub core: Core,
    max_states: u64,
    first_states: u64,
    minimal: bool,
    needs_map: bool,
    /// Whether boards are preferred whose states are quick to count.
    minds_map: bool,
    /// Set if the chapter wants a proof, or a check compares depths too close for a witness to
    /// tell.
    needs_proof: bool,
    /// Whether this restart uses the exact solver. If no proof is needed, every second one does.
    is_exact: bool,
    may_need_detour: bool,
    /// Whether this restart requires a detour. Otherwise the climb sends each brick down a long
    /// corridor of its own, since that is the cheapest depth to prove.
    needs_detour: bool,
    /// Set in a restart that minds them, and while polishing.
    pub looks: Option<Looks>,
    pub is_polishing: bool,
}

impl Evaluator {
    pub fn new(config: &ChapterConfig<Settings>, depths: Range) -> Self {
        let settings = Resolved::of(config);
        let is_subtle = |&mechanic: &Mechanic| mechanic != Mechanic::Generator;
        let is_required = |&name: &&str| config.require.contains_key(name);
        Self {
            needs_map: settings.never_stuck || [STATES, STUCK].iter().any(is_required),
            minds_map: !config.hunt && !config.steers(STATES),
            needs_proof: settings.proven
                || config.minimal
                || settings.introduces.iter().any(is_subtle),
            is_exact: true,
            may_need_detour: !config.hunt && !config.require.contains_key(DETOUR),
            settings,
            depths,
            core: Core::default(),
            max_states: config.max_states,
            first_states: FIRST_STATES,
            minimal: config.minimal,
            needs_detour: false,
            looks: None,
            is_polishing: false,
        }
    }

    /// A restart requires a detour if it begins in the first three quarters of a slot's unit.
    fn begin(&mut self, budget: &Budget) {
        self.is_exact = self.needs_proof || !self.is_exact;
        self.needs_detour =
            self.is_exact && self.may_need_detour && budget.ticks() / 3 < budget.ticks_left();
    }

    pub fn first(&mut self, setup: Setup, budget: &mut Budget) -> Option<Draft> {
        self.begin(budget);
        let draft = self.evaluate(setup, self.first_states, i64::MIN, budget);
        self.first_states =
            if draft.is_some() { FIRST_STATES } else { self.first_states + MORE_STATES };
        draft
    }

    pub fn adopted(&mut self, setup: Setup, budget: &mut Budget) -> Option<Draft> {
        self.begin(budget);
        self.evaluate(setup, self.max_states, i64::MIN, budget)
    }

    /// Begins to polish a find. It keeps the detour that it has.
    pub fn taken_up(&mut self, setup: Setup, budget: &mut Budget) -> Option<Draft> {
        self.is_polishing = true;
        (self.is_exact, self.needs_detour) = (true, self.may_need_detour);
        let exact = self.evaluate(setup.clone(), self.max_states, i64::MIN, budget);
        exact.filter(|draft| draft.fitness.ready).or_else(|| {
            (self.is_exact, self.needs_detour) = (self.needs_proof, false);
            self.evaluate(setup, self.max_states, i64::MIN, budget)
        })
    }

    /// A board is given up once its search grows well past that of the board it came from.
    pub fn next(
        &mut self,
        setup: Setup,
        from: &Draft,
        floor: i64,
        budget: &mut Budget,
    ) -> Option<Draft> {
        self.evaluate(setup, from.states * 3 / 2 + SMALL, floor, budget)
    }

    fn evaluate(
        &mut self,
        mut setup: Setup,
        cap: u64,
        floor: i64,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let Measurement { depth, states, direct, stuck, blemishes, looseness } =
            self.measure(&mut setup, cap.min(self.max_states), budget)?;
        // The lower bound counts for most, or the climb would learn to mislead the quick solver.
        let sure = (i64::from(depth.most) + 3 * i64::from(depth.least)) * MOVE / 4;
        let blemishes = blemishes + self.looks.map_or(0, |looks| looks.of_board(&setup));
        let useful = if self.is_polishing { self.depths.min } else { self.depths.max };
        let beyond = u64::from(depth.most).saturating_sub(useful);
        let doubling = if self.is_polishing { POLISHED_DOUBLING } else { DOUBLING };
        let score = sure
            - beyond as i64 * MOVE
            - u64::from(depth.most).saturating_sub(self.depths.max) as i64 * EXCESS_MOVE
            - log2(states + SMALL) * doubling / 256
            - stuck
            - if self.minds_map { looseness * LOOSE_DOUBLING / 256 } else { 0 }
            - i64::from(blemishes);
        let mut fitness = Fitness { depth: depth.most, score, ready: stuck == 0 };
        if self.needs_detour {
            // A move of detour enlarges the search more on a crowded board, so fewer are required.
            let required = depth.most / (setup.brick_count() as u32).max(4);
            let lack = required.saturating_sub(depth.most - direct);
            fitness.ready &= lack == 0;
            fitness.score -= i64::from(lack) * FAILED_CHECK;
        }
        let max_states = (4 * states + 200).min(self.max_states);
        let mut checker =
            Checker { core: &mut self.core, budget, setup: &setup, depth, max_states };
        // The checks only ever lower the score, so they stop as soon as it is too low.
        let is_alive = |fitness: &Fitness| (fitness.score >= floor).then_some(());
        is_alive(&fitness)?;
        if u64::from(depth.most) >= PADDING_FROM {
            let bare = checker.bare_depth();
            if bare.is_some_and(|bare| {
                bare.least == Bounds::NEVER || depth.is_exact() && !bare.is_exact()
            }) {
                return None;
            }
            let padding = checker.padding(bare);
            fitness.ready &= padding == 0;
            fitness.score -= bare.map_or(0, |_| i64::from(padding) * PADDED_MOVE);
        }
        let failed = |fitness: Fitness| Fitness {
            score: fitness.score - FAILED_CHECK,
            ready: false,
            ..fitness
        };
        for &mechanic in &self.settings.introduces {
            is_alive(&fitness)?;
            fitness = checker.matters(mechanic).map_or(failed(fitness), |()| fitness);
        }
        for brick in (0..setup.brick_count()).filter(|_| self.minimal) {
            is_alive(&fitness)?;
            fitness = checker.brick_matters(brick).map_or(failed(fitness), |()| fitness);
        }
        Some(Draft { setup, fitness, states, blemishes })
    }

    fn measure(&mut self, setup: &mut Setup, cap: u64, budget: &mut Budget) -> Option<Measurement> {
        budget.charge(15 * setup.brick_count() as u64);
        let board = Some(Board::new(setup)).filter(|board| board.walled_in().is_none())?;
        if self.needs_map {
            return self.map(setup, board, cap, budget);
        }
        let search = if self.is_exact { Core::exact } else { Core::quick_once };
        let result = search(&mut self.core, &board, cap, budget);
        let path = result.verdict.solved()?;
        let mut depth = Bounds::exactly(path.len() as u32);
        let blemishes =
            self.looks.map_or(0, |it| it.of_path(&board.start, &path, setup.brick_count()));
        let direct = board.direct_moves();
        if !self.is_exact {
            depth.least = direct;
        }
        let looseness = (board.looseness() - QUICK_TO_COUNT).clamp(0, MOST_LOOSENESS);
        Some(Measurement { depth, states: result.states, direct, stuck: 0, blemishes, looseness })
    }

    /// Maps the board, and moves its start to the farthest state that a board can start in.
    fn map(
        &mut self,
        setup: &mut Setup,
        board: Board,
        cap: u64,
        budget: &mut Budget,
    ) -> Option<Measurement> {
        let map = self.core.map(&board, cap, self.depths.max as u32, budget)?;
        let (mut start, mut depth) = map.best_start?;
        let own = setup.bricks.clone();
        for (brick, byte) in setup.bricks.iter_mut().zip(start) {
            if let Some(cell) = byte.checked_sub(LOOSE) {
                (brick.x, brick.y) = (cell % 8, cell / 8);
            }
        }
        if self.settings.template.as_ref().is_some_and(|it| it.departure(setup).is_some()) {
            (setup.bricks, start, depth) = (own, board.start, map.depth?);
        }
        let direct = board.starting_at(start).direct_moves();
        let StateCounts { states, stuck } = map.counts;
        let share = ALL_STUCK * stuck as i64 / states as i64;
        let stuck = if self.settings.never_stuck && stuck > 0 { FAILED_CHECK + share } else { 0 };
        Some(Measurement {
            depth: Bounds::exactly(depth),
            states,
            direct,
            stuck,
            blemishes: 0,
            looseness: 0,
        })
    }
}
