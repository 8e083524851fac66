//! The family's tests, and the puzzles that they share.

mod chapters;
mod editing;
mod formats;
mod likeness;
mod looks;
mod metrics;
mod play;
mod rules;
mod search;
mod solving;
mod templates;

use levelmill_family::chapter::Chapter;
use levelmill_kit::rng::Rng;
use levelmill_registry::Registry;
use levelmill_testkit as testkit;

use crate::puzzle::{Puzzle, floor_symbol};

const REGISTRY: Registry = Registry::new(&[crate::FAMILY]);

/// A level from its picture, with `-` for any floor or outside that would begin a row.
fn level(picture: &str) -> Puzzle {
    Puzzle::new(&picture.trim().lines().map(str::trim).collect::<Vec<_>>()).unwrap()
}

fn chapter(keys: &str) -> Chapter {
    testkit::chapter(REGISTRY, keys)
}

/// A small level with nothing planned about it. Many cannot be solved.
pub fn random_puzzle(rng: &mut Rng) -> Puzzle {
    std::iter::repeat_with(|| random_attempt(rng)).flatten().next().unwrap()
}

fn random_attempt(rng: &mut Rng) -> Option<Puzzle> {
    let (width, height) = (rng.between(3, 6) as usize, rng.between(3, 5) as usize);
    let mut floor: Vec<_> = (0..width * height).filter(|_| rng.chance(5, 6)).collect();
    let count = rng.between(1, 4) as usize;
    rng.shuffle(&mut floor);
    let goals = floor.get(..count)?.to_vec();
    rng.shuffle(&mut floor);
    // Boxes at the wall are lost at once, so most start away from it, or on their goals.
    let is_inner = |at: &usize| {
        (1..width - 1).contains(&(at % width)) && (1..height - 1).contains(&(at / width))
    };
    let (player, rest) = floor.split_first_mut()?;
    if rng.chance(7, 8) {
        rest.sort_by_key(|at| !is_inner(at) && !goals.contains(at));
    }
    let (player, boxes) = (*player, rest.get(..count)?.to_vec());
    let mut rows = vec![vec!['#'; width + 2]; height + 2];
    for &at in &floor {
        rows[at / width + 1][at % width + 1] =
            floor_symbol(goals.contains(&at), boxes.contains(&at), at == player);
    }
    Puzzle::new(&rows.into_iter().map(String::from_iter).collect::<Vec<_>>()).ok()
}
