//! The server behind `view`. The page holds no rules: it sends gestures, and gets pictures.

mod api;
mod cards;
mod chart;
mod guard;
mod player;

use std::{io, sync::Arc};

use axum::{
    Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, State},
    http::{StatusCode, header::CONTENT_TYPE},
    middleware,
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use levelmill_campaign::Campaign;
use levelmill_registry::Registry;
use tokio::{net::TcpListener, sync::Semaphore};

use crate::{
    pick::{Pick, find},
    report::{Home, PICTURES_SCRIPT, REJECT_SCRIPT, Report, pages, render},
};

const BODY_BYTES: usize = 64 << 10;
/// Each search can take tens of megabytes, so only a few run at once.
const SEARCHES: usize = 3;

const SCRIPTS: [(&str, &str); 6] = [
    ("board.js", include_str!("../assets/board.js")),
    ("map.js", include_str!("../assets/map.js")),
    ("play.js", include_str!("../assets/play.js")),
    ("score.js", include_str!("../assets/score.js")),
    PICTURES_SCRIPT,
    REJECT_SCRIPT,
];

struct Site {
    campaign: Campaign,
    registry: Registry,
    report: Bytes,
    /// Whether the report has every card.
    is_whole: bool,
    games: api::Games,
    searches: Arc<Semaphore>,
}

/// A request that cannot be met, and why.
type Refusal = (StatusCode, String);

/// Serves a campaign until the future is dropped.
pub async fn serve(
    listener: TcpListener,
    campaign: Campaign,
    registry: Registry,
) -> io::Result<()> {
    let Report { text, is_whole } = render(&campaign, registry, Home::Server);
    let searches = Arc::new(Semaphore::new(SEARCHES));
    let site = Site {
        campaign,
        registry,
        report: text.into(),
        is_whole,
        games: api::Games::default(),
        searches,
    };
    let router = Router::new()
        .route("/", get(overview))
        .route("/cards", get(cards::locate))
        .route("/cards/{page}", get(cards::page))
        .route("/play/{level}", get(play))
        .route("/play/{level}/{name}", get(board_script))
        .route("/assets/{name}", get(script))
        .route("/api/levels/{level}/games", post(api::open))
        .route("/api/levels/{level}/map", post(api::map))
        .route("/api/games/{game}", post(api::act))
        .fallback(async || player::missing(not_found("there is no such page")))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .layer(middleware::from_fn(guard::guard))
        .with_state(Arc::new(site));
    axum::serve(listener, router).await
}

impl Site {
    fn pick(&self, name: &str) -> Result<(usize, Pick<'_>), Refusal> {
        let position = find(&self.campaign, name).map_err(not_found)?;
        Ok((position, Pick::at(&self.campaign, position, self.registry).map_err(unusable)?))
    }
}

fn not_found(cause: impl Into<String>) -> Refusal {
    (StatusCode::NOT_FOUND, cause.into())
}

fn unusable(cause: String) -> Refusal {
    (StatusCode::UNPROCESSABLE_ENTITY, cause)
}

async fn overview(State(site): State<Arc<Site>>) -> Html<Bytes> {
    Html(site.report.clone())
}

async fn play(State(site): State<Arc<Site>>, Path(level): Path<String>) -> Response {
    match site.pick(&level) {
        Ok((position, pick)) => {
            let number = pick.level.number.into();
            let card =
                if site.is_whole { format!("/#level-{number}") } else { pages::link(number) };
            Html(player::render(&site.campaign, position, &pick, &card)).into_response()
        }
        Err(refusal) => player::missing(refusal).into_response(),
    }
}

async fn script(Path(name): Path<String>) -> Result<Response, Refusal> {
    javascript(&SCRIPTS, &name)
}

async fn board_script(
    State(site): State<Arc<Site>>,
    Path((level, name)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    javascript(site.pick(&level)?.1.puzzle.play().manual().board_scripts, &name)
}

fn javascript(scripts: &[(&str, &'static str)], name: &str) -> Result<Response, Refusal> {
    let script = scripts.iter().find(|(known, _)| *known == name);
    let &(_, text) = script.ok_or_else(|| not_found("there is no such script"))?;
    Ok(([(CONTENT_TYPE, "text/javascript; charset=utf-8")], text).into_response())
}
