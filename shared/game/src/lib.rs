//! The trait that a designer implements for a game, and the defaults that make a family of it.
//!
//! This crate is internal to levelmill. Only what `levelmill` exports again is stable.
#![deny(missing_docs)]

mod defaults;
mod game;
mod invalid;
mod picture;
mod state_budget;

pub use self::{
    defaults::{downcast, erase, family, rules},
    game::{Game, Gesture},
    invalid::Invalid,
    picture::{Colour, Picture, Shape, Tile},
    state_budget::StateBudget,
};
