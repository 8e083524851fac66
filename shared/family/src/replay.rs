//! Replaying a witness through the rules of play.

use std::fmt;

use crate::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakKind {
    Legality,
    Determinism,
    Geometry,
    FinalClear,
}

impl BreakKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Legality => "legality",
            Self::Determinism => "determinism",
            Self::Geometry => "geometry",
            Self::FinalClear => "final clear",
        }
    }
}

/// Where a replay went wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Break {
    /// The move, counted from 1; 0 is the start.
    pub at: usize,
    pub kind: BreakKind,
    pub detail: String,
}

impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "move {}: {}: {}", self.at, self.kind.name(), self.detail)
    }
}

/// The depth that a witness takes, if it solves the puzzle.
pub fn replay<R: Rules>(puzzle: &R::Puzzle, solution: &R::Solution) -> Result<u32, Break> {
    let broken = |at, kind, detail| Break { at, kind, detail };
    let mut state = R::start(puzzle);
    R::geometry(puzzle, &state).map_err(|detail| broken(0, BreakKind::Geometry, detail))?;
    let moves = R::moves_of(solution);
    let mut depth = 0u32;
    for (chosen, at) in moves.iter().zip(1..) {
        let step = R::apply(puzzle, &state, chosen)
            .map_err(|refusal| broken(at, BreakKind::Legality, refusal.to_string()))?;
        if R::apply(puzzle, &state, chosen).ok().as_ref() != Some(&step) {
            let detail = "the same move from the same state gave another result".into();
            return Err(broken(at, BreakKind::Determinism, detail));
        }
        R::geometry(puzzle, &step.state)
            .map_err(|detail| broken(at, BreakKind::Geometry, detail))?;
        depth = depth.saturating_add(step.cost);
        state = step.state;
    }
    if !R::is_solved(puzzle, &state) {
        let detail = "the puzzle is not solved after the last move".into();
        return Err(broken(moves.len(), BreakKind::FinalClear, detail));
    }
    Ok(depth)
}
