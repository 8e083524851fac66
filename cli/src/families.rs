//! The built-in families, one line each. The first is the default.

use levelmill_registry::Registry;

#[rustfmt::skip]
pub static BUILT_IN: Registry = Registry::new(&[
    levelmill_panels::FAMILY,
    levelmill_interlock::FAMILY,
    levelmill_gates::FAMILY,
    levelmill_hexpack::FAMILY,
    levelmill_sokoban::FAMILY,
]);
