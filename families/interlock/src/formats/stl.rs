//! Binary STL files, in millimetres, with the bed at z = 0.

use std::cmp::Reverse;

use super::mesh::{self, Scale, Triangle};
use crate::{puzzle::Puzzle, space::Symmetry, voxels::Voxels};

/// Between two pieces on the plate, in millimetres.
const SPACING: f64 = 5.0;

pub(super) fn files(title: &str, puzzle: &Puzzle, scale: Scale) -> Vec<(String, Vec<u8>)> {
    let on_bed = |piece: &Voxels, x: f64, y: f64| {
        mesh::surface(piece, scale, [x, y, 0.0].map(|at| at - scale.clearance / 2.0))
    };
    let laid: Vec<_> = puzzle.pieces().iter().map(laid_down).collect();
    let mut files = Vec::new();
    for (number, piece) in (1..).zip(&laid) {
        files.push((format!("{title}-piece-{number}.stl"), encode(&on_bed(piece, 0.0, 0.0))));
    }
    let mut plate = Vec::new();
    let columns = (1..).find(|columns| columns * columns >= laid.len()).unwrap_or(1);
    let mut y = 0.0;
    for row in laid.chunks(columns) {
        let extent =
            |piece: &Voxels, axis: usize| f64::from(piece.bounds().1[axis]) * scale.voxel + SPACING;
        let mut x = 0.0;
        for piece in row {
            plate.extend(on_bed(piece, x, y));
            x += extent(piece, 0);
        }
        y += row.iter().map(|piece| extent(piece, 1)).fold(0.0, f64::max);
    }
    files.push((format!("{title}-plate.stl"), encode(&plate)));
    let assembled: Vec<_> =
        puzzle.trimmed().pieces().iter().flat_map(|piece| on_bed(piece, 0.0, 0.0)).collect();
    files.push((format!("{title}-assembled.stl"), encode(&assembled)));
    files
}

/// Turned, and never mirrored, to the least overhang and then to the most voxels on the bed.
fn laid_down(piece: &Voxels) -> Voxels {
    let piece = piece.cornered();
    let (_, size) = piece.bounds();
    let poses =
        Symmetry::turns().map(|turn| (piece.overhang(turn.new_z()).len(), piece.image(turn, size)));
    let on_bed = |pose: &Voxels| pose.points().filter(|[_, _, z]| *z == 0).count();
    poses
        .min_by_key(|(overhang, pose)| (*overhang, Reverse(on_bed(pose))))
        .map_or(piece, |(_, pose)| pose)
}

fn encode(triangles: &[Triangle]) -> Vec<u8> {
    let mut bytes = format!("{:80}", "levelmill, in millimetres").into_bytes();
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for Triangle { outward, corners } in triangles {
        let normal = outward.times(1).map(f64::from);
        for &number in normal.iter().chain(corners.as_flattened()) {
            bytes.extend((number as f32).to_le_bytes());
        }
        bytes.extend([0, 0]);
    }
    bytes
}
