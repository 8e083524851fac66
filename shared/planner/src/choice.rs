//! Which of its candidates a slot takes.

use std::{cmp::Reverse, sync::Arc};

use levelmill_family::{likeness::LikenessIndex, search::Tally};

use crate::{Entry, Proof};

pub(crate) const LIKENESS: &str = "likeness";

pub(crate) enum Choice {
    /// More candidates are needed.
    Search,
    Prove(Arc<Entry>),
    /// For a proof that is under way, or for a false result to be invalidated.
    Wait,
    /// The pick or a gap, and the better candidates that could not be taken.
    Settle(Option<Arc<Entry>>, Tally),
}

/// The best of the first `candidates` entries that hold up. `entries` are in index order and
/// unlike every level in `index`; `exhausted` says that no more will come.
pub(crate) fn choose(
    entries: &[Arc<Entry>],
    candidates: usize,
    index: &LikenessIndex,
    exhausted: bool,
    is_begun: fn(&Entry) -> bool,
) -> Choice {
    let mut waiting = entries.iter();
    let mut field: Vec<&Arc<Entry>> = Vec::new();
    let mut passed_over = Tally::default();
    loop {
        field.extend(waiting.by_ref().take(candidates - field.len()));
        if field.len() < candidates && !exhausted {
            return Choice::Search;
        }
        let Some(best) = (0..field.len()).min_by_key(|&at| Reverse(merit(field[at]))) else {
            return Choice::Settle(None, passed_over);
        };
        let entry = field.remove(best);
        // A snapshot may have proven it meanwhile, but only this way does a lie reach the scheduler.
        if !is_begun(entry) {
            return Choice::Prove(entry.clone());
        }
        match entry.proof() {
            None | Some(Proof::Lie(_)) => return Choice::Wait,
            Some(Proof::Disagreement(_)) => passed_over.add(entry.about().failed_proof(), 1),
            Some(Proof::Holds { key }) if index.duplicate(key).is_some() => {
                passed_over.add(LIKENESS, 1)
            }
            Some(Proof::Holds { .. }) => return Choice::Settle(Some(entry.clone()), passed_over),
        }
    }
}

/// The chapter's preferred metrics, then the depth. More is better.
pub(crate) fn merit(entry: &Entry) -> Vec<i128> {
    let candidate = entry.candidate();
    let score = |name: &String| match name.strip_prefix('-') {
        Some(name) => candidate.value(name).map_or(i128::MIN, |value| -i128::from(value)),
        None => candidate.value(name).map_or(i128::MIN, i128::from),
    };
    entry.chapter().requirements.prefer.iter().map(score).chain([candidate.depth.into()]).collect()
}
