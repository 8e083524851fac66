//! The climb: it changes a level a little, solves it afresh, and goes for depth that is not walking.

mod kit;
mod layout;
mod mutate;
mod tidy;

use levelmill_family::{
    chapter::ChapterConfig,
    search::{
        AnnealingSchedule, Climber, Fitness, Goal, Polisher, SearchContext, climb_and_polish,
    },
};
use levelmill_kit::{
    budget::Budget,
    range::Range,
    rng::{Rng, log2},
};

use self::{kit::Kit, mutate::Bench, tidy::Tidying};
use crate::{
    PuzzleScript,
    checks::{NO_IDLE_OBJECT, meets_settings},
    core::{Limits, Solution},
    language::{Grid, TileId},
    metrics::{CHANGES, STATES},
    puzzle::Puzzle,
    settings::{Brief, Settings},
    trials::Trials,
};

/// What one move of depth scores.
const MOVE: i64 = 16;
/// A changed level may take this many times the work of the one that it comes from, and this much
/// in any case. Most changes leave a level unsolvable, and would otherwise take the most time.
const GROWTH: u64 = 2;
const LEAST_WORK: u64 = 100_000;
const SMALL_MAP: u64 = 400;
/// The random boards that a restart tries, and how many restarts have to fail so before one goes on
/// from a level of the game.
const LAYOUTS: u32 = 400;
const FAILED_RESTARTS: u32 = 3;
const STEP_TICKS: u64 = 250;
/// Polishing stops when no more than this share of the moves, in percent, is walking.
const FINE_WALKING: u32 = 55;

pub fn typical_effort(config: &ChapterConfig<Settings>, goal: Goal) -> u64 {
    let depth = config.least_depth(goal).max(goal.window.min).min(1_000);
    600 + depth * depth
}

pub fn search(context: &mut SearchContext<'_, PuzzleScript>) {
    let config = context.config;
    let Some(brief) = &config.settings.brief else { return };
    let required = config.require.get(CHANGES).copied();
    let mut climber = Mason {
        config,
        brief,
        kits: layout::kits(brief, if context.goal.hunt { u64::MAX } else { context.depths().min }),
        site: None,
        depths: context.depths(),
        changes: if config.order_by == CHANGES { Some(context.goal.window) } else { required },
        is_hunt: context.goal.hunt,
        aim: Aim::Depth,
        mean_ticks: 0,
        failed_restarts: Some(0),
    };
    climb_and_polish(context, &mut climber, config.settings.polish);
}

#[derive(Clone)]
pub struct Draft {
    grid: Grid,
    solution: Solution,
    work: u64,
    fitness: Fitness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Depth,
    /// Depth, with as little walking as can be.
    Play,
    /// Less walking, at the depth that has been reached.
    Polish,
}

/// What one restart works on.
struct Site<'a> {
    kit: usize,
    open: Vec<usize>,
    trials: Trials<'a>,
}

struct Mason<'a> {
    config: &'a ChapterConfig<Settings>,
    brief: &'a Brief,
    kits: Vec<Kit<'a>>,
    site: Option<Site<'a>>,
    depths: Range,
    /// What the chapter asks for, if anything.
    changes: Option<Range>,
    is_hunt: bool,
    aim: Aim,
    /// What a step has lately cost, since games differ by a factor of thousands.
    mean_ticks: u64,
    /// Nothing once a random board could be solved.
    failed_restarts: Option<u32>,
}

