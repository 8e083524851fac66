//! The slots of one family. They settle in order, and wait for no other family's, since levels of
//! two families are never alike.

use std::collections::BTreeSet;

/// How much a slot wants one more of its units to be run. The least goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Want {
    /// Its result will be read.
    Needed,
    Hunt {
        begun: u32,
    },
    Spare {
        remoteness: u32,
    },
}

pub(crate) struct Lane {
    pub family: &'static str,
    /// Its slots but for hunts, each with the number of candidates that those before it will hold.
    pub slots: Vec<(u32, u64)>,
    /// How many of them are settled, and how many have been opened in order.
    pub settled: usize,
    pub opened: usize,
    pub gaps_in_a_row: u32,
    /// Open slots and hunts that could have one more unit out.
    pub wants: BTreeSet<(Want, u32)>,
    /// How many of those wants are [`Want::Needed`].
    pub needed: usize,
    /// Slots and hunts that want a proof that nobody has begun.
    pub unproven: BTreeSet<u32>,
    pub open_hunts: BTreeSet<u32>,
}

/// How many candidates the unsettled slots may be holding. It bounds their memory.
const LOOKAHEAD: u64 = 65_536;

impl Lane {
    pub fn new(family: &'static str) -> Self {
        let (slots, wants, unproven, open_hunts) = Default::default();
        let (settled, opened, gaps_in_a_row, needed) = (0, 0, 0, 0);
        Self { family, slots, settled, opened, gaps_in_a_row, wants, needed, unproven, open_hunts }
    }

    /// The slot that is to settle next.
    pub fn frontier(&self) -> Option<u32> {
        self.slots.get(self.settled).map(|&(slot, _)| slot)
    }

    pub fn is_finished(&self) -> bool {
        self.frontier().is_none() && self.open_hunts.is_empty()
    }

    /// The next slot to open, unless that is too far ahead.
    pub fn unopened(&self) -> Option<u32> {
        let (&(slot, held), &(_, behind)) =
            self.slots.get(self.opened).zip(self.slots.get(self.settled))?;
        (held - behind < LOOKAHEAD).then_some(slot)
    }

    pub fn first_want(&self) -> Option<(Want, u32)> {
        let unopened = self.unopened().map(|slot| (Want::Needed, slot));
        unopened.into_iter().chain(self.wants.first().copied()).min()
    }

    pub fn refile(&mut self, slot: u32, old: Option<Want>, new: Option<Want>) {
        if let Some(old) = old {
            self.wants.remove(&(old, slot));
            self.needed -= usize::from(old == Want::Needed);
        }
        if let Some(new) = new {
            self.wants.insert((new, slot));
            self.needed += usize::from(new == Want::Needed);
        }
    }
}
