//! The states that a search has seen, packed end to end. Their length is only known at run time, so
//! a `StateTable` would need an allocation for each.

use std::hash::BuildHasher;

use levelmill_kit::watch;
use rustc_hash::FxBuildHasher;

use crate::puzzle::Cell;

const EMPTY: u64 = u64::MAX;

/// Numbers keys of one length from 0, in the order that they come.
pub(super) struct KeyTable {
    length: usize,
    keys: Vec<Cell>,
    /// Half of a key's hash above its number, so that a probe seldom has to read a key.
    table: Vec<u64>,
}

fn tag(key: &[Cell]) -> u64 {
    FxBuildHasher.hash_one(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

impl KeyTable {
    pub fn new(length: usize) -> Self {
        Self { length, keys: Vec::new(), table: vec![EMPTY; 256] }
    }

    pub fn key(&self, number: u32) -> &[Cell] {
        &self.keys[number as usize * self.length..][..self.length]
    }

    pub fn find(&self, key: &[Cell]) -> Option<u32> {
        let tag = tag(key);
        let entries = self.slots(tag).map(|slot| self.table[slot]);
        let alike = entries.take_while(|&entry| entry != EMPTY).filter(|entry| entry >> 32 == tag);
        alike.map(|entry| entry as u32).find(|&number| self.key(number) == key)
    }

    /// Adds a key that is not there yet.
    pub fn add(&mut self, key: &[Cell]) -> u32 {
        let number = self.keys.len() / self.length;
        if number * 4 >= self.table.len() * 3 {
            let larger = watch::filled(EMPTY, self.table.len() * 2);
            let old = std::mem::replace(&mut self.table, larger);
            let entries = watch::parts(0..old.len()).flatten().map(|slot| old[slot]);
            entries.filter(|&entry| entry != EMPTY).for_each(|entry| self.enter(entry));
        }
        self.keys.extend(key);
        self.enter(tag(key) << 32 | number as u64);
        number as u32
    }

    fn enter(&mut self, entry: u64) {
        if let Some(slot) = self.slots(entry >> 32).find(|&slot| self.table[slot] == EMPTY) {
            self.table[slot] = entry;
        }
    }

    fn slots(&self, tag: u64) -> impl Iterator<Item = usize> + use<> {
        let size = self.table.len();
        (((tag * size as u64) >> 32) as usize..).map(move |slot| slot & (size - 1))
    }
}
