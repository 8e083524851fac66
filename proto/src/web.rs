//! Answers in plain HTTP, from a proxy or a web server, where gRPC was expected.

use std::{
    error::Error,
    fmt,
    sync::Arc,
    task::{Context, Poll},
};

use tonic::{
    Status,
    body::Body,
    codegen::{
        BoxFuture, Service,
        http::{Request, Response, StatusCode, header::CONTENT_TYPE},
    },
    transport::Channel,
};

use crate::{SUBMIT_BYTES, WORK_BYTES, retry::Obstacle};

/// A channel on which such an answer is an error. Tonic would read its page as a broken frame.
#[derive(Clone)]
pub struct OnlyGrpc(pub(crate) Channel);

impl Service<Request<Body>> for OnlyGrpc {
    type Response = Response<Body>;
    type Error = Box<dyn Error + Send + Sync>;
    type Future = BoxFuture<Self::Response, Self::Error>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.0.poll_ready(context).map_err(Into::into)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let response = self.0.call(request);
        Box::pin(async move {
            let response = response.await?;
            if is_grpc(&response) {
                return Ok(response);
            }
            let answer = Answer(response.status());
            let mut status = Status::unknown(answer.to_string());
            status.set_source(Arc::new(answer));
            Err(status.into())
        })
    }
}

fn is_grpc(response: &Response<Body>) -> bool {
    let kind = response.headers().get(CONTENT_TYPE).map(|kind| kind.as_bytes());
    response.headers().contains_key("grpc-status")
        || (response.status() == StatusCode::OK
            && kind.is_some_and(|kind| kind.starts_with(b"application/grpc")))
}

#[derive(Debug)]
pub(crate) struct Answer(StatusCode);

impl Answer {
    pub fn obstacle(&self) -> Obstacle {
        let advice = match self.0.as_u16() {
            413 => format!(
                "a proxy refuses the call as too large ({self}); raise its limit on a request's \
                 body to {} MiB for submissions and {} MiB for workers \
                 (`client_max_body_size` in nginx)",
                SUBMIT_BYTES >> 20,
                WORK_BYTES >> 20
            ),
            502..=504 => format!(
                "a proxy answers there, but gets no answer from its upstream ({self}); check that \
                 the coordinator is running, and that the proxy passes gRPC to its --listen"
            ),
            400 | 408 | 429 | 500.. => {
                format!("a proxy answers there, and turns the call away ({self}); see its log")
            }
            _ => format!(
                "a web server answers there ({self}); a coordinator's address is its --listen, not \
                 its --http, and a proxy has to pass gRPC on"
            ),
        };
        // A proxy may show any page while it is being set up, but the same call never gets smaller.
        Obstacle { is_passing: self.0 != StatusCode::PAYLOAD_TOO_LARGE, advice }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HTTP {}", self.0)
    }
}

impl Error for Answer {}
