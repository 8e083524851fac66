//! Checks a board against its chapter.

use levelmill_family::{Appraisal, Failure, OrFail, chapter::ChapterConfig, metrics_of};
use levelmill_kit::{budget::Budget, verdict::Verdict};

use crate::{
    core::{Board, CellIndex, Cells, Solver, run_bot},
    metrics::{Scorecard, bot_moves, measure},
    player::walk_through,
    puzzle::Puzzle,
    rules::Move,
    settings::{Kind, MOST_BLIND_STREAK, RELEASE_GATE, Resolved, Settings},
};

/// The cost, for each piece, of playing the bot's game and the witness by the plain rules.
const RULES_TICKS: u64 = 150;

pub fn appraise(
    puzzle: &Puzzle,
    config: &ChapterConfig<Settings>,
    budget: &mut Budget,
) -> Result<Appraisal<Vec<Move>>, Failure> {
    let settings = (!config.authored).then(|| Resolved::of(config));
    if let Some(settings) = &settings {
        meets_settings(puzzle, settings)?;
    }
    let (board, mut solver) = (Board::of(puzzle), Solver::default());
    let verdict = solver.turns(&board, config.max_states);
    budget.charge(solver.ticks(&board) + RULES_TICKS * puzzle.pieces().len() as u64);
    let turns = verdict.or_fail(config.max_states)?;
    let bot = Scorecard::of(puzzle, &bot_moves(puzzle));
    if let Some(settings) = &settings {
        check_game(&bot, settings.kind)?;
        if config.minimal {
            let depth = turns.len() as u32;
            let idle = idle_piece(&board, depth, settings, config.max_states, &mut solver, budget)?;
            if let Some(index) = idle {
                let cell = board.lanes.cell(index);
                let detail = format!("it is as deep a lock without the piece at {cell}");
                return Err(Failure::check("every piece matters", detail));
            }
        }
    }
    let mut metrics = measure(puzzle, turns.len() as u64, &bot);
    metrics.extend(metrics_of(walk_through(board, &turns, config.max_states, &mut solver, budget)));
    Ok(Appraisal { solution: board.moves(puzzle, &turns), proven: true, metrics })
}

fn meets_settings(puzzle: &Puzzle, settings: &Resolved) -> Result<(), Failure> {
    let (grid, count) = (puzzle.grid(), puzzle.pieces().len() as u64);
    if grid != settings.grid {
        let found = format!("its radius is {}", grid.radius());
        return Err(Failure::unmet("radius", found, settings.grid.radius()));
    }
    if !settings.pieces.contains(count) {
        return Err(Failure::unmet("pieces", format!("it has {count} pieces"), settings.pieces));
    }
    match puzzle.pieces().iter().find(|piece| grid.on_rim(piece.cell)) {
        Some(piece) => {
            Err(Failure::check("empty rim", format!("the piece at {} is on the rim", piece.cell)))
        }
        None => Ok(()),
    }
}

pub fn check_game(bot: &Scorecard, kind: Kind) -> Result<(), Failure> {
    let (check, detail) = if !bot.cleared {
        ("rule bot", "the rule bot does not clear it".into())
    } else if bot.dead_taps > 0 {
        ("rule bot", format!("{} of the rule bot's taps are dead", bot.dead_taps))
    } else if bot.blind_streak > MOST_BLIND_STREAK {
        ("rule bot", format!("the rule bot makes {} blind turns in a row", bot.blind_streak))
    } else if kind == Kind::Lock && bot.turns > 0 && bot.release < RELEASE_GATE {
        let freed = bot.release;
        (
            "release gate",
            format!("a turn of the rule bot frees {freed}, not {RELEASE_GATE} or more"),
        )
    } else {
        return Ok(());
    };
    Err(Failure::check(check, detail))
}

/// A piece without which a lock is as deep, and still passes the release gate.
pub fn idle_piece(
    board: &Board,
    depth: u32,
    settings: &Resolved,
    max_states: u64,
    solver: &mut Solver,
    budget: &mut Budget,
) -> Result<Option<CellIndex>, Failure> {
    for index in board.pieces().indices() {
        let mut without = *board;
        without.take(Cells::only(index));
        let run = run_bot(&without, |_, freed| u64::from(freed) >= settings.release);
        budget.charge(run.ticks(&without));
        if !run.cleared || run.turns < depth {
            continue;
        }
        let verdict = solver.depth(&without, max_states);
        budget.charge(solver.ticks(&without));
        match verdict {
            Verdict::Unknown => return Err(Failure::unknown(max_states)),
            Verdict::Solved(found) if found == depth => return Ok(Some(index)),
            _ => {}
        }
    }
    Ok(None)
}
