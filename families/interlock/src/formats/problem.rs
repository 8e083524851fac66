//! From a BurrTools problem to the puzzles that it has: those of its assemblies that come apart.

use std::sync::Arc;

use levelmill_family::{Family, Reading, Search, Solver};
use levelmill_kit::verdict::Verdict;
use rustc_hash::FxHashSet;

use crate::{
    Interlock,
    assemblies::{Container, Limit},
    design::{Assembler, Design, Disassembler, Kind, Piece, Problem, Voxel},
    puzzle::{MOST_PIECES, Puzzle},
    space::{self, Point},
    voxels::{MOST_SIDE, Voxels},
};

const MOST_LISTED: usize = 1_000;
/// An assembly that needs more to be solved is passed on to the caller's own search.
const SORTING_STATES: u64 = 20_000;
/// The share of the work that is kept for saved solutions, in case the search is cut short.
const SAVED_SHARE: u64 = 8;

pub struct Task {
    pub problem: Problem,
    pub kinds: Vec<Kind>,
    /// Where the origin of each kind is drawn.
    pub drawn: Vec<Point>,
    /// For each saved solution, where it has the origin of each piece that there could be.
    pub saved: Vec<Vec<Option<Point>>>,
}

#[derive(Default)]
pub struct Listing {
    first: Option<Design>,
    /// The assemblies that come apart, or may.
    open: Vec<Design>,
    assemblies: usize,
    is_complete: bool,
}

impl Listing {
    pub fn of(task: &Task, ticks_left: &mut u64) -> Result<Self, String> {
        let (mut listing, reserve) = (Self::default(), *ticks_left / SAVED_SHARE);
        let mut assembler = Assembler::new(&task.problem, *ticks_left - reserve);
        let mut designs = Vec::from_iter(task.as_drawn());
        let mut is_complete = task.in_small_box(&mut assembler.ticks_left, &mut designs);
        for design in designs {
            let ticks = if assembler.is_new(&design) { listing.sort(design) } else { 0 };
            assembler.ticks_left = assembler.ticks_left.saturating_sub(ticks);
            if assembler.ticks_left == 0 {
                is_complete = false;
                break;
            }
        }
        is_complete = is_complete || assembler.run(&task.kinds, &mut |it| listing.sort(it));
        assembler.ticks_left += reserve;
        for anchors in task.saved.iter().filter(|_| !is_complete) {
            if assembler.ticks_left > 0 {
                assembler.run(&task.anchored(anchors), &mut |it| listing.sort(it));
            }
        }
        *ticks_left = assembler.ticks_left;
        listing.is_complete = is_complete && listing.open.len() < MOST_LISTED;
        if listing.first.is_none() && is_complete {
            return Err("its pieces do not go together in the result shape".into());
        }
        Ok(listing)
    }

    /// Returns what that cost, which is all there is once the list is full.
    fn sort(&mut self, design: Design) -> u64 {
        if self.open.len() == MOST_LISTED {
            return u64::MAX;
        }
        let mut disassembler = Disassembler::new(&design);
        let is_locked = disassembler.solve(SORTING_STATES) == Verdict::Unsolvable;
        let ticks = disassembler.ticks;
        self.assemblies += 1;
        self.first.get_or_insert_with(|| design.clone());
        self.open.extend((!is_locked).then_some(design));
        ticks
    }

