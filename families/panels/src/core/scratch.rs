//! Maps that a thread uses again: on small boxes, fresh pages would cost more than the search.

use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
};

use super::Map;

/// A map whose links take more bytes than this gives its memory back.
const MOST_KEPT: usize = 8 << 20;

thread_local! {
    static SPARE: RefCell<Vec<Map>> = const { RefCell::new(Vec::new()) };
}

/// A map from the thread's pool. No result depends on its earlier use.
pub struct Scratch(Map);

impl Scratch {
    pub fn take() -> Self {
        Self(SPARE.with_borrow_mut(Vec::pop).unwrap_or_default())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A search that is stopped may leave its map half made.
        if self.0.links.bytes() <= MOST_KEPT && !std::thread::panicking() {
            SPARE.with_borrow_mut(|spare| spare.push(std::mem::take(&mut self.0)));
        }
    }
}

impl Deref for Scratch {
    type Target = Map;
    fn deref(&self) -> &Map {
        &self.0
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut Map {
        &mut self.0
    }
}
