//! A plan: a spec with its files read, as the levels that are given and the slots to fill.
//!
//! It is all that a job needs, and it is what the store keeps.

mod authored;
mod build;
mod edition;
mod fitting;
mod layout;
mod matching;

use std::{collections::BTreeMap, sync::Arc};

use levelmill_campaign::{
    AlternativeChapter, Alternatives, Campaign, CampaignChapter, FORMAT, Level, Rejected,
};
use levelmill_family::{
    chapter::{Chapter, Defect},
    search::{Candidate, Goal},
};
use levelmill_kit::{
    digest::Digest,
    json::{Json, to_text},
};
use levelmill_memory::Stopped;
use levelmill_registry::{AnyFamily, Registry};
use serde::{Deserialize, Serialize};

pub use self::{
    authored::{campaign_of, prove},
    edition::alternatives_key,
};
use crate::schedule::Schedule;

/// The contents of the files that a spec names, by the path that it writes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A level without its number yet, and its canonical key.
type Proven = (Level, String);

/// A defect, and the chapter that it is about.
type Blame = (Option<usize>, Defect);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub seed: u64,
    /// A hash of what was asked for, efforts, alternatives and sampling aside.
    pub spec: String,
    pub chapters: Vec<Arc<Chapter>>,
    /// For a chapter that has breathers, by its position: the chapter that they are searched as.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub breathers: BTreeMap<u32, Arc<Chapter>>,
    /// A hash of the rules of each designer's game among them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rules: BTreeMap<String, String>,
    /// Kept and authored levels.
    pub given: Vec<Placed>,
    /// The alternatives that are kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Placed>,
    pub avoided: Vec<Avoided>,
    pub rejected: Vec<Rejected>,
    /// In the order that they settle: levels, then alternatives, then hunts, each as one slot.
    pub slots: Vec<Slot>,
    /// What becomes of the kept chapters, and how own puzzles were read, for the designer.
    #[serde(skip)]
    pub notes: Vec<String>,
}

/// A level in its chapter, with its canonical key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    pub chapter: u32,
    pub key: String,
    pub level: Level,
    /// The search found it as an alternative.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_alternative: bool,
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
    /// Its place in the chapter, from 0. A hunt's is the number of levels that it is given.
    pub index: u32,
    pub number: u32,
    pub goal: Goal,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// Overrides the chapter's effort, which in a kept hunt only records what the hunt spent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<u64>,
    /// Varies its seeds.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub salt: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_breather: bool,
    /// Which of the level's alternatives it is for, from 1; or 0 for the level itself.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub alternative: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

fn file<'a>(files: &'a Files, key: &str, path: &str) -> Result<&'a [u8], Defect> {
    let missing = || Defect::new(key, format!("`{path}` was not sent"), "submit it again");
    files.get(path).map(Vec::as_slice).ok_or_else(missing)
}

/// What to do about a given level that was not proven. One that had no room is not at fault.
fn remedy<'a>(cause: &str, usual: &'a str) -> &'a str {
    let had_no_room = cause.ends_with(&Stopped::NoRoom.to_string());
    if had_no_room { "give it more memory, or lower the chapter's `max_states`" } else { usual }
}

impl Plan {
    fn empty(name: &str, seed: u64) -> Self {
        Self { name: name.into(), seed, ..Self::default() }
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
        for Chapter { requirements: asked, .. } in &mut chapters {
            (asked.effort, asked.alternatives) = (None, 0);
        }
        let name = |Placed { level, .. }: &Placed| match level.own {
            true => format!("{} at {}", level.id, level.number),
            false => level.id.clone(),
        };
        let given: Vec<_> = self.given.iter().map(name).collect();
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
        let mut asked = to_text(&(&self.spec, efforts, &self.slots, given, &self.avoided));
        let counts = Vec::from_iter(self.chapters.iter().map(|it| it.requirements.alternatives));
        if counts.iter().any(|&count| count > 0) {
            asked += &to_text(&(counts, &self.alternatives));
        }
        Digest::of(&[asked.as_bytes()]).hex(16)
    }

    /// Leaves only a few slots of each chapter, spread from its first to its last, and no hunt or
    /// alternative.
    pub fn sample(&mut self, each: u32) {
        self.slots.retain(|slot| slot.alternative == 0);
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
        let level = &placed.level;
        let breathers = self.breathers.get(&placed.chapter).filter(|_| level.breather);
        let chapter = breathers.or(self.chapters.get(placed.chapter as usize));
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
        let breathers = self.breathers.get(&slot.chapter).filter(|_| slot.is_breather);
        breathers.unwrap_or(&self.chapters[slot.chapter as usize])
    }

    /// How many levels a hunt is to find.
    pub fn hunted(&self, slot: &Slot) -> u32 {
        self.chapter_of(slot).requirements.levels.saturating_sub(slot.index)
    }

    /// The campaign and its alternatives before any search.
    pub fn as_given(&self, registry: Registry) -> (Campaign, Alternatives) {
        (self.campaign([], registry), self.with_alternatives([]))
    }

    /// The alternatives that are kept, and these.
    pub(crate) fn with_alternatives(&self, made: impl IntoIterator<Item = Placed>) -> Alternatives {
        let mut all = Vec::from_iter(self.alternatives.iter().cloned().chain(made));
        all.sort_by_key(|placed| placed.level.number);
        let chapters = all.chunk_by(|a, b| a.chapter == b.chapter).map(|own| AlternativeChapter {
            name: self.chapters[own[0].chapter as usize].name.clone(),
            levels: own.iter().map(|placed| placed.level.clone()).collect(),
        });
        Alternatives { format: FORMAT, spec: self.spec.clone(), chapters: chapters.collect() }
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
