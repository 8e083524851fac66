//! The best puzzles that a slot's units have climbed to, and which of them a new unit starts from.
//!
//! Most units go on from an elite. The others tend islands: single climbs that began afresh, and
//! get the time to catch up with the elites that one unit would not give them.

use std::{cmp::Reverse, sync::Arc};

use levelmill_family::likeness::Sketch;
use levelmill_kit::{json::Json, rng::Rng};
use serde::{Deserialize, Serialize};

use crate::schedule::HUNT_LAG;

const POOL_SIZE: usize = 24;
/// Elites more alike than this, in thousandths, share a niche, of which only the best is kept.
const SAME_NICHE: u32 = 600;
const ISLANDS: usize = 8;
/// An island starts afresh after this many units, and this many epochs, without a gain.
const ISLAND_TRIES: u32 = 3;
const ISLAND_EPOCHS: u32 = 2 * HUNT_LAG;

/// An elite whose puzzle is valid, with its sketch.
pub(crate) struct ParsedElite {
    pub score: i64,
    pub puzzle: Json,
    pub sketch: Arc<Sketch>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Member {
    /// The unit that last raised the niche's score.
    id: u32,
    score: i64,
    puzzle: Json,
    /// Units that started here since then.
    tries: u32,
    /// Another version of the search scored it, perhaps on another scale.
    is_inherited: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Island {
    /// How often it has started afresh.
    life: u32,
    best: Option<(i64, Json)>,
    /// Since its last gain.
    tries: u32,
    epochs: u32,
}

/// Where a unit's parent came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Elite(u32),
    Island { at: usize, life: u32 },
}

/// The pool at one moment, for units to draw from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Parents {
    /// The best first.
    elites: Vec<Member>,
    islands: [Island; ISLANDS],
}

impl Parents {
    /// Draws a parent, or `None` for a fresh start. An elite's weight falls with the square of its
    /// rank and with the units that have failed to improve on it. As the elites stall, the islands'
    /// share grows to a half.
    pub fn draw(&self, rng: &mut Rng) -> (Source, Option<&Json>) {
        let weight = |(rank, member): (u64, &Member)| {
            (1 << 48) / (rank.pow(2) * u64::from(1 + member.tries / 2))
        };
        let weights = || (1..).zip(&self.elites).map(weight);
        let total: u64 = weights().sum();
        let mut drawn = rng.word() % (total + total.clamp(1, 1 << 45));
        for (member, weight) in self.elites.iter().zip(weights()) {
            let Some(rest) = drawn.checked_sub(weight) else {
                return (Source::Elite(member.id), Some(&member.puzzle));
            };
            drawn = rest;
        }
        let at = rng.index(ISLANDS);
        let Island { life, best, .. } = &self.islands[at];
        (Source::Island { at, life: *life }, best.as_ref().map(|(_, puzzle)| puzzle))
    }
}

#[derive(Default)]
pub(crate) struct Pool {
    parents: Parents,
    /// One for each elite.
    sketches: Vec<Arc<Sketch>>,
}

impl Pool {
    pub fn restore(
        parents: Parents,
        sketch: impl Fn(&Json) -> Result<Sketch, String>,
    ) -> Result<Self, String> {
        let sketches = parents.elites.iter().map(|member| sketch(&member.puzzle).map(Arc::new));
        Ok(Self { sketches: sketches.collect::<Result<_, _>>()?, parents })
    }

    /// Keeps the elites of another version of the search, and forgets their scores' history.
    pub fn inherit(&mut self) {
        self.parents.islands = Default::default();
        for member in &mut self.parents.elites {
            (member.tries, member.is_inherited) = (0, true);
        }
    }

    pub fn parents(&self) -> &Parents {
        &self.parents
    }

    pub fn on_epoch(&mut self) {
        for island in &mut self.parents.islands {
            island.epochs = island.epochs.saturating_add(1);
            if island.tries >= ISLAND_TRIES && island.epochs >= ISLAND_EPOCHS {
                *island = Island { life: island.life.wrapping_add(1), ..Island::default() };
            }
        }
    }

    /// Takes in what a unit climbed to. One without a `source` ran under another version.
    pub fn on_read(&mut self, index: u32, source: Option<Source>, elite: Option<ParsedElite>) {
        let Parents { elites, islands } = &mut self.parents;
        match source {
            Some(Source::Elite(id)) => match elites.iter().position(|member| member.id == id) {
                Some(at) if elites[at].is_inherited && elite.is_some() => self.remove(at),
                Some(at) => elites[at].tries = elites[at].tries.saturating_add(1),
                None => {}
            },
            Some(Source::Island { at, life }) if islands[at].life == life => {
                islands[at].on_read(elite.as_ref());
            }
            _ => {}
        }
        if let Some(elite) = elite {
            self.admit(index, elite, source.is_none());
        }
    }