    /// If no assembly comes apart, the first stands for them all.
    pub fn into_readings(self, name: &str, line: usize) -> Vec<Reading<Puzzle>> {
        let Self { first, mut open, assemblies, is_complete } = self;
        let locked = assemblies - open.len();
        let note = match is_complete {
            true => (assemblies > 1)
                .then(|| format!("{assemblies} assemblies, {locked} of them locked")),
            false => Some(format!(
                "the search for assemblies was cut short after {assemblies}, {locked} of them locked"
            )),
        };
        if open.is_empty() && !is_complete {
            let solve = Arc::new(|_| Search::exact(Verdict::Unknown, Vec::new()));
            let cause =
                "its pieces have too many ways to try; draw each one in its place in the result";
            let (solver, note) = (
                Some(Solver { about: Interlock::ABOUT, solve }),
                note.map(|it| format!("{it}; {cause}")),
            );
            return vec![Reading {
                note,
                solver,
                ..Reading::new(name.into(), line, Err(cause.into()))
            }];
        } else if open.is_empty() {
            open.extend(first);
        }
        let is_alone = open.len() == 1;
        let reading = |(design, number): (Design, usize)| {
            let name = if is_alone { name.into() } else { format!("{name}, assembly {number}") };
            Reading { note: note.clone(), ..design.into_reading(name, line, Vec::new()) }
        };
        open.into_iter().zip(1..).map(reading).collect()
    }
}

impl Task {
    /// The pieces where they are drawn, if that is an assembly.
    fn as_drawn(&self) -> Option<Design> {
        let result = &self.problem.result;
        let (mut free, mut pieces) =
            (FxHashSet::from_iter(result.iter().map(|it| it.at)), Vec::new());
        for (kind, &origin) in self.kinds.iter().zip(&self.drawn) {
            let voxels = Vec::from_iter(kind.voxels.iter().map(|it| space::plus(it.at, origin)));
            (kind.min <= 1 && voxels.iter().all(|at| free.remove(at))).then_some(())?;
            pieces.push(Piece { voxels, groups: kind.groups });
        }
        let is_filled = result.iter().all(|it| it.is_variable || !free.contains(&it.at));
        let fits = (2..=crate::design::MOST_PIECES).contains(&pieces.len());
        (is_filled && fits).then_some(Design { size: self.problem.size, pieces })
    }

    /// Adds the assemblies of a plain problem that is the size of a level, and says if it could.
    /// How these are turned decides the ids of the levels that they make, so it must not change.
    fn in_small_box(&self, ticks_left: &mut u64, designs: &mut Vec<Design>) -> bool {
        let (Problem { size, result, .. }, kinds) = (&self.problem, &self.kinds);
        let set = |voxels: &[Voxel]| {
            let (low, size) = space::bounds(voxels.iter().map(|it| it.at));
            let points = voxels.iter().map(|it| space::minus(it.at, low));
            size.iter().all(|&side| side <= MOST_SIDE).then(|| Voxels::from_iter(points))
        };
        let is_coloured = |voxels: &[Voxel]| voxels.iter().any(|it| it.colour != 0);
        let is_plain = |it: &Kind| {
            it.min == it.max && it.groups == 0 && !(is_coloured(&it.voxels) && is_coloured(result))
        };
        if !kinds.iter().all(is_plain) || kinds.iter().map(|it| it.max).sum::<usize>() > MOST_PIECES
        {
            return false;
        }
        let loose =
            kinds.iter().flat_map(|it| vec![set(&it.voxels); it.max]).collect::<Option<Vec<_>>>();
        let Some((may, loose)) = set(result).zip(loose) else { return false };
        let must = result.iter().filter(|it| !it.is_variable).map(|it| it.at).collect();
        let limit = Limit { assemblies: MOST_LISTED, ticks: *ticks_left / 2 };
        let all = Container { size: *size, may, must }.assemble(&loose, limit);
        *ticks_left = ticks_left.saturating_sub(all.ticks);
        designs.extend(all.found.iter().map(Design::of));
        all.complete
    }

    /// The pieces of a saved solution, each held at its place and free to turn about that.
    fn anchored(&self, anchors: &[Option<Point>]) -> Vec<Kind> {
        let pieces = self.kinds.iter().flat_map(|kind| std::iter::repeat_n(kind, kind.max));
        let used = pieces
            .zip(anchors)
            .filter(|(_, anchor)| anchor.is_some())
            .take(crate::design::MOST_PIECES);
        used.map(|(kind, &anchor)| Kind { min: 1, max: 1, anchor, ..kind.clone() }).collect()
    }
}
