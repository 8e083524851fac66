//! From a spec and its files to a plan.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use levelmill_family::chapter::{Chapter, Defect};
use levelmill_kit::{
    budget::CancelToken,
    text::{count, printable},
};
use levelmill_registry::Registry;
use levelmill_spec::{Spec, SpecError, ramp_defects};

use super::{
    Blame, Files, Plan, Proven,
    authored::{self, Named},
    edition::{self, Kept},
    file, fitting,
    layout::{Draft, Inheritance, Layout},
    matching::{self, Change},
    remedy,
};

#[derive(Clone, Copy)]
struct Builder<'a> {
    spec: &'a Spec,
    files: &'a Files,
    registry: Registry,
    token: &'a Arc<CancelToken>,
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
        let builder = Builder { spec, files, registry, token };
        let blame = |(at, defect)| spec.places.error(at, defect);
        let mut chapters = spec.chapters.clone();
        let mut notes = Vec::new();
        let authored = builder.authored(&mut chapters, &mut notes).map_err(blame)?;
        let defects = ramp_defects(&chapters);
        if !defects.is_empty() {
            let defects = defects.into_iter().map(|(at, defect)| (Some(at), defect));
            return Err(spec.places.errors(defects));
        }
        let mut plan = builder.plan(chapters, authored).map_err(blame)?;
        plan.notes.extend(notes);
        Ok(plan)
    }
}

