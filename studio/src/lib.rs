//! The designer's bench: a campaign's report, its workbench, play in a browser or a terminal, and exports.
//!
//! This crate is internal to levelmill and has no stable interface.

pub mod avoids;
pub mod diff;
pub mod export;
mod outline;
mod page;
mod pick;
mod player;
pub mod playtest;
mod report;
pub mod schema;
pub mod terminal;
pub mod view;
pub mod workbench;

pub use self::report::report;
