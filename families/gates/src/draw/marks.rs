//! Colours, symbols and small icons. Every colour has a symbol, so none is told by hue alone.

use std::fmt::Arguments;

use levelmill_family::svg::{INK, Svg};

use crate::grid::Colour;

const GOLD: &str = "#ffd95e";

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
const fn outline(colour: Colour) -> &'static str {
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

pub fn rect(svg: &mut Svg, [x, y, w, h]: [i32; 4], radius: i32, paint: Arguments) {
    write!(svg, r#"<rect x="{x}" y="{y}" width="{w}" height="{h}" rx="{radius}" {paint}/>"#);
}

pub fn filled(svg: &mut Svg, bounds: [i32; 4], radius: i32, fill: &str) {
    rect(svg, bounds, radius, format_args!(r#"fill="{fill}""#));
}

pub fn ring(svg: &mut Svg, bounds: [i32; 4], stroke: &str) {
    let paint =
        format_args!(r#"fill="none" stroke="{stroke}" stroke-width="4" pointer-events="none""#);
    rect(svg, bounds, 8, paint);
}

pub fn disc(svg: &mut Svg, [x, y]: [i32; 2], radius: i32, fill: &str) {
    write!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#);
}

/// `y` is the middle of the text.
pub fn label(svg: &mut Svg, [x, y]: [i32; 2], size: i32, fill: &str, text: impl std::fmt::Display) {
    let y = y + size * 3 / 8;
    write!(svg, r#"<text x="{x}" y="{y}" font-size="{size}" fill="{fill}">{text}</text>"#);
}

/// `tenths` scales it.
pub fn symbol(svg: &mut Svg, colour: Colour, [x, y]: [i32; 2], tenths: i32, fill: &str) {
    let (path, whole, rest) = (outline(colour), tenths / 10, tenths % 10);
    let place = format_args!("translate({x} {y})scale({whole}.{rest})");
    write!(svg, r#"<path transform="{place}" d="{path}" fill="{fill}"/>"#);
}

pub fn key(svg: &mut Svg, at @ [x, y]: [i32; 2]) {
    disc(svg, at, 9, INK);
    let outline = format_args!("M{x} {y}m-1 0a2.5 2.5 0 10-5 0 2.5 2.5 0 105 0h7v3m-3-3v3");
    write!(svg, r#"<path d="{outline}" fill="none" stroke="{GOLD}" stroke-width="1.8"/>"#);
}

/// A padlock with the letter of its key.
pub fn lock(svg: &mut Svg, [x, y]: [i32; 2], key: char) {
    disc(svg, [x, y], 13, INK);
    write!(
        svg,
        r#"<path d="M{x} {y}m-4-3v-2a4 4 0 018 0v2" fill="none" stroke="{GOLD}" stroke-width="2"/>"#
    );
    filled(svg, [x - 7, y - 4, 14, 13], 2, GOLD);
    label(svg, [x, y + 2], 11, INK, key);
}
