//! From the text of a spec to a [`Spec`], with every defect reported at once.

use std::collections::{BTreeMap, BTreeSet};

use levelmill_family::{
    About,
    chapter::{
        BREATHERS, Breathers, Chapter, Defect, Depth, Requirements, Similarity, name_defect,
        read_keys,
        template::{self, TEMPLATE},
    },
    search::DEPTH,
};
use levelmill_kit::{limits, text};
use levelmill_registry::Registry;
use schemars::SchemaGenerator;
use serde_json::Value;

use crate::{
    ChapterKeys, Places, Spec, SpecError, Stated, TopKeys,
    choices::{choice_defects, own_slots},
    includes::{Includes, ReadFile, sent},
    keys::{BreatherKeys, Seed, names, names_of},
    problem::{KeySpans, Span},
    ramp_defects,
    tables::{Keys, Table, tables},
};

impl Spec {
    /// A spec whose chapters include no file. `path` only names it in errors.
    pub fn parse(path: &str, bytes: &[u8], registry: Registry) -> Result<Self, SpecError> {
        Self::parse_with(path, bytes, registry, &mut sent(&BTreeMap::new()))
    }

    /// `read` gives each file that a chapter includes, such as its `game`, by its path as written.
    pub fn parse_with(
        path: &str,
        bytes: &[u8],
        registry: Registry,
        read: ReadFile<'_>,
    ) -> Result<Self, SpecError> {
        let unreadable = |causes: String| SpecError {
            text: format!("error: {}: {causes}", text::printable(path)),
            causes,
        };
        if bytes.len() > limits::SPEC_BYTES {
            return Err(unreadable(format!("a spec is at most {} MiB", limits::SPEC_BYTES >> 20)));
        }
        let text = text::decode(bytes).map_err(unreadable)?.into_owned();
        let mut places =
            Places { path: path.into(), text, top: KeySpans::new(), chapters: Vec::new() };
        let (top, defaults, tables) =
            tables(&places.text).map_err(|problem| places.render(vec![problem]))?;
        places.top = top.spans;

        let mut reader = Reader::new(registry);
        let top = reader.top(top.keys);
        // A key that no family has would be copied to every chapter of a misspelt family.
        if let Some(problem) = reader.stray_default(&defaults, |key| reader.knows(key)) {
            return Err(places.render(vec![problem]));
        }
        let (mut chapters, mut includes) = (Vec::new(), Includes::new(read));
        for (position, table) in tables.into_iter().enumerate() {
            let table = reader.with_defaults(table, &defaults);
            places.chapters.push(table.spans);
            let family = registry.get(&reader.family_of(&table.keys));
            let file_keys = family.map_or(&[][..], |family| family.file_keys());
            match includes.fill(table.keys, file_keys, |keys| reader.chapter(position, keys)) {
                Ok(chapter) => chapters.push(chapter),
                Err(defects) => {
                    reader.defects.extend(defects.into_iter().map(|d| (Some(position), d)))
                }
            }
        }
        let is_used = |key: &str| reader.defaults_used.contains(key);
        if let Some(problem) = reader.stray_default(&defaults, is_used) {
            return Err(places.render(vec![problem]));
        }
        let (chapters, stated): (Vec<_>, Vec<_>) = chapters.into_iter().unzip();
        if chapters.len() == places.chapters.len() {
            reader.defects.extend(ramp_defects(&chapters).into_iter().map(|(at, d)| (Some(at), d)));
        }
        let seed = reader.seed(top.seed);
        let [reject, lock, unlock, pick] = [
            ("reject", top.reject),
            ("lock", top.lock),
            ("unlock", top.unlock),
            ("pick", top.pick),
        ]
        .map(|(key, ids)| reader.ids(key, ids));
        let clashes = choice_defects(top.keep.is_some(), &reject, &lock, &unlock, &pick);
        reader.defects.extend(clashes.into_iter().map(|defect| (None, defect)));
        if !reader.defects.is_empty() {
            return Err(places.errors(reader.defects));
        }
        let (mut avoid, mut seen) = (top.avoid, BTreeSet::new());
        avoid.retain(|path| seen.insert(path.clone()));
        let name = top.name.unwrap_or_else(|| "Campaign".into());
        let keep = top.keep;
        Ok(Self { name, seed, chapters, stated, keep, reject, lock, unlock, pick, avoid, places })
    }
}

struct Reader {
    registry: Registry,
    common: Vec<String>,
    own: BTreeMap<&'static str, Vec<String>>,
    defaults_used: BTreeSet<String>,
    defects: Vec<(Option<usize>, Defect)>,
}

