use std::{array, collections::BTreeMap};

use levelmill_family::Formats;
use levelmill_testkit::property;

use super::*;
use crate::voxels::Voxels;

/// In whole micrometres.
type Corner = [i64; 3];
type Mesh = Vec<[Corner; 3]>;

fn parse(bytes: &[u8]) -> Mesh {
    let word = |at: usize| bytes[at..at + 4].try_into().unwrap();
    let count = u32::from_le_bytes(word(80)) as usize;
    assert_eq!(bytes.len(), 84 + 50 * count);
    let corner =
        |at: usize| array::from_fn(|c| (f32::from_le_bytes(word(at + 4 * c)) * 1e3).round() as i64);
    (0..count).map(|n| array::from_fn(|c| corner(96 + 50 * n + 12 * c))).collect()
}

fn export(puzzle: &Puzzle, voxel: f64, clearance: f64) -> BTreeMap<String, Mesh> {
    let files = Interlock::export("stl", &[("cube", puzzle)], &[voxel, clearance]).unwrap();
    files.into_iter().map(|(name, bytes)| (name, parse(&bytes))).collect()
}

/// Positive if the triangles face outwards.
fn volume(mesh: &Mesh) -> i64 {
    let term = |[a, b, c]: &[Corner; 3], i: usize| {
        a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])
    };
    mesh.iter().map(|triangle| (0..3).map(|i| term(triangle, i)).sum::<i64>()).sum::<i64>() / 6
}

/// Splits a mesh into the bodies that share no corner. Each body's triangles come in one run.
fn bodies(mesh: &Mesh) -> Vec<Mesh> {
    let last_use: BTreeMap<_, _> = mesh
        .iter()
        .enumerate()
        .flat_map(|(n, triangle)| triangle.map(|corner| (corner, n)))
        .collect();
    let (mut bodies, mut start, mut end) = (Vec::new(), 0, 0);
    for (n, triangle) in mesh.iter().enumerate() {
        end = triangle.iter().map(|corner| last_use[corner]).fold(end, usize::max);
        if n == end {
            bodies.push(mesh[start..=n].to_vec());
            start = n + 1;
        }
    }
    bodies
}

/// The least gap between the boxes round any two triangles of different bodies.
fn least_gap(bodies: &[Mesh]) -> i64 {
    let extent = |triangle: &[Corner; 3]| -> [(i64, i64); 3] {
        array::from_fn(|axis| {
            let [a, b, c] = triangle.map(|corner| corner[axis]);
            (a.min(b).min(c), a.max(b).max(c))
        })
    };
    let boxes: Vec<Vec<_>> = bodies.iter().map(|body| body.iter().map(extent).collect()).collect();
    let mut least = i64::MAX;
    for (n, first) in boxes.iter().enumerate() {
        for (a, b) in first.iter().flat_map(|a| boxes[..n].iter().flatten().map(move |b| (a, b))) {
            least =
                least.min((0..3).map(|c| (a[c].0 - b[c].1).max(b[c].0 - a[c].1)).max().unwrap());
        }
    }
    least
}

#[test]
fn every_mesh_is_closed_and_faces_outwards() {
    property(12, |rng| {
        let puzzle = variation(rng);
        let files = export(&puzzle, 10.0, 0.1);
        assert_eq!(files.len(), puzzle.pieces().len() + 2);
        for (name, mesh) in &files {
            let mut edges = BTreeMap::new();
            for &[a, b, c] in mesh {
                for edge in [(a, b), (b, c), (c, a)] {
                    *edges.entry(edge).or_insert(0) += 1;
                }
            }
            let is_paired = |(&(a, b), &uses): (&(Corner, Corner), &i32)| {
                uses == 1 && edges.contains_key(&(b, a))
            };
            assert!(edges.iter().all(is_paired), "{name} of {}", puzzle.encode());
        }
        let solid = i64::from(puzzle.shape().len()) * 10_000i64.pow(3);
        let assembled = volume(&files["cube-assembled.stl"]);
        assert!((solid * 97 / 100..solid).contains(&assembled));
        assert_eq!(volume(&files["cube-plate.stl"]), assembled);
    });
}

#[test]
fn assembled_pieces_keep_the_clearance_and_the_plate_its_spacing() {
    for (voxel, clearance) in [(10.0, 0.1), (6.0, 0.4)] {
        let files = export(&puzzle(FOUR_PIECES), voxel, clearance);
        let [assembled, plate] =
            ["cube-assembled.stl", "cube-plate.stl"].map(|name| bodies(&files[name]));
        assert_eq!((assembled.len(), plate.len()), (4, 4));
        assert_eq!(least_gap(&assembled), (clearance * 1e3) as i64);
        assert!(least_gap(&plate) >= 5_000);
    }
}

#[test]
fn a_printable_piece_lies_on_its_face_and_is_not_mirrored() {
    let original = puzzle("111 100 000\n100 000 000\n100 100 120");
    for symmetry in Symmetry::all() {
        let puzzle = original.image(symmetry);
        let mesh = &export(&puzzle, 10.0, 0.1)["cube-piece-1.stl"];
        assert_eq!(mesh.iter().flatten().map(|corner| corner[2]).min(), Some(0));
        let laid: Voxels =
            mesh.iter().flatten().map(|corner| corner.map(|c| (c / 10_000) as i32)).collect();
        assert!(laid.overhang(crate::space::Direction::Back).is_empty());
        let mut turned =
            Symmetry::turns().map(|turn| puzzle.pieces()[0].image(turn, [3; 3]).cornered());
        assert!(turned.any(|piece| piece == laid));
    }
}

#[test]
fn impossible_sizes_are_refused() {
    for options in [[0.0, 0.1], [f64::NAN, 0.1], [10.0, 0.0], [10.0, 6.0], [10.0, f64::INFINITY]] {
        assert!(Interlock::export("stl", &[("cube", &puzzle(CAGED))], &options).is_err());
    }
}
