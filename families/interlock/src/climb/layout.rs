//! A climb's first puzzle: the box cut into cuboids, which are printable and come apart at once.

use levelmill_kit::rng::Rng;

use super::grid::VoxelGrid;
use crate::{
    space::{self, Point},
    voxels::Voxels,
};

/// Flips tried, for each voxel of the box, to meet the chapter's holes and smallest piece.
const TRIES_PER_VOXEL: u32 = 200;

pub(super) fn lay_out(grid: &mut VoxelGrid, size: Point, pieces: u32, rng: &mut Rng) -> bool {
    let mut sawn = Vec::new();
    saw([0; 3], size, pieces, rng, &mut sawn);
    grid.load(&sawn);
    mend(grid, size, rng)
}

/// Flips voxels until the holes and the sizes of the pieces are as the chapter asks.
pub(super) fn mend(grid: &mut VoxelGrid, size: Point, rng: &mut Rng) -> bool {
    let mut shortfall = grid.shortfall();
    let mut since_gain = 0;
    for _ in 0..TRIES_PER_VOXEL * space::volume(size) {
        if shortfall == 0 {
            break;
        }
        // Flips that gain nothing tend to lock the pieces, so they are only allowed after a stall.
        since_gain += 1;
        let allowed = shortfall - u64::from(since_gain < 4 * space::volume(size));
        if grid.flip_any(rng) && grid.shortfall() <= allowed && grid.is_sound() {
            grid.flips.clear();
            if grid.shortfall() < shortfall {
                (shortfall, since_gain) = (grid.shortfall(), 0);
            }
        }
        grid.undo();
    }
    shortfall == 0
}

/// Cuts a block that has at least one voxel for each piece.
fn saw(low: Point, size: Point, pieces: u32, rng: &mut Rng, sawn: &mut Vec<Voxels>) {
    if pieces == 1 {
        return sawn.push(Voxels::filling(size).shifted(low));
    }
    let mut axes = [0, 1, 2];
    rng.shuffle(&mut axes);
    let axis = axes.into_iter().max_by_key(|&axis| size[axis]).unwrap_or(0);
    let side = size[axis] as u32;
    let cut = ((pieces / 2 * side + pieces / 2) / pieces).clamp(1, side - 1);
    let share = ((pieces * cut + side / 2) / side).clamp(1, pieces - 1);
    let (mut near, mut far, mut far_low) = (size, size, low);
    near[axis] = cut as i32;
    far[axis] -= cut as i32;
    far_low[axis] += cut as i32;
    saw(low, near, share, rng, sawn);
    saw(far_low, far, pieces - share, rng, sawn);
}
