//! A chapter's slots, and the place of each level that it is given.

use std::{collections::HashSet, sync::Arc};

use levelmill_campaign::Level;
use levelmill_family::chapter::Chapter;
use levelmill_kit::{budget::CancelToken, range::Range};
use levelmill_registry::Registry;
use levelmill_verify::{Ramp, Rung, Standards, meets, rooms};
use rayon::prelude::*;

use super::{Proven, authored::prove, matching::Change};

/// A level from a short hunt may have been a lucky find.
const LEAST_REPLACEMENT_EFFORT: u64 = 60_000;

/// A slot before it is fitted between its neighbours.
#[derive(Default)]
pub(super) struct Draft {
    /// Its place in the chapter that it was laid out for.
    pub index: u32,
    pub window: Range,
    pub level: Option<Proven>,
    pub alternatives: Vec<Proven>,
    pub replaces: Option<String>,
    pub effort: Option<u64>,
    pub salt: u32,
    pub is_breather: bool,
    /// It stands for all the levels that a hunt has yet to find.
    pub hunts: bool,
}

impl Draft {
    pub fn open(chapter: &Chapter, index: u32) -> Self {
        let is_breather = chapter.requirements.is_breather(index);
        Self {
            index,
            window: chapter.window(index).unwrap_or_default(),
            is_breather,
            ..Self::default()
        }
    }

    pub fn value_of(&self, level: &Level, chapter: &Chapter) -> Option<u64> {
        if self.is_breather {
            return Some(level.depth.into());
        }
        level.value(&chapter.requirements.order_by)
    }

    /// Gives up a level that the spec places anew.
    pub fn vacate(&mut self, is_placed: impl Fn(&str) -> bool) {
        if let Some((level, _)) = self.level.take_if(|(level, _)| is_placed(&level.id)) {
            self.replaces = level.replaces;
        }
    }

    /// Gives it a level, and its window that level's value. The one that it had is a runner-up then.
    pub fn put(&mut self, (level, key): Proven, chapter: &Chapter) {
        self.window = Range::exactly(self.value_of(&level, chapter).unwrap_or(0));
        let level = Level { replaces: self.replaces.take().or(level.replaces), ..level };
        let ousted = self.level.replace((level, key));
        self.alternatives.splice(..0, ousted);
    }
}

/// A chapter of the kept campaign, and how its successor differs.
pub(super) struct Inheritance<'a> {
    pub chapter: &'a Chapter,
    pub change: Change,
    pub slots: Vec<Draft>,
}

pub(super) struct Layout<'a> {
    pub chapter: &'a mut Chapter,
    /// The designer's own puzzles, each with the index of its slot.
    pub own: Vec<(u32, Proven)>,
    /// Where the chapters before it leave its track.
    pub floor: u64,
    /// Whether a level is locked or picked.
    pub is_chosen: &'a dyn Fn(&str) -> bool,
    pub registry: Registry,
    pub token: &'a Arc<CancelToken>,
}

