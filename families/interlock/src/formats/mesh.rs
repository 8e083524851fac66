//! The surface of a piece, set back by half the clearance on every side.
//!
//! Each axis is cut into cores, one within each voxel, and thin joints between them. A cell of
//! that finer grid is solid if every voxel that it touches belongs to the piece. Two solid cells
//! then never meet at an edge or a corner alone, so the surface is closed and has no pinch.

use std::array;

use crate::{
    space::{self, Direction, Point},
    voxels::Voxels,
};

/// In millimetres.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub voxel: f64,
    pub clearance: f64,
}

impl Scale {
    pub fn new(voxel: f64, clearance: f64) -> Result<Self, String> {
        if !(1.0..=200.0).contains(&voxel) {
            return Err(format!("the voxel cannot be {voxel} mm; choose 1 to 200"));
        }
        if !(0.005..=voxel / 2.0).contains(&clearance) {
            let most = voxel / 2.0;
            return Err(format!(
                "the clearance cannot be {clearance} mm; choose 0.005 to {most}, half of the voxel"
            ));
        }
        Ok(Self { voxel, clearance })
    }

    /// Where a cell of the finer grid begins. Cell 2n is the core of voxel n.
    fn edge(self, cell: i32) -> f64 {
        let set_back = if cell % 2 == 0 { self.clearance } else { -self.clearance } / 2.0;
        f64::from((cell + 1) / 2) * self.voxel + set_back
    }
}

/// Its corners run anticlockwise as seen from outside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub outward: Direction,
    pub corners: [[f64; 3]; 3],
}

/// The piece's surface, with the corner of voxel (0, 0, 0) at `origin`.
pub(super) fn surface(piece: &Voxels, scale: Scale, origin: [f64; 3]) -> Vec<Triangle> {
    let is_solid = |cell: Point| {
        let touched = |corner| space::plus(cell, corner).map(|c| c.div_euclid(2));
        space::points([2; 3]).all(|corner| piece.contains(touched(corner)))
    };
    let cores = piece.points().map(|voxel| voxel.map(|c| 2 * c));
    let cells = cores.flat_map(|core| space::points([2; 3]).map(move |on| space::plus(core, on)));
    let mut triangles = Vec::new();
    for cell in cells.filter(|&cell| is_solid(cell)) {
        for outward in Direction::ALL {
            if !is_solid(space::plus(cell, outward.times(1))) {
                let [a, b, c, d] = face(cell, outward)
                    .map(|corner| array::from_fn(|axis| origin[axis] + scale.edge(corner[axis])));
                triangles
                    .extend([[a, b, c], [a, c, d]].map(|corners| Triangle { outward, corners }));
            }
        }
    }
    triangles
}

fn face(cell: Point, outward: Direction) -> [Point; 4] {
    let axis = outward.axis();
    let mut corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| {
        let mut corner = cell;
        corner[axis] += i32::from(outward.is_rising());
        corner[(axis + 1) % 3] += u;
        corner[(axis + 2) % 3] += v;
        corner
    });
    if !outward.is_rising() {
        corners.reverse();
    }
    corners
}
