//! Drawing and playing a puzzle of any family.

mod game;
mod guide;
mod map;
mod seam;
mod sight;
pub mod svg;

use self::{game::Game, map::Explored};
pub use self::{
    map::{Distances, Map, Spot},
    seam::{Accent, Control, Gesture, Play, typed_words},
    sight::{Action, Hint, Outlook, Refused, Sight},
};
use crate::{
    campaign::Level,
    family::{Family, Held},
    json::Json,
};

/// What can be done with a puzzle on a screen, whatever its family.
pub trait AnyPlay {
    /// The start, as a standalone SVG.
    fn picture(&self) -> String;
    fn manual(&self) -> Manual;
    /// A new game of the level that has this puzzle. It fails if the level's witness does.
    fn game(&self, level: &Level, max_states: u64) -> Result<Box<dyn AnyGame>, String>;
    /// The map, or the `max_states` nearest the start, with the way that `solution` takes.
    fn map(&self, solution: &Json, max_states: u64) -> Map;
    /// Nothing if the map has more than `max_states`.
    fn distances(&self, max_states: u64) -> Option<Distances>;
}

/// One level in play.
pub trait AnyGame: Send {
    /// An action that makes no sense changes nothing, and says why.
    fn act(&mut self, action: &Action) -> Result<(), String>;
    fn sight(&self) -> Sight;
    fn picture(&self) -> String;
    /// The data for [`Manual::board_scripts`].
    fn scene(&self) -> serde_json::Value;
    /// The board for a terminal.
    fn text(&self) -> String;
}

/// The constants of a family's [`Play`].
pub struct Manual {
    pub how_to_play: &'static str,
    pub how_to_type: &'static str,
    pub controls: &'static [Control],
    pub board_scripts: &'static [(&'static str, &'static str)],
}

impl<F: Family + Play> AnyPlay for Held<F> {
    fn picture(&self) -> String {
        F::draw(&self.0, &F::start(&self.0), Accent::None)
    }

    fn manual(&self) -> Manual {
        Manual {
            how_to_play: F::HOW_TO_PLAY,
            how_to_type: F::HOW_TO_TYPE,
            controls: F::CONTROLS,
            board_scripts: F::BOARD_SCRIPTS,
        }
    }

    fn game(&self, level: &Level, max_states: u64) -> Result<Box<dyn AnyGame>, String> {
        Ok(Box::new(Game::<F>::new(self.0.clone(), level, max_states)?))
    }

    fn map(&self, solution: &Json, max_states: u64) -> Map {
        let witness = solution.parse().map(|solution| F::moves_of(&solution)).unwrap_or_default();
        Explored::<F>::new(&self.0, max_states).into_map(&self.0, &witness)
    }

    fn distances(&self, max_states: u64) -> Option<Distances> {
        Explored::<F>::new(&self.0, max_states).into_distances(&self.0)
    }
}
