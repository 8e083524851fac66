//! Who may see the dashboard and the metrics.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::{Access, access::Role};

pub enum Guard {
    /// Open to this machine. A web page can point its own name at 127.0.0.1, so the name counts.
    Loopback,
    Token(Access),
}

impl Guard {
    pub fn new(address: SocketAddr, access: &Access) -> Self {
        if address.ip().is_loopback() { Self::Loopback } else { Self::Token(access.clone()) }
    }

    fn refusal(&self, headers: &HeaderMap) -> Option<Response> {
        let said = |name| headers.get(name).and_then(|value| value.to_str().ok());
        match self {
            Self::Loopback => (!said(header::HOST).is_some_and(is_loopback)).then(|| {
                let why = "This dashboard answers only to localhost and loopback addresses.\n";
                (StatusCode::FORBIDDEN, why).into_response()
            }),
            Self::Token(access) => {
                let token = said(header::AUTHORIZATION).and_then(token_in);
                (access.role(token.as_deref()) < Role::Designer).then(|| {
                    let challenge = [(header::WWW_AUTHENTICATE, r#"Basic realm="levelmill""#)];
                    let why = "Give the designers' token, as Bearer or as any user's password.\n";
                    (StatusCode::UNAUTHORIZED, challenge, why).into_response()
                })
            }
        }
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    match guard.refusal(request.headers()) {
        Some(refusal) => refusal,
        None => next.run(request).await,
    }
}

fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

/// A browser can only send Basic, whose password is then the token.
fn token_in(authorization: &str) -> Option<String> {
    let (scheme, value) = authorization.split_once(' ')?;
    match scheme.to_ascii_lowercase().as_str() {
        "bearer" => Some(value.trim().into()),
        "basic" => {
            let pair = BASE64_STANDARD.decode(value.trim()).ok()?;
            Some(String::from_utf8_lossy(&pair).split_once(':')?.1.trim().into())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_names_are_loopback() {
        for host in ["localhost", "LocalHost:80", "127.0.0.1:7421", "127.8.8.8", "[::1]:7421"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["", "mill.example", "localhost.example", "127.0.0.1.example:80", "[::]", "a b"]
        {
            assert!(!is_loopback(host), "{host}");
        }
    }

    #[test]
    fn a_token_comes_as_bearer_or_as_a_password() {
        let basic = |pair: &str| token_in(&format!("Basic {}", BASE64_STANDARD.encode(pair)));
        assert_eq!(token_in("bearer s3cret").as_deref(), Some("s3cret"));
        assert_eq!(basic("Zoë:s3:cret").as_deref(), Some("s3:cret"));
        assert_eq!(basic(":s3cret").as_deref(), Some("s3cret"));
        assert_eq!(basic("s3cret"), None);
        for wrong in ["", "s3cret", "Basic !!", "Digest s3cret"] {
            assert_eq!(token_in(wrong), None, "{wrong}");
        }
    }
}
