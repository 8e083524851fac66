//! The puzzle and its pieces as an isometric picture, and its layers as text.

use std::{collections::BTreeMap, fmt::Write};

use crate::{
    moves::Group,
    puzzle::{MOST_PIECES, Puzzle},
    rules::State,
    space::{self, Point},
};

pub(crate) const COLOURS: [[u8; 3]; MOST_PIECES] = [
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
const INK: &str = "#3d3a45";
/// In percent, for the faces across x, y and z.
const LIGHT: [u32; 3] = [72, 100, 87];
/// One step of the picture's lattice. 7 to 4 is within a degree of true isometry.
const STEP: (i32, i32) = (7, 4);
/// The longest side that the text shows. Only pieces that are about to fall apart spread wider.
const LONGEST_TEXT_SIDE: i32 = 72;

/// A point of the lattice of triangles that voxel corners fall on.
type Spot = (i32, i32);

/// Seen from the front, above and to the right.
fn project([x, y, z]: Point) -> Spot {
    (x + z, x + 2 * y - z)
}

/// The axis whose picture runs most nearly along a drag, and the voxels dragged along it.
pub(crate) fn dragged(dx: f64, dy: f64) -> (usize, f64) {
    let along = |axis: usize| {
        let (u, v) = project(space::Direction::along(axis, true).times(1));
        let (x, y) = (f64::from(u * STEP.0), f64::from(v * STEP.1));
        (axis, (dx * x + dy * y) / (x * x + y * y))
    };
    (0..3).map(along).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap_or((0, 0.0))
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Face {
    piece: usize,
    axis: usize,
    voxel: Point,
}

/// Some voxels as they are seen: the nearest face on each triangle of the lattice.
struct View(BTreeMap<[Spot; 3], Face>);

impl View {
    fn of(mut voxels: Vec<(Point, usize)>) -> Self {
        voxels.sort_by_key(|&([x, y, z], _)| x - y - z);
        let mut triangles = BTreeMap::new();
        for (voxel, piece) in voxels {
            for axis in 0..3 {
                let face = Face { piece, axis, voxel };
                triangles.extend(face.halves().map(|half| (half, face)));
            }
        }
        Self(triangles)
    }

    /// The middle and the size of the picture.
    fn frame(&self) -> (Spot, Spot) {
        let corners = self.0.keys().flatten().map(|&(u, v)| [u * STEP.0, v * STEP.1, 0]);
        let ([left, top, _], [width, height, _]) = space::bounds(corners);
        ((left + width / 2, top + height / 2), (width, height))
    }

    /// Draws it round a middle point, at a scale in percent.
    fn draw(&self, svg: &mut String, (x, y): Spot, percent: i32) {
        let mut fills: BTreeMap<(usize, usize), String> = BTreeMap::new();
        let mut sides: BTreeMap<[Spot; 2], Vec<(usize, usize, i32)>> = BTreeMap::new();
        for (&[a, b, c], face) in &self.0 {
            let fill = fills.entry((face.piece, face.axis)).or_default();
            let halves = face.halves();
            if !halves.iter().all(|half| self.0.get(half) == Some(face)) {
                *fill += &(outline(&[a, b, c]) + "z");
            } else if halves[0] == [a, b, c] {
                *fill += &(outline(&face.corners()) + "z");
            }
            for side in [[a, b], [b, c], [a, c]] {
                sides.entry(side).or_default().push((face.piece, face.axis, face.voxel[face.axis]));
            }
        }
        let ((u, v), _) = self.frame();
        let scale = f64::from(percent) / 100.0;
        let _ = write!(
            svg,
            r#"<g transform="translate({x} {y})scale({scale})translate({} {})">"#,
            -u, -v
        );
        for ((piece, axis), path) in fills {
            let (fill, grid) = (shade(piece, LIGHT[axis]), shade(piece, LIGHT[axis] - 12));
            let _ = write!(svg, r#"<path fill="{fill}" stroke="{grid}" d="{path}"/>"#);
        }
        let is_edge = |planes: &Vec<_>| planes.len() == 1 || planes[0] != planes[1];
        let edges: String = sides
            .iter()
            .filter(|(_, planes)| is_edge(planes))
            .map(|(side, _)| outline(side))
            .collect();
        let _ = write!(svg, r#"<path stroke="{INK}" stroke-width=".6" d="{edges}"/></g>"#);
    }

    /// For each piece, the middle of the whole face that is nearest to the middle of all of its own.
    fn label_spots(&self) -> impl Iterator<Item = (usize, Spot)> {
        (0..MOST_PIECES).filter_map(|piece| {
            let is_whole =
                |face: &&Face| face.halves().iter().all(|half| self.0.get(half) == Some(face));
            let middle = |face: &Face| {
                let [a, _, c, _] = face.corners();
                ((a.0 + c.0) * STEP.0 / 2, (a.1 + c.1) * STEP.1 / 2)
            };
            let spots: Vec<_> = self
                .0
                .values()
                .filter(|face| face.piece == piece)
                .filter(is_whole)
                .map(middle)
                .collect();
            let spread = |a: &&Spot| {
                spots
                    .iter()
                    .map(|b| a.0.abs_diff(b.0) + a.1.abs_diff(b.1))
                    .map(u64::from)
                    .sum::<u64>()
            };
            Some((piece, *spots.iter().min_by_key(spread)?))
        })
    }
}

impl Face {
    /// The first and third lie on the line of sight's diagonal, which halves the face.
    fn corners(self) -> [Spot; 4] {
        let corners = match self.axis {
            0 => [[1, 0, 0], [1, 0, 1], [1, 1, 1], [1, 1, 0]],
            1 => [[1, 0, 0], [0, 0, 0], [0, 0, 1], [1, 0, 1]],
            _ => [[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 0]],
        };
        corners.map(|corner| project(space::plus(self.voxel, corner)))
    }

    fn halves(self) -> [[Spot; 3]; 2] {
        let [a, b, c, d] = self.corners();
        [[a, b, c], [a, c, d]].map(|mut half| {
            half.sort_unstable();
            half
        })
    }
}

fn outline(spots: &[Spot]) -> String {
    let pairs: Vec<_> =
        spots.iter().map(|(u, v)| format!("{} {}", u * STEP.0, v * STEP.1)).collect();
    format!("M{}", pairs.join(" ")).replace(" -", "-")
}

fn shade(piece: usize, percent: u32) -> String {
    let [red, green, blue] = COLOURS[piece].map(|part| u32::from(part) * percent / 100);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn badge(svg: &mut String, piece: usize, (x, y): Spot, radius: i32, fill: &str) {
    let _ = write!(
        svg,
        r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/><text x="{x}" y="{y}" dy=".36em" font-size="{}" fill="#fff">{}</text>"##,
        radius * 3 / 2,
        piece + 1
    );
}

/// The largest part as it stands, above all the pieces. The `lit` ones get a badge of that colour.
pub(crate) fn picture(puzzle: &Puzzle, state: &State, lit: Group, colour: &str) -> String {
    const WIDTH: i32 = 240;
    const TOP: i32 = 150;
    let pieces = puzzle.pieces().len() as i32;
    let rows = if pieces > 4 { 2 } else { 1 };
    let columns = (pieces + rows - 1) / rows;
    let cell = ((WIDTH - 12) / columns).min(76);
    let height = TOP + rows * (cell + 6) + 8;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="system-ui,sans-serif" font-weight="700" text-anchor="middle" stroke-width=".3" stroke-linejoin="round" stroke-linecap="round"><rect width="{WIDTH}" height="{height}" rx="10" fill="#f4efe6"/>"##
    );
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
    let alone = |(piece, voxels): (usize, &crate::voxels::Voxels)| {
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
    svg + "</svg>"
}

/// Each part that still has to come apart, with its layers side by side.
pub(crate) fn text(puzzle: &Puzzle, state: &State) -> String {
    let mut text = String::new();
    for part in state.parts.iter().filter(|part| part.pieces.len() > 1) {
        let owners: BTreeMap<Point, usize> =
            state.voxels(puzzle, part.pieces).into_iter().collect();
        let (low, size) = space::bounds(owners.keys().copied());
        let [width, height, layers] = size.map(|side| side.min(LONGEST_TEXT_SIDE));
        let mark = |point| {
            owners
                .get(&space::plus(low, point))
                .map_or('.', |&piece| char::from(b'1' + piece as u8))
        };
        let layers: Vec<i32> = (0..layers).collect();
        for band in layers.chunks((80 / (2 * width + 2)).max(1) as usize) {
            for y in 0..height {
                let row =
                    |&z: &i32| (0..width).flat_map(|x| [mark([x, y, z]), ' ']).collect::<String>();
                let _ = writeln!(
                    text,
                    "{}",
                    band.iter().map(row).collect::<Vec<_>>().join("  ").trim_end()
                );
            }
            text.push('\n');
        }
    }
    let singles = state.parts.iter().filter(|part| part.pieces.len() == 1);
    let free: Group = singles.map(|part| part.pieces.first()).collect();
    if free.len() > 0 {
        let _ = writeln!(text, "Free: {free}.");
    }
    text + "+x is right, +y is down, and +z is the next layer.\n"
}
