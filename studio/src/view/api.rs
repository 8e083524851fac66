//! What the play page asks for: a new game, what came of an action, and a level's map.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex},
};

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
    response::Html,
};
use levelmill_kit::budget::{CancelOnDrop, CancelToken};
use levelmill_play::{Action, AnySession, Shown};
use tokio::task::JoinError;

use super::{Refusal, Site, chart, not_found, unusable};
use crate::workbench::lock;

/// Past this many games, the one that has lain longest is dropped.
const GAMES: usize = 64;
/// The states that a picture of a map is made from.
const MAP_STATES: u64 = 200_000;

type Shared = Arc<Mutex<Box<dyn AnySession>>>;

/// The games by name, the last played last.
#[derive(Default)]
pub struct Games(Mutex<VecDeque<(String, Shared)>>);

pub fn random_name() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

impl Games {
    fn add(&self, name: String, game: Box<dyn AnySession>) {
        let mut games = lock(&self.0);
        if games.len() == GAMES {
            games.pop_front();
        }
        games.push_back((name, Arc::new(Mutex::new(game))));
    }

    fn get(&self, name: &str) -> Option<Shared> {
        let mut games = lock(&self.0);
        let at = games.iter().position(|(known, _)| known == name)?;
        let (name, game) = games.remove(at)?;
        games.push_back((name, game.clone()));
        Some(game)
    }
}

pub async fn open(
    State(site): State<Arc<Site>>,
    Path(level): Path<String>,
) -> Result<Json<Shown<String>>, Refusal> {
    let game = site.with_pick(&level, |pick| pick.session().map_err(unusable))?;
    // Random, so that a page left over from an earlier server cannot join another's game.
    let name = random_name();
    let reply = Shown::first(name.clone(), &*game);
    site.games.add(name, game);
    Ok(Json(reply))
}

pub async fn act(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    Json(action): Json<Action>,
) -> Result<Json<Shown<String>>, Refusal> {
    search(site, move |site, _| {
        let game = site.games.get(&name).ok_or_else(|| not_found("this game has been dropped"))?;
        let mut game = lock(&game);
        game.act(&action).map_err(unusable)?;
        Ok(Json(Shown::of(name, &**game)))
    })
    .await
}

pub async fn map(
    State(site): State<Arc<Site>>,
    Path(level): Path<String>,
) -> Result<Html<String>, Refusal> {
    search(site, move |site, _| {
        let (_, pick) = site.pick(&level)?;
        let map = pick.puzzle.play().map(&pick.level.solution, MAP_STATES);
        Ok(Html(chart::render(&map, pick.puzzle.about(), pick.level).into_string()))
    })
    .await
}

/// Runs work that may search or take long, off the threads that serve. Its token is cancelled if
/// the page hangs up.
pub async fn search<T: Send + 'static>(
    site: Arc<Site>,
    work: impl FnOnce(&Site, &Arc<CancelToken>) -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    // The permit goes with the work, which may run on when its page is closed.
    let permit = site.searches.clone().acquire_owned().await;
    let caller = CancelOnDrop::default();
    let token = caller.0.clone();
    tokio::task::spawn_blocking(move || (work(&site, &token), permit).0).await.map_err(bug)?
}

pub fn bug(error: JoinError) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, format!("a bug: {error}"))
}
