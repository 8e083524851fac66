//! Other people's designs, which may be far larger than a level: they are assembled and taken apart
//! by slower code that has no fixed box.

mod apart;
mod assemble;

use std::sync::Arc;

use levelmill_family::{Family, Reading, Search, Solved, Solver};
use levelmill_kit::{json::Json, verdict::Verdict};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::{
    apart::Disassembler,
    assemble::{Assembler, Kind, Problem, Voxel},
};
use crate::{
    Interlock, metrics,
    moves::{self, Move},
    puzzle::{self, Puzzle},
    space::{self, Direction, Point},
    voxels::{self, Voxels},
};

pub const MOST_PIECES: usize = 64;
pub const MOST_SIDE: i32 = 32;

/// Pieces that do not overlap, in a box.
#[derive(Clone, Debug)]
pub struct Design {
    pub size: Point,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub voxels: Vec<Point>,
    /// As bits. Pieces that are all in one group may stay together.
    pub groups: u64,
}

impl Piece {
    /// Whether all its voxels are joined face to face.
    pub fn is_joined(&self) -> bool {
        let mut unseen = FxHashSet::from_iter(self.voxels.iter().skip(1).copied());
        let mut reached = Vec::from_iter(self.voxels.first().copied());
        while let Some(at) = reached.pop() {
            let beside = Direction::ALL.map(|it| space::plus(at, it.times(1)));
            reached.extend(beside.into_iter().filter(|it| unseen.remove(it)));
        }
        unseen.is_empty()
    }
}

impl Design {
    pub fn of(puzzle: &Puzzle) -> Self {
        let piece = |voxels: &Voxels| Piece { voxels: voxels.points().collect(), groups: 0 };
        Self { size: puzzle.size(), pieces: puzzle.pieces().iter().map(piece).collect() }
    }

    /// The level that it makes, or why it can only be solved.
    fn puzzle(&self) -> Result<Puzzle, String> {
        let (pieces, side) = (puzzle::MOST_PIECES, voxels::MOST_SIDE);
        let refusal = |cause| Err(format!("it can be solved, but it cannot be a level: {cause}"));
        if self.pieces.len() > pieces || self.size.iter().any(|&it| it > side) {
            return refusal(format!("those have up to {pieces} pieces and {side} voxels a side"));
        }
        let sets =
            Vec::from_iter(self.pieces.iter().map(|it| Voxels::from_iter(it.voxels.clone())));
        if self.pieces.iter().any(|it| it.groups != 0 || !it.is_joined()) {
            return refusal(
                "in those, each piece is joined face to face and has to come free".into(),
            );
        }
        Ok(Puzzle::of(self.size, sets))
    }

    /// `labels` has the number that the file gives each piece, if that is not its own from 1.
    pub fn into_reading(self, name: String, line: usize, labels: Vec<u8>) -> Reading<Puzzle> {
        let puzzle = self.puzzle();
        let solve = Arc::new(move |max_states| self.solve(max_states, &labels));
        let solver = puzzle.is_err().then_some(Solver { about: Interlock::ABOUT, solve });
        Reading { solver, ..Reading::new(name, line, puzzle) }
    }

    fn solve(&self, max_states: u64, labels: &[u8]) -> Search<Solved> {
        let mut witness = match Disassembler::new(self).solve(max_states) {
            Verdict::Solved(witness) if self.comes_apart_by(&witness) => witness,
            Verdict::Solved(_) => {
                return Search::exact(
                    Verdict::Unknown,
                    vec![("reason", "a bug: the witness fails".into())],
                );
            }
            Verdict::Unsolvable => return Search::exact(Verdict::Unsolvable, Vec::new()),
            Verdict::Unknown => return Search::exact(Verdict::Unknown, Vec::new()),
        };
        for number in witness.iter_mut().flat_map(|step| &mut step.pieces) {
            *number = labels.get(usize::from(*number) - 1).copied().unwrap_or(*number);
        }
        // Past nine, the numbers of a group have to be parted.
        let names = Vec::from_iter((1..=MOST_PIECES).map(|number| format!("{number}&")));
        let text = |step: &Move| match self.pieces.len() {
            ..=9 => step.text(&[]),
            _ => step.text(&names).replace("&+", "+").replace("&-", "-"),
        };
        let level = moves::level_text(&witness);
        let solved = Solved {
            depth: moves::stages(&witness).first().copied().unwrap_or(0),
            solution: Json::of(&witness),
            notation: format!("{level}: {}", Vec::from_iter(witness.iter().map(text)).join(", ")),
        };
        let facts = vec![("level", level.into()), (metrics::TOTAL_MOVES, witness.len().into())];
        Search::exact(Verdict::Solved(solved), facts)
    }

    /// Replays a witness voxel by voxel, without the solver's tables.
    pub fn comes_apart_by(&self, witness: &[Move]) -> bool {
        let mut pieces = self.pieces.clone();
        let mut part_of = vec![0; pieces.len()];
        for (step, new_part) in witness.iter().zip(1..) {
            let movers = Vec::from_iter(step.pieces.iter().map(|&number| usize::from(number) - 1));
            let part =
                Vec::from_iter((0..pieces.len()).filter(|&it| part_of[it] == part_of[movers[0]]));
            let placed =
                part.iter().flat_map(|&it| pieces[it].voxels.iter().map(move |&at| (at, it)));
            let owners = FxHashMap::from_iter(placed);
            let (_, size) = space::bounds(owners.keys().copied());
            let far = step.distance.map_or(size[step.direction.axis()], i32::from);
            let is_blocked = |(&at, piece): (&Point, &usize)| {
                let ahead = (1..=far)
                    .filter_map(|by| owners.get(&space::plus(at, step.direction.times(by))));
                movers.contains(piece) && ahead.into_iter().any(|other| !movers.contains(other))
            };
            if owners.iter().any(is_blocked) || !movers.iter().all(|mover| part.contains(mover)) {
                return false;
            }
            for mover in movers {
                pieces[mover]
                    .voxels
                    .iter_mut()
                    .for_each(|at| *at = space::plus(*at, step.direction.times(far)));
                part_of[mover] = if step.distance.is_none() { new_part } else { part_of[mover] };
            }
        }
        part_of.iter().all(|&part| {
            let mates = Vec::from_iter(pieces.iter().zip(&part_of).filter(|(_, it)| **it == part));
            mates.len() == 1
                || mates.iter().fold(!0, |shared, (piece, _)| shared & piece.groups) != 0
        })
    }
}
