//! The next edition in the making: a campaign's slots, and what the designer has done to each.

mod judge;
mod marks;
mod save;
mod spec_text;
mod vary;

use std::{
    collections::{HashMap, VecDeque},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use levelmill_campaign::{Alternatives, Campaign, CampaignChapter, Level};
use levelmill_kit::{budget::CancelToken, limits, text::printable};
use levelmill_registry::Registry;
use levelmill_verify::Standards;
use serde::Deserialize;

use self::{
    judge::Known,
    marks::{GAP, MarksFile},
};
pub(crate) use self::{
    judge::{Remark, Tone},
    marks::{Mark, Marks},
    save::Saved,
};
use crate::outline::outline;

/// How many edits and variants can be played and chosen at a time.
const TRIALS: usize = 256;
pub(crate) const NOTE_CHARS: usize = 2_000;

/// How files are read within their limit, and written whole or not at all.
#[derive(Clone, Copy)]
pub struct Disk {
    pub read: fn(&Path) -> Result<Vec<u8>, String>,
    pub write: fn(&Path, &[u8]) -> Result<(), String>,
}

pub struct Workbench {
    pub(crate) campaign: Campaign,
    pub(crate) registry: Registry,
    pub(crate) slots: Vec<Slot>,
    /// By the id of a level or an alternative, or the key of a gap.
    slot_of: HashMap<String, usize>,
    /// For each chapter whose requirements are sound.
    standards: Vec<Option<Standards>>,
    file: PathBuf,
    /// What the marks and the later editions are named after: the campaign's folder, or its file.
    base: PathBuf,
    program: String,
    disk: Disk,
    marks: Mutex<MarksFile>,
    /// Each with its slot, the latest last.
    trials: Mutex<VecDeque<(usize, Level)>>,
    known: Mutex<HashMap<String, Arc<Known>>>,
}

pub(crate) struct Slot {
    /// Among all slots.
    pub position: usize,
    pub number: u64,
    pub chapter: usize,
    /// Its place in the chapter, from 0.
    pub index: u32,
    /// What marks are stored under: the level's id, so that none passes to another level.
    pub key: String,
    /// A position among the chapter's levels.
    level: Option<usize>,
    pub alternatives: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Reject(bool),
    Lock(bool),
    Note(String),
    /// The id of the level to have in the slot.
    Choose(String),
}

impl Workbench {
    /// `file` holds the campaign, and `program` is what the designer calls this one.
    pub fn open(
        campaign: Campaign,
        alternatives: Alternatives,
        file: &Path,
        program: &str,
        disk: Disk,
        registry: Registry,
    ) -> Result<Self, String> {
        let file = file.canonicalize().unwrap_or_else(|_| file.into());
        let folder = file.parent().filter(|_| file.ends_with(Campaign::FILE));
        let base = folder.map_or_else(|| file.with_extension(""), Path::to_owned);
        let slots = slots(&campaign, alternatives);
        let mut slot_of = HashMap::new();
        for slot in &slots {
            let ids = slot.alternatives.iter().map(|level| &level.id).chain([&slot.key]);
            slot_of.extend(ids.map(|id| (id.clone(), slot.position)));
        }
        let standards = campaign.chapters.iter().map(|written| {
            let mut chapter = written.chapter()?;
            registry.resolve(&mut chapter).ok().map(|()| Standards::of(chapter, registry))
        });
        Ok(Self {
            standards: standards.collect(),
            marks: Mutex::new(MarksFile::open(&base, disk)?),
            campaign,
            registry,
            slots,
            slot_of,
            file,
            base,
            program: program.into(),
            disk,
            trials: Mutex::default(),
            known: Mutex::default(),
        })
    }

    /// By a level's id, or by its number.
    pub(crate) fn slot(&self, name: &str) -> Result<&Slot, String> {
        let by_id = self.slot_of.get(name).map(|&position| &self.slots[position]);
        let by_number = || {
            let number: u64 = name.parse().ok()?;
            self.slots.iter().find(|slot| slot.number == number)
        };
        by_id.or_else(by_number).ok_or_else(|| format!("there is no level `{}`", printable(name)))
    }

    pub(crate) fn chapter(&self, slot: &Slot) -> &CampaignChapter {
        &self.campaign.chapters[slot.chapter]
    }

    /// The level that the campaign has there.
    pub(crate) fn original(&self, slot: &Slot) -> Option<&Level> {
        slot.level.map(|at| &self.chapter(slot).levels[at])
    }

    /// Every level that a slot can have: its own, its alternatives, and the designer's edit.
    pub(crate) fn options<'a>(
        &'a self,
        slot: &'a Slot,
        mark: &'a Mark,
    ) -> impl Iterator<Item = &'a Level> {
        self.original(slot).into_iter().chain(&slot.alternatives).chain(&mark.edit)
    }

    /// The one that is chosen, even if it is rejected.
    pub(crate) fn current<'a>(&'a self, slot: &'a Slot, mark: &'a Mark) -> Option<&'a Level> {
        let chosen = |id: &String| self.options(slot, mark).find(|level| level.id == *id);
        mark.chosen.as_ref().and_then(chosen).or(self.original(slot))
    }

    pub(crate) fn is_locked(&self, slot: &Slot, mark: &Mark) -> bool {
        !mark.rejected && mark.locked.unwrap_or(self.original(slot).is_some_and(|it| it.locked))
    }

    pub(crate) fn is_breather(&self, slot: &Slot) -> bool {
        self.chapter(slot).requirements.as_ref().is_some_and(|asked| asked.is_breather(slot.index))
    }

    /// Any level that the workbench knows by this id.
    pub(crate) fn level(&self, id: &str) -> Option<(&Slot, Level)> {
        let marks = self.marks();
        let among = |slot: &Slot| {
            let found = self.options(slot, marks.of(slot)).find(|level| level.id == id);
            found.map(|level| (slot.position, level.clone()))
        };
        let listed = self.slot_of.get(id).and_then(|&position| among(&self.slots[position]));
        let edited = || among(self.slot(marks.key_of_edit(id)?.trim_start_matches(GAP)).ok()?);
        let tried = || lock(&self.trials).iter().rev().find(|(_, level)| level.id == id).cloned();
        listed
            .or_else(edited)
            .or_else(tried)
            .map(|(position, level)| (&self.slots[position], level))
    }

    fn remember(&self, slot: &Slot, level: &Level) {
        let mut trials = lock(&self.trials);
        if trials.len() == TRIALS {
            trials.pop_front();
        }
        trials.push_back((slot.position, level.clone()));
    }

    pub(crate) fn marks(&self) -> Arc<Marks> {
        lock(&self.marks).marks.clone()
    }

    /// Why the marks are in memory alone.
    pub(crate) fn problem(&self) -> Option<String> {
        lock(&self.marks).problem.clone()
    }

    pub(crate) fn change(
        &self,
        slots: &[&Slot],
        change: &Change,
        token: &Arc<CancelToken>,
    ) -> Result<(), String> {
        let mut edit = None;
        match (change, slots) {
            (Change::Choose(id), [slot]) => edit = self.admit(slot, id, token)?,
            (Change::Choose(_), _) => return Err("a level takes one slot".into()),
            (Change::Note(note), _) if note.chars().count() > NOTE_CHARS => {
                return Err(format!("a note has at most {NOTE_CHARS} characters"));
            }
            _ => {}
        }
        lock(&self.marks).update(|marks| {
            for slot in slots {
                let mut mark = marks.of(slot).clone();
                match change {
                    Change::Reject(is) => mark.rejected = *is,
                    Change::Lock(is) => {
                        (mark.locked, mark.rejected) = (Some(*is), mark.rejected && !is)
                    }
                    Change::Note(note) => mark.note.clone_from(note),
                    Change::Choose(id) => {
                        mark.chosen = Some(id.clone()).filter(|id| *id != slot.key);
                        (mark.edit, mark.rejected) = (edit.take().or(mark.edit), false);
                    }
                }
                marks.set(slot, mark);
            }
        })
    }

    /// Checks that a level can take a slot, and returns it if it is new there.
    fn admit(
        &self,
        slot: &Slot,
        id: &str,
        token: &Arc<CancelToken>,
    ) -> Result<Option<Level>, String> {
        // Going back is always allowed, or two edits could hold each other in place.
        if id == slot.key {
            return Ok(None);
        }
        let marks = self.marks();
        let option = self.options(slot, marks.of(slot)).find(|level| level.id == id);
        let is_tried = |(at, level): &&(usize, Level)| *at == slot.position && level.id == id;
        let trial = || lock(&self.trials).iter().find(is_tried).map(|(_, level)| level.clone());
        let level =
            option.cloned().or_else(trial).ok_or("check that level again, and then choose it")?;
        let remarks = self.judge(slot, &level, token)?;
        match remarks.into_iter().find(|remark| remark.tone == Tone::Bad) {
            Some(remark) => Err(remark.text),
            None => Ok(option.is_none().then_some(level)),
        }
    }
}

fn slots(campaign: &Campaign, alternatives: Alternatives) -> Vec<Slot> {
    let mut others: HashMap<u64, Vec<Level>> = HashMap::new();
    for level in alternatives.chapters.into_iter().flat_map(|chapter| chapter.levels) {
        others.entry(level.number.into()).or_default().push(level);
    }
    // The file is not trusted, and may ask for any number of levels.
    let (mut slots, mut gaps) = (Vec::new(), 0..limits::LEVELS);
    for (chapter, section) in outline(campaign).into_iter().enumerate() {
        let (first, mut levels) = (slots.len(), 0..);
        for entry in section.entries {
            let numbers = entry.number()..entry.number() + entry.slots();
            for number in numbers.take_while(|_| entry.level().is_some() || gaps.next().is_some()) {
                slots.push(Slot {
                    position: slots.len(),
                    number,
                    chapter,
                    index: (slots.len() - first) as u32,
                    key: entry.level().map_or_else(|| format!("{GAP}{number}"), |it| it.id.clone()),
                    level: entry.level().and_then(|_| levels.next()),
                    alternatives: others.remove(&number).unwrap_or_default(),
                });
            }
        }
    }
    slots
}

/// What a panic in a game's code left behind is still whole.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