impl Mason<'_> {
    fn settle(&mut self, kit: usize, grid: &Grid, budget: &mut Budget) {
        let tiles: Vec<TileId> = self.kits[kit].tiles().chain(grid.tiles.iter().copied()).collect();
        let rules = self.brief.game.rules().count() * (1 + self.brief.rules_that_matter.len());
        budget.charge(2_000 + 200 * rules as u64);
        self.site = Some(Site {
            kit,
            open: layout::open_cells(self.brief, self.kits[kit].theme, grid),
            trials: Trials::new(self.brief, &tiles, self.config.max_states),
        });
    }

    fn bench(&self, grid: Grid) -> Option<Bench<'_>> {
        self.site.as_ref().map(|site| Bench { kit: &self.kits[site.kit], grid, open: &site.open })
    }

    fn evaluate(
        &mut self,
        grid: Grid,
        work: u64,
        floor: i64,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let most = Limits::within(self.config.max_states);
        let depth = self.depths.max.saturating_add(self.overshoot()).min(u32::MAX.into()) as u32;
        let limits = Limits { depth, work: work.min(most.work), ..most };
        let report = self.site.as_mut()?.trials.solve(&grid, limits, budget);
        self.mean_ticks = (31 * self.mean_ticks + report.ticks() + STEP_TICKS) / 32;
        let solution = report.verdict.solved().filter(|found| found.depth > 0)?;
        let kit = &self.kits[self.site.as_ref()?.kit];
        let clutter = kit.clutter(&grid) as i64 * MOVE / 5;
        let lack = kit.lack(&grid) as i64;
        let score = self.score(solution, report.states) - clutter - 8 * MOVE * lack;
        if score < floor {
            return None;
        }
        let idle =
            self.site.as_mut()?.trials.irrelevant(&grid, solution.depth, budget).len() as i64;
        let fitness = Fitness {
            depth: solution.depth,
            score: score - idle * (4 + i64::from(solution.depth) / 2) * MOVE,
            ready: lack + idle == 0
                && self.changes.is_none_or(|it| it.contains(solution.changes.into())),
        };
        Some(Draft { grid, solution, work: report.work, fitness })
    }

    fn score(&self, Solution { depth, changes }: Solution, states: u64) -> i64 {
        let off = |range: Range, value: u32| range.distance(value.into()).min(1 << 32) as i64;
        let depth_score = match self.aim {
            _ if self.is_hunt && self.aim != Aim::Polish => MOVE * i64::from(depth),
            _ if u64::from(depth) > self.depths.max => -4 * MOVE * off(self.depths, depth),
            Aim::Polish => -3 * MOVE * off(self.depths, depth),
            _ => -MOVE * off(self.depths, depth),
        };
        let change_score = match (self.changes, self.aim) {
            (Some(asked), _) => -3 * MOVE * off(asked, changes),
            (None, Aim::Depth) => MOVE / 2 * i64::from(changes),
            (None, _) => 2 * MOVE * i64::from(changes),
        };
        // States are what takes time. A doubling costs half a move, and three more in a large map.
        let asked = self.config.require.get(STATES).map_or(0, |range| range.min);
        let doublings = |from: u64| (log2(states.max(1)) - log2(from)).max(0);
        let size = doublings(asked.max(1)) + 6 * doublings((2 * asked.min(1 << 32)).max(SMALL_MAP));
        depth_score + change_score - size * MOVE / 512
    }

    /// Wanders off from one of the game's own levels, until that can be solved and is not too deep.
    fn leave(
        &mut self,
        kit: usize,
        own: &Grid,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        let own = &layout::framed(&self.kits[kit], own);
        self.settle(kit, own, budget);
        for tries in 0..LAYOUTS {
            let mut bench = self.bench(own.clone())?;
            (0..=rng.below(2 + tries / 4)).for_each(|_| _ = bench.mutate(rng));
            bench.mend(0, LAYOUTS, rng);
            let grid = bench.grid;
            budget.charge(STEP_TICKS * u64::from(10 + tries / 8));
            if meets_settings(&grid, &self.config.settings, self.brief).is_ok()
                && let Some(draft) =
                    self.evaluate(grid, LEAST_WORK * u64::from(40 + 4 * tries), i64::MIN, budget)
            {
                return Some(draft);
            } else if budget.is_spent() {
                break;
            }
        }
        None
    }

    fn resume(&mut self, puzzle: &Puzzle, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let grid = &puzzle.grid;
        if puzzle.game.text != self.brief.game.text
            || meets_settings(grid, &self.config.settings, self.brief).is_err()
        {
            return None;
        }
        let foreign =
            |kit: &Kit| grid.tiles.iter().filter(|&&tile| kit.tiles().all(|it| it != tile)).count();
        let least = self.kits.iter().map(foreign).min();
        let fitting = Vec::from_iter(
            (0..self.kits.len()).filter(|&at| Some(foreign(&self.kits[at])) == least),
        );
        self.settle(*rng.pick(&fitting)?, grid, budget);
        let draft = self.evaluate(grid.clone(), u64::MAX, i64::MIN, budget);
        self.mean_ticks *= 32;
        draft
    }
}

