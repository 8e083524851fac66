//! Measures a level, and checks it against its chapter.

use levelmill_family::{
    Appraisal, Failure, FailureKind, OrFail, Rules,
    chapter::{
        ChapterConfig,
        template::{WallSymmetry, template_failure},
    },
    metrics_of,
    walkthrough::SAFE_MOVES,
};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    Sokoban,
    core::{Cells, Map, Narrow, Setup, SolutionGraph, Wide},
    frame::{Frame, ORIGIN},
    metrics::{BOXES, Measures},
    puzzle::Puzzle,
    reference,
    settings::Settings,
    solver,
    stats::SolutionStats,
};

const ONE_ROOM: &str = "one room";
const FARTHEST_START: &str = "farthest start";
pub const EVERY_BOX_MOVES: &str = "every box moves";
pub const NO_USELESS_FLOOR: &str = "no useless floor";

/// What spelling out one push and replaying it costs, with the walk before it.
const PUSH_TICKS: u64 = 80;

pub fn appraise(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Result<Appraisal<String>, Failure> {
    if !config.authored {
        meets_settings(puzzle, &config.settings)?;
    }
    let mapped = by_map::<Narrow>(puzzle, config, budget);
    let (stats, counts) = match mapped.or_else(|| by_map::<Wide>(puzzle, config, budget)) {
        Some(Err(Failure { kind: FailureKind::Unknown, .. })) | None if config.authored => {
            (by_solver(puzzle, config.max_states)?, None)
        }
        Some(result) => result.map(|(stats, counts)| (stats, Some(counts)))?,
        None => return Err(Failure::unknown(config.max_states)),
    };
    budget.charge(stats.pushes.len() as u64 * PUSH_TICKS);
    let measures = Measures {
        states: counts.map(|counts| counts.states),
        box_lines: stats.box_lines,
        box_changes: stats.box_changes,
        boxes: puzzle.boxes().len() as u32,
        floor: puzzle.floor().count() as u32,
    };
    let solution = String::from_iter(Sokoban::start(puzzle).spell_pushes(puzzle, &stats.pushes));
    let mut metrics = measures.named();
    metrics.extend(metrics_of(solver::walk_through(puzzle, &stats, budget)));
    metrics.extend(counts.map(|counts| (SAFE_MOVES.name.into(), counts.safe_pushes.into())));
    Ok(Appraisal { solution, proven: true, metrics })
}

/// What only a whole map shows.
#[derive(Clone, Copy)]
struct MapCounts {
    states: u64,
    safe_pushes: u32,
}

fn meets_settings(puzzle: &Puzzle, settings: &Settings) -> Result<(), Failure> {
    let ([width, height], [wide, high]) = (puzzle.size(), settings.size);
    if [width, height] != [wide as usize, high as usize] {
        return Err(Failure::unmet(
            "size",
            format!("it is {width}×{height}"),
            format!("{wide}×{high}"),
        ));
    }
    let (boxes, asked) = (puzzle.boxes().len(), settings.boxes());
    if !asked.contains(boxes as u64) {
        return Err(Failure::unmet(BOXES, format!("its number of boxes is {boxes}"), asked));
    }
    let walls = puzzle.rows().iter().map(|row| row.matches('#').count()).sum::<usize>();
    if let Some(template) = &settings.drawn {
        if let Some(cell) = template.departure(puzzle) {
            return Err(template_failure(format_args!("{cell:?}")));
        }
    } else if walls + puzzle.floor().count() != puzzle.area() {
        return Err(Failure::check(ONE_ROOM, "it has floor that the player cannot reach"));
    }
    let has_twin = |symmetry: WallSymmetry, cell| {
        let (x, y) = symmetry.image(puzzle.place(cell), (width as i32, height as i32));
        puzzle.floor_at(x, y).is_some()
    };
    if settings.symmetry.is_some_and(|it| !puzzle.floor().all(|cell| has_twin(it, cell))) {
        return Err(WallSymmetry::failure());
    }
    Ok(())
}

/// The solution and what the map shows, or `None` if the room does not fit `C`.
fn by_map<C: Cells>(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Option<Result<(SolutionStats, MapCounts), Failure>> {
    let settings = &config.settings;
    let (frame, (left, top)) = if settings.is_anchored() && !config.authored {
        let fits = settings.inside().iter().all(|&side| side <= C::SIDE);
        (fits.then(|| Frame::of(settings))?, ORIGIN)
    } else {
        (Frame::unbounded(), puzzle.bounds()[0])
    };
    let setup = Setup::<C>::placed(puzzle, (left, top))?;
    let (mut map, mut solutions) = (Map::default(), SolutionGraph::default());
    let most = reference::scaled_max_states(puzzle, config.max_states) as usize;
    if !map.explore(setup.room, &|_| most, budget) || map.states().len() > most {
        return Some(Err(Failure::unknown(config.max_states)));
    }
    map.index();
    let Some(start) = map.find(setup.boxes, setup.player) else {
        return Some(Err(Failure::unsolvable()));
    };
    solutions.trace(&map, start, budget);
    let place = |cells: C| (cells.place().0 as i32 + left, cells.place().1 as i32 + top);
    if !config.authored {
        let (depth, deepest) = (map.depth_of(start), map.deepest());
        let (idle, spare) = (
            idle_boxes(&mut solutions, setup, budget),
            spare_floor(&mut solutions, setup, &frame, budget),
        );
        let failure = if idle.count() > settings.idle_boxes {
            Some((EVERY_BOX_MOVES, format!("the box at {:?} need not move", place(idle))))
        } else if spare.count() > settings.spare_floor {
            Some((NO_USELESS_FLOOR, format!("it is no longer with a wall at {:?}", place(spare))))
        } else if depth < deepest && settings.drawn.is_none() {
            Some((FARTHEST_START, format!("it is {depth} deep, and another start is {deepest}")))
        } else {
            None
        };
        if let Some((check, detail)) = failure {
            return Some(Err(Failure::check(check, detail)));
        }
    }
    let mut stats = solutions.stats_with_alternatives(budget);
    for push in stats.pushes.iter_mut().chain(stats.alternatives.iter_mut().flatten()) {
        let (x, y) = place(C::at(push.from.into()));
        push.from = puzzle.floor_at(x, y)?;
    }
    let safe_pushes = map.safe_pushes(setup.room.floor, start, budget);
    Some(Ok((stats, MapCounts { states: map.states().len() as u64, safe_pushes })))
}

/// The boxes that some shortest solution leaves where they are.
pub fn idle_boxes<C: Cells>(
    solutions: &mut SolutionGraph<C>,
    setup: Setup<C>,
    budget: &mut Budget,
) -> C {
    let is_idle = |&cell: &C| solutions.keeps_to(setup.room.floor ^ cell, setup.player, budget);
    (setup.boxes & setup.room.goals).each().filter(is_idle).fold(C::default(), C::bitor)
}

/// The empty cells that some shortest solution does without, each with its twin. Those that a
/// template has are never spare.
pub fn spare_floor<C: Cells>(
    solutions: &mut SolutionGraph<C>,
    setup: Setup<C>,
    frame: &Frame<C>,
    budget: &mut Budget,
) -> C {
    let is_spare = |&cell: &C| {
        solutions.keeps_to(setup.room.floor ^ frame.with_twins(cell), setup.player, budget)
    };
    frame.bare_floor(setup).each().filter(is_spare).fold(C::default(), C::bitor)
}

/// A designer's level that cannot be mapped. It passes only if the second solver can prove it.
fn by_solver(puzzle: &Puzzle, max_states: u64) -> Result<SolutionStats, Failure> {
    let stats = solver::stats(puzzle, max_states).or_fail(max_states)?;
    match reference::depth(puzzle, max_states) {
        Verdict::Unknown => Err(Failure::unknown(max_states)),
        _ => Ok(stats),
    }
}
