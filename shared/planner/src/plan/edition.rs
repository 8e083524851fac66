//! Later editions: the levels that are kept, and those that are avoided.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use levelmill_campaign::{Campaign, CampaignChapter, Level, Rejected};
use levelmill_family::{chapter::Defect, search::Goal};
use levelmill_kit::{budget::CancelToken, json::Json, limits, range::Range};
use levelmill_registry::Registry;
use levelmill_verify::{Examined, Scope, examine};
use rayon::prelude::*;

use super::{Avoided, Placed, Plan, Slot, remedy};

/// A level from a short hunt may have been a lucky find.
const LEAST_REPLACEMENT_EFFORT: u64 = 60_000;

/// A defect, and the chapter that it is about.
type Blame = (Option<usize>, Defect);

/// Gives the plan every level of a kept campaign that is not rejected.
pub(super) fn keep(
    plan: &mut Plan,
    path: &str,
    bytes: &[u8],
    registry: Registry,
    token: &Arc<CancelToken>,
) -> Result<(), Blame> {
    let unusable = |cause: String, fix| {
        (None, Defect::new("keep", format!("{path}: {cause}"), remedy(&cause, fix)))
    };
    let kept = Campaign::parse(bytes).map_err(|cause| unusable(cause, "name a campaign.json"))?;
    match_chapters(plan, &kept, path, registry)?;
    let (findings, examined) = examine(&kept, registry, Scope::Everything, token, &|| ());
    if let Some(finding) = findings.first() {
        return Err(unusable(finding.to_string(), "only a campaign that verifies can be kept"));
    }
    let own = plan.rejected.drain(..).map(|rejected| (rejected.id, rejected.puzzle));
    let earlier = (kept.rejected.iter())
        .map(|earlier| (earlier.id.clone(), earlier.puzzle.as_ref().map(Json::compact)));
    let mut rejected: BTreeMap<_, _> = own.chain(earlier).collect();

    let mut keys =
        examined.into_iter().map(|Examined(known)| known.map(|(_, key)| key).unwrap_or_default());
    let (mut filled, mut replaced) = (BTreeSet::new(), BTreeMap::new());
    for (chapter, position) in kept.chapters.iter().zip(0..) {
        let own_keys: Vec<_> = keys.by_ref().take(chapter.levels.len()).collect();
        if plan.chapters[position as usize].requirements.authored {
            continue;
        }
        pin_hunt(plan, chapter, position);
        for (level, key) in chapter.levels.iter().zip(own_keys) {
            let level = Level {
                puzzle: level.puzzle.compact(),
                solution: level.solution.compact(),
                ..level.clone()
            };
            if let Some(puzzle) = rejected.get_mut(&level.id) {
                *puzzle = Some(level.puzzle);
                replaced.insert(level.number, level.id);
            } else {
                filled.insert(level.number);
                plan.given.push(Placed { chapter: position, key, level });
            }
        }
    }
    plan.slots.retain(|slot| !filled.contains(&slot.number));
    plan.slots.iter_mut().for_each(|slot| slot.replaces = replaced.remove(&slot.number));
    plan.rejected = rejected.into_iter().map(|(id, puzzle)| Rejected { id, puzzle }).collect();
    plan.given.sort_by_key(|placed| placed.level.number);
    let shunned = plan.rejected.par_iter().filter_map(|Rejected { id, puzzle }| {
        let shunned = keyed(puzzle.as_ref()?, None, registry, token);
        Some(shunned.map_err(|cause| format!("rejected level {id}: {cause}")))
    });
    let shunned: Vec<_> =
        shunned.collect::<Result<_, _>>().map_err(|cause| unusable(cause, "restore the file"))?;
    plan.avoided.extend(shunned);
    Ok(())
}

/// Kept chapters come first and unchanged, or their levels would get other numbers and windows.
fn match_chapters(
    plan: &Plan,
    kept: &Campaign,
    path: &str,
    registry: Registry,
) -> Result<(), Blame> {
    for (position, old) in kept.chapters.iter().enumerate() {
        let name = &old.name;
        let Some(found) = plan.chapters.iter().position(|chapter| chapter.name == *name) else {
            let cause = format!("{path} has a chapter \"{name}\", and this spec has none");
            return Err((
                None,
                Defect::new("keep", cause, "copy the chapter from the spec that made it"),
            ));
        };
        if found != position {
            let cause = format!("chapter \"{name}\" is chapter {} in {path}", position + 1);
            return Err((
                Some(found),
                Defect::new(
                    "name",
                    cause,
                    "leave kept chapters in order, and add new ones after them",
                ),
            ));
        }
        let new = &plan.chapters[position];
        let Some(mut asked) = old.chapter() else { continue };
        let before = plan.given.partition_point(|placed| (placed.chapter as usize) < position);
        let own =
            plan.given[before..].iter().take_while(|placed| placed.chapter as usize == position);
        let same_puzzles = !new.requirements.authored
            || own.map(|placed| &placed.level.id).eq(old.levels.iter().map(|level| &level.id));
        if registry.resolve(&mut asked).is_ok()
            && let Some(key) =
                asked.first_difference(new).or_else(|| (!same_puzzles).then(|| "puzzles".into()))
        {
            let cause =
                format!("chapter \"{name}\" is kept, but its `{key}` is not what it is in {path}");
            return Err((
                Some(position),
                Defect::new(&key, cause, "restore it, and put what is new in a new chapter"),
            ));
        }
    }
    Ok(())
}

/// A kept hunt is not run again. It becomes plain slots, each at or a little below its old depth.
fn pin_hunt(plan: &mut Plan, kept: &CampaignChapter, position: u32) {
    if kept.levels.is_empty() || !plan.chapters[position as usize].is_hunt() {
        return;
    }
    let hunt = plan.slots.iter().position(|slot| slot.chapter == position && slot.goal.hunt);
    let Some(hunt) = hunt.map(|at| plan.slots.remove(at)) else { return };
    let asked = &mut Arc::make_mut(&mut plan.chapters[position as usize]).requirements;
    let recorded = kept.requirements.as_ref().and_then(|asked| asked.effort);
    let effort = Some(asked.effort.max(recorded).unwrap_or(0).max(LEAST_REPLACEMENT_EFFORT));
    asked.effort = recorded;
    let mut stood = hunt.goal.window.min;
    let mut levels = kept.levels.iter().peekable();
    for index in 0..kept.slots() {
        let number = hunt.number + index;
        // The campaign has been verified, so its numbers rise.
        let level = levels.next_if(|level| level.number == number);
        let depth = level.map_or(stood, |level| u64::from(level.depth));
        let window = Range::new(stood.max(depth - depth / 10).min(depth), depth);
        plan.slots.push(Slot {
            index,
            number,
            goal: Goal { window, hunt: false },
            effort,
            ..hunt.clone()
        });
        stood = depth;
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
