//! Connecting to one server, and finding out what kind it is.

use std::{collections::HashMap, time::Duration};

use redis::{
    AsyncConnectionConfig, Client, ConnectionAddr, ConnectionInfo, ErrorKind, ProtocolVersion,
    RedisConnectionInfo, RedisError, RedisResult, Value, aio::MultiplexedConnection, cmd,
    from_redis_value_ref,
};

use super::{
    address::{Address, SENTINEL_FORM},
    errors::{explain, is_withheld, sharded},
};
use crate::store::{Result, StoreError};

const TIMEOUT: Duration = Duration::from_secs(5);

pub struct Server {
    pub connection: MultiplexedConnection,
    pub is_replica: bool,
}

pub async fn dial(client: &Client) -> RedisResult<MultiplexedConnection> {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(TIMEOUT))
        .set_response_timeout(Some(TIMEOUT));
    client.get_multiplexed_async_connection_with_config(&config).await
}

/// A value in the text of `INFO`.
pub fn setting<'a>(info: &'a str, name: &str) -> Option<&'a str> {
    info.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
}

/// As [`explain`], for a connection that is being made.
pub fn explain_dial(place: &str, client: &Client, error: &RedisError) -> StoreError {
    let is_tls = matches!(client.get_connection_info().addr(), ConnectionAddr::TcpTls { .. });
    if is_tls && error.kind() == ErrorKind::InvalidClientConfig {
        return StoreError(format!(
            "cannot set up TLS for {place} ({error}); in the URL, key= must be the key of cert="
        ));
    }
    // A server that wants a client's certificate may just hang up.
    if is_tls && error.is_io_error() && !error.is_timeout() && !error.is_connection_refusal() {
        return StoreError(format!(
            "cannot reach {place} over TLS ({error}); check the URL, where ?ca=FILE names the \
             issuer to trust, and cert=FILE&key=FILE a client certificate"
        ));
    }
    explain(place, error)
}

impl Server {
    /// Refuses a Sentinel and a sharded cluster.
    pub async fn connect(address: &Address, info: ConnectionInfo, place: &str) -> Result<Self> {
        let client = address.client(info.clone())?;
        let error = match Self::greet(&client, place).await {
            Ok(server) => return server,
            Err(error) => error,
        };
        // Neither has numbered databases, and a Sentinel may have no password to check.
        if !error.is_io_error() {
            for login in [info.redis_settings().clone().set_db(0), RedisConnectionInfo::default()] {
                let client = address.client(info.clone().set_redis_settings(login))?;
                if let Ok(Err(refusal)) = Self::greet(&client, place).await {
                    return Err(refusal);
                }
            }
        }
        Err(explain_dial(place, &client, &error))
    }

    /// The inner error is for a server of the wrong kind.
    async fn greet(client: &Client, place: &str) -> RedisResult<Result<Self>> {
        let mut connection = dial(client).await?;
        let protocol = client.get_connection_info().redis_settings().protocol();
        let version = if protocol == ProtocolVersion::RESP2 { 2 } else { 3 };
        // Unlike INFO and ROLE, it is open to every user. Redis 5 and some proxies lack it.
        let hello: HashMap<String, Value> =
            unless_withheld(cmd("HELLO").arg(version).query_async(&mut connection).await)?;
        let field = |name| hello.get(name).and_then(|it| from_redis_value_ref::<String>(it).ok());
        match field("mode").as_deref() {
            Some("sentinel") => {
                return Ok(Err(StoreError(format!(
                    "{place} is a Sentinel; to reach its primary, write {SENTINEL_FORM}"
                ))));
            }
            Some("cluster") => {
                let info: String =
                    unless_withheld(cmd("CLUSTER").arg("INFO").query_async(&mut connection).await)?;
                // A cluster of one shard has every key in one place.
                if setting(&info, "cluster_size") != Some("1") {
                    return Ok(Err(sharded(place)));
                }
            }
            _ => {}
        }
        Ok(Ok(Self { connection, is_replica: field("role").as_deref() == Some("replica") }))
    }
}

pub fn unless_withheld<T: Default>(answer: RedisResult<T>) -> RedisResult<T> {
    answer.or_else(|error| if is_withheld(&error) { Ok(T::default()) } else { Err(error) })
}
