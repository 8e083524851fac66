//! Sets of voxels in the largest box, as one bit each.

use std::{
    array,
    ops::{BitAnd, BitOr, Sub},
};

use levelmill_kit::bits::ones;

use levelmill_kit::rng::Rng;

use crate::space::{self, Direction, Point, Symmetry};

/// The longest side of a box.
pub const MOST_SIDE: i32 = 8;

const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;

/// One word for each layer, one byte for each row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Voxels([u64; 8]);

impl Voxels {
    pub const NONE: Self = Self([0; 8]);

    pub fn filling(size: Point) -> Self {
        space::points(size).collect()
    }

    pub fn toggle(&mut self, [x, y, z]: Point) {
        self.0[z as usize] ^= 1 << (8 * y + x);
    }

    pub fn contains(&self, point: Point) -> bool {
        let [x, y, z] = point;
        point.iter().all(|c| (0..MOST_SIDE).contains(c))
            && self.0[z as usize] >> (8 * y + x) & 1 == 1
    }

    pub fn len(&self) -> u32 {
        self.0.iter().map(|layer| layer.count_ones()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, layer| any | layer) == 0
    }

    pub fn meets(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    /// The lowest voxel alone.
    pub fn first(&self) -> Self {
        let mut first = Self::NONE;
        if let Some(z) = self.0.iter().position(|&layer| layer != 0) {
            first.0[z] = 1 << self.0[z].trailing_zeros();
        }
        first
    }

    pub fn points(self) -> impl Iterator<Item = Point> {
        let in_layer = |(z, layer)| ones(layer).map(move |bit| [bit as i32 % 8, bit as i32 / 8, z]);
        (0..).zip(self.0).flat_map(in_layer)
    }

    pub fn pick(&self, rng: &mut Rng) -> Option<Point> {
        self.points().nth(rng.below(self.len()) as usize)
    }

    /// The low corner and the size of the smallest box round the voxels.
    pub fn bounds(&self) -> (Point, Point) {
        let flat = self.0.iter().fold(0, |any, layer| any | layer);
        if flat == 0 {
            return ([0; 3], [0; 3]);
        }
        let columns = flat.to_le_bytes().iter().fold(0, |any, row| any | row);
        let layers = self.0.iter().rev().fold(0u8, |any, &layer| any << 1 | u8::from(layer != 0));
        let low = [columns.trailing_zeros(), flat.trailing_zeros() / 8, layers.trailing_zeros()];
        let high = [columns.ilog2(), flat.ilog2() / 8, layers.ilog2()];
        (low.map(|c| c as i32), array::from_fn(|axis| (high[axis] - low[axis] + 1) as i32))
    }

    /// Moved one voxel on. What leaves the largest box is lost.
    #[inline]
    fn stepped(&self, direction: Direction) -> Self {
        let layers = &self.0;
        Self(match direction {
            Direction::Right => layers.map(|layer| layer << 1 & !LEFT_COLUMN),
            Direction::Left => layers.map(|layer| (layer & !LEFT_COLUMN) >> 1),
            Direction::Down => layers.map(|layer| layer << 8),
            Direction::Up => layers.map(|layer| layer >> 8),
            Direction::Back => array::from_fn(|z| if z > 0 { layers[z - 1] } else { 0 }),
            Direction::Front => array::from_fn(|z| if z < 7 { layers[z + 1] } else { 0 }),
        })
    }

    /// Moved by a shift that keeps every voxel in the largest box.
    pub fn shifted(&self, [x, y, z]: Point) -> Self {
        let bits = 8 * y + x;
        Self(array::from_fn(|to| match self.0.get((to as i32 - z) as usize) {
            Some(layer) if bits >= 0 => layer << bits,
            Some(layer) => layer >> -bits,
            None => 0,
        }))
    }

    /// Moved to the origin.
    pub fn cornered(&self) -> Self {
        self.shifted(self.bounds().0.map(|c| -c))
    }

    pub fn image(&self, symmetry: Symmetry, size: Point) -> Self {
        self.points().map(|point| symmetry.point(point, size)).collect()
    }

    /// With every voxel that shares a face with one of these.
    #[inline]
    pub fn grown(&self) -> Self {
        use Direction::*;
        (*self | self.stepped(Right) | self.stepped(Left))
            | (self.stepped(Down) | self.stepped(Up))
            | (self.stepped(Back) | self.stepped(Front))
    }

    /// Those of these voxels that can be reached from `start`, face to face.
    pub fn flood(&self, start: Self) -> Self {
        let mut reached = start & *self;
        loop {
            let next = reached.grown() & *self;
            if next == reached {
                return reached;
            }
            reached = next;
        }
    }

    /// The voxels with a face to the open air. The walls of a shut cavity are none.
    pub fn skin(&self) -> Self {
        let all = Self([!0; 8]);
        let border =
            all - Direction::ALL.into_iter().fold(all, |inner, it| inner & all.stepped(it));
        *self & (border | (all - *self).flood(border).grown())
    }

    /// Whether these voxels link all of `anchors` to one another, face to face.
    pub fn links(&self, anchors: Self) -> bool {
        let mut reached = anchors.first();
        while !(anchors - reached).is_empty() {
            let next = reached.grown() & *self;
            if (next - reached).is_empty() {
                return false;
            }
            reached = next;
        }
        true
    }

    /// The voxels that hang in the air when the piece lies on a bed with `up` pointing up.
    pub fn overhang(&self, up: Direction) -> Self {
        let (low, size) = self.bounds();
        let axis = up.axis();
        let bed = if up.is_rising() { low[axis] } else { low[axis] + size[axis] - 1 };
        let on_bed = Self(match axis {
            0 => [LEFT_COLUMN << bed; 8],
            1 => [0xff << (8 * bed); 8],
            _ => array::from_fn(|z| if z as i32 == bed { !0 } else { 0 }),
        });
        *self - on_bed - self.stepped(up)
    }

    pub fn is_printable(&self) -> bool {
        Direction::ALL.into_iter().any(|up| self.overhang(up).is_empty())
    }
}

impl FromIterator<Point> for Voxels {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut voxels = Self::NONE;
        for [x, y, z] in points {
            voxels.0[z as usize] |= 1 << (8 * y + x);
        }
        voxels
    }
}

impl BitOr for Voxels {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|z| self.0[z] | other.0[z]))
    }
}

impl BitAnd for Voxels {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|z| self.0[z] & other.0[z]))
    }
}

impl Sub for Voxels {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|z| self.0[z] & !other.0[z]))
    }
}

pub fn union(sets: &[Voxels]) -> Voxels {
    sets.iter().fold(Voxels::NONE, |all, &set| all | set)
}
