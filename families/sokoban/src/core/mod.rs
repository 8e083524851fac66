//! The fast core: rooms as bitboards, mapped backwards from their solved states.

mod cells;
mod map;
mod room;
mod safety;
mod solutions;
mod vector;

pub use self::{
    cells::{Cells, Narrow, Wide},
    map::{Map, Position},
    room::{Room, Setup},
    solutions::SolutionGraph,
};
