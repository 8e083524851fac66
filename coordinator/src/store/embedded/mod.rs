//! The store for one coordinator: a redb file in a data folder.

mod file;
mod tables;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use async_trait::async_trait;
use levelmill_planner::UnitId;
use redb::{Database, ReadableDatabase, ReadableTable, WriteTransaction};
use tracing::warn;

use self::{
    file::{FILE, Fault},
    tables::{
        Attempt, CONTROLS, CURSORS, KEYS, PLANS, RAMPS, RESULTS, SETTLED, SHUT_OUT, SUMMARIES,
        Texts, clear_job, stamp_format, write_batch,
    },
};
use super::{
    Batch, Catalog, Contact, Cursor, PAGE, Page, Result, Rung, Store, StoreError, Written,
    check_format,
};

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
        let owned = folder.to_owned();
        store.off_thread(move || file::create_if_missing(&owned)).await?;
        let format = store.with(stamp_format).await?;
        check_format(&store.path.display().to_string(), &format)?;
        file::sweep_drafts(folder);
        Ok(store)
    }

    async fn with<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Database) -> Attempt<T> + Send + 'static,
    ) -> Result<T> {
        let (path, slot) = (self.path.clone(), self.database.clone());
        self.off_thread(move || {
            let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
            let mut database = slot.take().map_or_else(|| file::open(&path), Ok)?;
            let value = task(&mut database)?;
            *slot = Some(database);
            Ok(value)
        })
        .await
    }

    async fn off_thread<T: Send + 'static>(
        &self,
        task: impl FnOnce() -> std::result::Result<T, Fault> + Send + 'static,
    ) -> Result<T> {
        let attempt = tokio::task::spawn_blocking(task)
            .await
            .unwrap_or_else(|_| Err(redb::Error::Corrupted("it cannot be read".into()).into()));
        attempt.map_err(|fault| self.explain(fault))
    }

    async fn change(
        &self,
        task: impl FnOnce(&WriteTransaction) -> Attempt<()> + Send + 'static,
    ) -> Result<()> {
        self.with(|database| {
            let mut transaction = database.begin_write()?;
            // Else damage to the last commit passes for a crash in it, and redb drops it unasked.
            // Batches do without, since lost results are run again.
            transaction.set_two_phase_commit(true);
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

    async fn get(&self, table: Texts, key: &str) -> Result<Option<String>> {
        let key = key.to_owned();
        self.with(move |database| {
            let table = database.begin_read()?.open_table(table)?;
            Ok(table.get(&*key)?.map(|value| value.value().to_owned()))
        })
        .await
    }

    fn explain(&self, fault: Fault) -> StoreError {
        use std::io::ErrorKind::{
            FileTooLarge, InvalidData, QuotaExceeded, StorageFull, UnexpectedEof,
        };
        let path = self.path.display();
        StoreError(match fault {
            Fault::Empty => format!(
                "{path} is empty, so what it held is lost; restore it from a backup, or delete it to start afresh"
            ),
            Fault::NoLocks(cause) => format!(
                "the file system of {path} cannot lock it ({cause}), so a second levelmill could destroy it; \
                 use a folder on a local disk, mount this one with locks, or give --redis"
            ),
            Fault::Redb(redb::Error::DatabaseAlreadyOpen) => {
                format!(
                    "{path} is locked by another levelmill; wait for it to end, or use another folder"
                )
            }
            Fault::Redb(redb::Error::Io(error))
                if matches!(error.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                format!(
                    "the disk of {path} is full ({error}); free some space, and what was stored is kept"
                )
            }
            Fault::Redb(redb::Error::Io(error))
                if !matches!(error.kind(), InvalidData | UnexpectedEof) =>
            {
                format!("cannot use {path}: {error}")
            }
            Fault::Redb(error) => format!(
                "{path} is damaged ({error}); restore it from a backup, or move it away to start afresh"
            ),
        })
    }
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

    /// Only a write shows whether the disk has room for it.
    async fn probe(&self) -> Result<Contact> {
        Ok(Contact::Unbroken)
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
        self.get(PLANS, id).await
    }

    async fn set_summary(&self, id: &str, summary: &str) -> Result<()> {
        self.put(SUMMARIES, id, summary).await
    }

    async fn summary(&self, id: &str) -> Result<Option<String>> {
        self.get(SUMMARIES, id).await
    }

    async fn write(&self, id: &str, batch: Batch) -> Result<Written> {
        let id = id.to_owned();
        self.with(move |database| {
            let transaction = database.begin_write()?;
            let written = write_batch(&transaction, &id, &batch)?;
            if !batch.is_empty() {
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
        self.change(move |transaction| clear_job(transaction, &id)).await?;
        if let Err(error) = self.with(|database| Ok(database.compact(Default::default())?)).await {
            warn!("the data folder keeps its size for now: {error}");
        }
        Ok(())
    }

    async fn shut_out(&self, name: &str, reason: &str) -> Result<()> {
        self.put(SHUT_OUT, name, reason).await
    }
}