impl Builder<'_> {
    /// For each chapter, the designer's puzzles with the index of their slots.
    fn authored(
        self,
        chapters: &mut [Chapter],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Vec<(u32, Proven)>>, Blame> {
        let Self { spec, files, registry, token } = self;
        let (mut all, mut before) = (Vec::new(), 0u32);
        for (position, (chapter, stated)) in chapters.iter_mut().zip(&spec.stated).enumerate() {
            let mut prove = || {
                let Some(path) = &stated.puzzles else {
                    let one = |(&index, path): (&u32, &String)| {
                        let bytes = file(files, "own", path)?;
                        Ok((
                            index,
                            authored::one(chapter, Named { path, bytes, notes }, registry, token)?,
                        ))
                    };
                    return stated.own.iter().map(one).collect();
                };
                let (bytes, stated) =
                    (file(files, "puzzles", path)?, spec.places.has(position, "levels"));
                let levels = authored::place(
                    chapter,
                    Named { path, bytes, notes },
                    before,
                    stated,
                    registry,
                    token,
                )?;
                Ok((0..).zip(levels).collect())
            };
            all.push(prove().map_err(|defect| (Some(position), defect))?);
            before = before.saturating_add(chapter.requirements.levels);
        }
        Ok(all)
    }

    fn plan(self, mut chapters: Vec<Chapter>, own: Vec<Vec<(u32, Proven)>>) -> Result<Plan, Blame> {
        let Self { spec, files, registry, token } = self;
        let at_top = |defect| (None, defect);
        let mut plan = Plan::empty(&spec.name, spec.seed);
        let mut kept = Kept::read(spec, files, registry, token).map_err(at_top)?;
        let drafts = self.lay_out(&mut chapters, own, &mut kept, &mut plan.notes)?;
        let mut slots = fitting::numbered(&chapters, drafts);
        fitting::fit(&mut slots, &mut chapters)?;
        let breathers = chapters.iter().zip(0..);
        plan.breathers =
            breathers.filter_map(|(it, at)| Some((at, Arc::new(it.for_breathers()?)))).collect();
        plan.chapters = chapters.into_iter().map(Arc::new).collect();
        (plan.rejected, plan.avoided) = (kept.rejected, kept.shunned);
        plan.fill(&slots, &kept.locks);
        self.check_locks(&plan, &kept.locks).map_err(at_top)?;
        let index = authored::check_given(&plan, registry).map_err(|(at, it)| (Some(at), it))?;
        plan.add_alternatives(slots, index, registry);
        // Levels come before their alternatives, which so have no say in them.
        plan.slots.sort_by_key(|slot| (slot.goal.hunt, slot.alternative, slot.number));
        for path in &spec.avoid {
            let avoided = file(files, "avoid", path)
                .and_then(|bytes| edition::avoided(path, bytes, registry, token));
            plan.avoided.extend(avoided.map_err(at_top)?);
        }
        plan.seal(registry);
        // Better now than when the search is over.
        plan.campaign([], registry).check_bounds().map_err(|cause| {
            let cause = format!("its campaign file would be too large: {cause}");
            at_top(Defect::new("", cause, "make that part smaller, or split the campaign"))
        })?;
        Ok(plan)
    }

    fn lay_out(
        self,
        chapters: &mut [Chapter],
        own: Vec<Vec<(u32, Proven)>>,
        kept: &mut Kept,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Vec<Draft>>, Blame> {
        let Self { spec, registry, token, .. } = self;
        let pairs = match spec.keep {
            Some(_) => matching::pair(&kept.chapters, chapters, spec)?,
            None => vec![None; chapters.len()],
        };
        let titles: HashMap<_, _> = (kept.slots.iter().flatten())
            .filter_map(|draft| draft.level.as_ref())
            .filter_map(|(level, _)| Some((level.id.clone(), level.title()?.to_owned())))
            .collect();
        let placed = own
            .iter()
            .enumerate()
            .flat_map(|(at, own)| own.iter().map(move |(_, (it, _))| (it.id.clone(), at)));
        let placed: HashMap<_, _> = placed.collect();
        let (mut all, mut stood) = (Vec::new(), BTreeMap::new());
        for (position, (chapter, mut own)) in chapters.iter_mut().zip(own).enumerate() {
            // JSON has no place for a title.
            for (_, (level, _)) in own.iter_mut().filter(|(_, (level, _))| level.title().is_none())
            {
                level.name = titles.get(&level.id).cloned().or(level.name.take());
            }
            let inheritance = pairs[position].map(|at| {
                let old = &kept.chapters[at];
                let change = matching::change(old, chapter, spec, position, registry);
                notes.extend(note(old, chapter, &change));
                let mut slots = std::mem::take(&mut kept.slots[at]);
                let has_moved = |id: &str| placed.get(id).is_some_and(|&home| home != position);
                slots.iter_mut().for_each(|draft| draft.vacate(has_moved));
                Inheritance { chapter: old, change, slots }
            });
            // With the same seeds, a chapter that is made again would find many of its old levels.
            let is_remade =
                inheritance.as_ref().is_some_and(|it| matches!(it.change, Change::Remade(_)));
            let salt = if is_remade { kept.salt } else { 0 };
            let inheritance = inheritance.filter(|_| !chapter.requirements.authored);
            let track = chapter.requirements.track.clone();
            let floor = stood.get(&track).copied().unwrap_or(0).max(1);
            stood.extend(chapter.ramp().map(|ramp| (track, ramp.max)));
            let is_chosen = &|id: &str| kept.locks.contains(id) || spec.pick.contains(id);
            let slots =
                Layout { chapter, own, floor, is_chosen, registry, token }.slots(inheritance);
            let mut slots = slots.map_err(|cause| {
                let fix = remedy(&cause, "reject or unlock it, or restore the chapter");
                (Some(position), Defect::new("name", cause, fix))
            })?;
            slots.iter_mut().for_each(|draft| draft.salt = salt);
            if slots.len() > 1
                && slots.last().is_some_and(|draft| draft.hunts)
                && spec.keep.is_some()
            {
                notes.push(format!(
                    "The levels that the hunt \"{}\" finds are sorted in among those that it has, whose numbers and dates may move.",
                    printable(&chapter.name)
                ));
            }
            all.push(slots);
        }
        let continued: BTreeSet<_> = pairs.into_iter().flatten().collect();
        for (_, old) in kept.chapters.iter().enumerate().filter(|(at, _)| !continued.contains(at)) {
            notes.push(format!(
                "The spec has no chapter \"{}\", so its {} left out. If it was renamed, say so with `was`.",
                printable(&old.name),
                count(old.requirements.levels, "level") + if old.requirements.levels == 1 { " is" } else { " are" },
            ));
        }
        Ok(all)
    }

    fn check_locks(self, plan: &Plan, locks: &BTreeSet<String>) -> Result<(), Defect> {
        let given: BTreeSet<_> = plan.given.iter().map(|placed| &placed.level.id).collect();
        let Some(id) = locks.iter().find(|id| !given.contains(id)) else { return Ok(()) };
        let cause = format!("level {id} is locked, and this edition would not have it");
        let fix = "check its id, and that its chapter is there with a slot for it; \
            or move it from `lock` to `unlock`";
        Err(Defect::new(if self.spec.lock.contains(id) { "lock" } else { "keep" }, cause, fix))
    }
}

fn note(old: &Chapter, new: &Chapter, change: &Change) -> Option<String> {
    let (was, name) = (printable(&old.name), printable(&new.name));
    let (before, levels) = (old.requirements.levels, count(new.requirements.levels, "level"));
    let renamed = if was == name { String::new() } else { format!(", which was \"{was}\",") };
    Some(match change {
        _ if new.requirements.authored && old.requirements.authored => return None,
        Change::None if was == name => return None,
        Change::None => format!("\"{was}\" is now \"{name}\", with the same levels."),
        Change::Resized => format!("\"{name}\"{renamed} goes from {before} to {levels}."),
        Change::Remade(_) if old.family != new.family => {
            format!("\"{name}\"{renamed} has another `family`, so all of it is made again.")
        }
        Change::Remade(key) => format!(
            "\"{name}\"{renamed} has another `{}`, so it is made again but for its locked, picked and own levels.",
            printable(key)
        ),
    })
}
