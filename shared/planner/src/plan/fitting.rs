//! From the chapters' slots to a plan: the ramps are checked, and open slots fitted between the rest.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use levelmill_campaign::Level;
use levelmill_family::{
    chapter::{Chapter, Defect},
    likeness::LikenessIndex,
    search::{DEPTH, Goal},
};
use levelmill_kit::range::Range;
use levelmill_registry::Registry;
use levelmill_verify::{Ramp, Rung, rooms};

use super::{Blame, Placed, Plan, Proven, Slot, layout::Draft};

/// A draft, and where it stands in the campaign.
pub(super) struct Numbered {
    chapter: usize,
    index: u32,
    number: u32,
    draft: Draft,
}

pub(super) fn numbered(chapters: &[Chapter], drafts: Vec<Vec<Draft>>) -> Vec<Numbered> {
    let (mut all, mut first) = (Vec::new(), 1);
    for (chapter, drafts) in drafts.into_iter().enumerate() {
        let number = |(draft, index)| Numbered { chapter, index, number: first + index, draft };
        all.extend(drafts.into_iter().zip(0..).map(number));
        first += chapters[chapter].requirements.levels;
    }
    all
}

impl Numbered {
    fn value(&self, chapters: &[Chapter]) -> Option<u64> {
        self.draft.value_of(&self.draft.level.as_ref()?.0, &chapters[self.chapter])
    }

    fn ramp<'a>(&self, chapters: &'a [Chapter]) -> Ramp<'a> {
        Ramp::of(&chapters[self.chapter].requirements, self.chapter, self.draft.is_breather)
    }

    /// `open` is what it holds its neighbours to while it has no level.
    fn rung<'a>(&self, chapters: &'a [Chapter], open: [u64; 2]) -> Rung<'a> {
        let [floor, ceiling] = self.value(chapters).map_or(open, |value| [value; 2]);
        Rung {
            ramp: self.ramp(chapters),
            floor,
            ceiling,
            is_hunt: chapters[self.chapter].is_hunt(),
        }
    }

    fn metric<'a>(&self, chapters: &'a [Chapter]) -> &'a str {
        if self.draft.is_breather { DEPTH } else { &chapters[self.chapter].requirements.order_by }
    }

    fn named(&self) -> String {
        let id = self.draft.level.as_ref().map(|(level, _)| format!(" ({})", level.id));
        format!("level {}{}", self.number, id.unwrap_or_default())
    }

    fn blame(&self, cause: String) -> Blame {
        let is_own = self.draft.level.as_ref().is_some_and(|(level, _)| level.own);
        let fix = "put it in another slot, change the ranges, or reject or unlock it";
        (Some(self.chapter), Defect::new(if is_own { "own" } else { DEPTH }, cause, fix))
    }
}

/// Narrows the open slots' windows to what the given levels leave, and notes which chapters no
/// longer keep to their marks.
pub(super) fn fit(slots: &mut [Numbered], chapters: &mut [Chapter]) -> Result<(), Blame> {
    check_ramps(slots, chapters)?;
    let rungs = Vec::from_iter(slots.iter().map(|slot| slot.rung(chapters, [0, u64::MAX])));
    for (at, room) in rooms(&rungs).into_iter().enumerate() {
        let (slot, chapter) = (&slots[at], slots[at].chapter);
        let (marks, window) = (slot.draft.window, slot.draft.window.clamped(room));
        let is_marked = match &slot.draft.level {
            Some((level, _)) => {
                level.is_exempt() || slot.value(chapters).is_some_and(|it| marks.contains(it))
            }
            None => marks.contains(window.min) && marks.contains(window.max),
        };
        if let Some(range) = chapters[chapter].ramp_of(slot.draft.is_breather) {
            if slot.draft.level.is_none() && (window.min < range.min || window.max > range.max) {
                return Err(no_room(slots, at, range, chapters));
            }
            chapters[chapter].requirements.arranged |= !is_marked;
        }
        slots[at].draft.window = if slot.draft.level.is_none() { window } else { marks };
    }
    Ok(())
}

