//! Checks a board against its chapter: the settings, then the checks that solve it again with a
//! mechanic or a brick removed.

use levelmill_family::{
    Appraisal, Failure, OrFail, Rules,
    chapter::{
        ChapterConfig,
        template::{WallSymmetry, template_failure},
    },
    metrics_of,
    walkthrough::SAFE_MOVES,
};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    Gates,
    core::{Board, Bounds, Core, StateCounts},
    mechanic::Mechanic,
    metrics,
    player::walk_through,
    puzzle::{Named, Puzzle, Setup},
    rules::Move,
    settings::{PADDING_FROM, Resolved, Settings},
    solver::witness,
};

const MATTERS: &str = "an introduced mechanic matters";
const NO_PADDING: &str = "no padding";
const MINIMAL: &str = "every brick matters";

pub fn appraise(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Result<Appraisal<Vec<Move>>, Failure> {
    let settings = (!config.authored).then(|| Resolved::of(config));
    if let Some(settings) = &settings {
        meets_settings(puzzle, settings)?;
    }
    let max_states = config.max_states;
    let (mut core, board) = (Core::default(), Board::new(puzzle));
    let exact = core.exact(&board, max_states, budget);
    let mut depth = Bounds::of_exact(&exact);
    let proven = depth.is_exact();
    let verdict = if proven || settings.as_ref().is_some_and(|settings| settings.proven) {
        exact.verdict
    } else {
        core.quick(&board, max_states, budget)
    };
    let path = verdict.or_fail(max_states)?;
    depth.most = path.len() as u32;
    if let Some(settings) = &settings {
        let mut checker = Checker { core: &mut core, budget, setup: puzzle, depth, max_states };
        checker.is_not_padded()?;
        settings.introduces.iter().try_for_each(|&mechanic| checker.matters(mechanic))?;
        if config.minimal {
            (0..puzzle.brick_count()).try_for_each(|brick| checker.brick_matters(brick))?;
        }
    }
    let counts = proven.then(|| core.count_states(&board, max_states, budget)).flatten();
    if settings.is_some_and(|settings| settings.never_stuck) {
        let StateCounts { states, stuck } = counts.ok_or_else(|| Failure::unknown(max_states))?;
        if stuck > 0 {
            let detail = format!("{stuck} of its {states} states are stuck");
            return Err(Failure::requirement("never_stuck", detail));
        }
    }
    let solution = witness(puzzle, Gates::start(puzzle), &path);
    let mut metrics = metrics::measure(puzzle, &board, depth.most, counts);
    metrics.extend(metrics_of(walk_through(puzzle, &board, &solution, budget)));
    metrics
        .extend(counts.map(|_| (SAFE_MOVES.name.into(), core.safe_moves().min(depth.most).into())));
    Ok(Appraisal { solution, proven, metrics })
}

pub fn meets_settings(setup: &Setup, settings: &Resolved) -> Result<(), Failure> {
    let ([width, height], [w, h]) = ([setup.width, setup.height], settings.size);
    if [width, height] != settings.size {
        return Err(Failure::unmet("size", format!("it is {width}×{height}"), format!("{w}×{h}")));
    }
    if let Some(cell) = settings.template.as_ref().and_then(|template| template.departure(setup)) {
        return Err(template_failure(format_args!("{cell:?}")));
    }
    if settings.symmetry.is_some() && settings.twins(setup.wall_cells()) != setup.wall_cells() {
        return Err(WallSymmetry::failure());
    }
    let mut added = setup.all_bricks().skip(settings.drawn_bricks().len());
    if let Some(odd) = added.find(|brick| !settings.allows_shape(brick.w, brick.h)) {
        let detail = format!("it has a {}x{} brick, which `shapes` does not allow", odd.w, odd.h);
        return Err(Failure::requirement("shapes", detail));
    }
    settings.miscount(setup).map_or(Ok(()), |(key, found, allowed)| {
        Err(Failure::unmet(key, format!("its `{key}` is {found}"), allowed))
    })
}

/// Runs the checks on a solved board. They compare bounds on depths, so a search that was cut short
/// never passes one.
pub struct Checker<'a, 'm> {
    pub core: &'a mut Core,
    pub budget: &'a mut Budget<'m>,
    pub setup: &'a Setup,
    pub depth: Bounds,
    pub max_states: u64,
}

impl Checker<'_, '_> {
    fn bounds(&mut self, board: &Board) -> Bounds {
        Bounds::of_exact(&self.core.exact(board, self.max_states, self.budget))
    }

    /// Whether a changed board is sure to differ in depth from `expected`; `None` if unknown.
    fn differs(&mut self, board: &Board, expected: Bounds) -> Option<bool> {
        let mut found = self.bounds(board);
        if !found.is_exact()
            && !found.is_apart_from(expected)
            && let Verdict::Solved(path) =
                self.core.quick_once(board, self.max_states, self.budget).verdict
        {
            found.most = path.len() as u32;
        }
        let is_apart = found.is_apart_from(expected);
        (is_apart || found.is_exact() && expected.is_exact()).then_some(is_apart)
    }

    pub fn matters(&mut self, mechanic: Mechanic) -> Result<(), Failure> {
        let noun = mechanic.noun();
        if mechanic.count(self.setup) == 0 {
            return Err(Failure::check(MATTERS, format!("it has no {noun}")));
        }
        match self.differs(&Board::without(self.setup, &[mechanic]), self.depth) {
            Some(true) => Ok(()),
            Some(false) => {
                Err(Failure::check(MATTERS, format!("it is as deep without its {noun}")))
            }
            None => Err(Failure::unknown(self.max_states)),
        }
    }

    /// The depth with ice, locks and clocks taken away, if the board has any.
    pub fn bare_depth(&mut self) -> Option<Bounds> {
        let has_any = Mechanic::PADDING.iter().any(|mechanic| mechanic.count(self.setup) > 0);
        has_any.then(|| self.bounds(&Board::without(self.setup, &Mechanic::PADDING)))
    }

    /// How many moves too long the level is. It may take twice its bare depth less its bricks.
    pub fn padding(&self, bare: Option<Bounds>) -> u32 {
        // A board that is bare already is compared with itself, whatever its true depth.
        let depth = if bare.is_some() { self.depth.most } else { self.depth.least };
        let earned =
            bare.unwrap_or(self.depth).least.saturating_sub(self.setup.brick_count() as u32);
        depth.saturating_sub(earned.saturating_mul(2))
    }

    fn is_not_padded(&mut self) -> Result<(), Failure> {
        if u64::from(self.depth.most) < PADDING_FROM {
            return Ok(());
        }
        let bare = self.bare_depth();
        let (known, bricks) = (bare.unwrap_or(self.depth), self.setup.brick_count());
        let detail = if known.least == Bounds::NEVER {
            "without ice, locks and clocks it has no depth to compare".into()
        } else if self.padding(bare) == 0 {
            return Ok(());
        } else if known.is_exact() {
            format!(
                "without ice, locks and clocks it takes {} moves, which less its {bricks} bricks \
                 is under half of {}",
                known.least, self.depth.most
            )
        } else {
            return Err(Failure::unknown(self.max_states));
        };
        Err(Failure::check(NO_PADDING, detail))
    }

    /// Fails if removing the brick saves just the glides that it needs alone, since it then does
    /// not interact with the others.
    pub fn brick_matters(&mut self, brick: usize) -> Result<(), Failure> {
        let board = Board::new(self.setup);
        let Some(own) = board.lone_glides(brick).filter(|_| self.setup.brick_count() > 1) else {
            return Ok(());
        };
        let Bounds { least, most } = self.depth;
        let rest = Bounds { least: least.saturating_sub(own), most: most.saturating_sub(own) };
        match self.differs(&board.without_brick(brick), rest) {
            Some(true) => Ok(()),
            Some(false) => {
                let detail = format!("{} adds only the moves that it needs alone", Named(brick));
                Err(Failure::check(MINIMAL, detail))
            }
            None => Err(Failure::unknown(self.max_states)),
        }
    }
}
