//! The one retry policy: which errors pass, and how long to wait.

use std::{error::Error, time::Duration};

use tonic::{Code, Status};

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
    // No amount of waiting makes a certificate trusted.
    passing && !cause_of(status).contains("certificate")
}

/// The innermost cause, since tonic's own is often just "transport error".
pub fn cause_of(status: &Status) -> String {
    // Tonic takes the first letter of a web page for a broken frame.
    if let Some((_, answer)) = status.message().split_once("while receiving response with status: ")
    {
        return format!(
            "a web server answers there ({answer}); a coordinator's address is its --listen, not its --http"
        );
    }
    let innermost = std::iter::successors(status.source(), |error| (*error).source()).last();
    innermost.map_or_else(|| status.message().to_owned(), ToString::to_string)
}

/// Waits that double up to a ceiling, with jitter so that a cluster does not return all at once.
#[derive(Debug, Default)]
pub struct Backoff {
    failures: u32,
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

    pub fn reset(&mut self) {
        self.failures = 0;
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
