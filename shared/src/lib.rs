//! The parts of levelmill that need no network: specs, campaigns, the family seam, search,
//! planning and verification.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface.

pub mod bits;
pub mod campaign;
pub mod collection;
pub mod digest;
pub mod draws;
pub mod family;
pub mod json;
pub mod likeness;
pub mod limits;
pub mod plan;
pub mod planner;
pub mod play;
pub mod range;
pub mod search;
pub mod spec;
pub mod testkit;
pub mod text;
pub mod verify;
pub mod xml;

/// Raised with every change that can alter what a unit returns or which candidate a slot takes.
pub const SEARCH_VERSION: u32 = 2;
