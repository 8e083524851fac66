//! What a chapter's size, template and symmetry leave to the search, as bitboards.

use levelmill_family::chapter::template::{OPEN, WallSymmetry};

use crate::{
    core::{Cells, Position, Room, Setup},
    settings::Settings,
    template::{is_box, is_floor, is_goal, is_player},
};

/// Where bit 0 lies on the board: just inside the outer wall.
pub const ORIGIN: (i32, i32) = (1, 1);

#[derive(Clone, Copy)]
pub struct Frame<C> {
    pub width: u32,
    pub height: u32,
    /// The cells that may be floor.
    pub cells: C,
    /// Those that may be wall or goal as the search likes.
    pub open: C,
    /// What a template has. Its floor has its twins too.
    pub drawn: Setup<C>,
    symmetry: Option<WallSymmetry>,
}

impl<C: Cells> Frame<C> {
    /// For a board whose inside fits `C`.
    pub fn of(settings: &Settings) -> Self {
        let [width, height] = settings.inside();
        let mut frame = Self { width, height, symmetry: settings.symmetry, ..Self::unbounded() };
        frame.cells = C::rectangle(0, 0, width, height);
        frame.open = frame.cells;
        if let Some(template) = &settings.drawn {
            let all = |has: &dyn Fn(char) -> bool| {
                let bit = |(x, y)| C::at((y - ORIGIN.1) as u32 * C::SIDE + (x - ORIGIN.0) as u32);
                template.places(has).into_iter().map(bit).fold(C::default(), C::bitor)
            };
            let room = Room { floor: frame.with_twins(all(&is_floor)), goals: all(&is_goal) };
            frame.drawn = Setup { room, boxes: all(&is_box), player: all(&is_player) };
            frame.open = all(&|mark| mark == OPEN);
            frame.cells = frame.open | room.floor;
        }
        frame
    }

    /// For a room that may lie anywhere.
    pub fn unbounded() -> Self {
        let (none, all) = (C::default(), !C::default());
        let drawn = Setup { room: Room::default(), boxes: none, player: none };
        Self { width: C::SIDE, height: C::SIDE, cells: all, open: all, drawn, symmetry: None }
    }

    /// The cells, and those that `symmetry` pairs with them.
    pub fn with_twins(&self, cells: C) -> C {
        let Some(symmetry) = self.symmetry else { return cells };
        cells.each().fold(cells, |all, cell| {
            let (x, y) = symmetry.image(cell.place(), (self.width, self.height));
            all | C::at(y * C::SIDE + x)
        })
    }

    /// The floor that could be walled up, twin and all, without covering anything.
    pub fn bare_floor(&self, Setup { room, boxes, player }: Setup<C>) -> C {
        room.floor & !self.with_twins(room.goals | boxes | player | self.drawn.room.floor)
    }

    /// The room that a change from `old` to `new` makes, once it is symmetric and keeps to the
    /// template. It is the part of the floor that has the goals, if they are all in one.
    pub fn fit(&self, old: Room<C>, new: Room<C>) -> Option<Room<C>> {
        let (drawn, goals) = (self.drawn.room, new.goals);
        let changed = self.with_twins((old.floor ^ new.floor) & self.open);
        let opened = self.with_twins(new.floor & !old.floor & self.open);
        let floor = old.floor & !changed | opened | drawn.floor;
        let floor = (goals.only_first() & floor).flood(floor);
        let is_sound = !(goals | drawn.floor).meets(!floor)
            && floor != goals
            && !goals.meets(!(self.open | drawn.goals))
            && !(old.goals & drawn.goals).meets(!goals)
            && self.with_twins(floor) == floor;
        is_sound.then_some(Room { floor, goals })
    }

    /// Whether a state has the boxes and the player where the template has them. A room that still
    /// lacks some of its goals is held to nothing.
    pub fn allows_start(&self, goals: C, Position { boxes, region }: Position<C>) -> bool {
        let drawn = self.drawn;
        let is_partial = drawn.room.goals.meets(!goals) || goals.count() < drawn.boxes.count();
        is_partial || !(drawn.boxes.meets(!boxes) || drawn.player.meets(!region))
    }
}
