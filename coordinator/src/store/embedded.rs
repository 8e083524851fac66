//! The store for one coordinator: a redb file in a data folder.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use async_trait::async_trait;
use levelmill_planner::UnitId;
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};

use super::{
    Batch, Catalog, Cursor, FORMAT, PAGE, Page, Result, Rung, Store, StoreError, Written,
    check_format,
};

const FILE: &str = "store.redb";
const CACHE_BYTES: usize = 16 << 20;

type Texts = TableDefinition<'static, &'static str, &'static str>;
const META: Texts = TableDefinition::new("meta");
const CONTROLS: Texts = TableDefinition::new("controls");
const SHUT_OUT: Texts = TableDefinition::new("shut_out");
const PLANS: Texts = TableDefinition::new("plans");
/// Job → slots settled, results arrived.
const CURSORS: TableDefinition<&str, (u32, u64)> = TableDefinition::new("cursors");
/// Job, slot → chain, record.
const SETTLED: TableDefinition<(&str, u32), (&str, &str)> = TableDefinition::new("settled");
const KEYS: TableDefinition<(&str, &str), ()> = TableDefinition::new("keys");
/// Job, track, number → value.
const RAMPS: TableDefinition<(&str, u32, u32), u64> = TableDefinition::new("ramps");
/// Job, arrival → record.
const RESULTS: TableDefinition<(&str, u64), &str> = TableDefinition::new("results");
/// Job, slot, index → arrival.
const ARRIVALS: TableDefinition<(&str, u32, u32), u64> = TableDefinition::new("arrivals");

type Attempt<T> = std::result::Result<T, redb::Error>;

pub struct EmbeddedStore {
    path: PathBuf,
    /// Closed after an error and opened again on the next call, which is how redb recovers.
    database: Arc<Mutex<Option<Database>>>,
}

impl EmbeddedStore {
    pub async fn open(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|error| {
            StoreError(format!("cannot create the data folder {}: {error}", folder.display()))
        })?;
        let store = Self { path: folder.join(FILE), database: Arc::default() };
        let format = store.with(stamp_format).await?;
        check_format(&store.path.display().to_string(), &format)?;
        Ok(store)
    }

    async fn with<T: Send + 'static>(
        &self,
        task: impl FnOnce(&Database) -> Attempt<T> + Send + 'static,
    ) -> Result<T> {
        let (path, slot) = (self.path.clone(), self.database.clone());
        let attempt = tokio::task::spawn_blocking(move || {
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            let database = slot.take().map_or_else(|| open_file(&path), Ok)?;
            let value = task(&database)?;
            *slot = Some(database);
            Ok(value)
        });
        let attempt = attempt
            .await
            .unwrap_or_else(|_| Err(redb::Error::Corrupted("it cannot be read".into())));
        attempt.map_err(|error| self.explain(error))
    }

    async fn change(
        &self,
        task: impl FnOnce(&WriteTransaction) -> Attempt<()> + Send + 'static,
    ) -> Result<()> {
        self.with(|database| {
            let transaction = database.begin_write()?;
            task(&transaction)?;
            Ok(transaction.commit()?)
        })
        .await
    }

    async fn put(&self, table: Texts, key: &str, value: &str) -> Result<()> {
        let (key, value) = (key.to_owned(), value.to_owned());
        self.change(move |transaction| {
            Ok(transaction.open_table(table)?.insert(&*key, &*value).map(drop)?)
        })
        .await
    }

    fn explain(&self, error: redb::Error) -> StoreError {
        use std::io::ErrorKind::{
            FileTooLarge, InvalidData, QuotaExceeded, StorageFull, UnexpectedEof,
        };
        let path = self.path.display();
        StoreError(match error {
            redb::Error::DatabaseAlreadyOpen => {
                format!(
                    "{path} is locked by another levelmill; wait for it to end, or use another folder"
                )
            }
            redb::Error::Io(error)
                if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                format!(
                    "the disk of {path} is full ({error}); free some space, and what was stored is kept"
                )
            }
            redb::Error::Io(error) if !matches!(error.kind(), InvalidData | UnexpectedEof) => {
                format!("cannot use {path}: {error}")
            }
            error => format!(
                "{path} is damaged ({error}); restore it from a backup, or move it away to start afresh"
            ),
        })
    }
}

