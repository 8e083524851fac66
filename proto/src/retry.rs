//! The one retry policy: which errors pass, and how long to wait.

use std::{error::Error, io, time::Duration};

use tonic::{Code, Status};

use crate::{certificate, web};

/// What stands between a client and the coordinator, where the remedy is known.
pub(crate) struct Obstacle {
    pub is_passing: bool,
    /// The cause and the remedy. It is the same for as long as the obstacle is.
    pub advice: String,
}

/// By the types of the causes, which nothing in a server's own message can imitate.
fn obstacle(status: &Status) -> Option<Obstacle> {
    causes(status).find_map(|cause| {
        let tls = cause.downcast_ref().and_then(certificate::obstacle);
        tls.or_else(|| cause.downcast_ref().map(web::Answer::obstacle))
    })
}

/// From the outermost to the innermost.
fn causes(status: &Status) -> impl Iterator<Item = &(dyn Error + 'static)> {
    // The `source` of an `io::Error` skips the error that it wraps.
    std::iter::successors(status.source(), |&error| match error.downcast_ref::<io::Error>() {
        Some(error) => error.get_ref().map(|wrapped| wrapped as _),
        None => error.source(),
    })
}

/// Whether the same call may succeed later. Any other error stops a client.
pub fn is_passing(status: &Status) -> bool {
    let passing = matches!(
        status.code(),
        Code::Unavailable
            | Code::Unknown
            | Code::Cancelled
            | Code::DeadlineExceeded
            | Code::Internal
            | Code::Aborted
    );
    obstacle(status).map_or(passing, |obstacle| obstacle.is_passing)
}

/// Whether [`cause_of`] also says what to do.
pub fn has_advice(status: &Status) -> bool {
    obstacle(status).is_some()
}

/// The innermost cause, since tonic's own is often just "transport error".
pub fn cause_of(status: &Status) -> String {
    let innermost =
        || causes(status).last().map_or_else(|| status.message().to_owned(), ToString::to_string);
    obstacle(status).map_or_else(innermost, |obstacle| obstacle.advice)
}

/// Waits that double up to a ceiling, with jitter so that a cluster does not return all at once.
#[derive(Debug, Default)]
pub struct Backoff {
    failures: u32,
    /// The last that this outage was given.
    advice: Option<String>,
}

impl Backoff {
    const FIRST_MS: u64 = 100;
    const LONGEST_MS: u64 = 4_000;

    pub fn next_wait(&mut self) -> Duration {
        let ceiling = (Self::FIRST_MS << self.failures.min(16)).min(Self::LONGEST_MS);
        self.failures += 1;
        Duration::from_millis(rand::random_range(ceiling / 2..=ceiling))
    }

    /// Whether the last call failed, so that an outage is logged once.
    pub fn is_failing(&self) -> bool {
        self.failures > 0
    }

    /// Whether a failure is worth logging: the first of an outage, or one with new advice.
    pub fn is_news(&mut self, status: &Status) -> bool {
        let is_new = |obstacle: Obstacle| self.advice.replace(obstacle.advice) != self.advice;
        obstacle(status).is_some_and(is_new) || !self.is_failing()
    }

    pub fn reset(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_grow_to_the_ceiling_and_vary() {
        let mut backoff = Backoff::default();
        let waits: Vec<_> = (0..100).map(|_| backoff.next_wait().as_millis()).collect();
        assert!((50..=100).contains(&waits[0]));
        assert!(waits[6..].iter().all(|wait| (2_000..=4_000).contains(wait)));
        assert!(waits[6..].iter().any(|wait| *wait != waits[6]));
        backoff.reset();
        assert!(backoff.next_wait().as_millis() <= 100);
    }
}
