//! A small known search in each family. Builds that answer it alike can share that family's work.

use std::{
    collections::{BTreeMap, HashMap},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use levelmill_family::search::{Goal, WorkRequest};
use levelmill_kit::{budget::CancelToken, digest::Digest, json::to_text};
use levelmill_registry::{AnyFamily, Registry};

use crate::Spec;

const BUDGET: u64 = 10;
/// The one fingerprint of the last builds that list no families, and the list that it stands for.
const UNLISTED: (&str, [(&str, &str); 4]) = (
    "5-54434997412b06f2",
    [
        ("gates", "5-0675647206948b9c"),
        ("hexpack", "4-717084f19f326f50"),
        ("interlock", "4-720a405151271c99"),
        ("sokoban", "5-98ddc4e7c553e147"),
    ],
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprints {
    pub by_family: BTreeMap<&'static str, String>,
    /// One hash of all built-in families, for builds that do not list their families.
    pub built_in: String,
    built_in_names: Vec<&'static str>,
}

#[derive(Debug, thiserror::Error)]
#[error("the starter spec of `{family}` cannot be searched: {cause}")]
pub struct FingerprintError {
    family: &'static str,
    cause: String,
}

impl Fingerprints {
    pub fn of(registry: Registry) -> Result<Self, FingerprintError> {
        let (mut all, mut built_in, mut highest) = (Self::default(), Vec::new(), 0);
        for family in registry.all() {
            let (name, version) = (family.about().name, family.about().search_version);
            let answers = || Ok((answer(family, registry)?, family.rules_digest()));
            let (answer, rules) = catch_unwind(AssertUnwindSafe(answers))
                .unwrap_or_else(|_| Err("the game panicked".into()))
                .map_err(|cause| FingerprintError { family: name, cause })?;
            all.by_family.insert(name, hash(version, &to_text(&(&answer, rules))));
            if family.about().is_built_in {
                all.built_in_names.push(name);
                built_in.push((name, answer));
                highest = highest.max(version);
            }
        }
        Ok(Self { built_in: hash(highest, &to_text(&built_in)), ..all })
    }

    /// For a coordinator and a worker in one process, which have nothing to compare.
    pub fn blank(registry: Registry) -> Self {
        let by_family = registry.all().map(|family| (family.about().name, String::new()));
        Self { by_family: by_family.collect(), ..Self::default() }
    }

    /// As a worker sends them.
    pub fn listed(&self) -> HashMap<String, String> {
        self.by_family.iter().map(|(&family, hash)| (family.into(), hash.clone())).collect()
    }

    /// The families that a worker with these fingerprints searches as this build does.
    pub fn shared_with(
        &self,
        by_family: &HashMap<String, String>,
        built_in: &str,
    ) -> Vec<&'static str> {
        if by_family.is_empty() && built_in == self.built_in {
            return self.built_in_names.clone();
        } else if by_family.is_empty() && built_in == UNLISTED.0 {
            let listed = UNLISTED.1.map(|(family, hash)| (family.into(), hash.into()));
            return self.shared_with(&listed.into(), built_in);
        }
        let same = self.by_family.iter().filter(|(name, own)| by_family.get(**name) == Some(own));
        same.map(|(name, _)| *name).collect()
    }
}

fn hash(version: u32, text: &str) -> String {
    format!("{version}-{}", Digest::of(&[text.as_bytes()]).hex(16))
}

/// The outcome of a short unit for the starter's first level.
fn answer(family: &dyn AnyFamily, registry: Registry) -> Result<String, String> {
    let spec = Spec::parse("starter", family.starter().as_bytes(), registry)
        .map_err(|error| format!("it is no valid spec\n{error}"))?;
    let chapter = (spec.chapters.into_iter())
        .find(|chapter| chapter.family == family.about().name && !chapter.requirements.authored)
        .ok_or("no chapter of it generates levels of that family")?;
    let goal =
        Goal { window: chapter.window(0).unwrap_or(chapter.depths()), hunt: chapter.is_hunt() };
    let request = WorkRequest {
        chapter: Arc::new(chapter),
        goal,
        seed: 1,
        budget: BUDGET,
        wanted: 4,
        surplus: 0,
        concessions: 0,
        parent: None,
    };
    family.search(&request, &CancelToken::default()).map(|outcome| to_text(&outcome))
}
