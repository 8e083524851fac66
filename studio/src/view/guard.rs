//! Keeps other sites out. Any page that the designer has open can send requests to loopback, and
//! one whose name resolves to loopback could read the answers too.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::Site;

const TOKEN_HEADER: &str = "x-levelmill-token";
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; \
    style-src 'unsafe-inline'; img-src 'self' data:; frame-src 'self'; base-uri 'none'; \
    frame-ancestors 'self'";

pub async fn guard(request: Request, next: Next) -> Response {
    if !is_own(request.headers()) {
        let cause = "levelmill view answers only its own pages, at localhost or 127.0.0.1";
        return (StatusCode::FORBIDDEN, cause).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // The next campaign may be served on the same port.
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A request that writes has to come from a page of this very server: a browser names the page's
/// origin, which [`guard`] has checked, and no other page can know the token.
pub async fn writer(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    if headers.contains_key(header::ORIGIN)
        && headers.get(TOKEN_HEADER).is_some_and(|it| *it == site.token)
    {
        return next.run(request).await;
    }
    (StatusCode::FORBIDDEN, "only this server's own pages can make it write; reload the page")
        .into_response()
}

fn is_own(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let is_same = |origin: &str| origin.strip_prefix("http://") == Some(host);
    is_loopback(host) && text(header::ORIGIN).is_none_or(is_same)
}

/// Any port will do, since a tunnel may give the server another.
fn is_loopback(host: &str) -> bool {
    let names = ["localhost", "127.0.0.1", "[::1]"];
    let is_known =
        |host: Authority| names.iter().any(|name| host.host().eq_ignore_ascii_case(name));
    host.parse().is_ok_and(is_known)
}
