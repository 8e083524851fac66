//! The fast searches, over bit-packed states. They share no move code with the rules.

mod board;
mod bounds;
mod census;
mod estimates;
mod map;
mod moves;
mod packed;
mod quick;
mod route;
mod table;

use levelmill_kit::{budget::Budget, limits};

pub use self::{
    board::{Board, Shape},
    bounds::Bounds,
    census::Census,
    packed::{Bytes, LOOSE, bytes_of},
};
use self::{
    census::Counter,
    estimates::Estimates,
    map::{Map, Mapper},
    route::{Route, Router, Weights},
    table::Table,
};

/// What the work costs, in tenths of a tick.
const MAPPED_STATE: u64 = 60;
const MAPPED_MOVE: u64 = 15;
const COUNTED_MOVE: u64 = 10;
const ROUTED_STATE: u64 = 30;
const ROUTED_MOVE: u64 = 20;
const BRICK_SETUP: u64 = 400;
/// A search that costs more than this has outgrown the cache, and the rest costs double.
const CACHED: u64 = 2_000_000;

/// The scratch memory of the searches. It grows on demand, and no result depends on its past.
#[derive(Default)]
pub struct Core {
    tables: (Table<1>, Table<2>, Table<4>),
    counter: Counter,
    mapper: Mapper,
    router: Router,
}

/// Calls a search with the narrowest state that holds the board.
macro_rules! dispatch {
    ($core:ident.$searcher:ident.$search:ident($board:ident, $($rest:expr),*)) => {{
        let (tables, searcher) = (&mut $core.tables, &mut $core.$searcher);
        match ($board.size(), $board.is_plain()) {
            (..=8, true) => searcher.$search::<1, true>(&mut tables.0, $board, $($rest),*),
            (..=8, false) => searcher.$search::<1, false>(&mut tables.0, $board, $($rest),*),
            (..=16, true) => searcher.$search::<2, true>(&mut tables.1, $board, $($rest),*),
            (..=16, false) => searcher.$search::<2, false>(&mut tables.1, $board, $($rest),*),
            _ => searcher.$search::<4, false>(&mut tables.2, $board, $($rest),*),
        }
    }};
}

impl Core {
    /// The whole map, unless it is too big.
    pub fn map(
        &mut self,
        board: &Board,
        max_states: u64,
        max_depth: u32,
        budget: &mut Budget,
    ) -> Option<Map> {
        let max_states = max_states.min(limits::STATES);
        let map = dispatch!(self.mapper.map(board, max_states, max_depth));
        let states = map.map_or(max_states, |map| map.census.states);
        charge(budget, board, states * MAPPED_STATE + self.mapper.moves_seen() * MAPPED_MOVE);
        map
    }

    /// The size of the map and its stuck states, unless it is too big.
    pub fn census(
        &mut self,
        board: &Board,
        max_states: u64,
        budget: &mut Budget,
    ) -> Option<Census> {
        let max_states = max_states.min(limits::STATES);
        let census = dispatch!(self.counter.count(board, max_states));
        let states = census.map_or(max_states / 2, |census| census.states);
        charge(budget, board, states * MAPPED_STATE + self.counter.moves_seen * COUNTED_MOVE);
        census
    }

    /// A shortest route.
    pub fn exact(&mut self, board: &Board, max_states: u64, budget: &mut Budget) -> Route {
        let order = (&Estimates::lower_bounds(board), Weights { moves: 1, estimate: 1 });
        self.route(board, order, max_states, budget)
    }

    fn route(
        &mut self,
        board: &Board,
        order: (&Estimates, Weights),
        max_states: u64,
        budget: &mut Budget,
    ) -> Route {
        let max_states = max_states.min(limits::STATES);
        let route = dispatch!(self.router.route(board, order, max_states));
        charge(budget, board, route.states * ROUTED_STATE + self.router.moves_seen() * ROUTED_MOVE);
        route
    }
}

fn charge(budget: &mut Budget, board: &Board, tenths: u64) {
    budget.charge(
        (tenths + tenths.saturating_sub(CACHED) + board.pieces.len() as u64 * BRICK_SETUP) / 10,
    );
}
