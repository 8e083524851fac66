//! A hunt's best candidates, which are all unlike.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use levelmill_family::likeness::{LikenessIndex, Standing};
use levelmill_kit::digest::Digest;

use crate::Entry;

/// The deepest first, then by merit, then in the order that they came.
type Rank = (Reverse<(u32, Vec<i128>)>, u32);

pub(crate) struct Ranking {
    levels: usize,
    /// How many more it keeps, as their alternatives.
    spare: usize,
    standing: Standing,
    entries: BTreeMap<Rank, Arc<Entry>>,
    /// Ousted entries stay in these three until they are built again. A rank ends in its position.
    index: LikenessIndex,
    ranks: Vec<Rank>,
    by_puzzle: HashMap<u64, u32>,
    /// Once the hunt has ended: the picks whose proof has not begun, and has not ended.
    closing: Option<[Vec<Arc<Entry>>; 2]>,
}

fn hash(entry: &Entry) -> u64 {
    Digest::of(&[entry.candidate().puzzle.text().as_bytes()]).number()
}

impl Ranking {
    pub fn new(levels: usize, spare: usize, standing: Standing) -> Self {
        Self {
            levels,
            spare,
            standing,
            entries: BTreeMap::new(),
            index: LikenessIndex::default(),
            ranks: Vec::new(),
            by_puzzle: HashMap::new(),
            closing: None,
        }
    }

    /// The best first.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Arc<Entry>> {
        self.entries.values()
    }

    /// More than the hunt's levels, since some will be like levels of other chapters.
    fn room(&self) -> usize {
        2 * self.levels + 32 + self.spare
    }

    fn rank(&self, entry: &Entry) -> Rank {
        (Reverse((entry.candidate().depth, entry.merit().to_vec())), self.ranks.len() as u32)
    }

    /// Files a candidate. Returns how many are dropped for being like a better one.
    pub fn file(&mut self, entry: Arc<Entry>) -> u64 {
        let rank = self.rank(&entry);
        let last = self.entries.last_key_value().filter(|_| self.entries.len() >= self.room());
        if last.is_some_and(|(last, _)| *last < rank) {
            return 0;
        }
        let mut worse = Vec::new();
        let mut is_better = |position: u32| {
            let theirs = &self.ranks[position as usize];
            if *theirs > rank {
                worse.push(position);
            }
            *theirs < rank && self.entries.contains_key(theirs)
        };
        if self.by_puzzle.get(&hash(&entry)).is_some_and(|&same| is_better(same))
            || self.index.find_lookalike(entry.sketch(), self.standing, 0, is_better).is_some()
        {
            return 1;
        }
        let ousted = worse.iter().filter_map(|&at| self.entries.remove(&self.ranks[at as usize]));
        let ousted = ousted.count() as u64;
        self.insert(entry);
        if self.entries.len() > self.room() {
            self.entries.pop_last();
        }
        if self.ranks.len() > 2 * self.room() {
            let old = std::mem::replace(self, Self::new(self.levels, self.spare, self.standing));
            old.entries.into_values().for_each(|entry| self.insert(entry));
        }
        ousted
    }

    /// Adds an entry that is known to be unlike the others.
    pub fn insert(&mut self, entry: Arc<Entry>) {
        let rank = self.rank(&entry);
        self.index.insert(entry.sketch().clone(), "", self.standing);
        self.by_puzzle.insert(hash(&entry), rank.1);
        self.ranks.push(rank.clone());
        self.entries.insert(rank, entry);
        self.closing = None;
    }

    fn closing(&mut self) -> &mut [Vec<Arc<Entry>>; 2] {
        self.closing.get_or_insert_with(|| {
            let picks: Vec<_> = self.entries.values().take(self.levels).rev().cloned().collect();
            [picks.clone(), picks]
        })
    }

    /// The best pick whose proof nobody has begun.
    pub fn next_unproven(&mut self) -> Option<Arc<Entry>> {
        let [unbegun, _] = self.closing();
        while unbegun.pop_if(|entry| entry.is_begun()).is_some() {}
        unbegun.last().cloned()
    }

    /// Whether nothing about the picks is in doubt.
    pub fn is_proven(&mut self) -> bool {
        let [_, unknown] = self.closing();
        while unknown.pop_if(|entry| entry.is_known()).is_some() {}
        unknown.is_empty()
    }
}