impl Reader {
    fn new(registry: Registry) -> Self {
        let own = registry.all().map(|family| {
            let [settings, ..] = family.schemas(&mut SchemaGenerator::default());
            (family.about().name, names(&settings))
        });
        Self {
            registry,
            common: names_of::<ChapterKeys>(),
            own: own.collect(),
            defaults_used: BTreeSet::new(),
            defects: Vec::new(),
        }
    }

    fn top(&mut self, mut keys: Keys) -> TopKeys {
        let mut known = names_of::<TopKeys>();
        known.extend(["chapter".into(), "defaults".into()]);
        let mut defects = take_unknown(&mut keys, &known, |key| {
            self.knows(key).then(|| "move it under a `[[chapter]]` or `[defaults]`".into())
        });
        let top: TopKeys = read_keys(&keys).unwrap_or_else(|wrong| {
            defects.extend(wrong);
            TopKeys::default()
        });
        defects.extend(top.name.as_deref().and_then(|name| name_defect("name", name)));
        self.defects.extend(defects.into_iter().map(|defect| (None, defect)));
        top
    }

    fn seed(&mut self, seed: Option<Seed>) -> u64 {
        match seed {
            None => 0,
            Some(Seed::Number(seed)) => seed,
            Some(Seed::Text(text)) => text.parse().unwrap_or_else(|_| {
                let fix = format!("write a whole number from 0 to {}", u64::MAX);
                self.defects
                    .push((None, Defect::new("seed", format!("\"{text}\" is no seed"), fix)));
                0
            }),
        }
    }

    fn ids(&mut self, key: &str, ids: Vec<String>) -> BTreeSet<String> {
        let ids: BTreeSet<_> = ids.iter().map(|id| id.trim().to_ascii_lowercase()).collect();
        for id in ids.iter().filter(|id| id.len() != 12 || hex::decode(id).is_err()) {
            let fix = "copy the level's 12 hex digits from the report";
            self.defects.push((None, Defect::new(key, format!("\"{id}\" is no level id"), fix)));
        }
        ids
    }

    fn family_of(&self, keys: &Keys) -> String {
        let named = keys.get("family").and_then(Value::as_str);
        named.unwrap_or(self.registry.default_name()).to_ascii_lowercase()
    }

    /// A default reaches the chapters that have such a key, so that families can share a spec.
    fn with_defaults(&mut self, mut table: Table, defaults: &Table) -> Table {
        let family = self.family_of(if table.keys.contains_key("family") {
            &table.keys
        } else {
            &defaults.keys
        });
        let own = self.own.get(family.as_str());
        let authored = table.keys.contains_key("puzzles");
        let depth = table.keys.get(DEPTH).or(defaults.keys.get(DEPTH));
        let is_hunt = depth.is_some_and(Value::is_string);
        for (key, value) in &defaults.keys {
            let is_own = own.is_none_or(|own| own.contains(key));
            if !is_own && !self.common.contains(key) {
                continue;
            }
            self.defaults_used.insert(key.clone());
            let describes_generation =
                is_own || ["levels", DEPTH, "alternatives", BREATHERS].contains(&key.as_str());
            let is_idle = (authored && describes_generation) || (is_hunt && key == BREATHERS);
            if !(table.keys.contains_key(key) || is_idle) {
                table.keys.insert(key.clone(), value.clone());
                table.spans.insert(key.clone(), defaults.spans[key].clone());
            }
        }
        table
    }

    /// The keys that a chapter of some family can have.
    fn chapter_keys(&self) -> impl Iterator<Item = &str> {
        self.common.iter().chain(self.own.values().flatten()).map(String::as_str)
    }

    fn knows(&self, key: &str) -> bool {
        self.chapter_keys().any(|name| name == key)
    }

    fn stray_default(
        &self,
        defaults: &Table,
        fits: impl Fn(&str) -> bool,
    ) -> Option<(Span, Defect)> {
        let key = defaults.keys.keys().find(|key| !fits(key))?;
        let fix = match text::nearest(key, self.chapter_keys()) {
            Some(nearest) if nearest != key => format!("did you mean `{nearest}`?"),
            Some(_) => "it belongs to a family that no chapter has; remove it".into(),
            None => {
                format!("use one of {}, or a key of a chapter's family", self.common.join(", "))
            }
        };
        Some((defaults.spans[key].clone(), Defect::new(key, format!("unknown key `{key}`"), fix)))
    }

