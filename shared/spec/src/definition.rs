//! Whether a designer's game can be used: its name, keys and metrics, and its own trial.

use std::collections::BTreeSet;

use levelmill_family::search::DEPTH;
use levelmill_kit::text::printable;
use levelmill_registry::{AnyFamily, Registry};
use schemars::SchemaGenerator;

use crate::{
    ChapterKeys,
    keys::{names, names_of},
};

#[derive(Debug, thiserror::Error)]
#[error("the game `{}` cannot be used: {cause}", printable(family))]
pub struct DefinitionError {
    family: &'static str,
    cause: String,
}

/// Checks the designers' games of a registry.
pub fn check_definitions(registry: Registry) -> Result<(), DefinitionError> {
    let mut own = registry.all().filter(|family| !family.about().is_built_in);
    own.try_for_each(|family| {
        let error = |cause| Err(DefinitionError { family: family.about().name, cause });
        flaw(family, registry).or_else(|| family.self_test().err()).map_or(Ok(()), error)
    })
}

fn flaw(family: &dyn AnyFamily, registry: Registry) -> Option<String> {
    let about = family.about();
    let [settings, ..] = family.schemas(&mut SchemaGenerator::default());
    let common = names_of::<ChapterKeys>();
    let mut metrics = BTreeSet::from([DEPTH]);
    if !is_word(about.name, '-') {
        Some("a name is up to 40 lower-case letters, digits and `-`, a letter first".into())
    } else if registry.all().filter(|other| other.about().name == about.name).count() > 1 {
        Some("another family has that name".into())
    } else if let Some(key) = names(&settings).into_iter().find(|key| common.contains(key)) {
        Some(format!("its setting `{key}` is a key of every chapter; rename it"))
    } else {
        let odd = about
            .metrics()
            .find(|metric| !is_word(metric.name, '_') || !metrics.insert(metric.name))?;
        Some(format!("its metric `{}` needs a name of its own, in snake_case", printable(odd.name)))
    }
}

fn is_word(name: &str, joiner: char) -> bool {
    name.len() <= 40
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == joiner)
}
