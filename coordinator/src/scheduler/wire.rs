//! Between the protocol's messages and the scheduler's types. None of it needs the scheduler's lock.

use std::sync::Arc;

use levelmill_kit::{json::to_text, limits, watch::catch_panic};
use levelmill_planner::{Arrival, Report, UnitId, plan::Plan};
use levelmill_proto::{Unit, UnitKey, UnitResult, unit_result};
use levelmill_registry::Registry;

use super::{
    Grant, Order, Task,
    proving::{is_proof, stamp_of},
};

const KEY_DIGITS: usize = 32;

pub enum Delivery {
    /// With the record for the store.
    Result(Box<Arrival>, String),
    /// A proof held.
    Proof {
        stamp: u64,
        key: String,
    },
    Failure(String),
    /// It needs more memory than the worker has.
    Declined,
    /// A result that failed the checks: the worker's fault, or its family's.
    Refused {
        stamp: u64,
        cause: String,
    },
    /// The unit no longer mattered, so its result was not read.
    Unread,
}

pub fn task_of(key: Option<UnitKey>) -> Option<Task> {
    key.map(|key| (key.job.into(), UnitId { slot: key.slot, index: key.index }))
}

pub fn key_of((job, unit): &Task) -> UnitKey {
    UnitKey { job: job.to_string(), slot: unit.slot, index: unit.index }
}

impl From<Grant> for Unit {
    fn from(Grant { task, order, likely_effort }: Grant) -> Self {
        let (order, stamp) = match order {
            Order::Search(work) => (to_text(&work.request), work.stamp),
            Order::Proof(entry) => (to_text(&entry.proof_request()), stamp_of(&entry)),
        };
        let (key, likely_effort) = (Some(key_of(&task)), likely_effort as u32);
        Self { key, order, stamp, likely_effort, is_proof: is_proof(task.1) }
    }
}

impl Delivery {
    /// An error is the reason to shut the author out: no bug in a family could cause it.
    pub fn admit(
        UnitResult { stamp, result, .. }: UnitResult,
        unit: UnitId,
        author: &Arc<str>,
        plan: &Plan,
        registry: Registry,
    ) -> Result<Self, String> {
        let text = match result.ok_or("it has neither an outcome nor a failure")? {
            unit_result::Result::Failure(cause) => return Ok(Self::Failure(cause)),
            unit_result::Result::Declined(_) => return Ok(Self::Declined),
            unit_result::Result::Outcome(text) => text,
        };
        if is_proof(unit) {
            let is_key = text.len() == KEY_DIGITS && text.bytes().all(|it| it.is_ascii_hexdigit());
            return is_key.then_some(Self::Proof { stamp, key: text }).ok_or("it is no key".into());
        }
        if text.len() > limits::OUTCOME_BYTES {
            return Err("it is too large".into());
        }
        Ok(match admit_outcome(&text, unit, stamp, author, plan, registry) {
            Ok((arrival, record)) => Self::Result(Box::new(arrival), record),
            Err(cause) => Self::Refused { stamp, cause },
        })
    }
}

/// With the record for the store. The checks run a game's own code, which may panic.
pub(super) fn admit_outcome(
    text: &str,
    unit: UnitId,
    stamp: u64,
    author: &Arc<str>,
    plan: &Plan,
    registry: Registry,
) -> Result<(Arrival, String), String> {
    let outcome =
        serde_json::from_str(text).map_err(|error| format!("it is unreadable: {error}"))?;
    let report = Report::new(unit, stamp, author.clone(), outcome);
    catch_panic(|| Arrival::admit_new(report, plan, registry))
        .map_err(|message| format!("checking it panicked: {message}"))?
}