    fn chapter(&self, position: usize, mut keys: Keys) -> Result<(Chapter, Stated), Vec<Defect>> {
        let family = self.family_of(&keys);
        let about = self.registry.get(&family).map(|found| found.about()).map_err(|cause| {
            let fix = match text::nearest(&family, self.own.keys().copied()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => {
                    "for rules of your own, see \"PuzzleScript\" or \"Your own game\" in the manual"
                        .into()
                }
            };
            vec![Defect::new("family", cause, fix)]
        })?;
        let known: Vec<_> = self.common.iter().chain(&self.own[about.name]).cloned().collect();
        let mut defects = take_unknown(&mut keys, &known, |key| self.home_of(key));
        let (common, settings): (Keys, Keys) =
            keys.into_iter().partition(|(key, _)| self.common.contains(key));
        let common: ChapterKeys = match read_keys(&common) {
            Ok(common) => common,
            Err(wrong) => return Err([defects, wrong].concat()),
        };
        // A misspelt key also looks like a missing one, which would only add noise.
        let misspelt = !defects.is_empty();
        if common.levels.is_none() && common.puzzles.is_none() && !misspelt {
            defects.push(Defect::new(
                "levels",
                "the chapter has no `levels`",
                "add one, such as `levels = 10`",
            ));
        }
        let generating = (settings.keys().next().map(String::as_str))
            .or((common.alternatives > 0).then_some("alternatives"))
            .or((!common.own.is_empty()).then_some("own"));
        if let Some(key) = generating.filter(|_| common.puzzles.is_some()) {
            let cause =
                format!("`{key}` describes levels to generate, but this chapter places your own");
            defects.push(Defect::new(key, cause, "remove it"));
        }
        let stated = Stated {
            puzzles: common.puzzles.clone(),
            own: own_slots(&common).map_err(|defect| defects.push(defect)).unwrap_or_default(),
            was: common.was.clone(),
            settings: settings.clone(),
        };
        let mut chapter = filled(position, common, settings, about);
        if !misspelt {
            defects.extend(self.registry.resolve(&mut chapter).err().unwrap_or_default());
        }
        if defects.is_empty() { Ok((chapter, stated)) } else { Err(defects) }
    }

    /// Advice for a key that is known, but not here.
    fn home_of(&self, key: &str) -> Option<String> {
        if names_of::<TopKeys>().iter().any(|name| name == key) {
            return Some("move it above the first `[[chapter]]`".into());
        }
        let (family, _) = self.own.iter().find(|(_, own)| own.iter().any(|name| name == key))?;
        Some(format!("it is a key of another family; did you mean `family = \"{family}\"`?"))
    }
}

fn filled(position: usize, keys: ChapterKeys, settings: Keys, about: &About) -> Chapter {
    let authored = keys.puzzles.is_some();
    let drawn = settings.get(TEMPLATE).and_then(|it| it.as_str()).filter(|_| about.is_built_in);
    let similarity = drawn.map_or(about.max_similarity, template::similarity);
    let requirements = Requirements {
        levels: keys.levels.unwrap_or(1),
        depth: keys.depth,
        track: keys.track.unwrap_or_else(|| about.name.into()),
        order_by: keys.order_by.unwrap_or_else(|| DEPTH.into()),
        effort: keys.effort,
        // It may stand in `[defaults]`, and means nothing to other chapters.
        hunt_width: keys.hunt_width.filter(|_| keys.depth == Some(Depth::Deepest)),
        candidates: keys.candidates.unwrap_or(1),
        prefer: keys.prefer,
        require: keys.require,
        max_states: keys.max_states.unwrap_or(if authored {
            about.solve_states
        } else {
            about.max_states
        }),
        max_similarity: keys.max_similarity.unwrap_or(Similarity(similarity)),
        minimal: keys.minimal,
        authored,
        alternatives: keys.alternatives,
        breathers: (keys.breathers).map(|BreatherKeys { every, depth }| Breathers {
            every,
            depth,
            settings: None,
        }),
        arranged: false,
        settings,
    };
    let name = keys.name.unwrap_or_else(|| format!("Chapter {}", position + 1));
    Chapter { name, family: about.name.into(), requirements }
}

fn take_unknown(
    keys: &mut Keys,
    known: &[String],
    advice: impl Fn(&str) -> Option<String>,
) -> Vec<Defect> {
    let mut defects = Vec::new();
    keys.retain(|key, _| {
        if !known.contains(key) {
            let fix = advice(key)
                .unwrap_or_else(|| text::suggestion(key, known.iter().map(String::as_str)));
            defects.push(Defect::new(key, format!("unknown key `{key}`"), fix));
        }
        known.contains(key)
    });
    defects
}

/// A chapter for a family's authored puzzles, with nothing else asked.
pub fn authored_chapter(about: &About) -> Chapter {
    let keys = ChapterKeys {
        name: Some(about.name.into()),
        puzzles: Some(String::new()),
        ..ChapterKeys::default()
    };
    filled(0, keys, Keys::new(), about)
}
