//! Where the picture has something to read, so that what is drawn over the panels keeps clear of it.

use super::{Area, pins};
use crate::puzzle::{Arrangement, Puzzle};

type Point = (i32, i32);

pub struct Labels {
    taken: Vec<Area>,
    board: Area,
}

impl Area {
    pub fn around((x, y): Point, half_width: i32, half_height: i32) -> Self {
        Self { x: x - half_width, y: y - half_height, w: 2 * half_width, h: 2 * half_height }
    }

    fn overlap(self, other: Self) -> i32 {
        let shared = |a: i32, a_size: i32, b: i32, b_size: i32| {
            ((a + a_size).min(b + b_size) - a.max(b)).max(0)
        };
        shared(self.x, self.w, other.x, other.w) * shared(self.y, self.h, other.y, other.h)
    }
}

impl Labels {
    /// What the panels carry.
    pub fn of(puzzle: &Puzzle, state: Arrangement) -> Self {
        let mut taken = Vec::new();
        for (index, panel) in puzzle.panels.iter().enumerate() {
            let area = Area::of_panel(panel, state.stop(index));
            taken.push(Area::around(area.centre(), 6, 7));
            if let Some(pin) = panel.pin {
                let (dx, dy) = pins::head(panel);
                taken.push(Area::around((area.x + dx, area.y + dy), 8, 10));
                taken.push(Area::around(pins::mark_at(puzzle, pin, state.stop(pin.key)), 7, 7));
            }
        }
        Self { taken, board: Area::of_cells((0, 0), (puzzle.width, puzzle.height)).inset(-11) }
    }

    fn covered(&self, area: Area) -> i32 {
        let outside = area.w * area.h - area.overlap(self.board);
        outside + self.taken.iter().map(|taken| taken.overlap(area)).sum::<i32>()
    }

    pub fn is_clear(&self, area: Area) -> bool {
        self.covered(area) == 0
    }

    /// Takes the first place for a badge that covers nothing, or else the one that covers least.
    pub fn place(&mut self, radius: i32, places: &[Point]) -> Point {
        let area = |&place: &Point| Area::around(place, radius, radius);
        let best = places.iter().min_by_key(|place| self.covered(area(place)));
        self.taken.extend(best.map(area));
        best.copied().unwrap_or_default()
    }
}
