//! The connection to the primary, wherever that is by now.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use redis::{Cmd, FromRedisValue, RedisResult, ScriptInvocation, aio::MultiplexedConnection};
use tokio::time::timeout;

use super::{
    address::{Address, Target},
    errors::{explain, is_full},
    sentinel::find_primary,
    server::Server,
};
use crate::store::Result;

/// A name, a proxy or a Sentinel may lead elsewhere while the old primary still takes writes.
/// Only a new connection shows that.
const RENEW_EVERY: Duration = Duration::from_secs(5);

pub struct Link {
    address: Address,
    /// For messages. Unlike the URL, it holds no password.
    pub place: String,
    state: Mutex<State>,
}

struct State {
    /// Dropped after a failure, since it may never answer again, or lead to a demoted primary.
    connection: Option<MultiplexedConnection>,
    /// Whether there has been a new one since [`Link::has_reconnected`].
    is_new: bool,
    renewed: Instant,
}

impl Link {
    pub fn new(address: Address) -> Self {
        let state = State { connection: None, is_new: false, renewed: Instant::now() };
        Self { place: address.place(), address, state: Mutex::new(state) }
    }

    pub async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T> {
        self.settle(command.query_async(&mut self.connection().await?).await)
    }

    pub async fn invoke<T: FromRedisValue>(&self, call: &ScriptInvocation<'_>) -> Result<T> {
        self.settle(call.invoke_async(&mut self.connection().await?).await)
    }

    pub async fn connection(&self) -> Result<MultiplexedConnection> {
        if let Some(connection) = &self.state().connection {
            return Ok(connection.clone());
        }
        let Server { connection, .. } = self.connect().await?;
        self.adopt(connection.clone());
        Ok(connection)
    }

    pub fn settle<T>(&self, answer: RedisResult<T>) -> Result<T> {
        answer.map_err(|error| {
            if !is_full(&error) {
                self.state().connection = None;
            }
            explain(&self.place, &error)
        })
    }

    /// Since the last call.
    pub fn has_reconnected(&self) -> bool {
        std::mem::take(&mut self.state().is_new)
    }

    /// Apart, so that the connection in hand serves on if there is no better one.
    pub fn renew_if_due(self: &Arc<Self>) {
        let mut state = self.state();
        if state.renewed.elapsed() < RENEW_EVERY {
            return;
        }
        state.renewed = Instant::now();
        let link = self.clone();
        // The limit keeps a late answer from undoing the next renewal.
        tokio::spawn(timeout(RENEW_EVERY, async move {
            if let Ok(Server { connection, is_replica: false }) = link.connect().await {
                link.adopt(connection);
            }
        }));
    }

    async fn connect(&self) -> Result<Server> {
        match &self.address.target {
            Target::Server(info) => Server::connect(&self.address, info.clone(), &self.place).await,
            Target::Sentinels(sentinels) => {
                let primary = find_primary(&self.address, sentinels).await?;
                let place = format!("Redis `{}` at {}", sentinels.name, primary.addr());
                Server::connect(&self.address, primary, &place).await
            }
        }
    }

    fn adopt(&self, connection: MultiplexedConnection) {
        let mut state = self.state();
        (state.connection, state.is_new) = (Some(connection), true);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
