//! The server behind `view`. The page holds no rules: it sends gestures, and gets pictures.

mod api;
mod bench_api;
mod cards;
mod chart;
mod guard;
mod play;
mod playtest;
mod sheet;
mod slot;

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
use levelmill_kit::limits;
use tokio::{net::TcpListener, sync::Semaphore};

use crate::{
    pick::{Pick, find},
    player,
    playtest::Playtest,
    report::{Home, PICTURES_SCRIPT, REJECT_SCRIPT, Report, pages, render},
    workbench::Workbench,
};

const BODY_BYTES: usize = 64 << 10;
/// A puzzle as JSON, with room for its white space.
const DRAFT_BYTES: usize = 4 * limits::PUZZLE_BYTES;
/// Each search can take tens of megabytes, so only a few run at once.
const SEARCHES: usize = 3;

const SCRIPTS: [(&str, &str); 10] = [
    ("curve.js", include_str!("../assets/curve.js")),
    ("editor.js", include_str!("../assets/editor.js")),
    ("map.js", include_str!("../assets/map.js")),
    ("marks.js", include_str!("../assets/marks.js")),
    ("play.js", include_str!("../assets/play.js")),
    ("query.js", include_str!("../assets/query.js")),
    ("sheet.js", include_str!("../assets/sheet.js")),
    ("slot.js", include_str!("../assets/slot.js")),
    PICTURES_SCRIPT,
    REJECT_SCRIPT,
];

struct Site {
    bench: Workbench,
    playtest: Playtest,
    /// What a page shows in order to write. Only the server's own pages can read it.
    token: String,
    report: Bytes,
    /// Whether the report has every card.
    is_whole: bool,
    games: api::Games,
    searches: Arc<Semaphore>,
}

/// A request that cannot be met, and why.
type Refusal = (StatusCode, String);

/// Serves a campaign until the future is dropped.
pub async fn serve(listener: TcpListener, bench: Workbench, playtest: Playtest) -> io::Result<()> {
    let Report { text, is_whole } = render(&bench.campaign, bench.registry, Home::Server);
    let site = Arc::new(Site {
        bench,
        playtest,
        token: api::random_name() + &api::random_name(),
        report: text.into(),
        is_whole,
        games: api::Games::default(),
        searches: Arc::new(Semaphore::new(SEARCHES)),
    });
    let writing = Router::new()
        .route("/api/marks", post(bench_api::mark))
        .route("/api/save", post(bench_api::save))
        .route_layer(middleware::from_fn_with_state(site.clone(), guard::writer));
    let workbench = writing
        .route("/sheet", get(sheet::render))
        .route("/slot/{slot}", get(slot::render))
        .route("/try/{level}", get(embedded))
        .route("/pictures/{level}", get(sheet::picture))
        .route("/api/sheet", get(sheet::data))
        .route("/api/marks", get(bench_api::marks))
        .route("/api/slots/{slot}/draw", post(bench_api::draw))
        .route("/api/slots/{slot}/check", post(bench_api::check))
        .route("/api/slots/{slot}/more", post(bench_api::more))
        .layer(DefaultBodyLimit::max(DRAFT_BYTES));
    let router = Router::new()
        .route("/", get(overview))
        .route("/cards", get(cards::locate))
        .route("/cards/{page}", get(cards::page))
        .route("/play/{level}", get(level))
        .route("/play/{level}/{name}", get(board_script))
        .route("/assets/{name}", get(script))
        .route("/api/levels/{level}/games", post(api::open))
        .route("/api/levels/{level}/map", post(api::map))
        .route("/api/games/{game}", post(api::act))
        .layer(DefaultBodyLimit::max(BODY_BYTES))
        .merge(workbench)
        .fallback(async || play::missing(not_found("there is no such page")))
        .layer(middleware::from_fn(guard::guard))
        .with_state(site);
    axum::serve(listener, router).await
}

impl Site {
    /// A level of the campaign, with its position there.
    fn pick(&self, name: &str) -> Result<(usize, Pick<'_>), Refusal> {
        let Workbench { campaign, registry, .. } = &self.bench;
        let position = find(campaign, name).map_err(not_found)?;
        Ok((position, Pick::at(campaign, position, *registry).map_err(unusable)?))
    }

    /// Such a level, or an alternative or an edit by its id.
    fn with_pick<T>(
        &self,
        name: &str,
        using: impl FnOnce(&Pick) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let Some((slot, level)) = self.bench.level(name) else { return using(&self.pick(name)?.1) };
        using(
            &Pick::new((self.bench.chapter(slot), &level), self.bench.registry)
                .map_err(unusable)?,
        )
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

async fn level(State(site): State<Arc<Site>>, Path(level): Path<String>) -> Response {
    match site.pick(&level) {
        Ok((position, pick)) => {
            let number = pick.level.number.into();
            let card =
                if site.is_whole { format!("/#level-{number}") } else { pages::link(number) };
            Html(play::render(&site.bench, position, &pick, &card)).into_response()
        }
        Err(refusal) => play::missing(refusal).into_response(),
    }
}

async fn embedded(State(site): State<Arc<Site>>, Path(level): Path<String>) -> Response {
    let page = site.with_pick(&level, |pick| Ok(Html(play::embedded(pick))));
    page.map_err(play::missing).into_response()
}

async fn script(Path(name): Path<String>) -> Result<Response, Refusal> {
    javascript(&SCRIPTS, &name).or_else(|_| javascript(&player::SCRIPTS, &name))
}

async fn board_script(
    State(site): State<Arc<Site>>,
    Path((level, name)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    site.with_pick(&level, |pick| javascript(pick.puzzle.play().manual().board_scripts, &name))
}

fn javascript(scripts: &[(&str, &'static str)], name: &str) -> Result<Response, Refusal> {
    let script = scripts.iter().find(|(known, _)| *known == name);
    let &(_, text) = script.ok_or_else(|| not_found("there is no such script"))?;
    Ok(([(CONTENT_TYPE, "text/javascript; charset=utf-8")], text).into_response())
}
