//! Later editions: reading the levels that are kept, and those that are avoided.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use levelmill_campaign::{Alternatives, Campaign, CampaignChapter, Level, Rejected};
use levelmill_family::chapter::{Chapter, Defect};
use levelmill_kit::{budget::CancelToken, digest::Digest, json::Json, limits, range::Range};
use levelmill_registry::Registry;
use levelmill_spec::Spec;
use levelmill_verify::{Examined, Scope, examine};
use rayon::prelude::*;

use super::{Avoided, Files, Proven, layout::Draft, remedy};

/// What [`Files`] calls the alternatives beside a kept campaign.
pub fn alternatives_key(keep: &str) -> String {
    format!("{keep}#alternatives")
}

/// An earlier edition, once the spec's `reject` and `pick` are applied to it.
#[derive(Default)]
pub(super) struct Kept {
    pub chapters: Vec<Chapter>,
    /// For each chapter, its slots. Each one's window is the value that it had.
    pub slots: Vec<Vec<Draft>>,
    pub rejected: Vec<Rejected>,
    pub shunned: Vec<Avoided>,
    /// The ids that the next edition has to have.
    pub locks: BTreeSet<String>,
    /// A number that differs from one edition to the next.
    pub salt: u32,
}

impl Kept {
    pub fn read(
        spec: &Spec,
        files: &Files,
        registry: Registry,
        token: &Arc<CancelToken>,
    ) -> Result<Self, Defect> {
        let mut rejected: BTreeMap<_, _> =
            spec.reject.iter().map(|id| (id.clone(), None)).collect();
        let mut kept = Self { locks: spec.lock.clone(), ..Self::default() };
        let path = spec.keep.as_deref().unwrap_or_default();
        let unusable = |cause: String, fix| {
            Defect::new("keep", format!("{path}: {cause}"), remedy(&cause, fix))
        };
        if spec.keep.is_some() {
            let campaign = Campaign::parse(super::file(files, "keep", path)?)
                .map_err(|cause| unusable(cause, "name a campaign.json"))?;
            let alternatives = match files.get(&alternatives_key(path)) {
                Some(bytes) => Alternatives::parse(bytes).map_err(|cause| {
                    unusable(format!("{}: {cause}", Alternatives::FILE), "restore or remove it")
                })?,
                None => Alternatives::none(&campaign),
            };
            let alternatives = alternatives.of(&campaign);
            let (findings, examined) =
                examine(&campaign, &alternatives, registry, Scope::Everything, token, &|| ());
            if let Some(finding) = findings.first() {
                let fix = "only a campaign that verifies can be kept";
                return Err(unusable(finding.to_string(), fix));
            }
            let earlier = campaign.rejected.iter();
            rejected
                .extend(earlier.map(|it| (it.id.clone(), it.puzzle.as_ref().map(Json::compact))));
            kept.salt = Digest::of(&[campaign.spec.as_bytes()]).number() as u32;
            kept.take_in(&campaign, &alternatives, examined, registry);
            kept.choose(spec, &mut rejected)?;
        }
        kept.rejected = rejected.into_iter().map(|(id, puzzle)| Rejected { id, puzzle }).collect();
        let shunned = kept.rejected.par_iter().filter_map(|Rejected { id, puzzle }| {
            let shunned = keyed(puzzle.as_ref()?, None, registry, token);
            Some(shunned.map_err(|cause| format!("rejected level {id}: {cause}")))
        });
        let shunned = shunned.collect::<Result<_, _>>();
        kept.shunned = shunned.map_err(|cause| unusable(cause, "restore the file"))?;
        Ok(kept)
    }

