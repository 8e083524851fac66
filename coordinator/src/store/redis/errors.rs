//! What an error of Redis means, and what to do about it.

use levelmill_kit::text::printable;
use redis::{ErrorKind, RedisError};

use crate::store::StoreError;

/// Before Redis 7, a script's error has its code only in its text.
fn has_code(error: &RedisError, code: &str) -> bool {
    error.code() == Some(code) || error.detail().is_some_and(|it| it.contains(&format!("-{code} ")))
}

pub fn is_full(error: &RedisError) -> bool {
    has_code(error, "OOM")
}

pub fn is_bad_login(error: &RedisError) -> bool {
    error.kind() == ErrorKind::AuthenticationFailed
        || has_code(error, "NOAUTH")
        || has_code(error, "WRONGPASS")
}

/// Whether the server lacks a command, or keeps it from this user.
pub fn is_withheld(error: &RedisError) -> bool {
    matches!(error.code(), Some("ERR" | "NOPERM"))
}

pub fn sharded(place: &str) -> StoreError {
    StoreError(format!(
        "{place} is a node of a Redis Cluster, and levelmill cannot use a sharded one; \
         give it a single primary, with replicas and Sentinel for failover"
    ))
}

pub fn explain(place: &str, error: &RedisError) -> StoreError {
    let cause = printable(&error.to_string());
    StoreError(if is_full(error) {
        format!("{place} is full; raise its maxmemory, or cancel and delete campaigns")
    } else if has_code(error, "READONLY") || has_code(error, "MASTERDOWN") {
        format!(
            "{place} is a replica, which takes no writes; \
             wait for the failover to end, or give the primary's address"
        )
    } else if has_code(error, "MOVED") || has_code(error, "ASK") {
        format!(
            "{place} sends requests on to another node of a Redis Cluster; \
             give the primary of a Redis that is not sharded"
        )
    } else if is_bad_login(error) {
        format!(
            "{place} refused the login ({cause}); check the user and the password in the URL, \
             where a % is written %25"
        )
    } else if has_code(error, "NOPERM") {
        format!(
            "{place} refused a request ({cause}); allow the user ~levelmill:* +@all -@dangerous"
        )
    } else if error.is_timeout() {
        format!("{place} does not answer; check that it is running and not blocked")
    } else if error.is_io_error() {
        format!("cannot reach {place} ({cause}); check that it is running, and the URL")
    } else {
        format!("{place} refused a request: {cause}")
    })
}
