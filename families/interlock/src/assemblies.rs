//! Finds the assemblies of a set of pieces, turned but not mirrored, by backtracking.

use std::collections::BTreeSet;

use levelmill_kit::watch;

use crate::{
    likeness,
    puzzle::Puzzle,
    space::{self, Point, Symmetry},
    voxels::Voxels,
};

/// The voxels that an assembly may use, and those that it must.
#[derive(Clone, Copy)]
pub struct Container {
    pub size: Point,
    pub may: Voxels,
    pub must: Voxels,
}

/// Assemblies that differ under every symmetry.
pub struct Assemblies {
    pub found: Vec<Puzzle>,
    /// Whether there are no others.
    pub complete: bool,
    pub ticks: u64,
}

/// When to stop looking.
#[derive(Clone, Copy)]
pub struct Limit {
    pub assemblies: usize,
    pub ticks: u64,
}

impl Container {
    /// The puzzle's own voxels.
    pub fn shape_of(puzzle: &Puzzle) -> Self {
        Self { size: puzzle.size(), may: puzzle.shape(), must: puzzle.shape() }
    }

    /// Its box, with the holes anywhere.
    pub fn box_of(puzzle: &Puzzle) -> Self {
        Self { size: puzzle.size(), may: Voxels::filling(puzzle.size()), must: Voxels::NONE }
    }

    pub fn assemble(&self, pieces: &[Voxels], limit: Limit) -> Assemblies {
        let mut placements: Vec<_> = pieces.iter().map(|piece| self.placements(piece)).collect();
        // Symmetry breaking: any assembly can be turned so that one chosen piece lies in the least
        // of its images.
        let keeps = |voxels: Voxels, turn| voxels.image(turn, self.size) == voxels;
        let turns: Vec<_> = Symmetry::turns()
            .skip(1)
            .filter(|&turn| turn.size(self.size) == self.size)
            .filter(|&turn| keeps(self.must, turn) && keeps(self.may, turn))
            .collect();
        if let Some(chosen) = placements.iter_mut().min_by_key(|list| list.len()) {
            chosen.retain(|at| turns.iter().all(|&turn| *at <= at.image(turn, self.size)));
        }
        let listed: usize = placements.iter().map(Vec::len).sum();
        let mut packing = Packing {
            container: self,
            limit,
            placed: vec![Voxels::NONE; pieces.len()],
            keys: BTreeSet::new(),
            result: Assemblies {
                found: Vec::new(),
                complete: true,
                ticks: 40 * u64::from(self.may.len()) + 2 * listed as u64,
            },
        };
        let lists: Vec<_> = placements.into_iter().enumerate().collect();
        let voxels = pieces.iter().map(Voxels::len).sum();
        packing.extend(&lists, self.must, voxels);
        packing.result
    }

    fn placements(&self, piece: &Voxels) -> Vec<Voxels> {
        let piece = piece.cornered();
        let (_, size) = piece.bounds();
        let turned: BTreeSet<_> =
            Symmetry::turns().map(|turn| (piece.image(turn, size), turn.size(size))).collect();
        let mut placements = Vec::new();
        for (piece, size) in turned {
            let room = space::minus(self.size, size).map(|spare| (spare + 1).max(0));
            let shifted = space::points(room).map(|shift| piece.shifted(shift));
            placements.extend(shifted.filter(|&at| (at - self.may).is_empty()));
        }
        placements
    }
}

/// A piece that is not placed yet, and where it still fits.
type Choices = (usize, Vec<Voxels>);

struct Packing<'a> {
    container: &'a Container,
    limit: Limit,
    placed: Vec<Voxels>,
    keys: BTreeSet<Vec<u8>>,
    result: Assemblies,
}

impl Packing<'_> {
    /// Places the remaining pieces, which have `voxels` between them and must cover `bare`.
    fn extend(&mut self, lists: &[Choices], bare: Voxels, voxels: u32) {
        let Some(fewest) = lists.iter().min_by_key(|(_, list)| list.len()) else {
            return self.record(bare);
        };
        let all = || lists.iter().flat_map(|(piece, list)| list.iter().map(|at| (*piece, *at)));
        let (mut once, mut twice) = (Voxels::NONE, Voxels::NONE);
        for (_, at) in all() {
            (once, twice) = (once | at, twice | (once & at));
        }
        if once.len() < voxels || !(bare - once).is_empty() {
            return;
        }
        // Branch on a voxel that has to be covered, or on a piece: whichever has fewer choices.
        let needed = if once.len() == voxels { once } else { bare };
        let voxel = if (needed - twice).is_empty() { needed } else { needed - twice }.first();
        let mut branches: Vec<_> = all().filter(|(_, at)| at.meets(&voxel)).collect();
        if voxel.is_empty() || branches.len() > fewest.1.len() {
            branches = fewest.1.iter().map(|&at| (fewest.0, at)).collect();
        }
        watch::pulse();
        let listed = all().count() as u64;
        self.result.ticks += 10 + listed / 2;
        for (piece, at) in branches {
            if self.result.ticks > self.limit.ticks || self.keys.len() >= self.limit.assemblies {
                self.result.complete = false;
                return;
            }
            self.result.ticks += 8 + listed / 5;
            let narrowed = |(other, list): &Choices| {
                let left: Vec<_> = list.iter().copied().filter(|place| !place.meets(&at)).collect();
                (!left.is_empty()).then_some((*other, left))
            };
            let others = lists.iter().filter(|(other, _)| *other != piece);
            if let Some(rest) = others.map(narrowed).collect::<Option<Vec<_>>>() {
                self.placed[piece] = at;
                self.extend(&rest, bare - at, voxels - at.len());
            }
        }
    }

    fn record(&mut self, bare: Voxels) {
        if bare.is_empty() {
            let assembly = Puzzle::of(self.container.size, self.placed.clone());
            self.result.ticks += 12 * u64::from(space::volume(self.container.size));
            if self.keys.insert(likeness::least_image(&assembly)) {
                self.result.found.push(assembly);
            }
        }
    }
}
