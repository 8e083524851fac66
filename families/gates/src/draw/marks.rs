//! Colours, symbols and small icons. Every colour has a symbol, so none is told by hue alone.

use std::fmt::{Arguments, Write};

use crate::grid::Colour;

pub const INK: &str = "#3d3a45";
pub const GROUND: &str = "#f4efe6";
pub const REFUSAL: &str = "#d7263d";
pub const HINT: &str = "#1b998b";
pub const GOLD: &str = "#ffd95e";

/// The fill, and a darker shade for edges.
pub const fn shades(colour: Colour) -> [&'static str; 2] {
    [
        ["#e4572e", "#a83a1b"],
        ["#3a86d4", "#255c96"],
        ["#4aa657", "#2f733a"],
        ["#e3b21c", "#a27c0b"],
        ["#8d62c9", "#603e94"],
        ["#f28f2c", "#b16013"],
        ["#e872aa", "#a94675"],
        ["#9a6b4b", "#69462e"],
    ][colour as usize]
}

/// An outline about 14 units across, around the origin.
const fn symbol(colour: Colour) -> &'static str {
    [
        "M0-6a6 6 0 100 12A6 6 0 100-6",
        "M-5.5-5.5h11v11h-11z",
        "M0-7l7 12H-7z",
        "M0-8l2.3 5 5.4.6-4 3.7L4.8 7 0 4l-4.8 3 1.1-5.7-4-3.7 5.4-.6z",
        "M0-7.5L7 0 0 7.5-7 0z",
        "M-2.5-7h5v4.5H7v5H2.5V7h-5V2.5H-7v-5h4.5z",
        "M0 7C-13-2-4-10 0-4 4-10 13-2 0 7",
        "M-7 4a7 9 0 0114 0z",
    ][colour as usize]
}

#[derive(Default)]
pub struct Svg(pub String);

impl Svg {
    /// Lets `write!` be used without a result, since writing to a string cannot fail.
    pub fn write_fmt(&mut self, arguments: Arguments) {
        let _ = self.0.write_fmt(arguments);
    }

    pub fn rect(&mut self, [x, y, w, h]: [i32; 4], radius: i32, paint: Arguments) {
        write!(self, r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="{radius}" {paint}/>"#);
    }

    pub fn filled(&mut self, bounds: [i32; 4], radius: i32, fill: &str) {
        self.rect(bounds, radius, format_args!(r#"fill="{fill}""#));
    }

    pub fn ring(&mut self, bounds: [i32; 4], stroke: &str) {
        let paint =
            format_args!(r#"fill="none" stroke="{stroke}" stroke-width="4" pointer-events="none""#);
        self.rect(bounds, 8, paint);
    }

    pub fn disc(&mut self, [x, y]: [i32; 2], radius: i32, fill: &str) {
        write!(self, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#);
    }

    /// `y` is the middle of the text.
    pub fn label(&mut self, [x, y]: [i32; 2], size: i32, fill: &str, text: impl std::fmt::Display) {
        let y = y + size * 3 / 8;
        write!(self, r#"<text x="{x}" y="{y}" font-size="{size}" fill="{fill}">{text}</text>"#);
    }

    /// `tenths` scales it.
    pub fn symbol(&mut self, colour: Colour, [x, y]: [i32; 2], tenths: i32, fill: &str) {
        let (outline, whole, rest) = (symbol(colour), tenths / 10, tenths % 10);
        let place = format_args!("translate({x} {y})scale({whole}.{rest})");
        write!(self, r#"<path transform="{place}" d="{outline}" fill="{fill}"/>"#);
    }

    pub fn key(&mut self, at @ [x, y]: [i32; 2]) {
        self.disc(at, 9, INK);
        let outline = format_args!("M{x} {y}m-1 0a2.5 2.5 0 10-5 0 2.5 2.5 0 105 0h7v3m-3-3v3");
        write!(self, r#"<path d="{outline}" fill="none" stroke="{GOLD}" stroke-width="1.8"/>"#);
    }

    /// A padlock with the letter of its key.
    pub fn lock(&mut self, [x, y]: [i32; 2], key: char) {
        self.disc([x, y], 13, INK);
        write!(
            self,
            r#"<path d="M{x} {y}m-4-3v-2a4 4 0 018 0v2" fill="none" stroke="{GOLD}" stroke-width="2"/>"#
        );
        self.filled([x - 7, y - 4, 14, 13], 2, GOLD);
        self.label([x, y + 2], 11, INK, key);
    }
}