impl Layout<'_> {
    /// It fails if a level that is carried into a changed chapter cannot be proven there.
    pub fn slots(mut self, inheritance: Option<Inheritance>) -> Result<Vec<Draft>, String> {
        let Some(Inheritance { chapter: old, change, mut slots }) = inheritance else {
            return Ok(self.arranged(Vec::new()));
        };
        if old.is_hunt() && self.chapter.is_hunt() {
            // A hunt has sorted it away from the place that the spec gives it.
            let held = HashSet::<_>::from_iter(
                slots.iter().filter_map(|it| Some(&it.level.as_ref()?.0.id)),
            );
            self.own.retain(|(_, (own, _))| !held.contains(&own.id));
        }
        let restated = HashSet::<_>::from_iter(self.own.iter().map(|(_, (own, _))| own.id.clone()));
        slots.iter_mut().for_each(|draft| draft.vacate(|id| restated.contains(id)));
        if change == Change::None {
            return Ok(self.as_they_were(old, slots));
        }
        if change == Change::Resized {
            slots.retain(|draft| draft.level.is_some() || draft.replaces.is_some());
        } else {
            slots.retain(|draft| self.must_stay(draft) && old.family == self.chapter.family);
            slots.iter_mut().for_each(|draft| draft.alternatives.clear());
        }
        if self.chapter.is_hunt() {
            slots.retain(|draft| draft.level.is_some());
        }
        let standards = Standards::of(self.chapter.clone(), self.registry);
        let (registry, token) = (self.registry, self.token);
        slots.par_iter_mut().try_for_each(|draft| carry(draft, &standards, registry, token))?;
        if self.chapter.is_hunt() && slots.len() + self.own.len() >= self.size() {
            self.chapter.requirements.effort = old.requirements.effort;
        }
        Ok(self.arranged(slots))
    }

    fn size(&self) -> usize {
        self.chapter.requirements.levels as usize
    }

    fn must_stay(&self, draft: &Draft) -> bool {
        draft.level.as_ref().is_some_and(|(level, _)| level.own || (self.is_chosen)(&level.id))
    }

    fn as_they_were(&mut self, old: &Chapter, mut slots: Vec<Draft>) -> Vec<Draft> {
        for (index, proven) in self.own.drain(..) {
            slots[index as usize].put(proven, self.chapter);
        }
        let (asked, before) = (&mut self.chapter.requirements, &old.requirements);
        asked.breathers.clone_from(&before.breathers);
        if !old.is_hunt() {
            let windows = (0..).map_while(|index| self.chapter.window(index));
            slots.iter_mut().zip(windows).for_each(|(draft, window)| draft.window = window);
            return slots;
        }
        // A kept hunt is not run again. Its slots are plain ones, each at or a little below its depth.
        let effort = asked.effort.max(before.effort).unwrap_or(0).max(LEAST_REPLACEMENT_EFFORT);
        asked.effort = before.effort;
        slots.sort_by_key(|draft| draft.window.min);
        let mut stood = self.floor;
        for draft in &mut slots {
            let is_gap = draft.level.is_none() && draft.replaces.is_none();
            let depth = if is_gap { stood.max(draft.window.min) } else { draft.window.min };
            draft.window = Range::new(stood.max(depth - depth / 10).min(depth), depth);
            (draft.effort, stood) = (Some(effort), depth);
        }
        slots
    }

    /// Fresh slots, with each carried level in the one that suits its value.
    fn arranged(&mut self, mut carried: Vec<Draft>) -> Vec<Draft> {
        if self.chapter.is_hunt() {
            return self.hunt(carried);
        }
        let open = |index| Draft::open(self.chapter, index);
        let mut slots = Vec::from_iter((0..self.size() as u32).map(open));
        for (index, proven) in self.own.drain(..) {
            let draft = &mut slots[index as usize];
            let window = draft.window;
            draft.put(proven, self.chapter);
            draft.window = window;
        }
        let easy = carried.extract_if(.., |draft| draft.is_breather).collect();
        for (is_breather, carried) in [(false, carried), (true, easy)] {
            let ramp = slots.iter_mut().filter(|draft| draft.is_breather == is_breather);
            self.place(carried, ramp.collect());
        }
        slots
    }

    /// Puts levels on one ramp, in rising order and as near to their old places as their values allow.
    fn place(&self, mut carried: Vec<Draft>, mut ramp: Vec<&mut Draft>) {
        let rung = |draft: &&mut Draft| {
            let value =
                draft.level.as_ref().and_then(|(level, _)| draft.value_of(level, self.chapter));
            let (floor, ceiling) = (value.unwrap_or(0), value.unwrap_or(u64::MAX));
            Rung { ramp: Ramp::Track(""), floor, ceiling, is_hunt: false }
        };
        let rooms = rooms(&Vec::from_iter(ramp.iter().map(rung)));
        let mut free =
            Vec::from_iter(ramp.iter_mut().zip(rooms).filter(|(it, _)| it.level.is_none()));
        carried.sort_by_key(|draft| draft.window.min);
        self.thin(&mut carried, free.len());
        // The last slot that each can take, and leave those after it theirs before any own puzzle.
        let (mut lasts, mut end) = (vec![0; carried.len()], free.len());
        for (rank, draft) in carried.iter().enumerate().rev() {
            let allowed = free.partition_point(|(_, room)| room.min <= draft.window.min);
            end = end.min(allowed).saturating_sub(1).max(rank);
            lasts[rank] = end;
        }
        let mut next = 0;
        for (draft, last) in carried.into_iter().zip(lasts) {
            let (value, fit) = (draft.window.min, |(slot, room): &(&mut &mut Draft, Range)| {
                slot.window.clamped(*room)
            });
            let first_fit = free.partition_point(|slot| fit(slot).max < value);
            let last_fit = free.partition_point(|slot| fit(slot).min <= value).saturating_sub(1);
            let old_place = free.partition_point(|(slot, _)| slot.index < draft.index);
            let at = old_place.min(last_fit).max(first_fit).clamp(next, last);
            let slot = &mut **free[at].0;
            (*slot, next) = (Draft { index: slot.index, window: slot.window, ..draft }, at + 1);
        }
    }

    /// Leaves at most so many, evenly spread, and those that must stay before any other.
    fn thin(&self, drafts: &mut Vec<Draft>, most: usize) {
        let spare = drafts.iter().filter(|draft| !self.must_stay(draft)).count();
        let room = most.saturating_sub(drafts.len() - spare).min(spare);
        let step = |pick: usize| (pick * (spare - 1)).checked_div(room - 1).unwrap_or(spare - 1);
        let (mut chosen, mut seen) = ((0..room).map(step).peekable(), 0..);
        drafts.retain(|draft| {
            self.must_stay(draft) || seen.next().is_some_and(|at| chosen.next_if_eq(&at).is_some())
        });
        drafts.truncate(most);
    }

    /// The levels that a hunt is given in rising depth, then the hunt for the rest.
    fn hunt(&mut self, mut slots: Vec<Draft>) -> Vec<Draft> {
        for (_, proven) in self.own.drain(..) {
            let mut draft = Draft::default();
            draft.put(proven, self.chapter);
            slots.push(draft);
        }
        slots.sort_by_key(|draft| draft.window.min);
        let mut surplus = slots.len().saturating_sub(self.size());
        slots.retain(|draft| {
            let goes = surplus > 0 && !self.must_stay(draft);
            surplus -= usize::from(goes);
            !goes
        });
        slots.truncate(self.size());
        if slots.len() < self.size() {
            slots.iter_mut().for_each(|draft| draft.alternatives.clear());
            let window = Range::new(self.floor, self.chapter.depths().max);
            slots.push(Draft { window, hunts: true, ..Draft::default() });
        }
        slots
    }
}

