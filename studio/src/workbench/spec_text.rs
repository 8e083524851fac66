//! The spec of the next edition, written from the campaign's own requirements and the marks.

use std::fmt::Write;

use levelmill_campaign::Level;
use levelmill_family::{chapter::Chapter, search::DEPTH};
use levelmill_kit::{json::Json, text::printable};
use levelmill_planner::plan::Files;
use levelmill_registry::Registry;
use serde_json::{Map, Value, json};

use super::{Marks, Slot, Workbench};

type Keys = Map<String, Value>;

impl Workbench {
    /// The spec, and the files of puzzles that it names.
    pub(super) fn spec_text(
        &self,
        marks: &Marks,
        keep: &str,
        avoid: &[String],
    ) -> Result<(String, Files), String> {
        let seed = &self.campaign.seed;
        let mut top = Keys::from_iter([
            ("name".into(), json!(self.campaign.name)),
            ("seed".into(), seed.parse::<i64>().map_or(json!(seed), Value::from)),
            ("keep".into(), json!(keep)),
            ("avoid".into(), json!(avoid)),
        ]);
        top.extend(self.choices(marks));
        top.retain(|_, value| *value != json!([]));
        let (mut text, mut files) = (lines(&top)?, Files::new());
        for slots in self.slots.chunk_by(|a, b| a.chapter == b.chapter) {
            let chapter = &self.standards(&slots[0])?.main;
            let (mut keys, before) = (chapter_keys(chapter, self.registry), files.len());
            keys.extend(self.own_puzzles(chapter, slots, marks, &mut files)?);
            if chapter.requirements.authored && files.len() == before {
                continue;
            }
            for &key in self.registry.get(&chapter.family)?.file_keys() {
                keys.get_mut(key).into_iter().for_each(|value| set_aside(key, value, &mut files));
            }
            text += "\n[[chapter]]\n";
            text += &lines(&keys)?;
            for slot in slots.iter().filter(|slot| !marks.of(slot).note.trim().is_empty()) {
                let words = Vec::from_iter(marks.of(slot).note.split_whitespace());
                _ = writeln!(text, "# Level {}: {}", slot.number, printable(&words.join(" ")));
            }
        }
        Ok((text, files))
    }

    /// The keys that list ids.
    fn choices(&self, marks: &Marks) -> [(String, Value); 4] {
        let [mut reject, mut pick, mut lock, mut unlock] = Default::default();
        let list = |ids: &mut Vec<String>, level: Option<&Level>| {
            ids.extend(level.map(|it| it.id.clone()))
        };
        for slot in &self.slots {
            let mark = marks.of(slot);
            let (original, current) = (self.original(slot), self.current(slot, mark));
            let swapped =
                current.filter(|level| slot.alternatives.iter().any(|it| it.id == level.id));
            let is_locked = self.is_locked(slot, mark);
            if mark.rejected {
                list(&mut reject, original);
                list(&mut reject, swapped);
                continue;
            }
            list(&mut pick, swapped);
            list(&mut lock, current.filter(|_| is_locked));
            list(
                &mut unlock,
                original.filter(|it| it.locked && !(is_locked && current == original)),
            );
        }
        [("reject", reject), ("pick", pick), ("lock", lock), ("unlock", unlock)]
            .map(|(key, ids)| (key.into(), json!(ids)))
    }

