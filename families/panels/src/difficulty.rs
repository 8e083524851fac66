//! A simulated player, who wanders while far from open and chooses better close to it.

use levelmill_kit::{
    budget::Budget,
    rng::{Rng, log2},
};

use crate::core::{Map, START};

const GAMES: u64 = 32;
/// A move's weight is the present distance, and this much more if it gets closer to open.
const INSIGHT: u32 = 25;
/// The player gives up after this many times the fewest moves.
const PATIENCE: u64 = 50;
const TICKS_PER_MOVE: u64 = 8;

/// The mean number of moves that the player takes.
pub fn difficulty(map: &Map, budget: &mut Budget) -> u64 {
    let mut rng = Rng::new(0);
    let moves: u64 = (0..GAMES).map(|_| game(map, &mut rng)).sum();
    budget.charge(moves * TICKS_PER_MOVE);
    moves.div_ceil(GAMES)
}

/// People's times follow the depth above all, so the rest only orders boxes of about one depth.
pub fn challenge(depth: u64, backward_moves: u64, difficulty: u64) -> u64 {
    10 * depth + 2 * backward_moves + (log2(difficulty) - log2(depth)).max(0) as u64 / 64
}

fn game(map: &Map, rng: &mut Rng) -> u64 {
    let most = u64::from(map.distance(START)) * PATIENCE;
    let (mut at, mut last_panel, mut moves) = (START, usize::MAX, 0);
    let mut choices = Vec::new();
    while map.distance(at) > 0 && moves < most {
        let (distance, mut total) = (map.distance(at), 0);
        choices.clear();
        choices.extend(map.slides(at).map(|slide| {
            let insight = if map.distance(slide.to) < distance { INSIGHT } else { 0 };
            total += if slide.panel == last_panel { 1 } else { 8 * (distance + insight) };
            (total, slide)
        }));
        let drawn = rng.below(total);
        let (_, slide) = choices[choices.partition_point(|choice| choice.0 <= drawn)];
        (at, last_panel, moves) = (slide.to, slide.panel, moves + 1);
    }
    moves
}
