//! How far a room is from one that a designer would ship.
//!
//! The aims follow the rooms of two to four boxes in David W. Skinner's Microban: a few rectangles
//! with a pillar or two, goals that mostly lie together, and a player with room and a choice.

use levelmill_kit::grid::Direction::{self, Down, Left, Right, Up};

use crate::{
    core::{Cells, Position, Room},
    stats::SolutionStats,
};

// What each blemish takes off the score. A tenth of the depth is about 2,000.
const CORNER: u32 = 150;
const STAIR: u32 = 400;
/// Two cells of floor that touch only at their corners.
const PINCH: u32 = 200;
const DEAD_END: u32 = 1_500;
const GOAL_IN_A_DEAD_END: u32 = 400;
const GOAL_IN_A_CORNER: u32 = 400;
const GROUP_OF_GOALS: u32 = 1_400;
const MISSING_PILLAR: u32 = 1_400;
const CELL_OF_SPRAWL: u32 = 100;
const CELL_OF_LENGTH: u32 = 300;
const SHUT_IN: u32 = 1_400;
const FORCED_PUSH: u32 = 1_800;
const CELL_OF_ELBOW_ROOM: u32 = 150;
/// These two are shared out over the depth.
const MISSING_LINE: u32 = 8_000;
const MISSING_CHANGE: u32 = 16_000;

#[derive(Clone, Copy)]
pub(super) struct Looks {
    /// Not every room gathers its goals, or they would all look alike.
    pub gathers_goals: bool,
    pub shapes_solutions: bool,
}

impl Looks {
    pub fn of_room<C: Cells>(self, room: Room<C>) -> u32 {
        let groups = if self.gathers_goals { groups(room.goals) } else { 1 };
        of_outline(room) + of_plan(room.floor) + (groups - 1) * GROUP_OF_GOALS
    }

    /// Pushes come cheapest in long straight runs of one box, which take no thought.
    pub fn of_solutions(self, depth: u64, stats: &SolutionStats) -> u32 {
        let depth = if self.shapes_solutions { depth.min(24) as u32 } else { 0 };
        let lines = (depth * 70 / 100).saturating_sub(stats.box_lines);
        let changes = (depth * 35 / 100).saturating_sub(stats.box_changes);
        (lines * MISSING_LINE + changes * MISSING_CHANGE) / (depth + 4)
    }

    /// The farthest state of a map is often one with the player shut in behind a box.
    pub fn of_start<C: Cells>(floor: C, start: Position<C>) -> u32 {
        let room = start.region.count();
        let is_forced = start.pushes(floor).nth(1).is_none();
        let roomy = ((floor.count() - start.boxes.count()) / 3).clamp(2, 6);
        u32::from(room == 1) * SHUT_IN
            + u32::from(is_forced) * FORCED_PUSH
            + roomy.saturating_sub(room) * CELL_OF_ELBOW_ROOM
    }
}

/// Ragged walls, and goals that are tucked into them.
fn of_outline<C: Cells>(Room { floor, goals }: Room<C>) -> u32 {
    let (mut corners, mut blemishes) = (0, 0);
    let (mut walled_once, mut walled_twice, mut dead_ends) = <(C, C, C)>::default();
    let floor_to = |direction: Direction| floor.step(direction.opposite());
    for (side, next) in [(Left, Up), (Up, Right), (Right, Down), (Down, Left)] {
        let across = floor_to(side).step(next.opposite());
        let convex = floor & !floor_to(side) & !floor_to(next);
        let reflex = floor & floor_to(side) & floor_to(next) & !across;
        let flight = |cells: C| (cells.step(side.opposite()) & floor).step(next) & convex;
        corners += (convex | reflex).count();
        blemishes += (convex & goals).count() * GOAL_IN_A_CORNER
            + (convex & across).count() * PINCH
            + (flight(convex).count() + 3 * flight(flight(convex)).count()) * STAIR;
        let walled = floor & !floor_to(side);
        dead_ends = (walled & walled_twice) | dead_ends;
        walled_twice = (walled & walled_once) | walled_twice;
        walled_once = walled | walled_once;
    }
    blemishes
        + corners.saturating_sub(4 + floor.count() * 55 / 100) * CORNER
        + (dead_ends & !goals).count() * DEAD_END
        + (dead_ends & goals).count() * GOAL_IN_A_DEAD_END
}

/// A floor that is long, that sprawls, or that has nothing to walk round.
fn of_plan<C: Cells>(floor: C) -> u32 {
    let lines =
        |line: fn(u32) -> C| (0..C::SIDE).filter(|&at| floor.meets(line(at))).count() as u32;
    let (width, height) =
        (lines(|x| C::rectangle(x, 0, 1, C::SIDE)), lines(|y| C::rectangle(0, y, C::SIDE, 1)));
    // Euler's formula: cells less joints plus squares is 1 less the pillars.
    let (across, down) = (floor & floor.step(Right), floor & floor.step(Down));
    let squares = (across & across.step(Down)).count();
    let pillars = (1 + across.count() + down.count()).saturating_sub(floor.count() + squares);
    (width * height).saturating_sub(floor.count() * 3 / 2) * CELL_OF_SPRAWL
        + width.abs_diff(height).saturating_sub(2) * CELL_OF_LENGTH
        + (floor.count() / 11).min(2).saturating_sub(pillars) * MISSING_PILLAR
}

/// Whether the goals lie together, or nearly.
pub(super) fn is_gathered<C: Cells>(goals: C) -> bool {
    groups(goals) <= 1 + u32::from(goals.count() > 2)
}

fn groups<C: Cells>(mut cells: C) -> u32 {
    let mut groups = 0;
    while !cells.is_empty() {
        (cells, groups) = (cells ^ cells.only_first().flood(cells), groups + 1);
    }
    groups.max(1)
}
