//! How soon a wrong push loses.

use levelmill_kit::budget::Budget;
use rustc_hash::FxHashSet;

use super::{Cells, Map, Position};
use crate::puzzle::DIRECTIONS;

impl<C: Cells> Position<C> {
    /// Each legal push, as the cell that the box leaves and the one that it comes to.
    pub fn pushes(self, floor: C) -> impl Iterator<Item = (C, C)> {
        DIRECTIONS.into_iter().flat_map(move |direction| {
            let has_room = (floor & !self.boxes).step(direction.opposite());
            let pushable = self.boxes & self.region.step(direction) & has_room;
            pushable.each().map(move |from| (from, from.step(direction)))
        })
    }
}

impl<C: Cells> Map<C> {
    /// How many pushes from a state cannot leave the map, up to its depth. The map has been indexed.
    pub fn safe_pushes(&self, floor: C, start: usize, budget: &mut Budget) -> u32 {
        let (mut layer, mut seen) = (vec![start], FxHashSet::from_iter([start]));
        let depth = self.depth_of(start);
        for safe in 0..depth {
            for state in std::mem::take(&mut layer) {
                budget.charge(C::TICKS);
                let position = self.states()[state];
                for (from, to) in position.pushes(floor) {
                    let Some(next) = self.find(position.boxes ^ from ^ to, from) else {
                        return safe;
                    };
                    layer.extend(seen.insert(next).then_some(next));
                }
            }
        }
        depth
    }
}
