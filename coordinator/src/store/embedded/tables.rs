//! The tables of the redb file, and the changes that span several.

use levelmill_planner::UnitId;
use redb::{Database, ReadableTable, Table, TableDefinition, WriteTransaction};

use crate::store::{Batch, CHECKPOINT, Cursor, FIRST_FORMAT, FORMAT, Rung, Written};

pub type Texts = TableDefinition<'static, &'static str, &'static str>;
const META: Texts = TableDefinition::new("meta");
pub const CONTROLS: Texts = TableDefinition::new("controls");
pub const SHUT_OUT: Texts = TableDefinition::new("shut_out");
pub const PLANS: Texts = TableDefinition::new("plans");
pub const SUMMARIES: Texts = TableDefinition::new("summaries");
/// Job, slot → the units that its checkpoint covers.
const FLOORS: TableDefinition<(&str, u32), u32> = TableDefinition::new("floors");
/// Job → slots settled, results arrived.
pub const CURSORS: TableDefinition<&str, (u32, u64)> = TableDefinition::new("cursors");
/// Job, slot → chain, record.
pub const SETTLED: TableDefinition<(&str, u32), (&str, &str)> = TableDefinition::new("settled");
pub const KEYS: TableDefinition<(&str, &str), ()> = TableDefinition::new("keys");
/// Job, track, number → value.
pub const RAMPS: TableDefinition<(&str, u32, u32), u64> = TableDefinition::new("ramps");
/// Job, arrival → record.
pub const RESULTS: TableDefinition<(&str, u64), &str> = TableDefinition::new("results");
/// Job, slot, index → arrival.
const ARRIVALS: TableDefinition<(&str, u32, u32), u64> = TableDefinition::new("arrivals");

pub type Attempt<T> = std::result::Result<T, redb::Error>;

/// The file's format. A new or older file gets this build's, and its tables.
pub fn stamp_format(database: &mut Database) -> Attempt<String> {
    let transaction = database.begin_write()?;
    if let Some(format) = transaction.open_table(META)?.get("format")?
        && format.value() != FIRST_FORMAT
    {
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

pub fn clear_job(transaction: &WriteTransaction, id: &str) -> Attempt<()> {
    transaction.open_table(PLANS)?.remove(id)?;
    transaction.open_table(SUMMARIES)?.remove(id)?;
    transaction.open_table(CURSORS)?.remove(id)?;
    transaction.open_table(FLOORS)?.retain_in((id, 0)..=(id, u32::MAX), |_, _| false)?;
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

pub fn write_batch(transaction: &WriteTransaction, id: &str, batch: &Batch) -> Attempt<Written> {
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
    let mut feed = Feed::open(transaction, id)?;
    let (mut after, mut refusal) = (before, None);
    for fill in batch.fills.iter().skip((settled - batch.base) as usize) {
        refusal =
            fill.rung.as_ref().map(|rung| add_rung(transaction, id, rung)).transpose()?.flatten();
        if refusal.is_some() {
            break;
        }
        let slot = after.settled;
        settlements.insert((id, slot), (&*fill.chain, &*fill.record))?;
        feed.close(slot)?;
        after.settled += 1;
    }
    let is_open = |(unit, _): &&(UnitId, String)| refusal.is_none() && unit.slot >= after.settled;
    for (unit, record) in batch.checkpoints.iter().filter(is_open) {
        feed.add_checkpoint(*unit, record, &mut after.arrivals)?;
    }
    for (unit, record) in batch.results.iter().filter(is_open) {
        feed.add(*unit, record, &mut after.arrivals)?;
    }
    if !batch.is_empty() {
        transaction.open_table(SUMMARIES)?.remove(id)?;
    }
    cursors.insert(id, (after.settled, after.arrivals))?;
    Ok(refusal.map_or(Written::Done { before, after }, Written::Refused))
}

/// One job's results and checkpoints.
struct Feed<'a> {
    id: &'a str,
    results: Table<'a, (&'static str, u64), &'static str>,
    arrivals: Table<'a, (&'static str, u32, u32), u64>,
    floors: Table<'a, (&'static str, u32), u32>,
}

impl<'a> Feed<'a> {
    fn open(transaction: &'a WriteTransaction, id: &'a str) -> Attempt<Self> {
        Ok(Self {
            id,
            results: transaction.open_table(RESULTS)?,
            arrivals: transaction.open_table(ARRIVALS)?,
            floors: transaction.open_table(FLOORS)?,
        })
    }

    fn is_covered(&self, unit: UnitId) -> Attempt<bool> {
        Ok(self.floors.get((self.id, unit.slot))?.is_some_and(|floor| unit.index < floor.value()))
    }

    fn add(&mut self, unit: UnitId, record: &str, count: &mut u64) -> Attempt<()> {
        if !self.is_covered(unit)? {
            *count += 1;
            if let Some(earlier) = self.arrivals.insert((self.id, unit.slot, unit.index), *count)? {
                self.results.remove((self.id, earlier.value()))?;
            }
            self.results.insert((self.id, *count), record)?;
        }
        Ok(())
    }

    fn add_checkpoint(&mut self, unit: UnitId, record: &str, count: &mut u64) -> Attempt<()> {
        if !self.is_covered(unit)? {
            self.floors.insert((self.id, unit.slot), unit.index)?;
            if let Some(last) = unit.index.checked_sub(1) {
                self.drop_through(unit.slot, last)?;
            }
            self.add(UnitId { index: CHECKPOINT, ..unit }, record, count)?;
        }
        Ok(())
    }

    fn close(&mut self, slot: u32) -> Attempt<()> {
        self.floors.remove((self.id, slot))?;
        self.drop_through(slot, CHECKPOINT)
    }

    fn drop_through(&mut self, slot: u32, last: u32) -> Attempt<()> {
        let units = (self.id, slot, 0)..=(self.id, slot, last);
        let stale = self.arrivals.range(units)?.map(|row| row.map(|(unit, _)| unit.value().2));
        for index in stale.collect::<Result<Vec<_>, _>>()? {
            if let Some(arrival) = self.arrivals.remove((self.id, slot, index))? {
                self.results.remove((self.id, arrival.value()))?;
            }
        }
        Ok(())
    }
}
