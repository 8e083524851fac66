//! Playing a level of any family: moves, undo, hints, stars and the map.
//!
//! This crate is internal to levelmill and has no stable interface.

mod guide;
mod map;
mod service;
mod session;
mod view;

use levelmill_campaign::Level;
use levelmill_family::{Family, Highlight, Play, Rules};
use levelmill_kit::json::Json;

use self::{map::Explored, session::Session};
pub use self::{
    map::{Distances, Map, Spot},
    service::{Opener, Service},
    view::{Action, GameView, Hint, Intro, LegalMove, Outlook, Refused, Shown},
};

/// What can be done with a puzzle on a screen, whatever its family.
pub trait AnyPlay {
    /// The start, as a standalone SVG.
    fn picture(&self) -> String;
    fn manual(&self) -> Manual;
    /// A new game of the level that has this puzzle. It fails if the level's witness does; a level
    /// whose `solution` is null is played without one. With `max_states` 0 it never searches.
    fn session(&self, level: &Level, max_states: u64) -> Result<Box<dyn AnySession>, String>;
    /// The map, or the `max_states` nearest the start, with the way that `solution` takes.
    fn map(&self, solution: &Json, max_states: u64) -> Map;
    /// Nothing if the map has more than `max_states`.
    fn distances(&self, max_states: u64) -> Option<Distances>;
}

/// One level in play.
pub trait AnySession: Send {
    /// An action that makes no sense changes nothing, and says why.
    fn act(&mut self, action: &Action) -> Result<(), String>;
    fn view(&self) -> GameView;
    fn intro(&self) -> Intro;
    fn legal_moves(&self) -> Vec<LegalMove>;
    fn picture(&self) -> String;
    /// The data for [`Manual::board_scripts`].
    fn scene(&self) -> serde_json::Value;
    /// The board for a terminal.
    fn text(&self) -> String;
}

/// What a family's [`Play`] has for a terminal and for a page, whatever the puzzle.
pub struct Manual {
    pub how_to_type: &'static str,
    pub board_scripts: &'static [(&'static str, &'static str)],
}

/// A family's puzzle as an [`AnyPlay`].
pub struct Playable<'a, F: Rules>(pub &'a F::Puzzle);

impl<F: Family + Play> AnyPlay for Playable<'_, F> {
    fn picture(&self) -> String {
        F::draw(self.0, &F::start(self.0), Highlight::None)
    }

    fn manual(&self) -> Manual {
        Manual { how_to_type: F::HOW_TO_TYPE, board_scripts: F::BOARD_SCRIPTS }
    }

    fn session(&self, level: &Level, max_states: u64) -> Result<Box<dyn AnySession>, String> {
        Ok(Box::new(Session::<F>::new(self.0.clone(), level, max_states)?))
    }

    fn map(&self, solution: &Json, max_states: u64) -> Map {
        let witness = solution.parse().map(|solution| F::moves_of(&solution)).unwrap_or_default();
        Explored::<F>::new(self.0, max_states).into_map(self.0, &witness)
    }

    fn distances(&self, max_states: u64) -> Option<Distances> {
        Explored::<F>::new(self.0, max_states).into_distances(self.0)
    }
}
