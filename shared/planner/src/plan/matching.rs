//! Which chapter of a kept campaign each chapter of the spec continues, and how it has changed.

use std::collections::{HashMap, VecDeque};

use levelmill_family::{
    chapter::{Chapter, Defect, Depth},
    search::DEPTH,
};
use levelmill_kit::json::to_text;
use levelmill_registry::Registry;
use levelmill_spec::Spec;

use super::Blame;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Change {
    None,
    /// It has more levels or fewer, and if more then perhaps a longer ramp.
    Resized,
    /// It differs in this key.
    Remade(String),
}

/// Two chapters are taken for one if it gives the same for both.
type Describe<'a> = &'a dyn Fn(&Chapter) -> String;

/// For each new chapter, the position of the old one that it continues.
pub(super) fn pair(
    old: &[Chapter],
    new: &[Chapter],
    spec: &Spec,
) -> Result<Vec<Option<usize>>, Blame> {
    let mut pairs = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    for (position, stated) in spec.stated.iter().enumerate() {
        let Some(was) = &stated.was else { continue };
        let named = |name: &String| old.iter().position(|chapter| chapter.name == *name);
        // A spec that is copied for the next edition still has the key, so its own name comes first.
        let name = &new[position].name;
        let is_claimed = spec.stated.iter().any(|other| other.was.as_ref() == Some(name));
        let found = named(name).filter(|_| !is_claimed).or_else(|| named(was));
        let Some(found) = found.filter(|&found| !is_taken[found]) else {
            let cause = format!("the kept campaign has no chapter \"{was}\" for it to continue");
            return Err((Some(position), Defect::new("was", cause, "give the name that it had")));
        };
        (pairs[position], is_taken[found]) = (Some(found), true);
    }
    let by_name = |chapter: &Chapter| chapter.name.clone();
    let by_keys = |chapter: &Chapter| to_text(&chapter.deciding_keys());
    let by_kind = |chapter: &Chapter| {
        let mut keys = chapter.deciding_keys();
        keys.remove("levels");
        to_text(&keys)
    };
    // A name by default says only where a chapter stands, so it counts for little.
    let passes: [(Describe, bool); 5] = [
        (&by_name, true),
        (&|chapter| by_name(chapter) + &by_keys(chapter), false),
        (&by_keys, false),
        (&by_kind, false),
        (&by_name, false),
    ];
    for (describe, needs_name) in passes {
        let mut free: HashMap<_, VecDeque<_>> = HashMap::new();
        for (position, chapter) in old.iter().enumerate().filter(|&(at, _)| !is_taken[at]) {
            free.entry(describe(chapter)).or_default().push_back(position);
        }
        for (position, (chapter, pair)) in new.iter().zip(&mut pairs).enumerate() {
            if pair.is_none() && (!needs_name || spec.places.has(position, "name")) {
                *pair = free.get_mut(&describe(chapter)).and_then(VecDeque::pop_front);
                pair.iter().for_each(|&found| is_taken[found] = true);
            }
        }
    }
    Ok(pairs)
}

/// `position` is that of the new chapter.
pub(super) fn change(
    old: &Chapter,
    new: &Chapter,
    spec: &Spec,
    position: usize,
    registry: Registry,
) -> Change {
    let mut old = old.clone();
    // Levels that were unlike enough still are, under a looser limit.
    let limit = &mut old.requirements.max_similarity.0;
    *limit = new.requirements.max_similarity.0.max(*limit);
    let keys = old.differences(new);
    if keys.is_empty() {
        return Change::None;
    }
    // Defaults follow the size and the depth, so the keys as written are tried at the old ones.
    let mut shrunk = new.clone();
    let (asked, before) = (&mut shrunk.requirements, &old.requirements);
    if let Some((was, is)) = old.ramp().zip(new.ramp())
        && asked.levels > before.levels
        && is.contains(was.min)
        && is.contains(was.max)
    {
        if asked.order_by == DEPTH {
            asked.depth = Some(Depth::Within(was));
        } else {
            asked.require.insert(asked.order_by.clone(), was);
        }
    }
    (asked.levels, asked.settings) = (before.levels, spec.stated[position].settings.clone());
    asked.breathers.iter_mut().for_each(|breathers| breathers.settings = None);
    let keys = registry.resolve(&mut shrunk).map_or(keys, |()| old.differences(&shrunk));
    // Others may differ only because their defaults follow this one.
    let written = keys.iter().find(|key| spec.places.has(position, key));
    written.or(keys.first()).cloned().map_or(Change::Resized, Change::Remade)
}
