//! The store that several coordinators can share. `job.lua` does the work on one job.

use std::{collections::BTreeMap, sync::LazyLock, time::Duration};

use async_trait::async_trait;
use levelmill_kit::json::to_text;
use levelmill_planner::UnitId;
use redis::{
    AsyncConnectionConfig, Client, Cmd, FromRedisValue, RedisError, Script, ScriptInvocation,
    aio::MultiplexedConnection, cmd,
};
use tokio::sync::Mutex;
use tracing::warn;

use super::{
    Batch, CHECKPOINT, Catalog, Cursor, FIRST_FORMAT, FORMAT, PAGE, Page, Result, Rung, Store,
    StoreError, Written, check_format,
};

const TIMEOUT: Duration = Duration::from_secs(5);
/// Longer than a unit. A claim only keeps two coordinators from doing the same work.
const CLAIM_MS: u64 = 4_000;

const FORMAT_KEY: &str = "levelmill:format";
const JOBS_KEY: &str = "levelmill:jobs";
const SHUT_OUT_KEY: &str = "levelmill:shut_out";
/// In the order that the script expects them.
const JOB_KEYS: [&str; 13] = [
    "plan", "counter", "chains", "settled", "keys", "ramp", "results", "arrivals", "by_slot",
    "leases", "holders", "floors", "summary",
];

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("job.lua")));

pub struct RedisStore {
    client: Client,
    /// For messages. Unlike the URL, it holds no password.
    place: String,
    /// Dropped after any failure, since a connection that timed out may never answer again.
    connection: Mutex<Option<MultiplexedConnection>>,
}

fn job_key(id: &str, part: &str) -> String {
    format!("levelmill:{{{id}}}:{part}")
}

fn member(unit: UnitId) -> String {
    format!("{}:{}", unit.slot, unit.index)
}

fn operation(name: &str, id: &str) -> ScriptInvocation<'static> {
    let mut call = SCRIPT.prepare_invoke();
    call.key(&JOB_KEYS.map(|part| job_key(id, part))[..]).arg(name);
    call
}

impl RedisStore {
    /// Only parses the URL.
    pub fn new(url: &str) -> Result<Self> {
        let client = Client::open(url).map_err(|_| {
            StoreError("the Redis URL is not of the form redis://[:PASSWORD@]HOST[:PORT][/DB] or rediss://…".into())
        })?;
        let place = format!("Redis at {}", client.get_connection_info().addr());
        Ok(Self { client, place, connection: Mutex::new(None) })
    }

    /// Connects, and checks the settings that could lose a campaign.
    pub async fn check(&self) -> Result<()> {
        let info: String = self.query(&cmd("INFO")).await?;
        let setting =
            |name: &str| info.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        if let Some(policy) = setting("maxmemory_policy").filter(|policy| *policy != "noeviction") {
            let advice = format!(
                "{} has maxmemory-policy {policy}, which can drop part of a campaign; set it to noeviction",
                self.place
            );
            if policy.starts_with("allkeys") && setting("maxmemory") != Some("0") {
                return Err(StoreError(advice));
            }
            warn!("{advice}");
        }
        if setting("aof_enabled") == Some("0") {
            warn!(
                "{} keeps no append-only file, so a crash loses recent work; set appendonly yes",
                self.place
            );
        }
        self.catalog().await.map(drop)
    }

    async fn connection(&self) -> Result<MultiplexedConnection> {
        if let Some(connection) = &*self.connection.lock().await {
            return Ok(connection.clone());
        }
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let connection = self.client.get_multiplexed_async_connection_with_config(&config).await;
        let connection = connection.map_err(|error| self.explain(&error))?;
        *self.connection.lock().await = Some(connection.clone());
        Ok(connection)
    }

    async fn settle<T>(&self, answer: redis::RedisResult<T>) -> Result<T> {
        if answer.is_err() {
            *self.connection.lock().await = None;
        }
        answer.map_err(|error| self.explain(&error))
    }

    async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T> {
        self.settle(command.query_async(&mut self.connection().await?).await).await
    }

    async fn invoke<T: FromRedisValue>(&self, call: &ScriptInvocation<'_>) -> Result<T> {
        self.settle(call.invoke_async(&mut self.connection().await?).await).await
    }

