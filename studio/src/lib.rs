//! The designer's bench: a campaign's report, play in a browser or a terminal, and exports.
//!
//! This crate is internal to the `levelmill` binary and has no stable interface.

mod outline;
mod page;
mod report;

pub use self::report::report;
