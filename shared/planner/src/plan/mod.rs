//! A plan: a spec with its files read, as the levels that are given and the slots to fill.
//!
//! It is all that a job needs, and it is what the store keeps.

mod authored;
mod edition;

use std::{collections::BTreeMap, sync::Arc};

use levelmill_campaign::{Campaign, CampaignChapter, FORMAT, Level, Rejected};
use levelmill_family::{
    chapter::{Chapter, Defect},
    search::{Candidate, Goal},
};
use levelmill_kit::{
    budget::CancelToken,
    digest::Digest,
    json::{Json, to_text},
    range::Range,
};
use levelmill_memory::Stopped;
use levelmill_registry::{AnyFamily, Registry};
use levelmill_spec::{Spec, SpecError, ramp_defects};
use serde::{Deserialize, Serialize};

pub use self::authored::campaign_of;
use crate::schedule::Schedule;

/// The contents of the files that a spec names, by the path that it writes.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub seed: u64,
    /// A hash of what was asked for, efforts and sampling aside.
    pub spec: String,
    pub chapters: Vec<Arc<Chapter>>,
    /// A hash of the rules of each designer's game among them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: BTreeMap<String, String>,
    /// Kept and authored levels.
    pub given: Vec<Placed>,
    pub avoided: Vec<Avoided>,
    pub rejected: Vec<Rejected>,
    /// In the order that they settle. Hunts come last, each as one slot.
    pub slots: Vec<Slot>,
}

/// A level in its chapter, with its canonical key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    pub chapter: u32,
    pub key: String,
    pub level: Level,
}

/// A puzzle that no new level may be like.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Avoided {
    pub key: String,
    pub puzzle: Json,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Slot {
    pub chapter: u32,
    /// Its place in the chapter, from 0.
    pub index: u32,
    pub number: u32,
    pub goal: Goal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// Overrides the chapter's effort, which in a kept hunt only records what the hunt spent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<u64>,
}

/// What to do about a given level that was not proven. One that had no room is not at fault.
fn remedy<'a>(cause: &str, usual: &'a str) -> &'a str {
    let had_no_room = cause.ends_with(&Stopped::NoRoom.to_string());
    if had_no_room { "give it more memory, or lower the chapter's `max_states`" } else { usual }
}

impl Plan {
    /// Proves the kept and the authored levels, so it can take a while.
    pub fn build(spec: &Spec, files: &Files, registry: Registry) -> Result<Self, SpecError> {
        Self::build_until(spec, files, registry, &Arc::default())
    }

    /// The same, but it fails once the token is cancelled.
    pub fn build_until(
        spec: &Spec,
        files: &Files,
        registry: Registry,
        token: &Arc<CancelToken>,
    ) -> Result<Self, SpecError> {
        let mut plan = Self::empty(&spec.name, spec.seed);
        plan.rejected =
            spec.reject.iter().map(|id| Rejected { id: id.clone(), puzzle: None }).collect();
        let file = |key: &str, path: &str| {
            files.get(path).ok_or_else(|| {
                Defect::new(key, format!("`{path}` was not sent"), "submit it again")
            })
        };
        let at_top = |defect| spec.places.error(None, defect);
        let mut chapters = spec.chapters.clone();
        let mut first = 1;
        for (position, (chapter, path)) in chapters.iter_mut().zip(&spec.authored).enumerate() {
            if let Some(path) = path {
                let stated = spec.places.has(position, "levels");
                let levels = file("puzzles", path)
                    .and_then(|bytes| {
                        authored::place(chapter, path, bytes, first - 1, stated, registry, token)
                    })
                    .map_err(|defect| spec.places.error(Some(position), defect))?;
                plan.give(position, first, levels);
            }
            first = chapter.requirements.levels.saturating_add(first);
        }
        let defects = ramp_defects(&chapters);
        if !defects.is_empty() {
            return Err(spec
                .places
                .errors(defects.into_iter().map(|(at, defect)| (Some(at), defect))));
        }
        plan.chapters = chapters.into_iter().map(Arc::new).collect();
        plan.lay_out_slots();
        if let Some(path) = &spec.keep {
            let kept = file("keep", path).map_err(at_top)?;
            edition::keep(&mut plan, path, kept, registry, token)
                .map_err(|(at, defect)| spec.places.error(at, defect))?;
        }
        plan.slots.sort_by_key(|slot| (slot.goal.hunt, slot.number));
        for path in &spec.avoid {
            let avoided = file("avoid", path)
                .and_then(|bytes| edition::avoided(path, bytes, registry, token));
            plan.avoided.extend(avoided.map_err(at_top)?);
        }
        authored::check_given(&plan, registry)
            .map_err(|(at, defect)| spec.places.error(Some(at), defect))?;
        plan.seal(registry);
        // Better now than when the search is over.
        plan.campaign([], registry).check_bounds().map_err(|cause| {
            let cause = format!("its campaign file would be too large: {cause}");
            at_top(Defect::new("", cause, "make that part smaller, or split the campaign"))
        })?;
        Ok(plan)
    }

