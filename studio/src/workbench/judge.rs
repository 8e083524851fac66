//! How a puzzle would do in a slot: its depth, its chapter's checks, its likeness and its fit.

use std::sync::Arc;

use levelmill_campaign::Level;
use levelmill_family::{chapter::Chapter, likeness::Sketch};
use levelmill_kit::{budget::CancelToken, json::Json, limits, range::Range, text::printable};
use levelmill_memory::run;
use levelmill_planner::plan::prove;
use levelmill_registry::{AnyPuzzle, collection};
use levelmill_verify::{Ramp, Rung, Standards, rooms};
use rayon::prelude::*;

use super::{Marks, Slot, Workbench, lock};
use crate::page::depth_text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    /// The designer may overrule it.
    Doubt,
    /// It would break a promise.
    Bad,
}

pub struct Remark {
    pub topic: &'static str,
    pub tone: Tone,
    pub text: String,
}

/// What likeness needs to know of a level.
pub struct Known {
    pub sketch: Sketch,
    pub key: String,
}

type Token<'a> = &'a Arc<CancelToken>;

impl Workbench {
    pub(super) fn standards(&self, slot: &Slot) -> Result<&Standards, String> {
        let unsound = || "the chapter does not say what it requires; `verify` tells more".into();
        self.standards[slot.chapter].as_ref().ok_or_else(unsound)
    }

    /// The one puzzle of a text, in any form that `solve` reads.
    pub(crate) fn read(&self, slot: &Slot, text: &str) -> Result<Arc<dyn AnyPuzzle>, String> {
        let (family, mut readings) = (self.registry.get(&self.chapter(slot).family)?, Vec::new());
        collection::read_each(text.as_bytes(), Some(family), self.registry, |reading| {
            readings.extend((readings.len() < 2).then_some(reading));
        })?;
        match (readings.pop(), readings.pop()) {
            (Some(only), None) => only.puzzle.map_err(|cause| match only.line {
                line if line == 0 || cause.starts_with("line ") => cause,
                line => format!("line {line}: {cause}"),
            }),
            _ => Err("this is more than one puzzle; look for a blank line within it".into()),
        }
    }

    /// Proves a puzzle as the designer's own in a slot. The level can then be played and chosen.
    pub(crate) fn try_out(
        &self,
        slot: &Slot,
        puzzle: &dyn AnyPuzzle,
        token: Token,
    ) -> Result<Level, String> {
        let standards = self.standards(slot)?;
        let (level, _) =
            run(token, || prove(standards.exempt(), puzzle)).map_err(|it| it.to_string())??;
        let (own, breather) = (!standards.main.requirements.authored, self.is_breather(slot));
        let level = Level { number: slot.number as u32, own, breather, ..level };
        self.remember(slot, &level);
        Ok(level)
    }

    pub(crate) fn judge(
        &self,
        slot: &Slot,
        level: &Level,
        token: Token,
    ) -> Result<Vec<Remark>, String> {
        let (puzzle, marks) = (self.registry.puzzle(&level.puzzle)?, self.marks());
        let depth = depth_text(puzzle.about(), level);
        let depth = match (level.depth, level.proven) {
            (0, _) => (Tone::Bad, "it is solved from the start".into()),
            (_, true) => (Tone::Good, format!("{depth}, the fewest")),
            (_, false) => (Tone::Doubt, format!("{depth}; a shorter way may exist")),
        };
        let all = [
            ("Depth", depth),
            ("Checks", self.checks(slot, &*puzzle, token)?),
            ("Likeness", self.likeness(slot, level, &marks, token)?),
            ("Ramp", self.fit(slot, level, &marks)?),
        ];
        Ok(all.map(|(topic, (tone, text))| Remark { topic, tone, text: printable(&text) }).into())
    }

    fn checks(
        &self,
        slot: &Slot,
        puzzle: &dyn AnyPuzzle,
        token: Token,
    ) -> Result<(Tone, String), String> {
        let chapter = self.standards(slot)?.generated(self.is_breather(slot));
        if chapter.requirements.authored {
            return Ok((Tone::Good, "none applies in a chapter of your own puzzles".into()));
        }
        let failure = match run(token, || puzzle.appraise(chapter)).map_err(|it| it.to_string())? {
            Ok(candidate) => chapter.breach(&candidate),
            Err(failure) => Some(format!("{}: {}", failure.name, failure.detail)),
        };
        Ok(match failure {
            None => (Tone::Good, "it passes every check of its chapter".into()),
            Some(failure) => (Tone::Doubt, format!("{failure}. Your own level may do that")),
        })
    }

    pub(super) fn known(
        &self,
        id: &str,
        puzzle: &Json,
        token: Token,
    ) -> Result<Arc<Known>, String> {
        if let Some(known) = lock(&self.known).get(id) {
            return Ok(known.clone());
        }
        let puzzle =
            self.registry.puzzle(puzzle).map_err(|cause| format!("level {id}: {cause}"))?;
        let key =
            run(token, || puzzle.key(puzzle.about().solve_states)).map_err(|it| it.to_string())?;
        let known = Arc::new(Known { sketch: puzzle.sketch(), key });
        lock(&self.known).insert(id.into(), known.clone());
        Ok(known)
    }