fn check_ramps(slots: &[Numbered], chapters: &[Chapter]) -> Result<(), Blame> {
    let mut last: HashMap<Ramp, (&Numbered, u64)> = HashMap::new();
    for slot in slots {
        let Some((level, _)) = &slot.draft.level else { continue };
        let metric = slot.metric(chapters);
        let Some(value) = slot.value(chapters) else {
            return Err(slot.blame(format!("the {metric} of {} is not known", slot.named())));
        };
        if let Some((before, stood)) = last.insert(slot.ramp(chapters), (slot, value))
            && value < stood
        {
            let (earlier, later) = (before.named(), slot.named());
            let cause =
                format!("the ramp drops from {metric} {stood} at {earlier} to {value} at {later}");
            let blames_earlier = before.draft.level.as_ref().is_some_and(|it| it.0.is_exempt());
            return Err(
                if blames_earlier && !level.is_exempt() { before } else { slot }.blame(cause)
            );
        }
    }
    Ok(())
}

fn no_room(slots: &[Numbered], at: usize, range: Range, chapters: &[Chapter]) -> Blame {
    let open = &slots[at];
    let in_the_way = |(other, slot): &(usize, &Numbered)| {
        let bars = |value| if *other < at { value > range.max } else { value < range.min };
        slot.ramp(chapters) == open.ramp(chapters) && slot.value(chapters).is_some_and(bars)
    };
    let culprit = slots.iter().enumerate().find(in_the_way).map_or(open, |(_, slot)| slot);
    let (metric, value) = (open.metric(chapters), culprit.value(chapters).unwrap_or(0));
    culprit.blame(format!(
        "{} has {metric} {value}, which leaves no room on the ramp for level {}, of {range}",
        culprit.named(),
        open.number
    ))
}

impl Plan {
    /// Lists the given levels, and the slots that have none.
    pub(super) fn fill(&mut self, slots: &[Numbered], locks: &BTreeSet<String>) {
        for slot in slots {
            match &slot.draft.level {
                Some(proven) => {
                    let mut placed = slot.placed(proven.clone());
                    placed.level.locked = locks.contains(&placed.level.id);
                    self.given.push(placed);
                }
                None => self.slots.push(slot.open(slot.draft.window, 0)),
            }
        }
    }

    /// Keeps the alternatives that can still take their slots, and lists slots for those that lack.
    /// `index` has the given levels.
    pub(super) fn add_alternatives(
        &mut self,
        mut slots: Vec<Numbered>,
        mut index: LikenessIndex,
        registry: Registry,
    ) {
        let chapters = Vec::from_iter(self.chapters.iter().map(|chapter| Chapter::clone(chapter)));
        let rung =
            |slot: &Numbered| slot.rung(&chapters, [slot.draft.window.max, slot.draft.window.min]);
        let rooms = rooms(&Vec::from_iter(slots.iter().map(rung)));
        for (slot, room) in slots.iter_mut().zip(rooms) {
            let chapter = &chapters[slot.chapter];
            let (wanted, standing) =
                (chapter.requirements.alternatives, chapter.standing(slot.number));
            let mut has = 0;
            for (level, key) in std::mem::take(&mut slot.draft.alternatives) {
                let value = slot.draft.value_of(&level, chapter);
                let fits = has < wanted && value.is_some_and(|value| room.contains(value));
                let Ok(puzzle) = registry.puzzle(&level.puzzle) else { continue };
                let sketch = Arc::new(puzzle.sketch());
                if fits
                    && index.duplicate(&key).is_none()
                    && index.lookalike(&sketch, standing).is_none()
                {
                    index.insert(sketch, &key, standing);
                    let level = Level { replaces: None, locked: false, ..level };
                    self.alternatives.push(slot.placed((level, key)));
                    has += 1;
                }
            }
            let window = slot.draft.window.clamped(room);
            // A hunt's come from the hunt itself.
            let range = chapter.ramp_of(slot.draft.is_breather);
            if range.is_some_and(|range| range.contains(window.min) && range.contains(window.max)) {
                self.slots.extend((has + 1..=wanted).map(|rank| slot.open(window, rank)));
            }
        }
    }
}

impl Numbered {
    fn placed(&self, (level, key): Proven) -> Placed {
        let level = Level { number: self.number, breather: self.draft.is_breather, ..level };
        Placed { chapter: self.chapter as u32, key, level, is_alternative: false }
    }

    fn open(&self, window: Range, alternative: u32) -> Slot {
        Slot {
            chapter: self.chapter as u32,
            index: self.index,
            number: self.number,
            goal: Goal { window, hunt: self.draft.hunts },
            replaces: self.draft.replaces.clone().filter(|_| alternative == 0),
            effort: self.draft.effort,
            salt: self.draft.salt,
            is_breather: self.draft.is_breather,
            alternative,
        }
    }
}
