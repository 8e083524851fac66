//! What is measured on every level, most of it from the rule bot's game.

use levelmill_family::{
    Metric, Metrics, Rules, metrics_of,
    walkthrough::{DIFFICULTY, FORCED_MOVES, REPEATED_MOVES},
};

use crate::{
    Hexpack,
    core::{Board, run_bot},
    grid::Heading,
    puzzle::Puzzle,
    rules::{Move, free_pieces},
};

pub const DENSITY: &str = "density";
pub const PIECES: &str = "pieces";
pub const HEADINGS: &str = "headings";
pub const BOT_TURNS: &str = "bot_turns";
pub const DETOUR: &str = "detour";
pub const BLIND_STREAK: &str = "blind_streak";
pub const DEAD_TAPS: &str = "dead_taps";
pub const RELEASE: &str = "release";

pub const ALL: &[Metric] = &[
    Metric::new(DENSITY, "pieces per cell inside the rim, in whole percent"),
    Metric::new(PIECES, "pieces on the board"),
    Metric::new(HEADINGS, "how many of the six headings the pieces use"),
    Metric::new(BOT_TURNS, "turns that the rule bot takes"),
    Metric::new(DETOUR, "turns that the rule bot takes beyond the fewest"),
    Metric::new(BLIND_STREAK, "the most turns in a row that free nothing for the bot"),
    Metric::new(DEAD_TAPS, "taps of the rule bot that the rules refuse"),
    Metric::new(RELEASE, "the fewest pieces that one of the bot's turns frees"),
    DIFFICULTY,
    FORCED_MOVES,
    REPEATED_MOVES,
];

/// The rule bot's game. The core chooses its moves.
pub fn bot_moves(puzzle: &Puzzle) -> Vec<Move> {
    let (board, mut turns) = (Board::of(puzzle), Vec::new());
    run_bot(&board, |turn, _| {
        turns.push(turn);
        true
    });
    board.moves(puzzle, &turns)
}

/// The counts of one game, replayed by the plain rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scorecard {
    pub cleared: bool,
    pub turns: u64,
    pub blind_streak: u64,
    pub dead_taps: u64,
    /// 0 in a game without turns.
    pub release: u64,
}

impl Scorecard {
    pub fn of(puzzle: &Puzzle, moves: &[Move]) -> Self {
        let (mut card, mut state, mut streak) = (Self::default(), Hexpack::start(puzzle), 0);
        for chosen in moves {
            match Hexpack::apply(puzzle, &state, chosen) {
                Ok(step) => state = step.state,
                Err(_) => card.dead_taps += 1,
            }
            if let Move::Turn(_) = chosen {
                let freed = free_pieces(puzzle, &state).count() as u64;
                streak = if freed == 0 { streak + 1 } else { 0 };
                card.blind_streak = card.blind_streak.max(streak);
                card.release = if card.turns == 0 { freed } else { card.release.min(freed) };
                card.turns += 1;
            }
        }
        Self { cleared: Hexpack::is_solved(puzzle, &state), ..card }
    }
}

pub fn measure(puzzle: &Puzzle, depth: u64, bot: &Scorecard) -> Metrics {
    let pieces = puzzle.pieces();
    let used = |heading: &&Heading| pieces.iter().any(|piece| piece.heading == **heading);
    let values = [
        (DENSITY, puzzle.grid().density(pieces.len() as u64)),
        (PIECES, pieces.len() as u64),
        (HEADINGS, Heading::ALL.iter().filter(used).count() as u64),
        (BOT_TURNS, bot.turns),
        (DETOUR, bot.turns.saturating_sub(depth)),
        (BLIND_STREAK, bot.blind_streak),
        (DEAD_TAPS, bot.dead_taps),
        (RELEASE, bot.release),
    ];
    metrics_of(values)
}
