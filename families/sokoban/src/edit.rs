//! Editing a room on its picture.

use std::collections::BTreeSet;

use levelmill_family::{Stroke, Tool};

use crate::{
    draw::UNIT,
    puzzle::{Puzzle, floor_symbol},
};

pub const TOOLS: &[Tool] = &[
    Tool { name: "Move", help: "Drag a box or the player to empty floor." },
    Tool { name: "Goal", help: "Drag a goal to other floor." },
    Tool { name: "Wall", help: "Tap floor to wall it up, or a wall to open it." },
    Tool { name: "Box", help: "Drag from where a new box is to start to its goal." },
    Tool { name: "Erase", help: "Tap a box to take it out, with the nearest goal." },
];

type Place = (i32, i32);

struct Room {
    floor: BTreeSet<Place>,
    goals: BTreeSet<Place>,
    boxes: BTreeSet<Place>,
    player: Place,
}

pub fn edit(puzzle: &Puzzle, tool: &str, stroke: Stroke) -> Result<Puzzle, String> {
    let places = |cells: &[_]| cells.iter().map(|&cell| puzzle.place(cell)).collect();
    let mut room = Room {
        floor: puzzle.floor().map(|cell| puzzle.place(cell)).collect(),
        goals: places(puzzle.goals()),
        boxes: places(puzzle.boxes()),
        player: puzzle.place(puzzle.player()),
    };
    let [from, to] = stroke.cells(UNIT);
    room.apply(tool, from, to)?;
    Puzzle::new(&room.rows(puzzle.size())).map_err(|flaw| flaw.cause)
}

impl Room {
    fn is_empty(&self, place: Place) -> bool {
        self.floor.contains(&place) && !self.boxes.contains(&place) && self.player != place
    }

    fn takes_goal(&self, place: Place) -> bool {
        self.floor.contains(&place) && !self.goals.contains(&place)
    }

    fn apply(&mut self, tool: &str, from: Place, to: Place) -> Result<(), &'static str> {
        let distance = |(x, y): Place| (x - from.0).abs() + (y - from.1).abs();
        match tool {
            "Move" if !self.is_empty(to) => return Err("end on empty floor"),
            "Move" if self.player == from => self.player = to,
            "Move" if self.boxes.remove(&from) => _ = self.boxes.insert(to),
            "Move" => return Err("begin on a box or the player"),
            "Goal" | "Box" if !self.takes_goal(to) => return Err("end on floor that has no goal"),
            "Goal" if self.goals.remove(&from) => _ = self.goals.insert(to),
            "Goal" => return Err("begin on a goal"),
            "Box" if self.is_empty(from) => _ = (self.boxes.insert(from), self.goals.insert(to)),
            "Box" => return Err("begin on empty floor"),
            "Wall" if self.is_empty(from) && self.takes_goal(from) => _ = self.floor.remove(&from),
            "Wall" if self.floor.contains(&from) => return Err("clear that cell first"),
            "Wall" if self.floor.iter().any(|&it| distance(it) == 1) => _ = self.floor.insert(from),
            "Wall" => return Err("only a wall beside the floor can be opened"),
            _ if self.boxes.remove(&from) => {
                let nearest = self.goals.iter().copied().min_by_key(|&goal| distance(goal));
                self.goals.retain(|&goal| Some(goal) != nearest);
            }
            _ => return Err("tap a box"),
        }
        Ok(())
    }

    /// The board keeps its size, unless the floor has reached its border.
    fn rows(&self, size: [usize; 2]) -> Vec<String> {
        let span = |side: usize, along: fn(&Place) -> i32| {
            let all = || self.floor.iter().map(along);
            all().fold(1, i32::min) - 1..all().fold(side as i32 - 2, i32::max) + 2
        };
        let symbol = |place| match self.floor.contains(&place) {
            true => floor_symbol(
                self.goals.contains(&place),
                self.boxes.contains(&place),
                self.player == place,
            ),
            false => '#',
        };
        let columns = span(size[0], |place| place.0);
        let row = |y| columns.clone().map(|x| symbol((x, y))).collect();
        span(size[1], |place| place.1).map(row).collect()
    }
}
