//! The designer's bench: a campaign's report, play in a browser or a terminal, and exports.
//!
//! This crate is internal to levelmill and has no stable interface.

pub mod export;
mod outline;
mod page;
mod pick;
mod report;
pub mod schema;
pub mod terminal;
pub mod view;

pub use self::report::report;