    fn empty(name: &str, seed: u64) -> Self {
        Self { name: name.into(), seed, ..Self::default() }
    }

    fn give(&mut self, chapter: usize, first: u32, levels: Vec<(Level, String)>) {
        for (offset, (level, key)) in levels.into_iter().enumerate() {
            let level = Level { number: first.saturating_add(offset as u32), ..level };
            self.given.push(Placed { chapter: chapter as u32, key, level });
        }
    }

    fn lay_out_slots(&mut self) {
        let mut first = 1;
        let mut stood: BTreeMap<&str, u64> = BTreeMap::new();
        for (chapter, position) in self.chapters.iter().zip(0..) {
            let asked = &chapter.requirements;
            let slot = |index, window, hunt| Slot {
                chapter: position,
                index,
                number: first + index,
                goal: Goal { window, hunt },
                replaces: None,
                effort: None,
            };
            if chapter.is_hunt() {
                let floor = stood.get(asked.track.as_str()).map_or(1, |&stood| stood.max(1));
                self.slots.push(slot(0, Range::new(floor, chapter.depths().max), true));
            } else if !asked.authored {
                let slots = (0..asked.levels)
                    .filter_map(|index| Some(slot(index, chapter.window(index)?, false)));
                self.slots.extend(slots);
            }
            stood.extend(chapter.ramp().map(|ramp| (asked.track.as_str(), ramp.max)));
            first += asked.levels;
        }
    }

    /// Notes the rules, and hashes all that was asked for.
    fn seal(&mut self, registry: Registry) {
        self.rules = self.rules_in(registry);
        self.spec = self.spec_hash();
    }

    pub(crate) fn rules_in(&self, registry: Registry) -> BTreeMap<String, String> {
        let digest =
            |family: &dyn AnyFamily| Some((family.about().name.into(), family.rules_digest()?));
        self.families(registry).filter_map(digest).collect()
    }

