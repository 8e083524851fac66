//! The rule bot.

use std::cmp::Ordering;

use super::{Board, way_out_after};
use crate::grid::Turn;

/// After this many blind turns in a row the bot has tried every way out.
const FULL_CIRCLE: u32 = 5;

#[derive(Clone, Copy, Debug, Default)]
pub struct BotRun {
    pub cleared: bool,
    pub turns: u32,
    pub blind_streak: u32,
}

impl BotRun {
    /// What the run cost.
    pub fn ticks(&self, board: &Board) -> u64 {
        u64::from((self.turns + 1) * (3 + board.pieces().count() / 20))
    }
}

/// Plays a board. `on_turn` is called with each turn and the number of pieces that it frees, and
/// stops the bot by returning false.
#[inline]
pub fn run_bot(board: &Board, mut on_turn: impl FnMut(Turn, u32) -> bool) -> BotRun {
    let mut way_out = board.way_out;
    let mut left = board.sweep(board.pieces(), way_out);
    let (mut run, mut turn, mut streak) = (BotRun::default(), Turn::Right, 0);
    while !left.is_empty() && streak < FULL_CIRCLE {
        let frees = |turn| board.free(left, way_out_after(way_out, turn)).count();
        let (by_left, by_right) = (frees(Turn::Left), frees(Turn::Right));
        turn = match by_left.cmp(&by_right) {
            Ordering::Greater => Turn::Left,
            Ordering::Less => Turn::Right,
            Ordering::Equal => turn,
        };
        let freed = by_left.max(by_right);
        streak = if freed == 0 { streak + 1 } else { 0 };
        run.turns += 1;
        run.blind_streak = run.blind_streak.max(streak);
        if !on_turn(turn, freed) {
            return run;
        }
        way_out = way_out_after(way_out, turn);
        left = board.sweep(left, way_out);
    }
    BotRun { cleared: left.is_empty(), ..run }
}
