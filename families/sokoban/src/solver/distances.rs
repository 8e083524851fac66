//! How many pushes a box needs with the room to itself.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::puzzle::{Cell, DIRECTIONS, Puzzle};

pub(super) const NEVER: u16 = u16::MAX;
/// With more boxes a matching costs more than it saves, and each counts its nearest goal.
const MOST_MATCHED: usize = 64;

/// The distances that a [`DistanceCache`] works out at most, over all its tables.
const MOST_ENTRIES: usize = 1 << 23;

pub(super) struct Distances {
    /// For each cell, the pushes to the nearest goal.
    pub nearest: Vec<u16>,
    /// How many goals `each` has for a cell: all of them, or none.
    pub matched: usize,
    each: Vec<u16>,
}

impl Distances {
    pub fn of(puzzle: &Puzzle, frozen: &[Cell]) -> Self {
        let goals = if puzzle.goals().len() <= MOST_MATCHED { puzzle.goals() } else { &[] };
        let by_goal: Vec<_> =
            goals.iter().map(|&goal| pushes_to(puzzle, &[goal], frozen)).collect();
        let each = (0..puzzle.area()).flat_map(|cell| by_goal.iter().map(move |row| row[cell]));
        Self {
            nearest: pushes_to(puzzle, puzzle.goals(), frozen),
            matched: goals.len(),
            each: each.collect(),
        }
    }

    pub fn to_each_goal(&self, cell: Cell) -> &[u16] {
        &self.each[usize::from(cell) * self.matched..][..self.matched]
    }
}

/// The distances for each set of boxes that has been found frozen on goals.
pub(super) struct DistanceCache<'a> {
    puzzle: &'a Puzzle,
    pub plain: Rc<Distances>,
    around: FxHashMap<Vec<Cell>, Rc<Distances>>,
}

impl<'a> DistanceCache<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, plain: Rc::new(Distances::of(puzzle, &[])), around: FxHashMap::default() }
    }

    pub fn around(&mut self, frozen: &[Cell]) -> Rc<Distances> {
        let entries = self.plain.each.len();
        if let Some(known) = self.around.get(frozen) {
            return known.clone();
        }
        if frozen.is_empty() || entries == 0 || self.around.len() * entries > MOST_ENTRIES {
            return self.plain.clone();
        }
        let distances = Rc::new(Distances::of(self.puzzle, frozen));
        self.around.insert(frozen.to_vec(), distances.clone());
        distances
    }
}

/// For each cell, the pushes to the nearest of these goals. Frozen boxes are walls.
pub(super) fn pushes_to(puzzle: &Puzzle, goals: &[Cell], frozen: &[Cell]) -> Vec<u16> {
    let is_free = |cell: Cell| puzzle.is_floor(cell) && !frozen.contains(&cell);
    let mut pushes = vec![NEVER; puzzle.area()];
    for &goal in goals {
        pushes[usize::from(goal)] = 0;
    }
    let (mut queue, mut done) = (goals.to_vec(), 0);
    while let Some(&cell) = queue.get(done) {
        done += 1;
        for direction in DIRECTIONS {
            let from = puzzle.beside(cell, direction);
            if is_free(cell)
                && is_free(from)
                && is_free(puzzle.beside(from, direction))
                && pushes[usize::from(from)] == NEVER
            {
                pushes[usize::from(from)] = pushes[usize::from(cell)] + 1;
                queue.push(from);
            }
        }
    }
    pushes
}
