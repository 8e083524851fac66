//! Finding the assemblies of a problem whose pieces come in ranges of counts, and in colours.

use std::collections::BTreeSet;

use levelmill_kit::{bits::ones, watch};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Design, MOST_PIECES, Piece};
use crate::space::{self, Point, Symmetry};

/// The words that all the places of all the pieces may take.
const MOST_WORDS: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Voxel {
    pub at: Point,
    /// Only in a result: it may stay empty.
    pub is_variable: bool,
    /// 0 goes with any.
    pub colour: u32,
}

/// A shape, and how many pieces of it an assembly has.
#[derive(Clone)]
pub struct Kind {
    pub voxels: Vec<Voxel>,
    pub min: usize,
    pub max: usize,
    pub groups: u64,
    /// Where its origin has to lie, if that is known.
    pub anchor: Option<Point>,
}

pub struct Problem {
    pub size: Point,
    pub result: Vec<Voxel>,
    /// A piece's colour, and one of the result that it may lie on.
    pub colour_pairs: BTreeSet<[u32; 2]>,
}

pub struct Assembler<'a> {
    problem: &'a Problem,
    /// Each voxel's position in the result.
    positions: FxHashMap<Point, usize>,
    words: usize,
    /// The symmetries of the result: whether each is a turn, and where it takes each voxel.
    images: Vec<(bool, Vec<usize>)>,
    keys: FxHashSet<Vec<u8>>,
    pub ticks_left: u64,
}

/// Is shown each new assembly, and returns the ticks that it spent on it.
type Visit<'a> = &'a mut dyn FnMut(Design) -> u64;

impl<'a> Assembler<'a> {
    pub fn new(problem: &'a Problem, ticks: u64) -> Self {
        let (result, size) = (&problem.result, problem.size);
        let positions = FxHashMap::from_iter(result.iter().enumerate().map(|(at, it)| (it.at, at)));
        let image = |symmetry: Symmetry| {
            let position = |voxel: &Voxel| {
                let at = symmetry.point(voxel.at, size);
                positions.get(&at).copied().filter(|&it| result[it] == Voxel { at, ..*voxel })
            };
            Some((
                Symmetry::turns().any(|it| it == symmetry),
                result.iter().map(position).collect::<Option<_>>()?,
            ))
        };
        let images = Symmetry::all().filter_map(image).collect();
        let ticks_left = ticks.saturating_sub(100 * result.len() as u64);
        Self {
            problem,
            positions,
            words: result.len().div_ceil(64),
            images,
            keys: FxHashSet::default(),
            ticks_left,
        }
    }

    /// Notes an assembly, and says whether it is no image of one that was noted before.
    pub fn is_new(&mut self, design: &Design) -> bool {
        let mut owners = vec![0; self.problem.result.len()];
        for (piece, number) in design.pieces.iter().zip(1u8..) {
            piece.voxels.iter().for_each(|at| owners[self.positions[at]] = number);
        }
        let renumbered = |(_, image): &(bool, Vec<usize>)| {
            let (mut numbers, mut used) = ([0; MOST_PIECES + 1], 0);
            Vec::from_iter(image.iter().map(|&from| {
                let number = &mut numbers[usize::from(owners[from])];
                if *number == 0 && owners[from] != 0 {
                    used += 1;
                    *number = used;
                }
                *number
            }))
        };
        self.spend((self.images.len() + 16) * owners.len());
        self.keys.insert(self.images.iter().map(renumbered).min().unwrap_or_default())
    }

    /// Returns whether any are left.
    fn spend(&mut self, ticks: usize) -> bool {
        self.ticks_left = self.ticks_left.saturating_sub(ticks as u64);
        self.ticks_left > 0
    }

    /// Returns whether it saw them all.
    pub fn run(&mut self, kinds: &[Kind], visit: Visit<'_>) -> bool {
        let mut places = Vec::new();
        let mut room = MOST_WORDS;
        for kind in kinds {
            let Some(list) = self.places(kind, &mut room) else { return false };
            places.push(list);
        }
        // Any assembly can be turned so that one chosen piece lies in the least of its images.
        let single =
            |at: &usize| (kinds[*at].min, kinds[*at].max, kinds[*at].anchor) == (1, 1, None);
        if let Some(chosen) = (0..kinds.len()).filter(single).min_by_key(|&at| places[at].len()) {
            let turns = || self.images.iter().filter(|(is_turn, _)| *is_turn);
            places[chosen].retain(|bits| {
                turns().all(|(_, to)| *bits <= self.bits(cells(bits).map(|it| to[it])))
            });
        }
        let listed = places
            .into_iter()
            .enumerate()
            .flat_map(|(kind, list)| list.into_iter().map(move |it| (kind, it)));
        let places = Vec::from_iter(listed);
        let result = &self.problem.result;
        let bare = self.bits((0..result.len()).filter(|&at| !result[at].is_variable));
        let (used, placed) = (vec![0; kinds.len()], Vec::new());
        Packing { assembler: self, kinds, used, placed, visit }
            .extend(places.iter().collect(), &bare)
    }

    fn bits(&self, positions: impl IntoIterator<Item = usize>) -> Vec<u64> {
        let mut bits = vec![0; self.words];
        positions.into_iter().for_each(|at| bits[at / 64] |= 1 << (at % 64));
        bits
    }

