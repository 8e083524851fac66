//! Hints and selections, drawn over a game's picture.

use levelmill_family::svg::{GROUND, HINT, INK, ROUND_LINES};

use super::gestures::{Binding, Bindings};
use crate::{
    Picture,
    picture::{Area, Cell},
};

const CELL: f64 = Picture::CELL as f64;
const ARROW_HEAD: f64 = 9.0;

impl<M: PartialEq> Bindings<M> {
    /// A frame around what to tap or drag, and an arrow to where it goes.
    pub fn hint(&self, chosen: &M) -> String {
        let Some(binding) = self.bound.iter().find(|binding| binding.chosen == *chosen) else {
            return String::new();
        };
        marks(HINT, &(frame(self.area_at(binding.from)) + &self.arrow(binding)))
    }

    pub fn selection(&self, point: [f64; 2]) -> String {
        self.cell(None, point)
            .map(|cell| marks(INK, &frame(self.area_at(cell))))
            .unwrap_or_default()
    }

    /// The piece on a cell, or else the cell.
    fn area_at(&self, cell: Cell) -> Area {
        self.picture.piece_at(cell).map_or(Area::of(cell), |piece| self.picture.pieces()[&piece])
    }

    fn arrow(&self, binding: &Binding<M>) -> String {
        let Some(to) = binding.to else { return String::new() };
        let ([x, y], [right, down]) = (self.area_at(binding.from).centre(), binding.shift());
        let [end_x, end_y] =
            binding.onto.map_or([x + right * CELL, y + down * CELL], |_| self.area_at(to).centre());
        let angle = (end_y - y).atan2(end_x - x);
        let barb = |turn: f64| {
            let (sin, cos) = (angle + turn).sin_cos();
            format!("M{end_x} {end_y}l{:.1} {:.1}", -ARROW_HEAD * cos, -ARROW_HEAD * sin)
        };
        // It starts clear of the label.
        let (x, y) = (x + 12.0 * angle.cos(), y + 12.0 * angle.sin());
        format!(r#"<path d="M{x:.1} {y:.1}L{end_x} {end_y}{}{}"/>"#, barb(0.6), barb(-0.6))
    }
}

fn frame(area: Area) -> String {
    let [x, y, width, height] =
        [area.x, area.y, area.width, area.height].map(|it| it as f64 * CELL);
    let (x, y, width, height) = (x - 2.0, y - 2.0, width + 4.0, height + 4.0);
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="9"/>"#)
}

/// A pale edge keeps them visible on a tile of any colour.
fn marks(colour: &str, shapes: &str) -> String {
    let layer =
        |colour, width| format!(r#"<g stroke="{colour}" stroke-width="{width}">{shapes}</g>"#);
    let layers = layer(GROUND, 7) + &layer(colour, 4);
    format!(r#"<g data-marks="" fill="none" pointer-events="none" {ROUND_LINES}>{layers}</g>"#)
}
