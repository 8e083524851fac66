//! The plain rules, which play, replay and the reference search all ask.

use std::{fmt::Display, hash::Hash};

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

/// A family's rules, written to be read. They share no move code with its fast core.
pub trait Rules: Sized + Send + Sync + 'static {
    /// Valid by construction: deserialising checks it (`#[serde(try_from)]`). It is a JSON object;
    /// the seam adds and strips the `family` key.
    type Puzzle: Clone + Serialize + DeserializeOwned + JsonSchema + Send + Sync;
    type State: Clone + Eq + Hash + Send;
    /// Unchecked: a move may name a piece that does not exist.
    type Move: Clone + Serialize + DeserializeOwned + Send;
    /// A witness as the campaign file has it.
    type Solution: Serialize + DeserializeOwned + JsonSchema;
    type Refusal: Refusal;

    fn start(puzzle: &Self::Puzzle) -> Self::State;

    fn apply(
        puzzle: &Self::Puzzle,
        state: &Self::State,
        chosen: &Self::Move,
    ) -> Result<Step<Self::State>, Self::Refusal>;

    /// Whether play is over and won.
    fn is_solved(puzzle: &Self::Puzzle, state: &Self::State) -> bool;

    /// Checks that no piece is off the board or on another.
    fn geometry(puzzle: &Self::Puzzle, state: &Self::State) -> Result<(), String>;

    /// A witness, move by move.
    fn moves_of(solution: &Self::Solution) -> Vec<Self::Move>;

    /// The normalised states that one unit of depth leads to from a normalised state.
    fn neighbours(puzzle: &Self::Puzzle, state: &Self::State) -> Vec<Self::State>;

    /// The neighbours with the cost of reaching each, for a family whose moves differ in cost.
    fn edges(puzzle: &Self::Puzzle, state: &Self::State) -> Vec<(Self::State, u32)> {
        Self::neighbours(puzzle, state).into_iter().map(|next| (next, 1)).collect()
    }

    /// The representative of all states that differ only by free moves, or by which of two
    /// identical pieces is which.
    fn normalise(_puzzle: &Self::Puzzle, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// Whether depth has stopped counting, which may be before play is over.
    fn is_goal(puzzle: &Self::Puzzle, state: &Self::State) -> bool {
        Self::is_solved(puzzle, state)
    }
}

/// A move that was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step<S> {
    pub state: S,
    /// What it adds to the depth.
    pub cost: u32,
    /// What else happened, in words for the player.
    pub events: Vec<String>,
}

impl<S> Step<S> {
    pub fn new(state: S, cost: u32) -> Self {
        Self { state, cost, events: Vec::new() }
    }
}

/// Why a move cannot be made. `Display` says it in a sentence.
pub trait Refusal: Display {
    /// The kind of refusal, in one `snake_case` word.
    fn reason(&self) -> &'static str;

    /// The sentence for under a picture, which may lack the names that a terminal shows.
    fn on_picture(&self) -> String {
        self.to_string()
    }
}
