//! For every two pieces and every offset between them, the directions in which they block each other.
//!
//! The search never looks at a voxel. It reads these tables, which a climb keeps up to date as
//! single voxels change owner.

use levelmill_kit::bits::ones;

use crate::{puzzle::MOST_PIECES, space::Point, voxels::Voxels};

/// A voxel, or an offset of -16 to 15 along each axis, in five bits an axis: x, z, y.
pub type Site = u16;

pub const SITES: usize = 1 << 15;
pub const ORIGIN: Site = 16 * (1 + 32 + 1024);
pub const SITE_STEPS: [Site; 3] = [1, 1024, 32];

/// The same in four bits an axis, for offsets of -8 to 7. Counts of overlaps are kept by it, since
/// those of all pairs then fit in the nearest cache.
type Near = u16;

const NEAR_SITES: usize = 1 << 12;
const NEAR_ORIGIN: Near = 8 * (1 + 16 + 256);
/// The site of the offset -8 on each axis.
const NEAR_CORNER: Site = ORIGIN / 2;

#[inline]
fn near(site: Site) -> Near {
    let site = site.wrapping_sub(NEAR_CORNER);
    site & 15 | site >> 1 & 0xf0 | site >> 2 & 0xf00
}

#[inline]
fn site_of(near: Near) -> Site {
    NEAR_CORNER + (near & 15 | (near & 0xf0) << 1 | (near & 0xf00) << 2)
}

/// Where a piece stands: x + 2^10 y + 2^20 z, wrapping.
pub type Place = u32;

pub(super) const PLACE_STEPS: [Place; 3] = [1, 1 << 10, 1 << 20];
const EACH_AXIS: Place = 1 + (1 << 10) + (1 << 20);

/// Six bits of an entry tell the directions in which the later piece cannot take a step.
pub(super) const SIDES: u8 = 63;
/// The search for the first separation visited this offset.
pub const SEEN: u8 = 64;
/// The witness passes through this offset.
pub const SWEPT: u8 = 128;

pub fn site([x, y, z]: Point) -> Site {
    (i32::from(ORIGIN) + x + 1024 * y + 32 * z) as Site
}

pub fn point(site: Site) -> Point {
    [site, site >> 10, site >> 5].map(|bits| i32::from(bits & 31) - 16)
}

pub fn place([x, y, z]: Point) -> Place {
    (x + (y << 10) + (z << 20)) as Place
}

/// The offset of one place from another. All that are out of range share a site that is free.
#[inline]
pub(super) fn offset(earlier: Place, later: Place) -> usize {
    let biased = later.wrapping_sub(earlier).wrapping_add(16 * EACH_AXIS);
    if biased & !(31 * EACH_AXIS) == 0 { (biased | biased >> 15) as usize % SITES } else { 0 }
}

pub(super) const fn pair_index(earlier: usize, later: usize) -> usize {
    later * (later - 1) / 2 + earlier
}

/// The offsets at which two pieces could overlap, as the later one slides on for ever.
pub(super) fn ray(
    earlier: Place,
    later: Place,
    axis: usize,
    rising: bool,
) -> impl Iterator<Item = usize> {
    let biased = later.wrapping_sub(earlier).wrapping_add(512 * EACH_AXIS);
    let mut at: Point = [0, 10, 20].map(|shift| (biased >> shift & 1023) as i32 - 512);
    let from = std::mem::take(&mut at[axis]);
    let ahead = if rising { (from + 1).max(-7)..8 } else { -7..from.min(8) };
    let in_line = at.iter().all(|c| c.abs() < 8);
    (if in_line { ahead } else { 0..0 }).map(move |along| {
        at[axis] = along;
        usize::from(site(at))
    })
}

/// For each offset of a pair: the voxels that overlap there, and its sides and marks.
struct Pair {
    overlaps: Box<[u16; NEAR_SITES]>,
    sides: Box<[u8; SITES]>,
}

pub struct Contacts {
    pairs: Vec<Pair>,
    members: [Vec<Near>; MOST_PIECES],
    /// Entries updated so far.
    pub work: u64,
}

fn zeroed<T: Clone + Default, const LEN: usize>() -> Box<[T; LEN]> {
    vec![T::default(); LEN].try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}

impl Contacts {
    pub fn new() -> Self {
        Self { pairs: Vec::new(), members: Default::default(), work: 0 }
    }

