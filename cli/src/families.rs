//! The families of this build, one line each. The first is the default.

use levelmill_shared::family::Registry;

#[rustfmt::skip]
pub static REGISTRY: Registry = Registry(&[
    levelmill_panels::FAMILY,
    levelmill_interlock::FAMILY,
    levelmill_gates::FAMILY,
    levelmill_hexpack::FAMILY,
    levelmill_sokoban::FAMILY,
]);

/// For `--family`, with each family's summary in the help.
pub fn names() -> clap::builder::PossibleValuesParser {
    let value = |about: &levelmill_shared::family::About| {
        clap::builder::PossibleValue::new(about.name).help(about.summary)
    };
    REGISTRY.all().map(|family| value(family.about())).into()
}
