//! The puzzle and its pieces as SVG.

mod scene;
mod text;
mod view;

use levelmill_family::{
    Highlight,
    svg::{GROUND, HINT, INK, REFUSAL, ROUND_LINES, Svg},
};

use self::view::{Spot, View};
pub use self::{scene::scene, text::text, view::dragged};
use crate::{
    Interlock,
    moves::Group,
    puzzle::{MOST_PIECES, Puzzle},
    rules::{self, Refusal, State},
    voxels::Voxels,
};

pub const COLOURS: [[u8; 3]; MOST_PIECES] = [
    [0xf2, 0xb1, 0x34],
    [0x4f, 0x9d, 0xde],
    [0xf2, 0x8b, 0x6e],
    [0x8c, 0xc9, 0x6b],
    [0xa9, 0x84, 0xd6],
    [0xf5, 0xb5, 0xd0],
    [0x5f, 0xcf, 0xcb],
    [0xb9, 0x8a, 0x5e],
    [0xc4, 0xc7, 0xd1],
];

fn badge(svg: &mut Svg, piece: usize, (x, y): Spot, radius: i32, fill: &str) {
    write!(
        svg,
        r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/><text x="{x}" y="{y}" dy=".36em" font-size="{}" fill="#fff">{}</text>"##,
        radius * 3 / 2,
        piece + 1
    );
}

/// The pieces whose badges are highlighted, and the colour.
fn lit(puzzle: &Puzzle, highlight: Highlight<'_, Interlock>) -> (Group, &'static str) {
    let group = |chosen| rules::group_of(puzzle, chosen).unwrap_or_default();
    match highlight {
        Highlight::Refused(_, Refusal::Blocked(collision)) => {
            (Group::from_iter([collision.by]), REFUSAL)
        }
        Highlight::Refused(chosen, _) => (group(chosen), REFUSAL),
        Highlight::Hint([first, ..]) => (group(first), HINT),
        _ => Default::default(),
    }
}

/// The largest part as it stands, above all the pieces.
pub fn picture(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, Interlock>) -> String {
    const WIDTH: i32 = 240;
    const TOP: i32 = 150;
    let pieces = puzzle.pieces().len() as i32;
    let rows = if pieces > 4 { 2 } else { 1 };
    let columns = (pieces + rows - 1) / rows;
    let cell = ((WIDTH - 12) / columns).min(76);
    let height = TOP + rows * (cell + 6) + 8;
    let lettering = r#"font-weight="700" text-anchor="middle" stroke-width=".3""#;
    let mut svg = Svg::new([0, 0, WIDTH, height], &format!("{lettering} {ROUND_LINES}"));
    write!(svg, r#"<rect width="{WIDTH}" height="{height}" rx="10" fill="{GROUND}"/>"#);
    let (lit, colour) = lit(puzzle, highlight);
    let fill = |piece| if lit.contains(piece) { colour } else { INK };
    let fit = |view: &View, room: i32| {
        let (_, (width, height)) = view.frame();
        (100 * room / width.max(height).max(1)).max(1)
    };
    let largest = state.parts.iter().map(|part| part.pieces).max_by_key(|part| part.len());
    let whole = View::of(state.voxels(puzzle, largest.unwrap_or_default()));
    let (middle, percent, ((u, v), _)) =
        ((WIDTH / 2, TOP / 2 + 3), fit(&whole, TOP - 18), whole.frame());
    whole.draw(&mut svg, middle, percent);
    for (piece, (x, y)) in whole.label_spots() {
        let spot = (middle.0 + (x - u) * percent / 100, middle.1 + (y - v) * percent / 100);
        badge(&mut svg, piece, spot, (percent / 36).clamp(4, 6), fill(piece));
    }
    let alone = |(piece, voxels): (usize, &Voxels)| {
        View::of(voxels.points().map(|point| (point, piece)).collect())
    };
    let views: Vec<_> = puzzle.pieces().iter().enumerate().map(alone).collect();
    let shared_scale = views.iter().map(|view| fit(view, cell - 4)).fold(percent, i32::min);
    for (index, view) in (0..).zip(&views) {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(pieces - row * columns);
        let (x, y) =
            (WIDTH / 2 + (2 * column + 1 - in_row) * cell / 2, TOP + row * (cell + 6) + cell / 2);
        view.draw(&mut svg, (x, y), shared_scale);
        badge(
            &mut svg,
            index as usize,
            (x - cell / 2 + 10, y + cell / 2 - 1),
            6,
            fill(index as usize),
        );
    }
    svg.finish()
}
