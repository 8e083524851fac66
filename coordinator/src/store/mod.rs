//! Where all lasting state is kept. A coordinator's memory is only a cache of it.
//!
//! A store knows nothing of puzzles. It holds texts, and guards three things by itself: slots fill
//! once and in order, no canonical key appears twice, and no track drops.

mod embedded;
mod redis;

use async_trait::async_trait;
use levelmill_planner::UnitId;

pub use self::{embedded::EmbeddedStore, redis::RedisStore};

/// The version of what both stores hold.
const FORMAT: u32 = 2;
/// It lacks checkpoints and summaries, and so needs only a new stamp.
const FIRST_FORMAT: &str = "1";
/// A slot's checkpoint is kept as the result of this unit, which no slot reaches.
const CHECKPOINT: u32 = u32::MAX;
/// The most settlements, and the most results, in one read or write.
pub const PAGE: usize = 256;

/// What went wrong, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(pub String);

pub type Result<T> = std::result::Result<T, StoreError>;

fn check_format(place: &str, found: &str) -> Result<()> {
    if found == FORMAT.to_string() {
        return Ok(());
    }
    let found = levelmill_kit::text::printable(found);
    Err(StoreError(format!(
        "{place} has format {found}, and this levelmill reads format {FORMAT}; upgrade levelmill"
    )))
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    /// Each job's id and control record.
    pub jobs: Vec<(String, String)>,
    /// Workers' names, and why.
    pub shut_out: Vec<(String, String)>,
}

/// What the store must know of a level to guard the ramp and the dedup.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Rung {
    pub key: String,
    pub track: u32,
    pub number: u32,
    /// The depth, or whatever orders the track.
    pub value: u64,
}

/// The settlement of the next slot.
#[derive(Clone, Debug)]
pub struct Fill {
    /// A hash of everything settled, this slot included.
    pub chain: String,
    pub record: String,
    /// `None` for a gap or an alternative.
    pub rung: Option<Rung>,
}

#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// How many slots the writer knows to be stored, and the chain of the last of them.
    pub base: u32,
    pub base_chain: String,
    pub fills: Vec<Fill>,
    /// Each with the first unit that it does not cover. It takes the place of its slot's earlier
    /// results and checkpoint, unless that covers more.
    pub checkpoints: Vec<(UnitId, String)>,
    pub results: Vec<(UnitId, String)>,
}

impl Batch {
    fn is_empty(&self) -> bool {
        self.fills.is_empty() && self.checkpoints.is_empty() && self.results.is_empty()
    }
}

/// How much of a job is stored, or has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub settled: u32,
    /// Results are numbered as they arrive; this is the last number.
    pub arrivals: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Written {
    Done {
        before: Cursor,
        after: Cursor,
    },
    /// There is no such job.
    Missing,
    /// The store's settlements are not the writer's: it lost some, or another wrote others.
    Diverged,
    /// A fill would repeat a key or drop a ramp. The fills before it were made.
    Refused(String),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Page {
    pub settlements: Vec<String>,
    /// Results and checkpoints as they arrived, of the slots that are not settled.
    pub results: Vec<String>,
    pub next: Cursor,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Contact {
    Unbroken,
    /// It may be another server by now, which lacks the last writes.
    New,
}

/// Every write can be repeated without harm, since one that timed out may have happened.
#[async_trait]
pub trait Store: Send + Sync {
    async fn catalog(&self) -> Result<Catalog>;

    /// Fails if the store is known to take no writes just now, and writes nothing. Says how the
    /// contact has been since the last probe.
    async fn probe(&self) -> Result<Contact>;

    /// Stores a plan and its given levels, unless the job has one. The job is listed once it has
    /// a control record.
    async fn create(&self, id: &str, plan: &str, given: &[Rung]) -> Result<()>;

    /// A Redis takes it even when it is full.
    async fn set_control(&self, id: &str, control: &str) -> Result<()>;

    async fn plan(&self, id: &str) -> Result<Option<String>>;

    /// Keeps what a stopped job's status shows, until the next write that changes the job.
    async fn set_summary(&self, id: &str, summary: &str) -> Result<()>;

    async fn summary(&self, id: &str) -> Result<Option<String>>;

    /// Atomically fills slots, drops their results, and adds checkpoints and results for the others.
    async fn write(&self, id: &str, batch: Batch) -> Result<Written>;

    async fn read(&self, id: &str, from: Cursor) -> Result<Page>;

    /// Claims units for a few seconds, and returns those that another coordinator holds.
    async fn claim(&self, id: &str, owner: &str, units: &[UnitId]) -> Result<Vec<UnitId>>;

    /// Removes everything but the control record, and gives the space back.
    async fn clear(&self, id: &str) -> Result<()>;

    /// It replaces an earlier reason.
    async fn shut_out(&self, name: &str, reason: &str) -> Result<()>;
}