impl Climber<PuzzleScript> for Mason<'_> {
    type Draft = Draft;

    fn schedule(&mut self, _: bool, rng: &mut Rng) -> AnnealingSchedule {
        self.mean_ticks = 0;
        AnnealingSchedule {
            temperature: rng.between(MOVE as u32 / 4, MOVE as u32 * 3 / 2),
            patience: u64::MAX,
        }
    }

    fn patience_at(&self, depth: u32) -> u64 {
        self.mean_ticks.max(STEP_TICKS) * (300 + 80 * u64::from(depth))
    }

    fn overshoot(&self) -> u64 {
        2 + self.depths.max / 8
    }

    fn lay_out(&mut self, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        let (brief, kit) = (self.brief, rng.index(self.kits.len()));
        if let Some(start) = &brief.start {
            return self.leave(kit, start, rng, budget);
        }
        let theme = self.kits[kit].theme;
        let depth = if self.is_hunt { rng.between(20, 100).into() } else { self.depths.min };
        let empty = layout::empty(brief, &self.config.settings, &self.kits[kit], depth, rng);
        self.settle(kit, &empty, budget);
        for tries in 0..LAYOUTS {
            let mut bench = self.bench(empty.clone())?;
            budget.charge(STEP_TICKS * (4 + empty.tiles.len() as u64 / 16));
            if bench.strew(brief, (tries / 25).into(), rng)
                && let Some(draft) = self.evaluate(
                    bench.grid,
                    LEAST_WORK * u64::from(2 + tries / 4),
                    i64::MIN,
                    budget,
                )
            {
                self.failed_restarts = None;
                return Some(draft);
            } else if budget.is_spent() {
                return None;
            }
        }
        // Some games need things built of several cells, which chance does not put together.
        self.failed_restarts = self.failed_restarts.map(|failed| failed + 1);
        let is_due =
            self.failed_restarts >= Some(FAILED_RESTARTS) && self.config.settings.size.is_none();
        is_due.then(|| self.leave(kit, &theme.level, rng, budget)).flatten()
    }

    fn adopt(&mut self, puzzle: &Puzzle, rng: &mut Rng, budget: &mut Budget) -> Option<Draft> {
        self.resume(puzzle, rng, budget)
    }

    fn step(
        &mut self,
        from: &Draft,
        floor: i64,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<Draft> {
        budget.charge(STEP_TICKS * (1 + from.grid.tiles.len() as u64 / 128));
        let mut bench = self.bench(from.grid.clone())?;
        let is_sound = bench.mutate(rng)
            && bench.grid != from.grid
            && self.brief.unmet_count(&bench.grid).is_none();
        let grid = is_sound.then_some(bench.grid)?;
        self.evaluate(grid, (GROWTH * from.work).max(LEAST_WORK), floor, budget)
    }

    fn fitness(draft: &Draft) -> Fitness {
        draft.fitness
    }

    fn puzzle(&self, draft: &Draft) -> Puzzle {
        Puzzle { game: self.brief.game.clone(), grid: draft.grid.clone() }
    }

    fn finish(
        &mut self,
        draft: &Draft,
        _: &mut Rng,
        budget: &mut Budget,
    ) -> Result<Puzzle, &'static str> {
        let (brief, settings) = (self.brief, &self.config.settings);
        let Some(Site { kit, trials, .. }) = &mut self.site else { return Err(NO_IDLE_OBJECT) };
        let tidying =
            Tidying { brief, settings, trials, grid: draft.grid.clone(), solution: draft.solution };
        let puzzle =
            Puzzle { game: brief.game.clone(), grid: tidying.run(budget).map_err(|it| it.name)? };
        if self.kits[*kit].imbalance(&puzzle.grid) + self.kits[*kit].lack(&puzzle.grid) > 0 {
            Err(NO_IDLE_OBJECT)
        } else if brief.style.themes.iter().any(|theme| theme.level == puzzle.grid) {
            Err("a level of the game")
        } else if puzzle.unwritable_row().is_some() {
            Err("a row that is no row")
        } else {
            Ok(puzzle)
        }
    }
}

impl Polisher<PuzzleScript> for Mason<'_> {
    fn good_enough(&self) -> u32 {
        if self.config.steers(CHANGES) { u32::MAX } else { FINE_WALKING }
    }

    fn mind_looks(&mut self, minds: bool) {
        self.aim = if minds { Aim::Play } else { Aim::Depth };
    }

    fn take_up(
        &mut self,
        puzzle: &Puzzle,
        depths: Range,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> Option<(Draft, AnnealingSchedule)> {
        (self.aim, self.depths, self.mean_ticks) = (Aim::Polish, depths, 0);
        let draft = self.resume(puzzle, rng, budget)?;
        Some((
            draft,
            AnnealingSchedule {
                temperature: MOVE as u32,
                patience: self.mean_ticks.max(STEP_TICKS) * 1_500,
            },
        ))
    }

    /// The share of the moves that is walking, in percent.
    fn blemishes(Draft { solution, .. }: &Draft) -> u32 {
        100 - 100 * solution.changes / solution.depth
    }
}
