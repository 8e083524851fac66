//! The levels that are settled, and the likely picks of the slots that are not.
//!
//! Only settled levels decide what a slot takes. A claim is a forecast: it lets a slot whose pick is
//! like an earlier slot's look for another at once, where it would else wait for its turn to find out.

use std::{collections::HashSet, sync::Arc};

use levelmill_family::{
    chapter::Chapter,
    likeness::{LikenessIndex, Sketch, Standing},
};

use crate::plan::Placed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Level,
    Slot(u32),
    Nobody,
}

/// What is known of how a candidate stands to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Seen {
    #[default]
    Not,
    /// It was unlike all levels when there were this many.
    Claimed {
        position: u32,
        levels: usize,
    },
    /// It is like the claim of an earlier slot.
    Rivalled {
        by: u32,
    },
    LikeALevel,
}

#[derive(Clone)]
pub(crate) struct Taken {
    pub sketch: Arc<Sketch>,
    pub key: Arc<str>,
    pub standing: Standing,
    /// One that this job found, which a hunt's levels do not give way to.
    pub is_alternative: bool,
}

impl Taken {
    pub fn of(placed: &Placed, sketch: Arc<Sketch>, chapter: &Chapter) -> Self {
        let (key, standing) = (placed.key.as_str().into(), chapter.standing(placed.level.number));
        Self { sketch, key, standing, is_alternative: placed.is_alternative }
    }
}

#[derive(Default)]
pub(crate) struct Claims {
    index: LikenessIndex,
    /// One for each puzzle in the index.
    owners: Vec<Owner>,
    levels: Vec<Taken>,
    /// No level has this position or a later one.
    end_of_levels: u32,
    keys: HashSet<Arc<str>>,
    /// Slots that have lost their claim to an earlier one, and are yet to be told.
    displaced: Vec<u32>,
}

impl Claims {
    pub fn levels(&self) -> &[Taken] {
        &self.levels
    }

    pub fn owner(&self, position: u32) -> Owner {
        self.owners[position as usize]
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// Among the levels from a position on.
    pub fn is_like_a_level(&self, sketch: &Sketch, standing: Standing, since: u32) -> bool {
        let is_level = |at| self.owner(at) == Owner::Level;
        since < self.end_of_levels
            && self.index.find_lookalike(sketch, standing, since, is_level).is_some()
    }

    /// Enters a slot's likely pick, unless a level or an earlier slot's pick is like it.
    pub fn claim(&mut self, slot: u32, sketch: &Arc<Sketch>, standing: Standing) -> Seen {
        let (mut rival, mut later) = (None, Vec::new());
        let level = self.index.find_lookalike(sketch, standing, 0, |at| {
            match self.owner(at) {
                Owner::Slot(other) if other < slot => rival = Some(at),
                Owner::Slot(other) if other > slot => later.push((at, other)),
                _ => {}
            }
            self.owner(at) == Owner::Level
        });
        match (level, rival) {
            (Some(_), _) => Seen::LikeALevel,
            (_, Some(by)) => Seen::Rivalled { by },
            _ => {
                for (position, other) in later {
                    self.owners[position as usize] = Owner::Nobody;
                    self.displaced.push(other);
                }
                let position = self.enter(sketch, standing, Owner::Slot(slot));
                Seen::Claimed { position, levels: self.levels.len() }
            }
        }
    }

    fn enter(&mut self, sketch: &Arc<Sketch>, standing: Standing, owner: Owner) -> u32 {
        self.index.insert(sketch.clone(), "", standing);
        self.owners.push(owner);
        self.owners.len() as u32 - 1
    }

    pub fn withdraw(&mut self, seen: Seen) {
        if let Seen::Claimed { position, .. } = seen {
            self.owners[position as usize] = Owner::Nobody;
        }
    }

    /// Adds a level, in the place of its claim if it had one.
    pub fn settle(&mut self, level: Taken, seen: Seen) {
        let position = match seen {
            Seen::Claimed { position, .. } => position,
            _ => self.enter(&level.sketch, level.standing, Owner::Level),
        };
        self.owners[position as usize] = Owner::Level;
        self.end_of_levels = self.end_of_levels.max(position + 1);
        self.keys.insert(level.key.clone());
        self.levels.push(level);
    }

    pub fn next_displaced(&mut self) -> Option<u32> {
        self.displaced.pop()
    }
}