    fn explain(&self, error: &RedisError) -> StoreError {
        let place = &self.place;
        StoreError(if error.to_string().contains("OOM") {
            format!("{place} is full; raise its maxmemory, or delete finished campaigns")
        } else if error.is_timeout() {
            format!("{place} does not answer; check that it is running and not blocked")
        } else if error.is_io_error() {
            format!("cannot reach {place} ({error}); check that it is running, and the URL")
        } else {
            format!("{place} refused a request: {error}")
        })
    }

    async fn hash(&self, key: &str) -> Result<Vec<(String, String)>> {
        Ok(Vec::from_iter(self.query::<BTreeMap<String, String>>(cmd("HGETALL").arg(key)).await?))
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn catalog(&self) -> Result<Catalog> {
        match self.query::<Option<String>>(cmd("GET").arg(FORMAT_KEY)).await? {
            Some(format) if format == FIRST_FORMAT => {
                self.query(cmd("SET").arg(FORMAT_KEY).arg(FORMAT)).await?
            }
            Some(format) => check_format(&self.place, &format)?,
            None => self.query(cmd("SETNX").arg(FORMAT_KEY).arg(FORMAT)).await?,
        }
        Ok(Catalog { jobs: self.hash(JOBS_KEY).await?, shut_out: self.hash(SHUT_OUT_KEY).await? })
    }

    async fn create(&self, id: &str, plan: &str, given: &[Rung]) -> Result<()> {
        self.invoke(operation("create", id).arg(plan).arg(to_text(&given))).await
    }

    async fn set_control(&self, id: &str, control: &str) -> Result<()> {
        self.query(cmd("HSET").arg(JOBS_KEY).arg(id).arg(control)).await
    }

    async fn plan(&self, id: &str) -> Result<Option<String>> {
        self.query(cmd("GET").arg(job_key(id, "plan"))).await
    }

    async fn set_summary(&self, id: &str, summary: &str) -> Result<()> {
        self.query(cmd("SET").arg(job_key(id, "summary")).arg(summary)).await
    }

    async fn summary(&self, id: &str) -> Result<Option<String>> {
        self.query(cmd("GET").arg(job_key(id, "summary"))).await
    }

    async fn write(&self, id: &str, batch: Batch) -> Result<Written> {
        let mut call = operation("write", id);
        call.arg(batch.base).arg(batch.base_chain).arg(batch.fills.len());
        for fill in batch.fills {
            call.arg(fill.chain).arg(fill.record).arg(to_text(&fill.rung));
        }
        for (unit, record) in batch.checkpoints {
            call.arg(unit.slot).arg(CHECKPOINT).arg(unit.index).arg(record);
        }
        for (unit, record) in batch.results {
            call.arg(unit.slot).arg(unit.index).arg(unit.index).arg(record);
        }
        let (verdict, counts): (String, Vec<u64>) = self.invoke(&call).await?;
        let cursor = |settled, arrivals| Cursor { settled: settled as u32, arrivals };
        Ok(match (verdict.as_str(), counts.as_slice()) {
            ("done", &[a, b, c, d]) => Written::Done { before: cursor(a, b), after: cursor(c, d) },
            ("missing", _) => Written::Missing,
            ("diverged", _) => Written::Diverged,
            _ => Written::Refused(verdict),
        })
    }

    async fn read(&self, id: &str, from: Cursor) -> Result<Page> {
        let (settlements, results, arrivals): (Vec<String>, _, _) = self
            .invoke(operation("read", id).arg(from.settled).arg(from.arrivals).arg(PAGE))
            .await?;
        let next = Cursor { settled: from.settled + settlements.len() as u32, arrivals };
        Ok(Page { settlements, results, next })
    }

    async fn claim(&self, id: &str, owner: &str, units: &[UnitId]) -> Result<Vec<UnitId>> {
        let members: Vec<_> = units.iter().copied().map(member).collect();
        let refused: Vec<usize> =
            self.invoke(operation("claim", id).arg(owner).arg(CLAIM_MS).arg(members)).await?;
        Ok(refused.into_iter().filter_map(|position| units.get(position).copied()).collect())
    }

    async fn clear(&self, id: &str) -> Result<()> {
        self.query(cmd("DEL").arg(&JOB_KEYS.map(|part| job_key(id, part))[..])).await
    }

    async fn shut_out(&self, name: &str, reason: &str) -> Result<()> {
        self.query(cmd("HSET").arg(SHUT_OUT_KEY).arg(name).arg(reason)).await
    }
}