    /// The chapter's `puzzles` or `own`, if it has any.
    fn own_puzzles(
        &self,
        chapter: &Chapter,
        slots: &[Slot],
        marks: &Marks,
        files: &mut Files,
    ) -> Result<Option<(String, Value)>, String> {
        let kept = slots.iter().filter(|slot| !marks.of(slot).rejected);
        let levels = kept.filter_map(|slot| Some((slot, self.current(slot, marks.of(slot))?)));
        if chapter.requirements.authored {
            let text: String =
                levels.map(|(_, level)| level.puzzle.compact().text().to_owned() + "\n").collect();
            let path = format!("own/chapter-{}.jsonl", slots[0].chapter + 1);
            files.extend((!text.is_empty()).then(|| (path.clone(), text.into_bytes())));
            return Ok(Some(("puzzles".into(), path.into())));
        }
        let mut own = Keys::new();
        for (slot, level) in
            levels.filter(|(slot, level)| marks.of(slot).edit.as_ref() == Some(level))
        {
            let text = self.registry.puzzle(&level.puzzle)?.source();
            let extension = if text.starts_with('{') { "json" } else { "txt" };
            let path = format!("own/level-{}.{extension}", slot.number);
            own.insert((slot.index + 1).to_string(), path.clone().into());
            files.insert(path, text.into_bytes());
        }
        Ok((!own.is_empty()).then(|| ("own".into(), own.into())))
    }
}

/// Puts a key's text in a file, which chapters with the same text share, and its path in its place.
fn set_aside(key: &str, value: &mut Value, files: &mut Files) {
    let bytes = value.as_str().unwrap_or_default().as_bytes();
    let mut paths = (1..).map(|number| format!("own/{key}-{number}.txt"));
    let path = paths.find(|path| files.get(path).is_none_or(|other| other == bytes));
    let path = path.unwrap_or_default();
    files.insert(path.clone(), bytes.into());
    *value = path.into();
}

fn lines(keys: &Keys) -> Result<String, String> {
    let line = |(key, value): (&String, &Value)| match toml::Value::try_from(value) {
        Ok(value) => Ok(format!("{key} = {value}\n")),
        Err(cause) => Err(format!("`{key}` cannot be written in a spec: {cause}")),
    };
    keys.iter().map(line).collect()
}

/// The keys that give this chapter again, without those that are at their defaults.
fn chapter_keys(chapter: &Chapter, registry: Registry) -> Keys {
    let mut asked = chapter.requirements.clone();
    asked.breathers.iter_mut().for_each(|breathers| breathers.settings = None);
    if asked.authored {
        asked.require.remove(&asked.order_by);
    }
    let mut keys = Keys::from_iter([
        ("name".into(), json!(chapter.name)),
        ("family".into(), json!(chapter.family)),
    ]);
    keys.extend(Json::of(&asked).parse::<Keys>().unwrap_or_default());
    let Ok(about) = registry.get(&chapter.family).map(|family| family.about()) else { return keys };
    let defaults = json!({
        "track": about.name,
        "order_by": DEPTH,
        "candidates": 1,
        "minimal": false,
        "max_states": if asked.authored { about.solve_states } else { about.max_states },
        // A template has a default of its own.
        "max_similarity": (!asked.settings.contains_key("template")).then_some(f64::from(about.max_similarity) / 1000.0),
    });
    let derived = ["settings", "authored", "arranged", "levels", DEPTH];
    let derived = &derived[..if asked.authored { 5 } else { 3 }];
    keys.retain(|key, value| !derived.contains(&key.as_str()) && defaults.get(key) != Some(value));
    keys.extend(stated_settings(chapter, registry));
    keys
}

/// The fewest of the family's keys that resolve to them all. Defaults then follow later changes.
fn stated_settings(chapter: &Chapter, registry: Registry) -> Keys {
    let all = &chapter.requirements.settings;
    let gives_all = |settings: &Keys| {
        let mut trial = chapter.clone();
        trial.requirements.settings = settings.clone();
        trial.requirements.breathers.iter_mut().for_each(|breathers| breathers.settings = None);
        registry.resolve(&mut trial).is_ok() && trial.requirements.settings == *all
    };
    // What differs for the breathers was not stated.
    let easy = chapter.for_breathers().map(|easy| easy.requirements.settings);
    let mut stated = all.clone();
    stated.retain(|key, value| easy.as_ref().is_none_or(|easy| easy.get(key) == Some(value)));
    if !gives_all(&stated) {
        stated = all.clone();
    }
    for key in all.keys().rev() {
        let mut fewer = stated.clone();
        if fewer.shift_remove(key).is_some() && gives_all(&fewer) {
            stated = fewer;
        }
    }
    stated
}