    fn places(&mut self, kind: &Kind, room: &mut usize) -> Option<Vec<Vec<u64>>> {
        let (Problem { result, colour_pairs, .. }, mut places) = (self.problem, BTreeSet::new());
        for turn in Symmetry::turns().filter(|_| kind.max > 0) {
            let turned =
                Vec::from_iter(kind.voxels.iter().map(|it| (turn.point(it.at, [1; 3]), it.colour)));
            let anywhere = || result.iter().map(|it| space::minus(it.at, turned[0].0)).collect();
            for shift in kind.anchor.map_or_else(anywhere, |anchor| vec![anchor]) {
                let position = |&(at, colour): &(Point, u32)| {
                    let position = *self.positions.get(&space::plus(at, shift))?;
                    let pair = [colour, result[position].colour];
                    (pair.contains(&0) || colour_pairs.contains(&pair)).then_some(position)
                };
                let positions = Vec::from_iter(turned.iter().map_while(position));
                if positions.len() == turned.len()
                    && places.insert(self.bits(positions.iter().copied()))
                {
                    *room = room.checked_sub(self.words + 8)?;
                }
                self.spend(4 + positions.len()).then_some(())?;
            }
            watch::pulse();
        }
        Some(places.into_iter().collect())
    }
}

fn cells(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter()
        .enumerate()
        .flat_map(|(at, &word)| ones(word).map(move |bit| 64 * at + bit as usize))
}

/// A kind of piece, and the voxels that it would take.
type Place = (usize, Vec<u64>);

struct Packing<'p, 'a> {
    assembler: &'p mut Assembler<'a>,
    kinds: &'p [Kind],
    used: Vec<usize>,
    placed: Vec<&'p Place>,
    visit: Visit<'p>,
}

impl<'p> Packing<'p, '_> {
    /// Tries the places that are still `open`, which have to cover what is `bare`. Returns false
    /// once it has to give up.
    fn extend(&mut self, mut open: Vec<&'p Place>, bare: &[u64]) -> bool {
        watch::pulse();
        let Some(branches) = self.branches(&open, bare) else { return true };
        let lacks = |(kind, used): (&Kind, &usize)| *used < kind.min;
        if cells(bare).next().is_none() && !self.kinds.iter().zip(&self.used).any(lacks) {
            self.record();
        }
        for place @ (kind, bits) in branches {
            if !self.assembler.spend(20 + self.kinds.len() + open.len() * (bare.len() + 3) / 4)
                || self.placed.len() == MOST_PIECES
            {
                return false;
            }
            // The branches after this one are those without it.
            open.retain(|other| !std::ptr::eq(*other, place));
            self.used[*kind] += 1;
            self.placed.push(place);
            let fits = |(kind, other): &&Place| {
                self.used[*kind] < self.kinds[*kind].max
                    && other.iter().zip(bits).all(|(a, b)| a & b == 0)
            };
            let rest = open.iter().copied().filter(fits).collect();
            if !self.extend(rest, &Vec::from_iter(bare.iter().zip(bits).map(|(a, b)| a & !b))) {
                return false;
            }
            self.placed.pop();
            self.used[*kind] -= 1;
        }
        true
    }

    /// The places of which any further assembly has one: those over one voxel, or of one kind,
    /// whichever are fewer. Nothing if it is plain that there is no assembly.
    fn branches(&self, open: &[&'p Place], bare: &[u64]) -> Option<Vec<&'p Place>> {
        let (mut once, mut twice) = (vec![0; bare.len()], vec![0; bare.len()]);
        let mut counts = vec![0; self.kinds.len()];
        for (kind, bits) in open {
            counts[*kind] += 1;
            for ((once, twice), word) in once.iter_mut().zip(&mut twice).zip(bits) {
                (*once, *twice) = (*once | word, *twice | *once & word);
            }
        }
        let wanted = |kind: usize| self.kinds[kind].min.saturating_sub(self.used[kind]);
        let volume = |count: &dyn Fn(usize) -> usize| {
            (0..counts.len()).map(|it| count(it) * self.kinds[it].voxels.len()).sum::<usize>()
        };
        let size = |bits: &[u64]| bits.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        if (0..counts.len()).any(|kind| counts[kind] < wanted(kind))
            || bare.iter().zip(&once).any(|(bare, once)| bare & !once != 0)
            || volume(&wanted) > size(&once)
            || volume(&|it| counts[it].min(self.kinds[it].max - self.used[it])) < size(bare)
        {
            return None;
        }
        let forced = Vec::from_iter(bare.iter().zip(&twice).map(|(bare, twice)| bare & !twice));
        let with = |has: &dyn Fn(&Place) -> bool| {
            Vec::from_iter(open.iter().copied().filter(|it| has(it)))
        };
        let over_voxel = cells(&forced)
            .chain(cells(bare))
            .next()
            .map(|at| with(&|it| it.1[at / 64] >> (at % 64) & 1 == 1));
        let scarcest = (0..counts.len()).filter(|&it| wanted(it) > 0).min_by_key(|&it| counts[it]);
        let choices = over_voxel.into_iter().chain(scarcest.map(|kind| with(&|it| it.0 == kind)));
        Some(choices.min_by_key(Vec::len).unwrap_or_else(|| open.to_vec()))
    }

    fn record(&mut self) {
        let (Problem { size, result, .. }, mut placed) =
            (self.assembler.problem, self.placed.clone());
        placed.sort();
        let piece = |(kind, bits): &Place| Piece {
            voxels: cells(bits).map(|at| result[at].at).collect(),
            groups: self.kinds[*kind].groups,
        };
        let design = Design { size: *size, pieces: placed.into_iter().map(piece).collect() };
        if design.pieces.len() > 1 && self.assembler.is_new(&design) {
            let ticks = (self.visit)(design);
            self.assembler.spend(ticks.try_into().unwrap_or(usize::MAX));
        }
    }
}
