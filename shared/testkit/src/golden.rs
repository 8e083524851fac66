//! Pins what a search finds to the search's version.

use levelmill_kit::{digest::Digest, json::to_text};
use levelmill_registry::Registry;

use crate::{mill, spec, unit};

/// Asserts that the default family still makes of a spec what it did at `version`: the campaign, and
/// for each chapter all that one unit returns, its count of work included.
#[track_caller]
pub fn assert_golden(registry: Registry, text: &str, version: u32, digest: &str) {
    let about = registry.get(registry.default_name()).expect("it is registered").about();
    let chapters = spec(registry, text).chapters;
    let units: Vec<_> = chapters.iter().map(|chapter| unit(registry, chapter, 0, 1, 20)).collect();
    let made = Digest::of(&[&mill(registry, text).to_bytes(), to_text(&units).as_bytes()]).hex(16);
    let (name, now) = (about.name, about.search_version);
    assert!(now == version, "pin version {now} of `{name}` here, with the digest \"{made}\"");
    assert!(
        made == digest,
        "`{name}` gives \"{made}\", and version {version} of its search gave \"{digest}\". \
         Raise the version, so that builds which differ do not share work."
    );
}
