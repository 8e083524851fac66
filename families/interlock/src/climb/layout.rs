//! A climb's first puzzle: the box cut into cuboids, which are printable and come apart at once.

use levelmill_kit::rng::Rng;

use super::grid::VoxelGrid;
use crate::{
    space::{self, Point},
    template::Template,
    voxels::{self, Voxels},
};

/// Flips tried, for each voxel of the box, to meet the chapter's holes and smallest piece.
const TRIES_PER_VOXEL: u32 = 200;
const GROWTH_TICKS: u64 = 10;

pub(super) fn lay_out(grid: &mut VoxelGrid, size: Point, pieces: u32, rng: &mut Rng) -> bool {
    let mut sawn = Vec::new();
    saw([0; 3], size, pieces, rng, &mut sawn);
    if let Some(template) = &grid.settings.drawn {
        grid.ticks += u64::from(space::volume(size)) * GROWTH_TICKS;
        let prints = |pieces: &Vec<Voxels>| {
            !grid.settings.printable || pieces.iter().all(Voxels::is_printable)
        };
        let Some(grown) = grow(template, &sawn, rng).filter(prints) else { return false };
        sawn = grown;
    }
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

/// Shares a template's shape out. A piece begins as what is drawn of it or as a part of a cuboid,
/// and then all grow in turn.
fn grow(template: &Template, cuboids: &[Voxels], rng: &mut Rng) -> Option<Vec<Voxels>> {
    let mut pieces = template.pieces.clone();
    pieces.resize(cuboids.len(), Voxels::NONE);
    let mut order = Vec::from_iter(0..pieces.len());
    rng.shuffle(&mut order);
    let free = |pieces: &[Voxels]| template.open - voxels::union(pieces);
    for &number in &order {
        pieces[number] = joined(pieces[number], free(&pieces), rng)?;
    }
    let is_sawn = template.pieces.is_empty() && rng.chance(1, 2);
    for &number in &order {
        if pieces[number].is_empty() {
            let room = if is_sawn { cuboids[number] & free(&pieces) } else { free(&pieces) };
            let seed = one_of(room, rng)?;
            pieces[number] = if is_sawn { room.flood(seed) } else { seed };
        }
    }
    // The shape is connected, so every round takes a voxel at least.
    while !free(&pieces).is_empty() {
        for &number in &order {
            pieces[number] = pieces[number] | pieces[number].grown() & free(&pieces);
        }
    }
    Some(pieces)
}

/// The voxels with shortest paths between them, through `free` ones.
fn joined(mut piece: Voxels, free: Voxels, rng: &mut Rng) -> Option<Voxels> {
    while !piece.links(piece) {
        let mut reached = piece.flood(piece.first());
        let (others, mut stages) = (piece - reached, Vec::new());
        while !reached.grown().meets(&others) {
            let stage = Some(reached.grown() & (free - reached)).filter(|it| !it.is_empty())?;
            stages.push(stage);
            reached = reached | stage;
        }
        let mut end = others;
        for stage in stages.into_iter().rev() {
            end = one_of(end.grown() & stage, rng)?;
            piece = piece | end;
        }
    }
    Some(piece)
}

fn one_of(voxels: Voxels, rng: &mut Rng) -> Option<Voxels> {
    voxels.pick(rng).map(|point| Voxels::from_iter([point]))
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