fn open_file(path: &Path) -> Attempt<Database> {
    Ok(Database::builder()
        .set_cache_size(CACHE_BYTES)
        .set_check_integrity_on_open(true)
        .create(path)?)
}

/// The file's format. A new file gets this build's, and its tables.
fn stamp_format(database: &Database) -> Attempt<String> {
    let transaction = database.begin_write()?;
    if let Some(format) = transaction.open_table(META)?.get("format")? {
        return Ok(format.value().to_owned());
    }
    transaction.open_table(META)?.insert("format", &*FORMAT.to_string())?;
    transaction.open_table(CONTROLS)?;
    transaction.open_table(SHUT_OUT)?;
    // Clearing opens the other tables, which creates them.
    clear_job(&transaction, "")?;
    transaction.commit()?;
    Ok(FORMAT.to_string())
}

fn clear_job(transaction: &WriteTransaction, id: &str) -> Attempt<()> {
    transaction.open_table(PLANS)?.remove(id)?;
    transaction.open_table(CURSORS)?.remove(id)?;
    transaction.open_table(SETTLED)?.retain_in((id, 0)..=(id, u32::MAX), |_, _| false)?;
    transaction.open_table(KEYS)?.retain_in((id, "")..(id, "\u{10ffff}"), |_, _| false)?;
    transaction.open_table(RESULTS)?.retain_in((id, 0)..=(id, u64::MAX), |_, _| false)?;
    for table in [RAMPS, ARRIVALS] {
        transaction
            .open_table(table)?
            .retain_in((id, 0, 0)..=(id, u32::MAX, u32::MAX), |_, _| false)?;
    }
    Ok(())
}

/// Adds a level to its track, or says why it cannot stand there.
fn add_rung(transaction: &WriteTransaction, id: &str, rung: &Rung) -> Attempt<Option<String>> {
    let (mut keys, mut ramps) = (transaction.open_table(KEYS)?, transaction.open_table(RAMPS)?);
    if keys.get((id, &*rung.key))?.is_some() {
        return Ok(Some(format!("level {} is a duplicate", rung.number)));
    }
    let place = (id, rung.track, rung.number);
    let below = ramps
        .range((id, rung.track, 0)..place)?
        .next_back()
        .transpose()?
        .map(|(_, value)| value.value());
    let above = ramps
        .range(place..=(id, rung.track, u32::MAX))?
        .next()
        .transpose()?
        .map(|(_, value)| value.value());
    if below.is_some_and(|below| below > rung.value)
        || above.is_some_and(|above| above < rung.value)
    {
        return Ok(Some(format!("level {} does not fit between its neighbours", rung.number)));
    }
    keys.insert((id, &*rung.key), ())?;
    ramps.insert(place, rung.value)?;
    Ok(None)
}

fn write_batch(transaction: &WriteTransaction, id: &str, batch: &Batch) -> Attempt<Written> {
    let mut cursors = transaction.open_table(CURSORS)?;
    let Some((settled, arrivals)) = cursors.get(id)?.map(|stored| stored.value()) else {
        return Ok(Written::Missing);
    };
    let before = Cursor { settled, arrivals };
    let mut settlements = transaction.open_table(SETTLED)?;
    let last_known = batch.base.checked_sub(1).map(|slot| (slot, &batch.base_chain));
    let refilled = (batch.base..settled).zip(batch.fills.iter().map(|fill| &fill.chain));
    for (slot, chain) in last_known.into_iter().chain(refilled) {
        if settlements.get((id, slot))?.is_none_or(|stored| stored.value().0 != chain) {
            return Ok(Written::Diverged);
        }
    }
    let (mut results, mut numbers) =
        (transaction.open_table(RESULTS)?, transaction.open_table(ARRIVALS)?);
    let (mut after, mut refusal) = (before, None);
    for fill in batch.fills.iter().skip((settled - batch.base) as usize) {
        refusal =
            fill.rung.as_ref().map(|rung| add_rung(transaction, id, rung)).transpose()?.flatten();
        if refusal.is_some() {
            break;
        }
        let slot = after.settled;
        settlements.insert((id, slot), (&*fill.chain, &*fill.record))?;
        let mut stale = Vec::new();
        numbers.retain_in((id, slot, 0)..=(id, slot, u32::MAX), |_, arrival| {
            stale.push(arrival);
            false
        })?;
        stale.into_iter().try_for_each(|arrival| results.remove((id, arrival)).map(drop))?;
        after.settled += 1;
    }
    let open = after.settled;
    for (unit, record) in
        batch.results.iter().filter(|(unit, _)| refusal.is_none() && unit.slot >= open)
    {
        after.arrivals += 1;
        if let Some(earlier) = numbers.insert((id, unit.slot, unit.index), after.arrivals)? {
            results.remove((id, earlier.value()))?;
        }
        results.insert((id, after.arrivals), &**record)?;
    }
    cursors.insert(id, (after.settled, after.arrivals))?;
    Ok(refusal.map_or(Written::Done { before, after }, Written::Refused))
}

