//! The built-in families. The first is the default.
//!
//! A family's generic code, such as its reference solver, is compiled where it enters a registry.
//! With a crate of its own, that is optimised in full although the command line is not.
//!
//! This crate is internal to levelmill and has no stable interface.

use levelmill_registry::{Opener, Registry};

#[rustfmt::skip]
pub static BUILT_IN: Registry = Registry::new(&[
    levelmill_panels::FAMILY,
    levelmill_interlock::FAMILY,
    levelmill_gates::FAMILY,
    levelmill_hexpack::FAMILY,
    levelmill_sokoban::FAMILY,
    levelmill_puzzlescript::FAMILY,
]);

/// The same families for play alone. A program that uses only these has no generator in it.
pub static RULES: &[Opener] = &[
    levelmill_panels::RULES,
    levelmill_interlock::RULES,
    levelmill_gates::RULES,
    levelmill_hexpack::RULES,
    levelmill_sokoban::RULES,
    levelmill_puzzlescript::RULES,
];
