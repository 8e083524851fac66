//! Checks a puzzle against its chapter.

use levelmill_family::{
    Appraisal, Failure, FailureKind, OrFail,
    chapter::{ChapterConfig, template::template_failure},
    metrics_of,
};
use levelmill_kit::{budget::Budget, text::count};

use crate::{
    assemblies::{Assemblies, Container, Limit},
    core::{End, Separation, Solver},
    metrics,
    moves::{Group, Move},
    player::walk_through,
    puzzle::Puzzle,
    settings::Settings,
    space::size_text,
    template::place,
};

const ONE_ASSEMBLY: &str = "one assembly";
const EVERY_PIECE_MATTERS: &str = "every piece matters";

pub fn appraise(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Result<Appraisal<Vec<Move>>, Failure> {
    if !config.authored {
        meets_settings(puzzle, &config.settings)?;
    }
    let mut solver = Solver::of(puzzle);
    let solved = solve(&mut solver, puzzle, config);
    budget.charge(solver.take_ticks());
    let (separation, solution) = solved?;
    let in_shape = if config.authored {
        metrics::count(Container::shape_of(puzzle), puzzle)
    } else {
        only_assembly(puzzle, budget)?
    };
    let in_box = metrics::count(Container::box_of(puzzle), puzzle);
    budget.charge(in_box.ticks);
    let mut metrics = metrics::measure(puzzle, &solution, separation.states, [&in_shape, &in_box]);
    metrics.extend(metrics_of(walk_through(puzzle, &solution, budget)));
    Ok(Appraisal { solution, proven: true, metrics })
}

fn solve(
    solver: &mut Solver,
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
) -> Result<(Separation, Vec<Move>), Failure> {
    let (whole, max_states) = (puzzle.everything(), config.max_states);
    let (separation, verdict) = solver.solve(whole, max_states);
    let solution = verdict.or_fail(max_states)?;
    if config.minimal && !config.authored && whole.len() > 2 {
        for piece in whole.pieces().map(|piece| Group::from_iter([piece])) {
            let rest = solver.separate(whole - piece, max_states);
            if rest.end == End::CutShort {
                return Err(Failure::unknown(max_states));
            }
            if rest.depth >= separation.depth {
                let detail =
                    format!("without {piece} it still takes {}", count(rest.depth, "move"));
                return Err(Failure::check(EVERY_PIECE_MATTERS, detail));
            }
        }
    }
    Ok((separation, solution))
}

pub fn only_assembly(puzzle: &Puzzle, budget: &mut Budget) -> Result<Assemblies, Failure> {
    let limit = Limit { assemblies: 2, ticks: 4 * metrics::COUNT_TICKS };
    let assemblies = Container::shape_of(puzzle).assemble(puzzle.pieces(), limit);
    budget.charge(assemblies.ticks);
    if assemblies.found.len() > 1 {
        Err(Failure::check(ONE_ASSEMBLY, "its pieces fill its shape in more than one way"))
    } else if assemblies.complete {
        Ok(assemblies)
    } else {
        Err(Failure {
            kind: FailureKind::Unknown,
            name: "assemblies not counted",
            detail: "the count of its assemblies was cut short".into(),
        })
    }
}

pub fn meets_settings(puzzle: &Puzzle, settings: &Settings) -> Result<(), Failure> {
    let (pieces, holes, smallest) = (puzzle.pieces(), puzzle.holes(), puzzle.smallest_piece());
    if puzzle.size() != settings.size() {
        let found = format!("its box is {}", size_text(puzzle.size()));
        return Err(Failure::unmet("size", found, size_text(settings.size())));
    }
    if !settings.pieces.contains(pieces.len() as u64) {
        let found = format!("it has {} pieces", pieces.len());
        return Err(Failure::unmet("pieces", found, settings.pieces));
    }
    if !settings.holes().contains(holes.into()) {
        let found = format!("it has {}", count(holes, "hole"));
        return Err(Failure::unmet("holes", found, settings.holes()));
    }
    let least = settings.least_piece(pieces.len(), puzzle.shape().len());
    if smallest < least {
        let found = format!("its smallest piece has {}", count(smallest, "voxel"));
        return Err(Failure::unmet("min_piece", found, format!("{least} or more")));
    }
    if let Some(piece) = pieces.iter().position(|piece| settings.printable && !piece.is_printable())
    {
        let found = format!("piece {} needs support on every face", piece + 1);
        return Err(Failure::unmet("printable", found, "pieces that need none"));
    }
    if let Some(voxel) = settings.drawn.as_ref().and_then(|template| template.departure(puzzle)) {
        return Err(template_failure(place(voxel)));
    }
    if settings.is_closed()
        && let Some(pit) = (settings.shape().skin() - puzzle.shape()).points().next()
    {
        let detail = format!("its hole in {} shows from outside", place(pit));
        return Err(Failure::requirement("closed_skin", detail));
    }
    if puzzle.shape().bounds().1 != puzzle.size() {
        return Err(Failure::check(
            "touches every face",
            "it does not touch all six faces of its box",
        ));
    }
    Ok(())
}
