//! Square grids: directions, sets of cells, mirrors and turns. x runs right and y down.
#![warn(missing_docs)]

mod cells;
mod direction;
mod symmetry;

pub use self::{cells::Cells, direction::Direction, symmetry::Symmetry};
