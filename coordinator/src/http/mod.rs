//! The HTTP server: the dashboard, the metrics and a liveness check. It changes nothing.

mod charts;
mod dashboard;
mod guard;
mod history;
mod metrics;

use std::{io, sync::Arc};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderValue, StatusCode, header},
    middleware,
    response::{Html, IntoResponse, Response},
    routing::get,
};
use levelmill_proto::StatusReply;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use self::{dashboard::View, guard::Guard, history::History};
use crate::{Access, Coordinator, blocking, scheduler::Now};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Site {
    coordinator: Arc<Coordinator>,
    history: History,
}

/// Returns the server, which runs until the coordinator stops.
pub fn serve_http(
    coordinator: &Arc<Coordinator>,
    listener: TcpListener,
    access: &Access,
) -> io::Result<impl Future<Output = io::Result<()>> + use<>> {
    let guard = Arc::new(Guard::new(listener.local_addr()?, access));
    let site = Arc::new(Site { coordinator: coordinator.clone(), history: History::default() });
    coordinator.spawn("the dashboard's history", history::record(site.clone()));
    let asset = |kind: &'static str, text: &'static str| {
        get(async move || ([(header::CONTENT_TYPE, kind)], text))
    };
    let routes = Router::new()
        .route("/", get(show_dashboard))
        .route("/dashboard.js", asset("text/javascript", include_str!("assets/dashboard.js")))
        .route("/dashboard.css", asset("text/css", include_str!("assets/dashboard.css")))
        .route("/status.json", get(show_status))
        .route("/metrics", get(show_metrics))
        .layer(middleware::from_fn_with_state(guard, guard::admit))
        .route("/healthz", get(show_health))
        .layer(middleware::map_response(harden))
        .with_state(site);
    let stopped = coordinator.shutdown.clone().cancelled_owned();
    Ok(axum::serve(listener, routes).with_graceful_shutdown(stopped).into_future())
}

/// Answers the liveness check, and nothing else, until `starting` ends. A large store opens slowly.
pub async fn alive_during<T>(
    listener: TcpListener,
    starting: impl Future<Output = T>,
) -> io::Result<(TcpListener, T)> {
    let listener = listener.into_std()?;
    let routes = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .fallback(async || (StatusCode::SERVICE_UNAVAILABLE, "the coordinator is starting\n"))
        .layer(middleware::map_response(harden));
    // When it goes, the server also closes its connections, so that they reach the real one.
    let started = CancellationToken::new();
    let server = axum::serve(TcpListener::from_std(listener.try_clone()?)?, routes)
        .with_graceful_shutdown(started.clone().cancelled_owned());
    tokio::spawn(server.into_future());
    let _started = started.drop_guard();
    let value = starting.await;
    Ok((TcpListener::from_std(listener)?, value))
}

async fn show_dashboard(State(site): State<Arc<Site>>) -> Html<String> {
    let page = blocking(move || {
        let throughput = site.history.read();
        let view = View::of(&site.coordinator.scheduler(), throughput, Now::read());
        view.page()
    });
    Html(page.await)
}

async fn show_status(State(site): State<Arc<Site>>) -> Json<StatusReply> {
    Json(site.coordinator.scheduler().status(None, true, Now::read()))
}

async fn show_metrics(State(site): State<Arc<Site>>) -> impl IntoResponse {
    let (status, counters) = {
        let scheduler = site.coordinator.scheduler();
        (scheduler.status(None, true, Now::read()), scheduler.counters())
    };
    ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], metrics::text(&status, counters))
}

/// It takes the scheduler's lock, so a coordinator that is stuck fails its probe.
async fn show_health(State(site): State<Arc<Site>>) -> &'static str {
    drop(site.coordinator.scheduler());
    "ok\n"
}

async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
