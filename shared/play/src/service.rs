//! Games behind requests and replies in JSON, which is all that the WebAssembly module offers.

use std::collections::BTreeMap;

use levelmill_campaign::Level;
use levelmill_family::{About, Family, Play, search::Candidate, tagged};
use levelmill_kit::{
    json::{self, Json},
    limits,
    text::{printable, shortened},
};
use serde::{Deserialize, Serialize};

use crate::{Action, AnySession, Shown, session::Session};

/// A family's rules, pictures and solver, without its generator.
#[derive(Clone, Copy)]
pub struct Opener {
    about: &'static About,
    open: fn(&Level, u64) -> Opened,
}

type Opened = Result<Box<dyn AnySession>, String>;

impl Opener {
    pub const fn of<F: Family + Play>() -> Self {
        let open = |level: &Level, max_states| -> Opened {
            Ok(Box::new(Session::<F>::new(
                tagged::from_json::<F>(&level.puzzle)?,
                level,
                max_states,
            )?))
        };
        Self { about: F::ABOUT, open }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// With `max_states` 0 the game never searches.
    Open {
        level: Playable,
        max_states: Option<u64>,
    },
    Act {
        game: u32,
        action: Action,
    },
    Moves {
        game: u32,
    },
    Close {
        game: u32,
    },
}

/// What play needs of a level.
#[derive(Deserialize)]
struct Playable {
    puzzle: Json,
    depth: u32,
    proven: bool,
    solution: Option<Json>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Reply {
    Ok(Json),
    Error(String),
}

pub struct Service {
    families: Vec<Opener>,
    games: BTreeMap<u32, Box<dyn AnySession>>,
    opened: u32,
}

impl Service {
    pub fn new(families: Vec<Opener>) -> Self {
        Self { families, games: BTreeMap::new(), opened: 0 }
    }

    /// `{"ok": …}` or `{"error": "…"}`.
    pub fn answer(&mut self, request: &str) -> String {
        let answer = json::parse(request).and_then(|request| self.serve(request));
        json::to_text(&answer.map_or_else(Reply::Error, Reply::Ok))
    }

    fn serve(&mut self, request: Request) -> Result<Json, String> {
        Ok(match request {
            Request::Open { level, max_states } => {
                let game = self.open(level, max_states)?;
                self.opened = self.opened.wrapping_add(1);
                let reply = Json::of(&Shown::first(self.opened, &*game));
                self.games.insert(self.opened, game);
                reply
            }
            Request::Act { game: name, action } => {
                let game = self.game(name)?;
                game.act(&action)?;
                Json::of(&Shown::of(name, game))
            }
            Request::Moves { game } => Json::of(&self.game(game)?.legal_moves()),
            Request::Close { game } => Json::of(&self.games.remove(&game).is_some()),
        })
    }

    fn game(&mut self, name: u32) -> Result<&mut dyn AnySession, String> {
        Ok(&mut **self.games.get_mut(&name).ok_or("this game has been closed")?)
    }

    fn open(
        &self,
        Playable { puzzle, depth, proven, solution }: Playable,
        max_states: Option<u64>,
    ) -> Opened {
        #[derive(Deserialize)]
        struct Tagged {
            family: String,
        }
        let Tagged { family } = puzzle.parse()?;
        let Some(Opener { about, open }) = self.families.iter().find(|it| it.about.name == family)
        else {
            let name = printable(&shortened(&family));
            return Err(format!(
                "this module has no rules for `{name}`; build one from that game's program"
            ));
        };
        let (solution, metrics) = (solution.unwrap_or_else(|| Json::of(&())), Default::default());
        let level =
            Level::new(String::new(), 0, Candidate { depth, proven, puzzle, solution, metrics });
        open(&level, max_states.unwrap_or(about.max_states).min(limits::STATES))
    }
}
