//! Measures a level, and checks it against its chapter.

use levelmill_family::{Appraisal, Failure, OrFail, Rules, chapter::ChapterConfig};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    Sokoban,
    core::{Cells, Map, Narrow, Setup, SolutionGraph, Wide},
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
    let mapped = match Setup::<Narrow>::of(puzzle) {
        Some(setup) => by_map(puzzle, setup, config, budget),
        None => Setup::<Wide>::of(puzzle).and_then(|setup| by_map(puzzle, setup, config, budget)),
    };
    let (stats, states) = match mapped {
        Some(result) => result.map(|(stats, states)| (stats, Some(states)))?,
        None if config.authored => (by_solver(puzzle, config.max_states)?, None),
        None => return Err(Failure::unknown(config.max_states)),
    };
    budget.charge(stats.pushes.len() as u64 * PUSH_TICKS);
    let measures = Measures {
        states,
        box_lines: stats.box_lines,
        box_changes: stats.box_changes,
        boxes: puzzle.boxes().len() as u32,
        floor: puzzle.floor().count() as u32,
    };
    let solution = String::from_iter(Sokoban::start(puzzle).spell_pushes(puzzle, &stats.pushes));
    Ok(Appraisal { solution, proven: true, metrics: measures.named() })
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
    if walls + puzzle.floor().count() != puzzle.area() {
        return Err(Failure::check(ONE_ROOM, "it has floor that the player cannot reach"));
    }
    Ok(())
}

/// The solution and the size of the map, or `None` if the map is too large.
fn by_map<C: Cells>(
    puzzle: &Puzzle,
    setup: Setup<C>,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Option<Result<(SolutionStats, u64), Failure>> {
    let (mut map, mut solutions) = (Map::default(), SolutionGraph::default());
    let most = reference::scaled_max_states(puzzle, config.max_states) as usize;
    if !map.explore(setup.room, &|_| most, budget) || map.states().len() > most {
        return None;
    }
    map.index();
    let Some(start) = map.find(setup.boxes, setup.player) else {
        return Some(Err(Failure::unsolvable()));
    };
    solutions.trace(&map, start, budget);
    let [(left, top), _] = puzzle.bounds();
    let place = |cells: C| (cells.place().0 as i32 + left, cells.place().1 as i32 + top);
    if !config.authored {
        let (depth, deepest) = (map.depth_of(start), map.deepest());
        let (idle, spare) =
            (idle_boxes(&mut solutions, setup, budget), spare_floor(&mut solutions, setup, budget));
        let failure = if idle.count() > config.settings.idle_boxes {
            Some((EVERY_BOX_MOVES, format!("the box at {:?} need not move", place(idle))))
        } else if spare.count() > config.settings.spare_floor {
            Some((NO_USELESS_FLOOR, format!("it is no longer with a wall at {:?}", place(spare))))
        } else if depth < deepest {
            Some((FARTHEST_START, format!("it is {depth} deep, and another start is {deepest}")))
        } else {
            None
        };
        if let Some((check, detail)) = failure {
            return Some(Err(Failure::check(check, detail)));
        }
    }
    let mut stats = solutions.stats(budget);
    for push in &mut stats.pushes {
        let (x, y) = place(C::at(push.from.into()));
        push.from = puzzle.floor_at(x, y)?;
    }
    Some(Ok((stats, map.states().len() as u64)))
}

/// The boxes that some shortest solution leaves where they are.
pub fn idle_boxes<C: Cells>(
    solutions: &mut SolutionGraph<C>,
    setup: Setup<C>,
    budget: &mut Budget,
) -> C {
    solutions.avoidable(setup.boxes & setup.room.goals, setup.room.floor, setup.player, budget)
}

/// The empty cells that some shortest solution does without.
pub fn spare_floor<C: Cells>(
    solutions: &mut SolutionGraph<C>,
    setup: Setup<C>,
    budget: &mut Budget,
) -> C {
    let empty = setup.room.floor & !(setup.room.goals | setup.boxes | setup.player);
    solutions.avoidable(empty, setup.room.floor, setup.player, budget)
}

/// A designer's level that cannot be mapped. It passes only if the second solver can prove it.
fn by_solver(puzzle: &Puzzle, max_states: u64) -> Result<SolutionStats, Failure> {
    let stats = solver::stats(puzzle, max_states).or_fail(max_states)?;
    match reference::depth(puzzle, max_states) {
        Verdict::Unknown => Err(Failure::unknown(max_states)),
        _ => Ok(stats),
    }
}