#[async_trait]
impl Store for EmbeddedStore {
    async fn catalog(&self) -> Result<Catalog> {
        self.with(|database| {
            let transaction = database.begin_read()?;
            let all = |table: Texts| -> Attempt<Vec<(String, String)>> {
                let table = transaction.open_table(table)?;
                let rows = table
                    .iter()?
                    .map(|row| row.map(|(key, value)| (key.value().into(), value.value().into())));
                Ok(rows.collect::<std::result::Result<_, _>>()?)
            };
            Ok(Catalog { jobs: all(CONTROLS)?, shut_out: all(SHUT_OUT)? })
        })
        .await
    }

    async fn create(&self, id: &str, plan: &str, given: &[Rung]) -> Result<()> {
        let (id, plan, given) = (id.to_owned(), plan.to_owned(), given.to_vec());
        self.change(move |transaction| {
            let mut plans = transaction.open_table(PLANS)?;
            if plans.get(&*id)?.is_none() {
                plans.insert(&*id, &*plan)?;
                transaction.open_table(CURSORS)?.insert(&*id, (0, 0))?;
                let (mut keys, mut ramps) =
                    (transaction.open_table(KEYS)?, transaction.open_table(RAMPS)?);
                for rung in &given {
                    keys.insert((&*id, &*rung.key), ())?;
                    ramps.insert((&*id, rung.track, rung.number), rung.value)?;
                }
            }
            Ok(())
        })
        .await
    }

    async fn set_control(&self, id: &str, control: &str) -> Result<()> {
        self.put(CONTROLS, id, control).await
    }

    async fn plan(&self, id: &str) -> Result<Option<String>> {
        let id = id.to_owned();
        self.with(move |database| {
            let plans = database.begin_read()?.open_table(PLANS)?;
            Ok(plans.get(&*id)?.map(|plan| plan.value().to_owned()))
        })
        .await
    }

    async fn write(&self, id: &str, batch: Batch) -> Result<Written> {
        let id = id.to_owned();
        self.with(move |database| {
            let transaction = database.begin_write()?;
            let written = write_batch(&transaction, &id, &batch)?;
            if !batch.fills.is_empty() || !batch.results.is_empty() {
                transaction.commit()?;
            }
            Ok(written)
        })
        .await
    }

    async fn read(&self, id: &str, from: Cursor) -> Result<Page> {
        let id = id.to_owned();
        self.with(move |database| {
            let (id, transaction) = (&*id, database.begin_read()?);
            let mut page = Page { next: from, ..Page::default() };
            for row in transaction
                .open_table(SETTLED)?
                .range((id, from.settled)..=(id, u32::MAX))?
                .take(PAGE)
            {
                page.settlements.push(row?.1.value().1.to_owned());
                page.next.settled += 1;
            }
            for row in transaction
                .open_table(RESULTS)?
                .range((id, from.arrivals + 1)..=(id, u64::MAX))?
                .take(PAGE)
            {
                let (key, record) = row?;
                page.results.push(record.value().to_owned());
                page.next.arrivals = key.value().1;
            }
            if page.results.len() < PAGE {
                page.next.arrivals =
                    transaction.open_table(CURSORS)?.get(id)?.map_or(0, |cursor| cursor.value().1);
            }
            Ok(page)
        })
        .await
    }

    /// The file is locked, so there is no other coordinator.
    async fn claim(&self, _: &str, _: &str, _: &[UnitId]) -> Result<Vec<UnitId>> {
        Ok(Vec::new())
    }

    async fn clear(&self, id: &str) -> Result<()> {
        let id = id.to_owned();
        self.change(move |transaction| clear_job(transaction, &id)).await
    }

    async fn shut_out(&self, name: &str, reason: &str) -> Result<()> {
        self.put(SHUT_OUT, name, reason).await
    }
}
