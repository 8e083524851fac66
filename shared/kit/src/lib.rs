//! What every family and every other crate may need: random numbers, grids, graph search, work
//! budgets, and users' text.
//!
//! This crate is internal to levelmill. Only what `levelmill` exports again is stable.

pub mod bits;
pub mod budget;
pub mod digest;
pub mod graph;
pub mod grid;
pub mod json;
pub mod limits;
pub mod range;
pub mod rng;
pub mod text;
pub mod verdict;
pub mod watch;
pub mod xml;
