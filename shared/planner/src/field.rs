//! A slot's candidates, and which of them it takes.

use std::{cmp::Reverse, sync::Arc};

use levelmill_family::{likeness::Standing, search::Tally};

use crate::{
    Entry, Proof,
    claims::{Claims, Owner, Seen},
};

pub(crate) const LIKENESS: &str = "likeness";
/// A slot that has this many candidates more than it could drop waits for its turn.
const MOST_IN_DOUBT: usize = 256;

pub(crate) enum Choice {
    /// This many more candidates are needed.
    Search(u32),
    Prove(Arc<Entry>),
    /// For a proof that is under way, or for a false result to be invalidated.
    Wait,
    /// The pick or a gap, and the better candidates that could not be taken.
    Settle(Option<(Arc<Entry>, Seen)>, Tally),
}

/// What a choice depends on, beside the candidates and the claims.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub slot: u32,
    pub standing: Standing,
    pub candidates: u32,
    /// Only units that begin below this effort count, and whether all of those have been read.
    pub limit: u64,
    pub is_exhausted: bool,
    /// Every slot before it that could be like it has settled. Until then a choice is a forecast.
    pub is_next: bool,
    /// Whether an entry's proof has been taken in hand.
    pub is_begun: fn(&Entry) -> bool,
}

/// In the order of their units.
#[derive(Default)]
pub(crate) struct Field(Vec<(Arc<Entry>, Seen)>);

impl Field {
    pub fn push(&mut self, entry: Arc<Entry>) {
        self.0.push((entry, Seen::Not));
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Arc<Entry>> {
        self.0.iter().map(|(entry, _)| entry)
    }

    pub fn likely_picks(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.0.iter().filter(|(_, seen)| matches!(seen, Seen::Claimed { .. })).map(|(it, _)| it)
    }

    pub fn withdraw(&self, claims: &mut Claims) {
        self.0.iter().for_each(|(_, seen)| claims.withdraw(*seen));
    }

    /// The best of the first `candidates` that hold up: one that does not gives its place to the
    /// next. Those that could not be taken in any case are dropped, and counted in `dropped`.
    pub fn choose(&mut self, terms: Terms, claims: &mut Claims, dropped: &mut Tally) -> Choice {
        let within = self.0.partition_point(|(entry, _)| entry.spent_before() < terms.limit);
        let (mut waiting, mut running, mut count) = (0..within, Vec::new(), 0);
        let (mut passed_over, mut doomed, mut in_doubt) = (Tally::default(), Vec::new(), 0);
        let choice = loop {
            while count < terms.candidates
                && let Some(at) = waiting.next()
            {
                running.push(at);
                count += self.0[at].0.stands_for();
            }
            let is_full = count >= terms.candidates;
            if !is_full && !terms.is_exhausted {
                let is_stuck = in_doubt >= MOST_IN_DOUBT;
                break if is_stuck {
                    Choice::Wait
                } else {
                    Choice::Search(terms.candidates - count)
                };
            }
            let merit = |&place: &usize| Reverse(self.0[running[place]].0.merit());
            let Some(best) = (0..running.len()).min_by_key(merit) else {
                break Choice::Settle(None, passed_over);
            };
            let at = running.remove(best);
            let (entry, seen) = &mut self.0[at];
            count -= entry.stands_for();
            look_again(entry, seen, terms, claims);
            let reason = match (*seen, entry.proof()) {
                (Seen::Rivalled { .. }, _) => {
                    in_doubt += 1;
                    continue;
                }
                (Seen::LikeALevel, _) => LIKENESS,
                // A snapshot may have proven it, but only this way does a lie reach the scheduler.
                _ if !(terms.is_begun)(entry) => break Choice::Prove(entry.clone()),
                (_, None | Some(Proof::Lie(_))) => break Choice::Wait,
                (_, Some(Proof::Disagreement(_))) => entry.about().failed_proof(),
                (_, Some(Proof::Holds { key })) if claims.has_key(key) => LIKENESS,
                _ => break Choice::Settle(Some((entry.clone(), *seen)), passed_over),
            };
            // Only these steps are sure to be the first steps of the final choice too.
            if is_full && in_doubt == 0 {
                dropped.add(reason, 1);
                claims.withdraw(*seen);
                doomed.push(at);
            } else {
                passed_over.add(reason, 1);
                in_doubt += usize::from(in_doubt > 0);
            }
        };
        doomed.sort_unstable();
        doomed.into_iter().rev().for_each(|at| drop(self.0.remove(at)));
        choice
    }
}

/// Brings what is known of a candidate up to date. For the slot that is next, it is then exact.
fn look_again(entry: &Entry, seen: &mut Seen, terms: Terms, claims: &mut Claims) {
    let is_open = |position| matches!(claims.owner(position), Owner::Slot(_));
    match *seen {
        Seen::LikeALevel => {}
        Seen::Rivalled { by } if is_open(by) && !terms.is_next => {}
        Seen::Claimed { position, levels } if is_open(position) => {
            if !terms.is_next || levels == claims.levels().len() {
                return;
            }
            // It was compared with all before it when it was claimed.
            if claims.is_like_a_level(entry.sketch(), terms.standing, position) {
                claims.withdraw(std::mem::replace(seen, Seen::LikeALevel));
            } else {
                *seen = Seen::Claimed { position, levels: claims.levels().len() };
            }
        }
        _ => *seen = claims.claim(terms.slot, entry.sketch(), terms.standing),
    }
}
