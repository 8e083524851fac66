//! The best puzzles that a slot's units have climbed to, and which of them a new unit starts from.

use std::cmp::Reverse;

use levelmill_family::likeness::Sketch;
use levelmill_kit::{json::Json, rng::Rng};

const POOL_SIZE: usize = 24;
/// Elites more alike than this, in thousandths, are on one hill, and only the best is kept.
const SAME_HILL: u32 = 600;

/// An elite that has been read and found to be a puzzle.
pub(crate) struct ParsedElite {
    pub score: i64,
    pub puzzle: Json,
    pub sketch: Sketch,
}

struct Member {
    elite: ParsedElite,
    /// Units that started here since the hill last got higher.
    tries: u32,
}

/// The best first.
#[derive(Default)]
pub(crate) struct ElitePool(Vec<Member>);

impl ElitePool {
    pub fn admit(&mut self, elite: ParsedElite) {
        let same_hill = |member: &Member| member.elite.sketch.likeness(&elite.sketch) > SAME_HILL;
        let tries = match self.0.iter().find(|member| same_hill(member)) {
            Some(best) if best.elite.score > elite.score => return,
            Some(best) if best.elite.score == elite.score => best.tries,
            _ => 0,
        };
        self.0.retain(|member| !same_hill(member));
        self.0.push(Member { elite, tries });
        self.0.sort_by_key(|member| Reverse(member.elite.score));
        self.0.truncate(POOL_SIZE);
    }

    /// `None` is a fresh start. High hills are favoured until they have had their chances.
    pub fn choose(&mut self, rng: &mut Rng) -> Option<Json> {
        const FRESH_WEIGHT: u32 = 1 << 13;
        let weight = |rank: usize, member: &Member| {
            (1 << 16) / ((rank as u32 + 1).pow(2) * (1 + member.tries / 2))
        };
        let total: u32 = self.0.iter().enumerate().map(|(rank, member)| weight(rank, member)).sum();
        let mut drawn = rng.below(total + FRESH_WEIGHT);
        for (rank, member) in self.0.iter_mut().enumerate() {
            let Some(rest) = drawn.checked_sub(weight(rank, member)) else {
                member.tries = (member.tries + 1).min(1 << 16);
                return Some(member.elite.puzzle.clone());
            };
            drawn = rest;
        }
        None
    }
}
