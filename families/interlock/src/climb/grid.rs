//! The voxels of the climb's current puzzle, with the changes on trial, which can be undone.

use levelmill_kit::rng::Rng;

use crate::{
    core::{self, Dependencies, SITE_STEPS, SITES, Site},
    puzzle::{MOST_PIECES, Puzzle},
    settings::Settings,
    space::{self, Point},
    voxels::{self, Voxels},
};

/// The owners of voxels that belong to no piece.
pub(super) const HOLE: u8 = MOST_PIECES as u8;
const OUTSIDE: u8 = HOLE + 1;

/// The most flips in one mutation.
const MOST_FLIPS: usize = 3;

/// A change of one voxel's owner.
#[derive(Clone, Copy)]
pub(super) struct Flip {
    pub voxel: Site,
    pub from: u8,
    pub to: u8,
}

/// What the chapter lets the climb do with a voxel.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Freedom {
    Fixed,
    Solid,
    Any,
}

pub(super) struct VoxelGrid<'a> {
    pub settings: &'a Settings,
    size: Point,
    /// The voxels that may change, as a set and as a list.
    open: Voxels,
    sites: Vec<Site>,
    freedoms: Vec<Freedom>,
    skin: Voxels,
    owners: Vec<u8>,
    pieces: usize,
    /// By owner, the holes last.
    voxels: [Voxels; MOST_PIECES + 1],
    counts: [u32; MOST_PIECES + 1],
    pub flips: Vec<Flip>,
    pub ticks: u64,
}