    /// Starts over with other pieces.
    pub fn load(&mut self, pieces: &[Voxels]) {
        let used = usize::from(site([-8; 3]))..=usize::from(site([8; 3]));
        for pair in &mut self.pairs {
            pair.overlaps.fill(0);
            pair.sides[used.clone()].fill(0);
        }
        let pairs = pair_index(0, pieces.len());
        self.pairs.resize_with(pairs, || Pair { overlaps: zeroed(), sides: zeroed() });
        self.work += 1_000 * pairs as u64;
        self.members.iter_mut().for_each(Vec::clear);
        for (piece, voxels) in pieces.iter().enumerate() {
            for point in voxels.points() {
                self.add(piece, site(point));
            }
        }
    }

    /// Gives a voxel to a piece. Returns the marks of the offsets that this closes.
    pub fn add(&mut self, piece: usize, voxel: Site) -> u8 {
        let voxel = near(voxel);
        self.members[piece].push(voxel);
        self.update::<true>(piece, voxel)
    }

    /// Takes a voxel from a piece. Returns [`SEEN`] if that opens an offset beside one seen.
    pub fn remove(&mut self, piece: usize, voxel: Site) -> u8 {
        let (members, voxel) = (&mut self.members[piece], near(voxel));
        if let Some(position) = members.iter().rposition(|&member| member == voxel) {
            members.swap_remove(position);
        }
        self.update::<false>(piece, voxel) & SEEN
    }

    fn update<const ADD: bool>(&mut self, piece: usize, voxel: Near) -> u8 {
        let mut marks = 0;
        for (other, members) in self.members.iter().enumerate() {
            if other == piece || members.is_empty() {
                continue;
            }
            let pair = &mut self.pairs[pair_index(piece.min(other), piece.max(other))];
            for some in members.chunks(64) {
                marks |= if piece < other {
                    pair.update::<ADD>(some, |member| NEAR_ORIGIN + voxel - member)
                } else {
                    pair.update::<ADD>(some, |member| NEAR_ORIGIN + member - voxel)
                };
            }
            self.work += members.len() as u64 + 16;
        }
        marks & !SIDES
    }

    #[inline]
    pub(super) fn sides(&self, pair: usize) -> &[u8; SITES] {
        &self.pairs[pair].sides
    }

    /// For an offset of -8 to 7 along each axis.
    pub(super) fn overlap(&self, pair: usize, offset: usize) -> bool {
        self.pairs[pair].overlaps[usize::from(near(offset as Site))] > 0
    }

    /// Returns whether the mark is new.
    #[inline]
    pub(super) fn mark(&mut self, pair: usize, offset: usize, mark: u8) -> bool {
        let entry = &mut self.pairs[pair].sides[offset % SITES];
        let is_new = *entry & mark == 0;
        *entry |= mark;
        is_new
    }

    pub(super) fn unmark(&mut self, pair: usize, offset: usize, mark: u8) {
        self.pairs[pair].sides[offset % SITES] &= !mark;
    }
}

impl Pair {
    /// Counts one more overlap, or one fewer, at the offset of each of up to 64 members.
    #[inline]
    fn update<const ADD: bool>(&mut self, members: &[Near], offset: impl Fn(Near) -> Near) -> u8 {
        // Which offsets open or close is hard to predict, so they are gathered without a branch.
        let (overlaps, mut toggled) = (&mut *self.overlaps, 0u64);
        for &member in members.iter().rev() {
            let overlap = &mut overlaps[usize::from(offset(member)) % NEAR_SITES];
            toggled = 2 * toggled + u64::from(*overlap == u16::from(!ADD));
            *overlap = if ADD { *overlap + 1 } else { *overlap - 1 };
        }
        let sides = &mut *self.sides;
        let mut marks = 0;
        for offset in ones(toggled).map(|at| usize::from(site_of(offset(members[at as usize])))) {
            let mut beside = 0;
            for (axis, step) in SITE_STEPS.map(usize::from).into_iter().enumerate() {
                for (site, side) in [(offset - step, 1), (offset + step, 2)] {
                    sides[site] ^= side << (2 * axis);
                    beside |= sides[site];
                }
            }
            marks |= if ADD { sides[offset] } else { beside };
        }
        marks
    }
}