    fn admit(&mut self, index: u32, elite: ParsedElite, is_inherited: bool) {
        let (ParsedElite { score, puzzle, sketch }, elites) = (elite, &self.parents.elites);
        if elites.get(POOL_SIZE - 1).is_some_and(|last| last.score > score) {
            return;
        }
        let mut niche = (0..elites.len())
            .filter(|&at| self.sketches[at].likeness(&sketch) > SAME_NICHE)
            .peekable();
        let (id, tries) = match niche.peek().map(|&best| &elites[best]) {
            Some(best) if best.score > score => return,
            Some(best) if best.score == score => (best.id, best.tries),
            _ => (index, 0),
        };
        Vec::from_iter(niche).into_iter().rev().for_each(|at| self.remove(at));
        let elites = &mut self.parents.elites;
        let place = elites.partition_point(|member| Reverse(member.score) <= Reverse(score));
        elites.insert(place, Member { id, score, puzzle, tries, is_inherited });
        elites.truncate(POOL_SIZE);
        self.sketches.insert(place, sketch);
        self.sketches.truncate(POOL_SIZE);
    }

    fn remove(&mut self, at: usize) {
        self.parents.elites.remove(at);
        self.sketches.remove(at);
    }
}

impl Island {
    fn on_read(&mut self, elite: Option<&ParsedElite>) {
        self.tries = self.tries.saturating_add(1);
        let Some(elite) = elite else { return };
        let best = self.best.as_ref().map(|(score, _)| *score);
        if Some(elite.score) > best {
            (self.tries, self.epochs) = (0, 0);
        }
        if Some(elite.score) >= best {
            self.best = Some((elite.score, elite.puzzle.clone()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ISLAND: Option<Source> = Some(Source::Island { at: 0, life: 0 });

    fn elite(score: i64, niche: u32) -> Option<ParsedElite> {
        let sketch = Arc::new(Sketch::new(0, vec![vec![niche]]));
        Some(ParsedElite { score, puzzle: Json::of(&score), sketch })
    }

    fn scores(pool: &Pool) -> Vec<i64> {
        pool.parents.elites.iter().map(|member| member.score).collect()
    }

    #[test]
    fn it_keeps_the_best_of_each_niche_and_of_those_the_best() {
        let mut pool = Pool::default();
        for (score, niche) in [(5, 0), (9, 1), (7, 0), (6, 0)] {
            pool.on_read(0, ISLAND, elite(score, niche));
        }
        assert_eq!(scores(&pool), [9, 7]);
        (2..40).for_each(|niche| pool.on_read(0, ISLAND, elite(8, niche)));
        assert_eq!((scores(&pool).len(), scores(&pool)[POOL_SIZE - 1]), (POOL_SIZE, 8));
    }

    #[test]
    fn stalled_elites_keep_half_of_the_units_and_get_more_when_they_improve() {
        let (mut pool, mut rng) = (Pool::default(), Rng::new(1));
        let mut of_elites = |pool: &Pool| {
            (0..1_000).filter(|_| matches!(pool.parents.draw(&mut rng).0, Source::Elite(_))).count()
        };
        assert_eq!(of_elites(&pool), 0);
        pool.on_read(7, ISLAND, elite(1, 0));
        (8..100_000).for_each(|index| pool.on_read(index, Some(Source::Elite(7)), elite(1, 0)));
        assert!((440..560).contains(&of_elites(&pool)));
        pool.on_read(100_000, Some(Source::Elite(7)), elite(2, 0));
        assert!(of_elites(&pool) > 840);
    }

    #[test]
    fn an_island_climbs_on_below_the_elites_and_starts_afresh_when_it_stalls() {
        let mut pool = Pool::default();
        (0..30).for_each(|niche| pool.on_read(niche, None, elite(99, niche)));
        let best = |pool: &Pool| pool.parents.islands[0].best.as_ref().map(|(score, _)| *score);
        for (score, expected) in [(1, 1), (2, 2), (1, 2), (2, 2), (2, 2)] {
            pool.on_read(50, ISLAND, elite(score, 50));
            pool.on_epoch();
            assert_eq!(best(&pool), Some(expected));
        }
        (0..ISLAND_EPOCHS).for_each(|_| pool.on_epoch());
        pool.on_read(60, ISLAND, elite(3, 50));
        assert_eq!(best(&pool), None, "a late child of its last life does not count");
    }

    #[test]
    fn an_inherited_elite_gives_way_to_its_child_whatever_their_scores() {
        let mut pool = Pool::default();
        pool.on_read(3, None, elite(1_000, 0));
        pool.on_read(9, Some(Source::Elite(3)), elite(10, 0));
        assert_eq!(scores(&pool), [10]);
    }
}
