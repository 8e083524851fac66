//! What the pictures of all families have in common: their colours and their root element.

use std::fmt::{Arguments, Write};

pub const GROUND: &str = "#f4efe6";
pub const INK: &str = "#3d3a45";
/// For what the player is after: a lid, a goal, the way out.
pub const GOAL: &str = "#e4572e";
pub const REFUSAL: &str = "#d7263d";
pub const HINT: &str = "#1b998b";

pub const ROUND_LINES: &str = r#"stroke-linecap="round" stroke-linejoin="round""#;

/// A picture in the making. `write!` appends to it, and has no result.
pub struct Svg(String);

impl Svg {
    /// Opens the root element, with more `attributes` for everything in it.
    pub fn new([x, y, width, height]: [i32; 4], attributes: &str) -> Self {
        let mut svg = Self(String::with_capacity(4096));
        write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" "#);
        write!(svg, r#"viewBox="{x} {y} {width} {height}" "#);
        write!(svg, r#"font-family="system-ui,sans-serif" {attributes}>"#);
        svg
    }

    pub fn write_fmt(&mut self, arguments: Arguments) {
        // Writing to a string cannot fail.
        let _ = self.0.write_fmt(arguments);
    }

    pub fn finish(self) -> String {
        self.0 + "</svg>"
    }
}
