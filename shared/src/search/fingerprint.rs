//! A small known search in each family. Builds that answer it alike can share a job.

use std::sync::Arc;

use super::{Goal, Order, Watch};
use crate::{
    SEARCH_VERSION,
    digest::Digest,
    family::{AnyFamily, Registry},
    json::to_text,
    spec::Spec,
};

const BUDGET: u64 = 10;

pub fn fingerprint(registry: Registry) -> String {
    let answers: Vec<_> =
        registry.all().map(|family| (family.about().name, answer(family, registry))).collect();
    format!("{SEARCH_VERSION}-{}", Digest::of(&[to_text(&answers).as_bytes()]).hex(16))
}

fn answer(family: &dyn AnyFamily, registry: Registry) -> Option<String> {
    let spec = Spec::parse("starter", family.about().starter.as_bytes(), registry).ok()?;
    let chapter = spec.chapters.into_iter().next()?;
    let goal = Goal { window: chapter.window(0)?, hunt: false };
    let order = Order {
        chapter: Arc::new(chapter),
        goal,
        seed: 1,
        budget: BUDGET,
        wanted: 4,
        parent: None,
    };
    family.search(&order, &Watch::default()).ok().map(|outcome| to_text(&outcome))
}