impl<'a> VoxelGrid<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let open = settings.open_voxels();
        let mut freedoms = vec![Freedom::Fixed; SITES];
        for (voxels, freedom) in [(open, Freedom::Solid), (settings.hollowable(), Freedom::Any)] {
            voxels.points().for_each(|point| freedoms[usize::from(core::site(point))] = freedom);
        }
        Self {
            settings,
            size: settings.size(),
            open,
            sites: open.points().map(core::site).collect(),
            freedoms,
            skin: settings.shape().skin(),
            owners: vec![OUTSIDE; SITES],
            pieces: 0,
            voxels: Default::default(),
            counts: Default::default(),
            flips: Vec::new(),
            ticks: 0,
        }
    }

    pub fn load(&mut self, pieces: &[Voxels]) {
        self.pieces = pieces.len();
        self.voxels = Default::default();
        self.voxels[..pieces.len()].copy_from_slice(pieces);
        self.voxels[usize::from(HOLE)] = Voxels::filling(self.size) - voxels::union(pieces);
        for (owner, voxels) in (0..).zip(self.voxels) {
            voxels.points().for_each(|point| self.owners[usize::from(core::site(point))] = owner);
        }
        self.counts = self.voxels.map(|voxels| voxels.len());
        self.flips.clear();
        self.ticks += self.sites.len() as u64;
    }

    pub fn pieces(&self) -> &[Voxels] {
        &self.voxels[..self.pieces]
    }

    pub fn holes(&self) -> u32 {
        self.counts[usize::from(HOLE)]
    }

    /// The holes that show from outside.
    pub fn pits(&self) -> u32 {
        (self.voxels[usize::from(HOLE)] & self.skin).len()
    }

    pub fn puzzle(&self) -> Puzzle {
        Puzzle::of(self.size, self.pieces().to_vec())
    }

    #[inline]
    fn owner(&self, site: Site) -> u8 {
        self.owners[usize::from(site) % SITES]
    }

    #[inline]
    fn freedom(&self, site: Site) -> Freedom {
        self.freedoms[usize::from(site) % SITES]
    }

    #[inline]
    fn set_owner(&mut self, voxel: Site, from: u8, to: u8) {
        self.owners[usize::from(voxel) % SITES] = to;
        for owner in [from, to] {
            self.voxels[usize::from(owner)].toggle(core::point(voxel));
        }
        self.counts[usize::from(from)] -= 1;
        self.counts[usize::from(to)] += 1;
    }

    #[inline]
    fn flip(&mut self, voxel: Site, to: u8) {
        let from = self.owner(voxel);
        self.set_owner(voxel, from, to);
        self.flips.push(Flip { voxel, from, to });
        self.ticks += 3;
    }

    pub fn undo(&mut self) {
        while let Some(Flip { voxel, from, to }) = self.flips.pop() {
            self.set_owner(voxel, to, from);
        }
    }

    fn any_voxel(&self, rng: &mut Rng) -> Site {
        self.sites[rng.index(self.sites.len())]
    }

    fn beside(voxel: Site, rng: &mut Rng) -> Site {
        let side = rng.index(6);
        let step = SITE_STEPS[side / 2];
        if side.is_multiple_of(2) { voxel + step } else { voxel - step }
    }

    /// Gives a voxel to one of the pieces beside it or, if `may_empty`, perhaps to none.
    fn reassign(&mut self, voxel: Site, may_empty: bool, rng: &mut Rng) -> bool {
        self.ticks += 3;
        let (from, freedom) = (self.owner(voxel), self.freedom(voxel));
        let mut takers = u64::from(may_empty && freedom == Freedom::Any) << HOLE;
        for step in SITE_STEPS {
            let beside = 1 << self.owner(voxel + step) | 1 << self.owner(voxel - step);
            takers |= beside & ((1 << HOLE) - 1);
        }
        let taker = rng.bit_of(takers & !(1 << from)).filter(|_| freedom != Freedom::Fixed);
        taker.map(|to| self.flip(voxel, to as u8)).is_some()
    }

    /// Flips any one voxel.
    pub fn flip_any(&mut self, rng: &mut Rng) -> bool {
        self.reassign(self.any_voxel(rng), true, rng)
    }

    /// Flips a few voxels. With `dependencies`, the early moves of the witness stay possible: a
    /// voxel that one of them would run into is flipped too.
    pub fn mutate(&mut self, dependencies: Option<&Dependencies>, rng: &mut Rng) -> bool {
        let holes = self.settings.holes();
        let may_empty = u64::from(self.holes()) < holes.max || rng.chance(1, 8);
        let first = self.any_voxel(rng);
        if !self.reassign(first, may_empty, rng) {
            return false;
        }
        if rng.chance(1, 4) {
            self.reassign(Self::beside(first, rng), may_empty, rng);
        }
        loop {
            let in_the_way = dependencies.and_then(|dependencies| self.in_the_way(dependencies));
            let excess = holes.distance(self.holes().into()) > 0;
            if in_the_way.is_none() && !excess {
                return true;
            }
            if self.flips.len() >= MOST_FLIPS {
                return false;
            }
            let is_short = u64::from(self.holes()) < holes.min;
            let mended = match in_the_way {
                Some(voxel) => self.reassign(voxel, u64::from(self.holes()) < holes.max, rng),
                None if is_short => {
                    let voxel = self.any_voxel(rng);
                    self.owner(voxel) != HOLE && self.freedom(voxel) == Freedom::Any && {
                        self.flip(voxel, HOLE);
                        true
                    }
                }
                None => {
                    let hole = (self.voxels[usize::from(HOLE)] & self.open).pick(rng);
                    hole.is_some_and(|hole| self.reassign(core::site(hole), false, rng))
                }
            };
            if !mended {
                return false;
            }
        }
    }

    /// A voxel that a flipped one would run into.
    fn in_the_way(&mut self, dependencies: &Dependencies) -> Option<Site> {
        self.ticks += 3;
        self.flips.iter().rev().find_map(|&Flip { voxel, .. }| {
            let piece = self.owner(voxel);
            let passes = if piece == HOLE { &[] } else { dependencies.passes(piece.into()) };
            let met = |&(shift, other): &(Site, u8)| {
                Some(voxel.wrapping_add(shift)).filter(|&site| self.owner(site) == other)
            };
            passes.iter().find_map(met)
        })
    }

    /// How many voxels the holes and the sizes of the pieces are from what the chapter asks.
    pub fn shortfall(&self) -> u64 {
        let filled = space::volume(self.size) - self.holes();
        let least = self.settings.least_piece(self.pieces, filled);
        let missing: u32 =
            self.counts[..self.pieces].iter().map(|&n| least.saturating_sub(n)).sum();
        u64::from(missing) + self.settings.holes().distance(self.holes().into())
    }

    /// Whether the flips leave every piece connected and as printable as asked, and all six faces
    /// of the box touched.
    pub fn is_sound(&mut self) -> bool {
        for index in 0..self.flips.len() {
            let Flip { from, to, .. } = self.flips[index];
            if self.settings.printable {
                self.ticks += 12;
                let prints =
                    |owner| owner == HOLE || self.voxels[usize::from(owner)].is_printable();
                if !prints(from) || !prints(to) {
                    return false;
                }
            }
            let is_new = self.flips[..index].iter().all(|earlier| earlier.from != from);
            if from != HOLE && is_new && !self.is_whole(from) {
                return false;
            }
        }
        self.flips.iter().all(|flip| flip.to != HOLE)
            || voxels::union(self.pieces()).bounds().1 == self.size
    }

    /// The piece was connected, so it still is if its voxels beside the flips are connected.
    fn is_whole(&mut self, owner: u8) -> bool {
        self.ticks += 14;
        let piece = &self.voxels[usize::from(owner)];
        let own = self.flips.iter().filter(|flip| flip.from == owner || flip.to == owner);
        let changes: Voxels = own.map(|flip| core::point(flip.voxel)).collect();
        !piece.is_empty() && piece.links(changes.grown() & *piece)
    }
}