    fn likeness(
        &self,
        slot: &Slot,
        level: &Level,
        marks: &Marks,
        token: Token,
    ) -> Result<(Tone, String), String> {
        let own = self.known(&level.id, &level.puzzle, token)?;
        let is_rival = |other: &&Slot| {
            other.position != slot.position
                && self.chapter(other).family == self.chapter(slot).family
        };
        let (mut rivals, mut rejected) = (Vec::new(), Vec::new());
        for other in self.slots.iter().filter(is_rival) {
            let mark = marks.of(other);
            if mark.rejected {
                let both = self.original(other).into_iter().chain(self.current(other, mark));
                rejected.extend(both.map(|level| (&level.id, &level.puzzle)));
            } else {
                rivals.extend(self.current(other, mark).map(|level| (other, level)));
            }
        }
        let earlier = self.campaign.rejected.iter();
        rejected.extend(earlier.filter_map(|it| Some((&it.id, it.puzzle.as_ref()?))));
        for (id, puzzle) in rejected {
            if self.known(id, puzzle, token)?.key == own.key {
                return Ok((Tone::Bad, format!("it is a duplicate of {id}, which is rejected")));
            }
        }
        let compare = |&(other, level): &(&Slot, &Level)| {
            let theirs = self.known(&level.id, &level.puzzle, token)?;
            let later = if other.position > slot.position { other } else { slot };
            let most = self.standards(later)?.main.requirements.max_similarity.0;
            let likeness = own.sketch.likeness(&theirs.sketch);
            Ok((theirs.key == own.key, likeness > most, likeness, most, other.number))
        };
        let compared = rivals.par_iter().map(compare).collect::<Result<Vec<_>, String>>()?;
        Ok(match compared.into_iter().max() {
            Some((true, .., number)) => (Tone::Bad, format!("it is a duplicate of level {number}")),
            None | Some((_, _, 0, ..)) => (Tone::Good, "it is like no other level".into()),
            Some((_, is_over, likeness, most, number)) => {
                let [likeness, most] = [likeness, most].map(|share| f64::from(share) / 1000.0);
                let text =
                    format!("nearest to level {number}, at {likeness} of the {most} allowed");
                (if is_over { Tone::Bad } else { Tone::Good }, text)
            }
        })
    }

    /// What the slot's neighbours allow, as they are marked.
    pub(super) fn room(&self, slot: &Slot, marks: &Marks) -> Result<Range, String> {
        let rung = |slot: &Slot| {
            let (chapter, mark) = (&self.standards(slot)?.main, marks.of(slot));
            let (asked, is_breather) = (&chapter.requirements, self.is_breather(slot));
            let level = self.current(slot, mark).filter(|_| !mark.rejected);
            let value = level.and_then(|level| level.value(level.ordered_by(&asked.order_by)));
            // An open slot can be filled from anywhere in its chapter's range.
            let open = chapter.ramp_of(is_breather).unwrap_or(Range::new(0, u64::MAX));
            let Range { min: floor, max: ceiling } = value.map_or(open, Range::exactly);
            let ramp = Ramp::of(asked, slot.chapter, is_breather);
            Ok(Rung { ramp, floor, ceiling, is_hunt: chapter.is_hunt() })
        };
        let mut room =
            rooms(&self.slots.iter().map(rung).collect::<Result<Vec<_>, String>>()?)[slot.position];
        let asked = &self.standards(slot)?.main.requirements;
        // The range of a chapter of own puzzles follows from them, and may not reach into another's.
        if asked.authored {
            let ramps = |chapters: &[Option<Standards>]| {
                let all = chapters.iter().flatten().map(|standards| &standards.main);
                Vec::from_iter(
                    all.filter(|it| it.requirements.track == asked.track).filter_map(Chapter::ramp),
                )
            };
            room.min = ramps(&self.standards[..slot.chapter])
                .iter()
                .map(|it| it.max)
                .fold(room.min, u64::max);
            room.max = ramps(&self.standards[slot.chapter + 1..])
                .iter()
                .map(|it| it.min)
                .fold(room.max, u64::min);
        }
        Ok(room)
    }

    fn fit(&self, slot: &Slot, level: &Level, marks: &Marks) -> Result<(Tone, String), String> {
        let (chapter, room) = (&self.standards(slot)?.main, self.room(slot, marks)?);
        let metric = level.ordered_by(&chapter.requirements.order_by);
        let Some(value) = level.value(metric) else {
            return Ok((Tone::Bad, format!("its {metric}, which orders the track, is not known")));
        };
        let allowed = match room {
            Range { min: 0, max: limits::COUNT.. } => format!("any {metric}"),
            Range { min, max: limits::COUNT.. } => format!("{metric} {min} or more"),
            Range { min: 0, max } => format!("{metric} up to {max}"),
            _ => format!("{metric} {room}"),
        };
        Ok(match (room.contains(value), chapter.is_hunt()) {
            (false, _) => (
                Tone::Bad,
                format!("at {value} the ramp would drop; its neighbours allow {allowed}"),
            ),
            (true, false) => (Tone::Good, format!("it fits; its neighbours allow {allowed}")),
            (true, true) => (Tone::Good, "it fits; a hunt's levels are put in rising depth".into()),
        })
    }
}
