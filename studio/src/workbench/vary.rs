//! "More like this": short climbs that begin a few steps from a puzzle.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use levelmill_campaign::Level;
use levelmill_family::search::{Goal, WorkRequest};
use levelmill_kit::{budget::CancelToken, digest::Digest, range::Range, watch::catch_panic};
use levelmill_registry::AnyPuzzle;
use rayon::prelude::*;

use super::{Slot, Tone, Workbench};

const SHOWN: usize = 6;
const BATCHES: u64 = 5;
const UNITS_A_BATCH: u64 = 8;
/// In thousandths. The search ends early with enough that are so alike.
const ALIKE: u32 = 500;
const BUDGETS: Range = Range::new(100, 1_000);

impl Workbench {
    /// Levels that could take the slot, each with its likeness to the puzzle, the most alike first.
    /// Another `round` gives others.
    pub(crate) fn more_like(
        &self,
        slot: &Slot,
        puzzle: &dyn AnyPuzzle,
        round: u64,
        token: &Arc<CancelToken>,
    ) -> Result<Vec<(u32, Level)>, String> {
        let chapter = Arc::new(self.standards(slot)?.generated(self.is_breather(slot)).clone());
        if chapter.requirements.authored {
            return Err("a chapter of your own puzzles has no keys for a climb to follow".into());
        }
        let (family, marks) = (self.registry.get(&chapter.family)?, self.marks());
        let (source, room) = (self.try_out(slot, puzzle, token).ok(), self.room(slot, &marks)?);
        let value = source.and_then(|level| level.value(&chapter.requirements.order_by));
        let window = match (self.standards(slot)?.main.window(slot.index), chapter.ramp(), value) {
            (Some(marks), Some(ramp), Some(value)) if ramp.contains(value) => {
                Range::new(marks.min.min(value), marks.max.max(value))
            }
            (Some(marks), ..) => marks,
            (.., value) => {
                Range::new(value.map_or(1, |it| it - it / 10).max(1), chapter.depths().max)
            }
        };
        let goal = Goal { window: window.clamped(room), hunt: false };
        let budget = (2 * family.typical_effort(&chapter, goal)).clamp(BUDGETS.min, BUDGETS.max);
        let (id, sketch) = (puzzle.id(), puzzle.sketch());
        let climb = |unit: u64| {
            let seed =
                Digest::of(&[id.as_bytes(), &round.to_le_bytes(), &unit.to_le_bytes()]).number();
            // Polishing would lead far away.
            let (chapter, parent, concessions) = (chapter.clone(), Some(puzzle.json()), 2);
            let request = WorkRequest {
                chapter,
                goal,
                seed,
                budget,
                wanted: 1,
                surplus: 0,
                concessions,
                parent,
            };
            let vary = || catch_panic(|| family.vary(&request, 1 + unit as u32 % 4, token));
            let outcome = levelmill_memory::run(token, vary).ok()?.ok()?.ok()?;
            let found = family.puzzle(&outcome.candidates.first()?.puzzle).ok()?;
            let level = self.try_out(slot, &*found, token).ok()?;
            let remarks = self.judge(slot, &level, token).ok()?;
            let fits = remarks.iter().all(|remark| remark.tone != Tone::Bad);
            let known = self.known(&level.id, &level.puzzle, token).ok().filter(|_| fits)?;
            Some((known.key.clone(), (sketch.likeness(&known.sketch), level)))
        };
        let (own, mut found) = (self.known(&id, &puzzle.json(), token)?, BTreeMap::new());
        for batch in 0..BATCHES {
            let units = batch * UNITS_A_BATCH..(batch + 1) * UNITS_A_BATCH;
            found.extend(units.into_par_iter().filter_map(climb).collect::<Vec<_>>());
            found.remove(&own.key);
            if found.values().filter(|(likeness, _)| *likeness >= ALIKE).count() >= SHOWN {
                break;
            }
        }
        let mut found = Vec::from_iter(found.into_values());
        found.sort_by_key(|&(likeness, _)| Reverse(likeness));
        found.truncate(SHOWN);
        Ok(found)
    }
}