    fn families(&self, registry: Registry) -> impl Iterator<Item = &'static dyn AnyFamily> {
        registry
            .all()
            .filter(|family| self.chapters.iter().any(|it| it.family == family.about().name))
    }

    fn spec_hash(&self) -> String {
        let mut chapters: Vec<Chapter> =
            self.chapters.iter().map(|chapter| Chapter::clone(chapter)).collect();
        chapters.iter_mut().for_each(|chapter| chapter.requirements.effort = None);
        let given: Vec<_> = self.given.iter().map(|placed| &placed.level.id).collect();
        let avoided: std::collections::BTreeSet<_> =
            self.avoided.iter().map(|avoided| &avoided.key).collect();
        let asked = to_text(&(&self.name, self.seed, chapters, given, avoided, &self.rejected));
        let rules = self.rules.values().map(String::as_bytes);
        Digest::of(&Vec::from_iter([asked.as_bytes()].into_iter().chain(rules))).hex(16)
    }

    /// The same for the same spec, seed and files. Neither the time limit nor the version of the
    /// search is part of it, so a job can be given more time and can outlive an upgrade.
    pub fn job_id(&self, registry: Registry) -> String {
        let efforts: Vec<_> =
            self.chapters.iter().map(|chapter| chapter.requirements.effort).collect();
        let mut given = self.given.clone();
        for placed in &mut given {
            // An upgrade measures more on the designer's own levels.
            let family = registry.get(&self.chapters[placed.chapter as usize].family);
            let metrics = family.into_iter().flat_map(|family| family.about().metrics());
            for metric in metrics.filter(|metric| metric.is_later()) {
                placed.level.metrics.remove(metric.name);
            }
        }
        Digest::of(&[to_text(&(&self.spec, efforts, &self.slots, given, &self.avoided)).as_bytes()])
            .hex(16)
    }

    /// Leaves only a few slots of each chapter, spread from its first to its last, and no hunt.
    pub fn sample(&mut self, each: u32) {
        let each = each.max(1) as usize;
        let chapters = self.slots.chunk_by(|a, b| a.chapter == b.chapter);
        let picks = chapters.filter(|slots| !slots[0].goal.hunt).flat_map(|slots| {
            let (count, last) = (each.min(slots.len()), slots.len() - 1);
            (0..count).map(move |pick| {
                slots[(pick * last).checked_div(count - 1).unwrap_or(last / 2)].clone()
            })
        });
        self.slots = picks.collect();
    }

    /// Whether a stored level is still what it says. A designer's game may have changed in a way
    /// that the digest of its rules missed. It blocks.
    pub fn still_holds(&self, placed: &Placed, registry: Registry) -> Result<bool, Stopped> {
        let (level, chapter) = (&placed.level, self.chapters.get(placed.chapter as usize));
        let Some(chapter) = chapter.filter(|it| self.rules.contains_key(&it.family)) else {
            return Ok(true);
        };
        let is_same = |fresh: Candidate| {
            fresh.depth == level.depth
                && level.metrics.iter().all(|(name, value)| fresh.metrics.get(name) == Some(value))
        };
        let Ok(puzzle) = registry.puzzle(&level.puzzle) else { return Ok(false) };
        levelmill_memory::run(&Arc::default(), || {
            puzzle.replay(&level.solution) == Ok(level.depth)
                && puzzle.appraise(chapter).is_ok_and(is_same)
        })
    }

    pub fn is_hunt(&self, slot: u32) -> bool {
        self.slots.get(slot as usize).is_some_and(|slot| slot.goal.hunt)
    }

    pub(crate) fn schedule(&self, slot: &Slot, registry: Registry) -> Schedule {
        let chapter = self.chapter_of(slot);
        let family = registry.get(&chapter.family);
        let typical = family.map_or(1, |family| family.typical_effort(chapter, slot.goal));
        Schedule::new(&chapter.requirements, slot, typical)
    }

    /// The version of the search of a slot's family, or 0 if there is no such slot.
    pub(crate) fn search_version(&self, slot: u32, registry: Registry) -> u32 {
        let chapter = self.slots.get(slot as usize).map(|slot| self.chapter_of(slot));
        let family = chapter.and_then(|chapter| registry.get(&chapter.family).ok());
        family.map_or(0, |family| family.about().search_version)
    }

    pub fn chapter_of(&self, slot: &Slot) -> &Arc<Chapter> {
        &self.chapters[slot.chapter as usize]
    }

    /// The campaign of the given levels and these.
    pub(crate) fn campaign(
        &self,
        made: impl IntoIterator<Item = Placed>,
        registry: Registry,
    ) -> Campaign {
        let mut searches: BTreeMap<_, _> = self
            .families(registry)
            .map(|family| (family.about().name.to_owned(), family.about().search_version))
            .collect();
        let search = searches.values().copied().max().unwrap_or(0);
        if searches.values().all(|&version| version == search) {
            searches.clear();
        }
        let written = |chapter: &Arc<Chapter>| CampaignChapter {
            name: chapter.name.clone(),
            family: chapter.family.clone(),
            requirements: Some(chapter.requirements.clone()),
            levels: Vec::new(),
        };
        let mut chapters: Vec<_> = self.chapters.iter().map(written).collect();
        for placed in self.given.iter().cloned().chain(made) {
            chapters[placed.chapter as usize].levels.push(placed.level);
        }
        chapters.iter_mut().for_each(|chapter| chapter.levels.sort_by_key(|level| level.number));
        Campaign {
            format: FORMAT,
            name: self.name.clone(),
            complete: chapters
                .iter()
                .all(|chapter| chapter.levels.len() == chapter.slots() as usize),
            seed: self.seed.to_string(),
            search,
            searches,
            spec: self.spec.clone(),
            rejected: self.rejected.clone(),
            chapters,
        }
    }
}
