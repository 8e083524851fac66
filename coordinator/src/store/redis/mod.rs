//! The store that several coordinators can share. `job.lua` does the work on one job.

mod address;
mod errors;
mod link;
mod sentinel;
mod server;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use async_trait::async_trait;
use levelmill_kit::json::to_text;
use levelmill_planner::UnitId;
use redis::{Script, ScriptInvocation, cmd};
use tracing::warn;

use self::{
    address::Address,
    link::Link,
    server::{setting, unless_withheld},
};
use super::{
    Batch, CHECKPOINT, Catalog, Contact, Cursor, FIRST_FORMAT, FORMAT, PAGE, Page, Result, Rung,
    Store, StoreError, Written, check_format,
};

/// Longer than a unit. A claim only keeps two coordinators from doing the same work.
const CLAIM_MS: u64 = 4_000;

const FORMAT_KEY: &str = "levelmill:format";
const JOBS_KEY: &str = "levelmill:jobs";
const SHUT_OUT_KEY: &str = "levelmill:shut_out";
/// It never exists.
const PROBE_KEY: &str = "levelmill:probe";
/// In the order that the script expects them.
const JOB_KEYS: [&str; 13] = [
    "plan", "counter", "chains", "settled", "keys", "ramp", "results", "arrivals", "by_slot",
    "leases", "holders", "floors", "summary",
];

static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(include_str!("job.lua")));
// A full Redis lets a script go on once it has begun with a removal. These few bytes have to get
// in, or no campaign could be cancelled and deleted to make room.
static SET_FIELD: LazyLock<Script> = LazyLock::new(|| {
    Script::new("redis.call('HDEL', KEYS[1], ARGV[1]) redis.call('HSET', KEYS[1], unpack(ARGV))")
});
static SET_KEY: LazyLock<Script> =
    LazyLock::new(|| Script::new("redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], ARGV[1])"));

pub struct RedisStore {
    link: Arc<Link>,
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
    /// Only reads the URL, and the files that it names.
    pub fn new(url: &str) -> Result<Self> {
        Ok(Self { link: Arc::new(Link::new(Address::parse(url)?)) })
    }

    /// Connects, and checks the settings that could lose a campaign.
    pub async fn check(&self) -> Result<()> {
        let info = cmd("INFO").query_async(&mut self.link.connection().await?).await;
        let info: String = self.link.settle(unless_withheld(info))?;
        let setting = |name| setting(&info, name);
        if let Some(policy) = setting("maxmemory_policy").filter(|policy| *policy != "noeviction") {
            let advice = format!(
                "{} has maxmemory-policy {policy}, which can drop part of a campaign; set it to noeviction",
                self.link.place
            );
            if policy.starts_with("allkeys") && setting("maxmemory") != Some("0") {
                return Err(StoreError(advice));
            }
            warn!("{advice}");
        }
        if setting("aof_enabled") == Some("0") {
            warn!(
                "{} keeps no append-only file, so a crash loses recent work; set appendonly yes",
                self.link.place
            );
        }
        self.catalog().await?;
        if info.is_empty() {
            warn!(
                "{} keeps INFO from this user, so its settings are not checked; \
                 make sure of maxmemory-policy noeviction and appendonly yes",
                self.link.place
            );
        }
        Ok(())
    }

    async fn hash(&self, key: &str) -> Result<Vec<(String, String)>> {
        Ok(Vec::from_iter(
            self.link.query::<BTreeMap<String, String>>(cmd("HGETALL").arg(key)).await?,
        ))
    }
}

#[async_trait]
impl Store for RedisStore {
    async fn catalog(&self) -> Result<Catalog> {
        match self.link.query::<Option<String>>(cmd("GET").arg(FORMAT_KEY)).await? {
            Some(format) if format == FIRST_FORMAT => {
                self.link.invoke(SET_KEY.key(FORMAT_KEY).arg(FORMAT)).await?
            }
            Some(format) => check_format(&self.link.place, &format)?,
            None => self.link.query(cmd("SETNX").arg(FORMAT_KEY).arg(FORMAT)).await?,
        }
        Ok(Catalog { jobs: self.hash(JOBS_KEY).await?, shut_out: self.hash(SHUT_OUT_KEY).await? })
    }

    async fn probe(&self) -> Result<Contact> {
        self.link.renew_if_due();
        // It is refused whenever a write would be, and else writes nothing.
        self.link.query::<()>(cmd("SET").arg(PROBE_KEY).arg("").arg("XX")).await?;
        Ok(if self.link.has_reconnected() { Contact::New } else { Contact::Unbroken })
    }

    async fn create(&self, id: &str, plan: &str, given: &[Rung]) -> Result<()> {
        self.link.invoke(operation("create", id).arg(plan).arg(to_text(&given))).await
    }

    async fn set_control(&self, id: &str, control: &str) -> Result<()> {
        self.link.invoke(SET_FIELD.key(JOBS_KEY).arg(id).arg(control)).await
    }

    async fn plan(&self, id: &str) -> Result<Option<String>> {
        self.link.query(cmd("GET").arg(job_key(id, "plan"))).await
    }

    async fn set_summary(&self, id: &str, summary: &str) -> Result<()> {
        self.link.query(cmd("SET").arg(job_key(id, "summary")).arg(summary)).await
    }

    async fn summary(&self, id: &str) -> Result<Option<String>> {
        self.link.query(cmd("GET").arg(job_key(id, "summary"))).await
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
        let (verdict, counts): (String, Vec<u64>) = self.link.invoke(&call).await?;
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
            .link
            .invoke(operation("read", id).arg(from.settled).arg(from.arrivals).arg(PAGE))
            .await?;
        let next = Cursor { settled: from.settled + settlements.len() as u32, arrivals };
        Ok(Page { settlements, results, next })
    }

    async fn claim(&self, id: &str, owner: &str, units: &[UnitId]) -> Result<Vec<UnitId>> {
        let members: Vec<_> = units.iter().copied().map(member).collect();
        let refused: Vec<usize> =
            self.link.invoke(operation("claim", id).arg(owner).arg(CLAIM_MS).arg(members)).await?;
        Ok(refused.into_iter().filter_map(|position| units.get(position).copied()).collect())
    }

    async fn clear(&self, id: &str) -> Result<()> {
        self.link.query(cmd("DEL").arg(&JOB_KEYS.map(|part| job_key(id, part))[..])).await
    }

    async fn shut_out(&self, name: &str, reason: &str) -> Result<()> {
        self.link.invoke(SET_FIELD.key(SHUT_OUT_KEY).arg(name).arg(reason)).await
    }
}
