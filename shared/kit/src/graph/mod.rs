//! Searching a graph of states.

mod breadth_first;
mod explored;
mod table;

pub use self::{
    breadth_first::{Flood, breadth_first, watched_breadth_first},
    explored::{Graph, Links},
    table::StateTable,
};
