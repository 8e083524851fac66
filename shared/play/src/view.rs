//! What a player can do in a game, and what they then see.

use levelmill_campaign::Stars;
use levelmill_family::{Control, Input};
use levelmill_kit::json::Json;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{AnySession, Spot};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Gesture(Input),
    /// An array of the family's moves. A single one is a key press, and may lengthen the last.
    Moves(Json),
    /// The same, but each counts by itself.
    Play(Json),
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
    /// The moves that the action made, and whether they stand in place of the last action's.
    pub made: Json,
    pub lengthens: bool,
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

/// What a page needs to know of a level before play.
#[derive(Debug, Serialize)]
pub struct Intro {
    pub family: &'static str,
    /// What depth counts, in the singular and the plural.
    pub units: [&'static str; 2],
    pub stars: Stars,
    pub how_to_play: &'static str,
    pub mechanics: Vec<&'static str>,
    pub controls: &'static [Control],
}

#[derive(Debug, Serialize)]
pub struct LegalMove {
    /// As a solution has it.
    pub json: Json,
    /// As it would be typed.
    pub text: String,
}

/// A game as a page gets it. `N` names it in later requests.
#[derive(Serialize)]
pub struct Shown<N> {
    game: N,
    #[serde(flatten)]
    view: GameView,
    /// A family with a script of its own shows the scene instead, and has a picture only at first.
    svg: Option<String>,
    scene: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    intro: Option<Intro>,
}

impl<N> Shown<N> {
    pub fn of(name: N, game: &dyn AnySession) -> Self {
        let scene = game.scene();
        let svg = scene.is_null().then(|| game.picture());
        Self { game: name, view: game.view(), svg, scene, intro: None }
    }

    pub fn first(name: N, game: &dyn AnySession) -> Self {
        let shown = Self::of(name, game);
        Self { svg: shown.svg.or_else(|| Some(game.picture())), intro: Some(game.intro()), ..shown }
    }
}
