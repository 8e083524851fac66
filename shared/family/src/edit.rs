//! Editing a puzzle on its picture.

use serde::Deserialize;

/// What a stroke on the board does while it is chosen.
#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    pub help: &'static str,
}

/// A drag, or a tap if it ends where it began. Lengths are in the SVG's units.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Stroke {
    pub from: [f64; 2],
    pub to: [f64; 2],
}

impl Stroke {
    /// Its two ends on a grid of squares. One that lies far off is brought nearer, but not onto a board.
    pub fn cells(self, side: i32) -> [(i32, i32); 2] {
        let cell = |length: f64| (length / f64::from(side)).floor().clamp(-120.0, 120.0) as i32;
        [self.from, self.to].map(|[x, y]| (cell(x), cell(y)))
    }
}
