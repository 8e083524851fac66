//! Voxels in isometric projection.

use std::collections::BTreeMap;

use levelmill_family::svg::{INK, Svg};

use super::COLOURS;
use crate::{
    puzzle::MOST_PIECES,
    space::{self, Point},
};

/// In percent, for the faces across x, y and z.
const LIGHT: [u32; 3] = [72, 100, 87];

/// One step of the picture's lattice. 7 to 4 is within a degree of true isometry.
const STEP: (i32, i32) = (7, 4);

/// A point of the lattice of triangles that voxel corners fall on.
pub type Spot = (i32, i32);

/// Seen from the front, above and to the right.
fn project([x, y, z]: Point) -> Spot {
    (x + z, x + 2 * y - z)
}

/// The axis whose picture runs most nearly along a drag, and the voxels dragged along it.
pub fn dragged(dx: f64, dy: f64) -> (usize, f64) {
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
pub struct View(BTreeMap<[Spot; 3], Face>);

impl View {
    pub fn of(mut voxels: Vec<(Point, usize)>) -> Self {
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
    pub fn frame(&self) -> (Spot, Spot) {
        let corners = self.0.keys().flatten().map(|&(u, v)| [u * STEP.0, v * STEP.1, 0]);
        let ([left, top, _], [width, height, _]) = space::bounds(corners);
        ((left + width / 2, top + height / 2), (width, height))
    }

    /// Draws it round a middle point, at a scale in percent.
    pub fn draw(&self, svg: &mut Svg, (x, y): Spot, percent: i32) {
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
        write!(svg, r#"<g transform="translate({x} {y})scale({scale})translate({} {})">"#, -u, -v);
        for ((piece, axis), path) in fills {
            let (fill, grid) = (shade(piece, LIGHT[axis]), shade(piece, LIGHT[axis] - 12));
            write!(svg, r#"<path fill="{fill}" stroke="{grid}" d="{path}"/>"#);
        }
        let is_edge = |planes: &Vec<_>| planes.len() == 1 || planes[0] != planes[1];
        let edges: String = sides
            .iter()
            .filter(|(_, planes)| is_edge(planes))
            .map(|(side, _)| outline(side))
            .collect();
        write!(svg, r#"<path stroke="{INK}" stroke-width=".6" d="{edges}"/></g>"#);
    }

    /// For each piece, the middle of the whole face that is nearest to the middle of all of its own.
    pub fn label_spots(&self) -> impl Iterator<Item = (usize, Spot)> {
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
