//! What a player can do in a game, and what they then see.

use levelmill_family::Input;
use levelmill_kit::json::Json;
use serde::{Deserialize, Serialize};

use crate::Spot;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Gesture(Input),
    /// An array of the family's moves.
    Moves(Json),
    /// A line in the family's notation.
    Typed(String),
    Undo,
    Restart,
    Hint,
    /// Shows the level's own solution after this many of its steps. Play may go on from there.
    Seek(usize),
}

/// How a game stands after an action.
#[derive(Clone, Debug, Serialize)]
pub struct GameView {
    /// In the family's unit of depth.
    pub moves: u32,
    pub outlook: Outlook,
    /// Earned once the level is solved, unless the solution did some of it.
    pub stars: Option<u32>,
    pub hints: u32,
    /// The clean moves in a row.
    pub streak: u32,
    /// The word that the action earned for its streak.
    pub praise: Option<&'static str>,
    /// What else the action made happen.
    pub events: Vec<String>,
    pub refused: Option<Refused>,
    pub hint: Option<Hint>,
    /// Legal moves that have no gesture, as they would be typed.
    pub buttons: Vec<String>,
    pub can_undo: bool,
    /// The last move, as it would be typed.
    pub last: Option<String>,
    /// The steps of the solution that are shown, if nothing else was played.
    pub step: Option<usize>,
    /// The steps that the solution has, free ones included.
    pub steps: usize,
    /// Where the game is on its map.
    pub spot: Spot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "left", rename_all = "snake_case")]
pub enum Outlook {
    Solved,
    /// The fewest moves that are left.
    Exactly(u32),
    /// A way of this length is known, and a shorter one may exist.
    AtMost(u32),
    /// Every state from here was seen, and none is solved.
    Lost,
    Unknown,
}

#[derive(Clone, Debug, Serialize)]
pub struct Refused {
    /// [`Refusal::reason`](levelmill_family::Refusal::reason).
    pub reason: &'static str,
    pub sentence: String,
    /// The same for under the picture.
    pub caption: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hint {
    /// The next move that counts and the free ones before it, as they would be typed. There are
    /// none if no way is known.
    pub moves: Vec<String>,
}
