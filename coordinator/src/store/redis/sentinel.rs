//! Asking Sentinels where the primary is.

use std::{collections::HashMap, time::Duration};

use redis::{Client, ConnectionAddr, ConnectionInfo, RedisConnectionInfo, RedisResult, cmd};
use tokio::{task::JoinSet, time::timeout};

use super::{
    address::{Address, Sentinels},
    errors::is_bad_login,
    server::{dial, explain_dial},
};
use crate::store::{Result, StoreError};

/// How long the others are waited for, once one has answered.
const GRACE: Duration = Duration::from_millis(500);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Answer {
    /// It grows with each failover.
    epoch: u64,
    host: String,
    port: u16,
}

/// Asks all at once and takes the latest word, since one that was cut off names an old primary.
pub async fn find_primary(address: &Address, sentinels: &Sentinels) -> Result<ConnectionInfo> {
    let mut asked = JoinSet::new();
    for host in &sentinels.hosts {
        let logins = match &sentinels.login {
            Some(own) => vec![own.clone()],
            None => vec![RedisConnectionInfo::default(), host.redis_settings().clone().set_db(0)],
        };
        let client = |login| address.client(host.clone().set_redis_settings(login));
        let clients = logins.into_iter().map(client).collect::<Result<_>>()?;
        let place = format!("the Sentinel at {}", host.addr());
        asked.spawn(ask(clients, place, sentinels.name.clone()));
    }
    let (mut latest, mut causes) = (None, Vec::new());
    loop {
        let patience = if latest.is_some() { GRACE } else { Duration::MAX };
        let Ok(Some(answer)) = timeout(patience, asked.join_next()).await else { break };
        match answer.unwrap_or_else(|error| Err(StoreError(error.to_string()))) {
            Ok(answer) => latest = latest.max(Some(answer)),
            Err(StoreError(cause)) => causes.push(cause),
        }
    }
    let Some(Answer { host, port, .. }) = latest else {
        causes.sort();
        let (name, causes) = (&sentinels.name, causes.join(". Also, "));
        return Err(StoreError(format!("no Sentinel says where Redis `{name}` is: {causes}")));
    };
    let like = sentinels.hosts[0].clone();
    let addr = match like.addr() {
        ConnectionAddr::TcpTls { .. } => {
            ConnectionAddr::TcpTls { host, port, insecure: false, tls_params: None }
        }
        _ => ConnectionAddr::Tcp(host, port),
    };
    Ok(like.set_addr(addr))
}

/// The clients are one Sentinel's, with the logins to try in turn.
async fn ask(clients: Vec<Client>, place: String, name: String) -> Result<Answer> {
    for client in &clients {
        match query(client, &name).await {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => {
                return Err(StoreError(format!(
                    "{place} watches no primary of that name; `SENTINEL MASTERS` lists its own"
                )));
            }
            Err(error) if is_bad_login(&error) => {}
            Err(error) if error.detail().is_some_and(|it| it.starts_with("unknown command")) => {
                return Err(StoreError(format!(
                    "{place} is no Sentinel; give a Sentinel's port, or leave out +sentinel"
                )));
            }
            Err(error) => return Err(explain_dial(&place, client, &error)),
        }
    }
    Err(StoreError(format!(
        "{place} refused the login; give its own in the URL, as ?sentinel_password=PASSWORD"
    )))
}

async fn query(client: &Client, name: &str) -> RedisResult<Option<Answer>> {
    let mut connection = dial(client).await?;
    // The epoch first, so that the address is no older than it.
    let state: HashMap<String, String> =
        match cmd("SENTINEL").arg("MASTER").arg(name).query_async(&mut connection).await {
            Err(error) if error.detail().is_some_and(|it| it.starts_with("No such master")) => {
                return Ok(None);
            }
            state => state?,
        };
    let epoch = state.get("config-epoch").and_then(|epoch| epoch.parse().ok()).unwrap_or(0);
    let mut question = cmd("SENTINEL");
    question.arg("GET-MASTER-ADDR-BY-NAME").arg(name);
    let primary: Option<(String, u16)> = question.query_async(&mut connection).await?;
    Ok(primary.map(|(host, port)| Answer { epoch, host, port }))
}
