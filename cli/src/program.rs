//! Which program this is: `levelmill` itself, or a designer's with games of its own.

use std::{
    path::PathBuf,
    sync::{LazyLock, OnceLock},
};

use clap::builder::{PossibleValue, PossibleValuesParser};
use levelmill_built_in::BUILT_IN;
use levelmill_kit::text::printable;
use levelmill_registry::{AnyFamily, Registry};

/// A global, since the definitions of the flags need it and take no arguments.
static REGISTRY: OnceLock<Registry> = OnceLock::new();

/// What the user typed to start it, for advice that can be typed back.
pub static NAME: LazyLock<String> = LazyLock::new(|| {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_stem().map_or("levelmill".into(), |stem| printable(&stem.to_string_lossy()))
});

pub fn registry() -> Registry {
    *REGISTRY.get_or_init(|| BUILT_IN)
}

pub fn has_own_games() -> bool {
    registry().all().any(|family| !family.about().is_built_in)
}

/// It has no effect once the registry has been read.
pub fn set_registry(registry: Registry) {
    REGISTRY.get_or_init(|| registry);
}

/// For `--family`, with each family's summary in the help.
pub fn family_names() -> PossibleValuesParser {
    let value = |family: &dyn AnyFamily| {
        PossibleValue::new(family.about().name).help(family.about().summary)
    };
    registry().all().map(value).into()
}
