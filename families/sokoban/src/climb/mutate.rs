//! Laying out a room, and changing it a little.

use levelmill_kit::{grid::Direction, rng::Rng};

use crate::{
    core::{Cells, Room},
    frame::Frame,
    puzzle::DIRECTIONS,
};

/// One of the cells, or none if there are none.
pub(super) fn one_of<C: Cells>(cells: C, rng: &mut Rng) -> C {
    cells.each().nth(rng.below(cells.count()) as usize).unwrap_or_default()
}

/// The cells with their eight neighbours.
fn around<C: Cells>(cells: C) -> C {
    let row = cells | cells.step(Direction::Left) | cells.step(Direction::Right);
    row | row.step(Direction::Up) | row.step(Direction::Down)
}

impl<C: Cells> Frame<C> {
    /// Joins small rectangles until they cover `floor` cells and all that is drawn is connected, and
    /// scatters the goals.
    pub(super) fn lay_out(&self, floor: u32, boxes: u32, rng: &mut Rng) -> Option<Room<C>> {
        let mut room = Room { floor: self.drawn.room.floor, goals: C::default() };
        let is_whole = |floor: C| floor.only_first().flood(floor) == floor;
        for _ in 0..20 * floor {
            let (long, short) = (rng.between(2, 4), rng.between(1, 2));
            let (width, height) = if rng.chance(1, 2) { (long, short) } else { (short, long) };
            let (width, height) = (width.min(self.width), height.min(self.height));
            let (x, y) = (rng.between(0, self.width - width), rng.between(0, self.height - height));
            let patch = C::rectangle(x, y, width, height) & self.cells;
            if room.floor.is_empty() || (1..=3).contains(&(patch & room.floor.grown()).count()) {
                room.floor = room.floor | self.with_twins(patch);
            }
            if room.floor.count() >= floor && is_whole(room.floor) {
                break;
            }
        }
        if room.floor.count() < boxes + 2 || !is_whole(room.floor) {
            room.floor = self.cells;
        }
        for _ in 0..boxes {
            let (free, places) = (room.floor & !room.goals, self.goal_places(room));
            let pullable = DIRECTIONS.into_iter().fold(C::default(), |cells, direction| {
                cells | (free & free.step(direction)).step(direction)
            });
            room.goals = room.goals
                | one_of(if places.meets(pullable) { places & pullable } else { places }, rng);
        }
        self.fit(room, room).filter(|room| room.goals.count() == boxes)
    }

    /// Where the room's next goal may go. The template's come first.
    pub(super) fn goal_places(&self, Room { floor, goals }: Room<C>) -> C {
        let missing = self.drawn.room.goals & !goals;
        if missing.is_empty() { floor & self.open & !goals } else { missing }
    }

    pub(super) fn mutate(&self, room: Room<C>, rng: &mut Rng) -> Option<Room<C>> {
        let Room { mut floor, mut goals } = room;
        let (plain, rim) = (floor & self.open & !goals, floor.grown() & self.cells & !floor);
        match rng.below(24) {
            0..2 => floor = floor | one_of(rim, rng),
            2..6 => floor = floor ^ one_of(plain, rng),
            // A wall moves.
            6..9 => {
                let opened = one_of(rim, rng);
                floor = floor ^ opened ^ one_of(around(opened) & plain, rng);
            }
            // It takes two cells to make a place to turn a box in.
            9 => {
                let opened = one_of(rim, rng);
                floor =
                    floor | opened | one_of(opened.grown() & self.cells & !floor & !opened, rng);
            }
            10..13 => {
                let near = around(one_of(plain | rim, rng)) & self.cells & !goals;
                for _ in 0..rng.between(3, 4) {
                    floor = floor ^ one_of(near, rng);
                }
            }
            13..21 => {
                let goal = one_of(goals & self.open, rng);
                let near = [around(goal), goals.grown(), goals.grown(), plain][rng.index(4)];
                goals = goals ^ goal ^ one_of(near & plain, rng);
            }
            _ => Room { floor, goals } = self.slide(room, rng),
        }
        let keeps_its_boxes = goals.count() == room.goals.count();
        self.fit(room, Room { floor, goals }).filter(|&next| keeps_its_boxes && next != room)
    }

    /// Moves a rectangle of the room one step, so that one part stretches and another shrinks.
    fn slide(&self, room: Room<C>, rng: &mut Rng) -> Room<C> {
        let mut span = |side: u32| {
            let cut = rng.below(side);
            match rng.below(3) {
                0 => (0, side),
                1 => (0, cut + 1),
                _ => (cut, side - cut),
            }
        };
        let ((x, width), (y, height)) = (span(self.width), span(self.height));
        let (part, direction) = (C::rectangle(x, y, width, height), DIRECTIONS[rng.index(4)]);
        let covered = part.step(direction) & self.cells;
        let moved = |cells: C| cells.step(direction) & covered;
        let goals = room.goals & !(part | covered) | moved(room.goals);
        let stretched = if rng.chance(1, 2) { covered } else { covered | part };
        let floor = room.floor & !stretched | moved(room.floor);
        Room { floor, goals }
    }
}
