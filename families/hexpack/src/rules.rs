//! The plain rules: taps, turns, and why a tap is dead.

use std::fmt;

use levelmill_family::{Rules, Step};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Hexpack,
    grid::{Heading, Turn},
    puzzle::Puzzle,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct State {
    /// Right turns less left turns. It is not wrapped, so a picture turns the short way round.
    pub turned: i64,
    /// For each piece, whether it is still on the board.
    pub present: Vec<bool>,
}

impl State {
    /// The heading that points east now.
    pub fn way_out(&self) -> Heading {
        Heading::E.turned(-self.turned)
    }

    pub fn pieces(&self) -> impl Iterator<Item = usize> {
        (0..self.present.len()).filter(|&number| self.present[number])
    }

    pub fn after(&self, turn: Turn) -> Self {
        Self { turned: self.turned + turn.sixths(), present: self.present.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "HexpackMove")]
pub enum Move {
    /// Takes off the piece with this number.
    Tap(usize),
    /// Turns the board by 60°.
    Turn(Turn),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tap(piece) => write!(f, "{piece}"),
            Self::Turn(turn) => f.write_str(turn.name()),
        }
    }
}

/// Why a tap is dead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NoPiece { piece: usize },
    WrongWay { piece: usize },
    AtEdge { piece: usize },
    Blocked { piece: usize, by: usize },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPiece { piece } => write!(f, "there is no piece {piece} on the board"),
            Self::WrongWay { piece } => write!(f, "piece {piece} does not point to the way out"),
            Self::AtEdge { piece } => write!(f, "piece {piece} has no cell ahead to leave by"),
            Self::Blocked { piece, by } => write!(f, "piece {by} is in the way of piece {piece}"),
        }
    }
}

impl levelmill_family::Refusal for Refusal {
    /// The picture has no numbers, and lights the pieces instead.
    fn on_picture(&self) -> String {
        match self {
            Self::NoPiece { .. } => "that piece has left",
            Self::WrongWay { .. } => "this piece does not point to the way out",
            Self::AtEdge { .. } => "this piece has no cell ahead to leave by",
            Self::Blocked { .. } => "a piece with a cross is in its way",
        }
        .into()
    }

    fn reason(&self) -> &'static str {
        match self {
            Self::NoPiece { .. } => "no_piece",
            Self::WrongWay { .. } => "wrong_way",
            Self::AtEdge { .. } => "at_edge",
            Self::Blocked { .. } => "blocked",
        }
    }
}

/// Why a tap on a piece is refused, or `None` if the piece is free.
fn refusal(puzzle: &Puzzle, state: &State, piece: usize) -> Option<Refusal> {
    if state.present.get(piece) != Some(&true) {
        return Some(Refusal::NoPiece { piece });
    }
    let tapped = puzzle.pieces()[piece];
    if tapped.heading != state.way_out() {
        return Some(Refusal::WrongWay { piece });
    }
    if !puzzle.grid().contains(tapped.cell.next(tapped.heading)) {
        return Some(Refusal::AtEdge { piece });
    }
    let by = puzzle.in_lane_of(tapped).find(|&other| state.present[other])?;
    Some(Refusal::Blocked { piece, by })
}

pub fn free_pieces(puzzle: &Puzzle, state: &State) -> impl Iterator<Item = usize> {
    state.pieces().filter(|&piece| refusal(puzzle, state, piece).is_none())
}

/// Taps free pieces until there is none, and returns them in that order.
pub fn tap_all(puzzle: &Puzzle, state: &mut State) -> Vec<usize> {
    let mut tapped = Vec::new();
    loop {
        let before = tapped.len();
        tapped.extend(free_pieces(puzzle, state));
        if tapped.len() == before {
            return tapped;
        }
        for &piece in &tapped[before..] {
            state.present[piece] = false;
        }
    }
}

impl Rules for Hexpack {
    type Puzzle = Puzzle;
    type State = State;
    type Move = Move;
    type Solution = Vec<Move>;
    type Refusal = Refusal;

    fn start(puzzle: &Puzzle) -> State {
        State { turned: 0, present: vec![true; puzzle.pieces().len()] }
    }

    fn apply(puzzle: &Puzzle, state: &State, chosen: &Move) -> Result<Step<State>, Refusal> {
        match *chosen {
            Move::Turn(turn) => Ok(Step::new(state.after(turn), 1)),
            Move::Tap(piece) => {
                refusal(puzzle, state, piece).map_or(Ok(()), Err)?;
                let mut next = state.clone();
                next.present[piece] = false;
                Ok(Step::new(next, 0))
            }
        }
    }

    fn is_solved(_: &Puzzle, state: &State) -> bool {
        !state.present.contains(&true)
    }

    /// Pieces never change cells, so those of a valid puzzle cannot meet or stray.
    fn geometry(puzzle: &Puzzle, state: &State) -> Result<(), String> {
        let (has, known) = (state.present.len(), puzzle.pieces().len());
        if has == known { Ok(()) } else { Err(format!("it has {has} pieces, not {known}")) }
    }

    fn moves_of(solution: &Vec<Move>) -> Vec<Move> {
        solution.clone()
    }

    fn neighbours(puzzle: &Puzzle, state: &State) -> Vec<State> {
        Turn::BOTH.map(|turn| Self::normalise(puzzle, &state.after(turn))).into()
    }

    /// A tap costs nothing and only opens lanes, so it never pays to hold one back.
    fn normalise(puzzle: &Puzzle, state: &State) -> State {
        let mut normalised = State { turned: state.turned.rem_euclid(6), ..state.clone() };
        tap_all(puzzle, &mut normalised);
        normalised
    }
}