    /// The campaign has been verified, so its chapters resolve and its numbers rise.
    fn take_in(
        &mut self,
        campaign: &Campaign,
        alternatives: &Alternatives,
        examined: Vec<Examined>,
        registry: Registry,
    ) {
        let all = campaign.levels().map(|(_, level)| level).chain(alternatives.levels());
        let mut all = all.zip(examined).map(|(level, Examined(known))| {
            let (puzzle, solution) = (level.puzzle.compact(), level.solution.compact());
            (Level { puzzle, solution, ..level.clone() }, known.map(|it| it.1).unwrap_or_default())
        });
        let levels = all.by_ref().take(campaign.levels().count());
        let mut levels: HashMap<_, _> = levels.map(|proven| (proven.0.number, proven)).collect();
        let mut others: HashMap<u32, Vec<Proven>> = HashMap::new();
        all.for_each(|proven| others.entry(proven.0.number).or_default().push(proven));
        for (written, first) in campaign.chapters.iter().zip(campaign.first_numbers()) {
            let Some(mut chapter) = written.chapter() else { continue };
            _ = registry.resolve(&mut chapter);
            let mut stood = 0;
            let slots = (0..written.slots()).map(|index| {
                let number = first as u32 + index;
                let (level, mut draft) = (levels.remove(&number), Draft::open(&chapter, index));
                let value = level.as_ref().and_then(|(level, _)| draft.value_of(level, &chapter));
                stood = value.unwrap_or(if chapter.is_hunt() { stood } else { draft.window.min });
                (draft.window, draft.level) = (Range::exactly(stood), level);
                Draft { alternatives: others.remove(&number).unwrap_or_default(), ..draft }
            });
            self.slots.push(slots.collect());
            self.chapters.push(chapter);
        }
    }

    fn choose(
        &mut self,
        spec: &Spec,
        rejected: &mut BTreeMap<String, Option<Json>>,
    ) -> Result<(), Defect> {
        let mut is_rejected = |(level, _): &Proven| {
            rejected.get_mut(&level.id).map(|puzzle| *puzzle = Some(level.puzzle.clone())).is_some()
        };
        let mut unfound = spec.pick.clone();
        for (chapter, drafts) in self.chapters.iter().zip(&mut self.slots) {
            for draft in drafts {
                // A spec that is copied for the next edition still names what was picked.
                let held = draft.level.iter().chain(&draft.alternatives);
                held.for_each(|(level, _)| _ = unfound.remove(&level.id));
                draft.alternatives.retain(|proven| !is_rejected(proven));
                let gone = draft.level.take_if(|proven| is_rejected(proven));
                draft.replaces = gone.map(|(level, _)| level.id);
                if let Some((level, _)) = &draft.level
                    && level.locked
                    && !spec.unlock.contains(&level.id)
                {
                    self.locks.insert(level.id.clone());
                }
                let is_picked = |(level, _): &mut Proven| spec.pick.contains(&level.id);
                let mut picked = Vec::from_iter(draft.alternatives.extract_if(.., is_picked));
                if let [(first, _), (second, _), ..] = &picked[..] {
                    let (number, ids) = (first.number, format!("{} and {}", first.id, second.id));
                    let cause = format!("{ids} are both alternatives to level {number}");
                    return Err(Defect::new("pick", cause, "pick one of them"));
                }
                picked.pop().into_iter().for_each(|proven| draft.put(proven, chapter));
            }
        }
        match unfound.iter().find(|id| !rejected.contains_key(*id)) {
            None => Ok(()),
            Some(id) => {
                let cause = format!("the kept campaign has no alternative {id}");
                let fix = format!("take the id from the {} beside it", Alternatives::FILE);
                Err(Defect::new("pick", cause, fix))
            }
        }
    }
}

pub(super) fn avoided(
    path: &str,
    bytes: &[u8],
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<Vec<Avoided>, Defect> {
    let wrong = |cause: String| {
        Defect::new("avoid", format!("{path}: {cause}"), remedy(&cause, "name a campaign.json"))
    };
    let campaign = Campaign::parse(bytes).map_err(wrong)?;
    let avoid = |(chapter, level): (&CampaignChapter, &Level)| {
        let max_states = chapter.requirements.as_ref().map(|asked| asked.max_states);
        keyed(&level.puzzle, max_states, registry, token)
            .map_err(|cause| wrong(format!("level {}: {cause}", level.number)))
    };
    Vec::from_iter(campaign.levels()).into_par_iter().map(avoid).collect()
}

fn keyed(
    json: &Json,
    max_states: Option<u64>,
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<Avoided, String> {
    let puzzle =
        registry.puzzle(json).map_err(|cause| format!("its puzzle is invalid: {cause}"))?;
    let max_states = max_states.unwrap_or(puzzle.about().solve_states).min(limits::STATES);
    let key =
        levelmill_memory::run(token, || puzzle.key(max_states)).map_err(|it| it.to_string())?;
    Ok(Avoided { key, puzzle: puzzle.json() })
}
