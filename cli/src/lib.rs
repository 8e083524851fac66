//! Searches for the levels of your own puzzle game, proves them, and assembles them into campaigns.
//!
//! Implement [`Game`] and hand it to a [`Mill`]. Your program then has every command of
//! `levelmill`: `init`, `run`, the cluster, `solve`, `verify`, `view`, `play` and `export`. Built for
//! `wasm32-unknown-unknown`, the same program is the module that plays your game on a web page.
//!
//! ```no_run
#![doc = include_str!("../examples/ice.rs")]
//! ```
#![deny(missing_docs)]

#[cfg(not(target_family = "wasm"))]
mod commands;
#[cfg(not(target_family = "wasm"))]
mod connection;
#[cfg(not(target_family = "wasm"))]
mod console;
#[cfg(not(target_family = "wasm"))]
mod exit;
#[cfg(not(target_family = "wasm"))]
mod files;
#[cfg(not(target_family = "wasm"))]
mod job;
#[cfg(not(target_family = "wasm"))]
mod logging;
#[cfg(not(target_family = "wasm"))]
mod mill;
#[cfg(not(target_family = "wasm"))]
mod program;
#[cfg(not(target_family = "wasm"))]
mod signals;
#[cfg(target_family = "wasm")]
mod web;

#[doc(inline)]
pub use levelmill_family::Metric;
/// ```
/// use levelmill::{Colour, Picture, Shape, Tile};
///
/// let mut picture = Picture::new(3, 1);
/// picture.add(Tile::new(Shape::Flat, Colour::Light, (0, 0)).size(3, 1));
/// picture.add(Tile::new(Shape::Outline, Colour::Red, (2, 0)));
/// picture.add(Tile::new(Shape::Disc, Colour::Blue, (0, 0)).piece(0));
/// assert_eq!(picture.text(), "(A) . [.]\nA blue");
/// ```
#[doc(inline)]
pub use levelmill_game::Picture;
#[doc(inline)]
pub use levelmill_game::{Colour, Game, Gesture, Invalid, Shape, StateBudget, Tile};
#[doc(inline)]
pub use levelmill_kit::{range::Range, rng::Rng, verdict::Verdict};
#[cfg(feature = "testkit")]
#[doc(inline)]
pub use levelmill_testkit::assert_contract;

#[cfg(not(target_family = "wasm"))]
pub use self::mill::Mill;
#[cfg(target_family = "wasm")]
pub use self::web::Mill;

/// Compiles the code of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/your-own-game.md")]
struct Manual;

/// What the built-in families have in common, for your game too.
///
/// ```
/// use levelmill::kit::{Cells, Direction, Flood, breadth_first};
///
/// // . # .
/// // . # .
/// // . . .
/// let walls = Cells::rectangle(1, 0, 1, 2);
/// let steps = |&cell: &(u8, u8)| {
///     let beside = Direction::ALL.into_iter().filter_map(move |way| way.step(cell, (3, 3)));
///     beside.filter(|&(x, y)| !walls.meets(Cells::at(x, y)))
/// };
/// assert_eq!(breadth_first([(0, 0)], 100, steps, |&cell| cell == (2, 0)), Flood::Found(6));
/// ```
pub mod kit {
    #[doc(inline)]
    pub use levelmill_kit::{
        graph::{Flood, StateTable, breadth_first},
        grid::{Cells, Direction, Symmetry},
    };
}
