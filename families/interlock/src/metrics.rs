//! The numbers that every level carries.

use levelmill_family::{
    Metric, Metrics, metrics_of,
    walkthrough::{DIFFICULTY, FORCED_MOVES, IDLE_PIECES, REPEATED_MOVES},
};

use crate::{
    assemblies::{Assemblies, Container, Limit},
    moves::{self, Move},
    puzzle::Puzzle,
};

pub const TOTAL_MOVES: &str = "total_moves";
pub const SECOND_LEVEL: &str = "second_level";
pub const STATES: &str = "states";
pub const PIECES: &str = "pieces";
pub const HOLES: &str = "holes";
const SMALLEST_PIECE: &str = "smallest_piece";
const PRINTABLE_PIECES: &str = "printable_pieces";
const GROUP_MOVES: &str = "group_moves";
pub const ASSEMBLIES: &str = "assemblies";
pub const BOX_ASSEMBLIES: &str = "box_assemblies";

/// Past this many assemblies, a count is given up.
pub const MOST_COUNTED: u64 = 1_000;
/// The work after which a count is given up.
pub const COUNT_TICKS: u64 = 5_000_000;

pub const ALL: &[Metric] = &[
    Metric::new(TOTAL_MOVES, "moves of the whole disassembly, down to single pieces"),
    Metric::new(SECOND_LEVEL, "moves from the first separation to the second"),
    Metric::new(GROUP_MOVES, "moves of the disassembly that slide several pieces"),
    Metric::new(STATES, "arrangements that are nearer than the first separation"),
    Metric::new(PIECES, "pieces"),
    Metric::new(HOLES, "empty voxels of the box"),
    Metric::new(SMALLEST_PIECE, "voxels of the smallest piece"),
    Metric::new(PRINTABLE_PIECES, "pieces that print without support"),
    Metric::new(ASSEMBLIES, "ways in which the pieces fill the puzzle's exact shape"),
    Metric::new(BOX_ASSEMBLIES, "ways in which they fit the box, with the holes anywhere"),
    DIFFICULTY,
    FORCED_MOVES,
    REPEATED_MOVES,
    IDLE_PIECES,
];

/// Counts assemblies as far as a metric does.
pub fn count(container: Container, puzzle: &Puzzle) -> Assemblies {
    let limit = Limit { assemblies: MOST_COUNTED as usize + 1, ticks: COUNT_TICKS };
    container.assemble(puzzle.pieces(), limit)
}

impl Assemblies {
    /// None if the count was given up.
    pub fn number(&self) -> Option<u64> {
        Some(self.found.len() as u64).filter(|&number| self.complete && number <= MOST_COUNTED)
    }
}

/// A count that was given up leaves its metric out.
pub fn measure(
    puzzle: &Puzzle,
    witness: &[Move],
    states: u32,
    [in_shape, in_box]: [&Assemblies; 2],
) -> Metrics {
    let printable = puzzle.pieces().iter().filter(|piece| piece.is_printable()).count();
    let known = [
        (TOTAL_MOVES, witness.len() as u64),
        (SECOND_LEVEL, moves::stages(witness).get(1).map_or(0, |&moves| moves.into())),
        (GROUP_MOVES, witness.iter().filter(|step| step.pieces.len() > 1).count() as u64),
        (STATES, states.into()),
        (PIECES, puzzle.pieces().len() as u64),
        (HOLES, puzzle.holes().into()),
        (SMALLEST_PIECE, puzzle.smallest_piece().into()),
        (PRINTABLE_PIECES, printable as u64),
    ];
    let counted = [(ASSEMBLIES, in_shape), (BOX_ASSEMBLIES, in_box)]
        .into_iter()
        .filter_map(|(name, assemblies)| Some((name, assemblies.number()?)));
    metrics_of(known.into_iter().chain(counted))
}