/// Takes a slot into a chapter with other keys. A level that does not meet them is marked as carried.
fn carry(
    draft: &mut Draft,
    standards: &Standards,
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<(), String> {
    let asked = &standards.main.requirements;
    draft.is_breather &= asked.breathers_among(asked.levels) > 0;
    let holds = |level: &Level| {
        let puzzle = registry.puzzle(&level.puzzle)?;
        let meets = || meets(level, &*puzzle, standards.for_level(level));
        levelmill_memory::run(token, meets).map_err(|stopped| stopped.to_string())
    };
    for proven in std::mem::take(&mut draft.alternatives) {
        if proven.0.breather == draft.is_breather && holds(&proven.0)? {
            draft.alternatives.push(proven);
        }
    }
    let Some((mut level, mut key)) = draft.level.take() else { return Ok(()) };
    level.breather = draft.is_breather;
    let blame = |cause| format!("level {} ({}): {cause}", level.number, level.id);
    if !holds(&level).map_err(blame)? {
        let puzzle = registry.puzzle(&level.puzzle)?;
        let proven = levelmill_memory::run(token, || prove(standards.exempt(), &*puzzle));
        let fresh = proven.map_err(|it| it.to_string()).flatten().map_err(blame)?;
        let Level { name, replaces, own, .. } = level;
        (level, key) = (Level { name, replaces, own, carried: !own, ..fresh.0 }, fresh.1);
    }
    draft.put((level, key), &standards.main);
    Ok(())
}
