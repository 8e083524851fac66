//! The best puzzles that a slot's units have climbed to, and which of them a new unit starts from.

use std::cmp::Reverse;

use levelmill_family::likeness::Sketch;
use levelmill_kit::{json::Json, rng::Rng};

const POOL_SIZE: usize = 24;
/// Elites more alike than this, in thousandths, share a niche, of which only the best is kept.
const SAME_NICHE: u32 = 600;

/// An elite whose puzzle is valid, with its sketch.
pub(crate) struct ParsedElite {
    pub score: i64,
    pub puzzle: Json,
    pub sketch: Sketch,
}

struct Member {
    elite: ParsedElite,
    /// Units that started here since the niche's score last rose.
    tries: u32,
}

/// The best first.
#[derive(Default)]
pub(crate) struct ElitePool(Vec<Member>);

impl ElitePool {
    pub fn admit(&mut self, elite: ParsedElite) {
        let same_niche = |member: &Member| member.elite.sketch.likeness(&elite.sketch) > SAME_NICHE;
        let tries = match self.0.iter().find(|member| same_niche(member)) {
            Some(best) if best.elite.score > elite.score => return,
            Some(best) if best.elite.score == elite.score => best.tries,
            _ => 0,
        };
        self.0.retain(|member| !same_niche(member));
        self.0.push(Member { elite, tries });
        self.0.sort_by_key(|member| Reverse(member.elite.score));
        self.0.truncate(POOL_SIZE);
    }

    /// Draws a parent, or `None` for a fresh start. An elite's weight falls with the square of its rank
    /// and with the units that have failed to improve on it, so a stalled pool gives way to fresh starts.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn elite(score: i64, niche: u32) -> ParsedElite {
        ParsedElite { score, puzzle: Json::of(&score), sketch: Sketch::new(0, vec![vec![niche]]) }
    }

    #[test]
    fn it_keeps_the_best_of_each_niche_and_of_those_the_best() {
        let mut pool = ElitePool::default();
        [(5, 0), (9, 1), (7, 0), (6, 0)]
            .into_iter()
            .for_each(|(score, niche)| pool.admit(elite(score, niche)));
        assert_eq!(Vec::from_iter(pool.0.iter().map(|member| member.elite.score)), [9, 7]);
        (2..40).for_each(|niche| pool.admit(elite(8, niche)));
        assert_eq!((pool.0.len(), pool.0[POOL_SIZE - 1].elite.score), (POOL_SIZE, 8));
    }

    #[test]
    fn a_stalled_pool_gives_way_to_fresh_starts_until_it_improves() {
        let (mut pool, mut rng) = (ElitePool::default(), Rng::new(1));
        let mut parents = |pool: &mut ElitePool, units| {
            (0..units).filter(|_| pool.choose(&mut rng).is_some()).count()
        };
        assert_eq!(parents(&mut pool, 10), 0);
        pool.admit(elite(1, 0));
        parents(&mut pool, 10_000);
        assert!(parents(&mut pool, 20) < 5);
        pool.admit(elite(2, 0));
        assert!(parents(&mut pool, 20) > 10);
    }
}
