//! For every two pieces and every offset between them, the directions in which they block each other.
//!
//! The search never looks at a voxel. It reads these tables, which a climb keeps up to date as
//! single voxels change owner.

use crate::{puzzle::MOST_PIECES, space::Point, voxels::Voxels};

/// A voxel, or an offset of -16 to 15 along each axis, in five bits an axis: x, z, y.
pub type Site = u16;

pub const SITES: usize = 1 << 15;
pub const ORIGIN: Site = 16 * (1 + 32 + 1024);
pub const SITE_STEPS: [Site; 3] = [1, 1024, 32];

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
    overlaps: Box<[u16; SITES]>,
    sides: Box<[u8; SITES]>,
}

/// Room for an offset for each voxel of the largest box.
type Toggled = [Site; 512];

pub struct Contacts {
    toggled: Toggled,
    pairs: Vec<Pair>,
    members: [Vec<Site>; MOST_PIECES],
    /// Entries updated so far.
    pub work: u64,
}

fn zeroed<T: Clone + Default>() -> Box<[T; SITES]> {
    vec![T::default(); SITES].try_into().unwrap_or_else(|_| unreachable!("the length is SITES"))
}

impl Contacts {
    pub fn new() -> Self {
        Self { toggled: [0; 512], pairs: Vec::new(), members: Default::default(), work: 0 }
    }

    /// Starts over with other pieces.
    pub fn load(&mut self, pieces: &[Voxels]) {
        let used = usize::from(site([-8; 3]))..=usize::from(site([8; 3]));
        for pair in &mut self.pairs {
            pair.overlaps[used.clone()].fill(0);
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
        self.members[piece].push(voxel);
        self.update::<true>(piece, voxel)
    }

    /// Takes a voxel from a piece. Returns [`SEEN`] if that opens an offset beside one seen.
    pub fn remove(&mut self, piece: usize, voxel: Site) -> u8 {
        let members = &mut self.members[piece];
        if let Some(position) = members.iter().rposition(|&member| member == voxel) {
            members.swap_remove(position);
        }
        self.update::<false>(piece, voxel) & SEEN
    }

    fn update<const ADD: bool>(&mut self, piece: usize, voxel: Site) -> u8 {
        let mut marks = 0;
        for (other, members) in self.members.iter().enumerate() {
            if other == piece || members.is_empty() {
                continue;
            }
            let pair = &mut self.pairs[pair_index(piece.min(other), piece.max(other))];
            marks |= if piece < other {
                pair.update::<ADD>(
                    members.iter().map(|member| ORIGIN + voxel - member),
                    &mut self.toggled,
                )
            } else {
                pair.update::<ADD>(
                    members.iter().map(|member| ORIGIN + member - voxel),
                    &mut self.toggled,
                )
            };
            self.work += members.len() as u64 + 16;
        }
        marks & !SIDES
    }

    #[inline]
    pub(super) fn sides(&self, pair: usize) -> &[u8; SITES] {
        &self.pairs[pair].sides
    }

    pub(super) fn overlap(&self, pair: usize, offset: usize) -> bool {
        self.pairs[pair].overlaps[offset] > 0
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
    #[inline]
    fn update<const ADD: bool>(
        &mut self,
        offsets: impl Iterator<Item = Site>,
        toggled: &mut Toggled,
    ) -> u8 {
        // Which offsets open or close is hard to predict, so they are gathered without a branch.
        let mut count = 0;
        let overlaps = &mut *self.overlaps;
        for offset in offsets {
            let overlap = &mut overlaps[usize::from(offset) % SITES];
            toggled[count % toggled.len()] = offset;
            count += usize::from(*overlap == u16::from(!ADD));
            *overlap = if ADD { *overlap + 1 } else { *overlap - 1 };
        }
        let sides = &mut *self.sides;
        let mut marks = 0;
        for offset in toggled[..count].iter().map(|&offset| usize::from(offset) % SITES) {
            let mut beside = 0;
            for (axis, step) in SITE_STEPS.map(usize::from).into_iter().enumerate() {
                for (site, side) in [(offset - step, 1), (offset + step, 2)] {
                    sides[site % SITES] ^= side << (2 * axis);
                    beside |= sides[site % SITES];
                }
            }
            marks |= if ADD { sides[offset] } else { beside };
        }
        marks
    }
}
