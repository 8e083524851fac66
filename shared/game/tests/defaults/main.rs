//! The defaults, on small games that differ in how they move, cost and look.

mod contract;
mod games;
mod likeness;
mod play;
mod search;

use levelmill_game::{Game, family};
use levelmill_registry::Registry;

fn registry<G: Game>() -> Registry {
    Registry::new(vec![family::<G>()].leak())
}
