//! Measures a level, and checks it against its chapter.

use levelmill_family::{
    Appraisal, Failure, OrFail,
    chapter::{ChapterConfig, template::template_failure},
};
use levelmill_kit::budget::Budget;

use crate::{
    core::{Limits, Program, Solver},
    ground::{EDGES, Ground},
    language::Grid,
    metrics,
    puzzle::Puzzle,
    settings::{Brief, COUNTS, GAME, Settings},
    solver::spelled,
    trials::Trials,
};

pub const NO_IDLE_OBJECT: &str = "no idle object";
const NO_MARGIN: &str = "no unused margin";

pub fn appraise(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Result<Appraisal<String>, Failure> {
    let brief = config.settings.brief.as_ref().filter(|_| !config.authored);
    if let Some(brief) = brief {
        if puzzle.game.text != brief.game.text {
            return Err(Failure::requirement(GAME, "it is a level of another game"));
        }
        meets_settings(&puzzle.grid, &config.settings, brief)?;
    }
    let (board, mut solver) = (puzzle.board(), Solver::default());
    let program = Program::new(&puzzle.game, board.slots.iter().copied(), None);
    let report = solver.solve(&program, &board, Limits::within(config.max_states), budget);
    let found = report.verdict.clone().or_fail(config.max_states)?;
    if let Some(brief) = brief {
        has_no_waste(&puzzle.grid, found.depth, config, brief, budget)?;
    }
    let keys = solver.keys();
    budget.charge(report.ticks());
    let metrics = metrics::measure(puzzle, &report, &keys, &solver.right_keys(&program), budget);
    Ok(Appraisal { solution: spelled(&keys), proven: true, metrics })
}

/// What takes no search.
pub fn meets_settings(grid: &Grid, settings: &Settings, brief: &Brief) -> Result<(), Failure> {
    let (width, height) = (grid.width, grid.height);
    if let Some([wide, high]) = settings.size.filter(|&it| it != [width as u32, height as u32]) {
        return Err(Failure::unmet(
            "size",
            format!("it is {width}×{height}"),
            format!("{wide}×{high}"),
        ));
    } else if let Some(cell) = brief.template.as_ref().and_then(|it| it.departure(grid)) {
        return Err(template_failure(format_args!("{cell:?}")));
    }
    brief.unmet_count(grid).map_or(Ok(()), |count| {
        let found = format!("its count of `{}` is {}", count.name, count.of(grid));
        Err(Failure::unmet(COUNTS, found, count.range))
    })
}

fn has_no_waste(
    grid: &Grid,
    depth: u32,
    config: &ChapterConfig<Settings>,
    brief: &Brief,
    budget: &mut Budget,
) -> Result<(), Failure> {
    let (settings, mut trials) =
        (&config.settings, Trials::new(brief, &grid.tiles, config.max_states));
    if let Some(failure) = trials.irrelevant(grid, depth, budget).into_iter().next() {
        return Err(failure);
    }
    let idle = trials.idle(grid, depth, settings.idle_objects, budget)?;
    if let Some(&at) = idle.get(settings.idle_objects as usize) {
        let (symbol, place) = (brief.game.tile(grid.tiles[at]).symbol, grid.place(at));
        let detail = format!("it is just as deep without the {symbol:?} at {place:?}");
        return Err(Failure::check(NO_IDLE_OBJECT, detail));
    }
    let ground = Ground::of(&brief.game, &brief.style, grid);
    for edge in EDGES.into_iter().filter(|_| !settings.allows_margin()) {
        let Some(smaller) = ground.without(grid, edge) else { continue };
        if trials.as_deep(&smaller, depth, budget)?.is_some() {
            return Err(Failure::check(
                NO_MARGIN,
                format!("it is just as deep without its {}", edge.name),
            ));
        }
    }
    Ok(())
}
