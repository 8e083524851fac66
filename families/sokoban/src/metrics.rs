//! The numbers that a level carries.

use levelmill_family::{
    Metric, Metrics, metrics_of,
    walkthrough::{DIFFICULTY, FORCED_MOVES, IDLE_PIECES, REPEATED_MOVES, SAFE_MOVES},
};

pub const STATES: &str = "states";
pub const BOX_LINES: &str = "box_lines";
pub const BOX_CHANGES: &str = "box_changes";
pub const BOXES: &str = "boxes";
pub const FLOOR: &str = "floor";

pub const ALL: &[Metric] = &[
    Metric::new(STATES, "the states of the room that can be solved"),
    Metric::new(BOX_LINES, "the fewest straight runs of pushes in a shortest solution"),
    Metric::new(BOX_CHANGES, "the fewest switches from one box to another in a shortest solution"),
    Metric::new(BOXES, "the number of boxes"),
    Metric::new(FLOOR, "the number of floor cells"),
    DIFFICULTY,
    FORCED_MOVES,
    REPEATED_MOVES,
    IDLE_PIECES,
    SAFE_MOVES,
];

/// The metrics that the climb knows of every draft.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measures {
    /// Unknown for a designer's own level whose map is too large.
    pub states: Option<u64>,
    pub box_lines: u32,
    pub box_changes: u32,
    pub boxes: u32,
    pub floor: u32,
}

impl Measures {
    pub fn get(&self, name: &str) -> Option<u64> {
        match name {
            STATES => self.states,
            BOX_LINES => Some(self.box_lines.into()),
            BOX_CHANGES => Some(self.box_changes.into()),
            BOXES => Some(self.boxes.into()),
            FLOOR => Some(self.floor.into()),
            _ => None,
        }
    }

    pub fn named(&self) -> Metrics {
        metrics_of(ALL.iter().filter_map(|&Metric { name, .. }| Some((name, self.get(name)?))))
    }
}
