//! A cheap look at a changed room, before its whole map is made.
//!
//! A change that gives one or two boxes a short cut gives it to all of them, and their map is
//! many times smaller.

use levelmill_kit::{budget::Budget, rng::Rng};
use rustc_hash::FxHashMap;

use super::{REMEMBERED, mutate::one_of};
use crate::core::{Cells, Map, Room};

/// For each sample: its number of boxes, the size of map from which it is taken, and the percentage
/// of its depth that a change has to keep.
const SAMPLES: [(u32, u32, u32); 2] = [(1, 100, 90), (2, 600, 95)];
/// For a climb that minds looks, and so has a use for changes that lose some depth.
const LENIENT_SAMPLES: [(u32, u32, u32); 2] = [(1, 100, 70), (2, 1_000, 82)];
const MOST_STATES: usize = 10_000;

#[derive(Default)]
pub(super) struct Sampler<C> {
    map: Map<C>,
    depths: FxHashMap<Room<C>, u32>,
}

impl<C: Cells> Sampler<C> {
    /// The rooms have equally many goals, and the old one's map has so many `states`.
    pub fn is_promising(
        &mut self,
        old: Room<C>,
        new: Room<C>,
        states: u32,
        is_lenient: bool,
        rng: &mut Rng,
        budget: &mut Budget,
    ) -> bool {
        let worthwhile =
            |&(boxes, least, _): &(u32, u32, u32)| states > least && old.goals.count() > boxes;
        let samples = if is_lenient { LENIENT_SAMPLES } else { SAMPLES };
        samples.into_iter().filter(worthwhile).all(|(boxes, _, percent)| {
            // The goals that moved, and as many more as it takes.
            let moved = (old.goals & !new.goals).each().zip((new.goals & !old.goals).each());
            let (mut before, mut after) = moved
                .take(boxes as usize)
                .fold(Default::default(), |(a, b): (C, C), (from, to)| (a | from, b | to));
            for _ in before.count()..boxes {
                let goal = one_of(old.goals & new.goals & !before, rng);
                (before, after) = (before | goal, after | goal);
            }
            let before = self.depth(Room { goals: before, ..old }, budget);
            let after = self.depth(Room { goals: after, ..new }, budget);
            // New floor that changes nothing is worth having only now and then.
            let is_padding = boxes > 1 && after == before && new.floor.count() > old.floor.count();
            after * 100 >= before * percent && !(is_padding && rng.chance(1, 2))
        })
    }

    fn depth(&mut self, room: Room<C>, budget: &mut Budget) -> u32 {
        if self.depths.len() >= REMEMBERED {
            self.depths.clear();
        }
        *self.depths.entry(room).or_insert_with(|| {
            self.map.explore(room, &|_| MOST_STATES, budget);
            self.map.deepest()
        })
    }
}
