//! The fast searches, over bit-packed states. They share no move code with the rules.

mod a_star;
mod board;
mod bounds;
mod counts;
mod estimates;
mod map;
mod moves;
mod packed;
mod quick;
mod state_set;

use levelmill_kit::{budget::Budget, graph::StateTable, limits};

use self::{
    a_star::{AStar, SearchResult, Weights},
    counts::Counter,
    map::{Map, Mapper},
    packed::Packed,
};
pub use self::{
    board::{Board, Shape},
    bounds::Bounds,
    counts::StateCounts,
    estimates::Estimates,
    packed::{Bytes, GONE, LOOSE, bytes_of},
};

/// What the work costs, in tenths of a tick.
const MAPPED_STATE: u64 = 60;
const MAPPED_MOVE: u64 = 15;
const COUNTED_MOVE: u64 = 10;
const SEARCHED_STATE: u64 = 30;
const SEARCHED_MOVE: u64 = 20;
const BRICK_SETUP: u64 = 400;
/// A search that costs more than this has outgrown the cache, and the rest costs double.
const CACHED: u64 = 2_000_000;
/// Most searches of a climb are no larger, so their table never has to grow.
const USUAL_STATES: usize = 512;

/// The scratch memory of the searches. It grows on demand, and no result depends on earlier use.
pub struct Core {
    tables: (StateTable<Packed<1>>, StateTable<Packed<2>>, StateTable<Packed<4>>),
    counter: Counter,
    mapper: Mapper,
    a_star: AStar,
}

impl Default for Core {
    fn default() -> Self {
        Self {
            tables: (StateTable::watched(), StateTable::watched(), StateTable::watched()),
            counter: Counter::default(),
            mapper: Mapper::default(),
            a_star: AStar::default(),
        }
    }
}

/// Calls a search with the narrowest state that holds the board, and with its table if it takes one.
macro_rules! dispatch {
    ($core:ident.$searcher:ident.$search:ident($([$table:ident],)? $board:ident, $($rest:expr),*)) => {{
        let searcher = &mut $core.$searcher;
        match ($board.size(), $board.is_plain()) {
            (..=8, true) => searcher.$search::<1, true>($(&mut $core.$table.0,)? $board, $($rest),*),
            (..=8, false) => searcher.$search::<1, false>($(&mut $core.$table.0,)? $board, $($rest),*),
            (..=16, true) => searcher.$search::<2, true>($(&mut $core.$table.1,)? $board, $($rest),*),
            (..=16, false) => searcher.$search::<2, false>($(&mut $core.$table.1,)? $board, $($rest),*),
            _ => searcher.$search::<4, false>($(&mut $core.$table.2,)? $board, $($rest),*),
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
        let map = dispatch!(self.mapper.map([tables], board, max_states, max_depth));
        let states = map.map_or(max_states, |map| map.counts.states);
        charge(budget, board, states * MAPPED_STATE + self.mapper.moves_seen() * MAPPED_MOVE);
        map
    }

    /// The size of the map and its stuck states, unless it is too big.
    pub fn count_states(
        &mut self,
        board: &Board,
        max_states: u64,
        budget: &mut Budget,
    ) -> Option<StateCounts> {
        let max_states = max_states.min(limits::STATES);
        let counts = dispatch!(self.counter.count(board, max_states));
        let states = counts.map_or(max_states / 2, |counts| counts.states);
        charge(budget, board, states * MAPPED_STATE + self.counter.moves_seen * COUNTED_MOVE);
        counts
    }

    /// After a whole count: the most moves from the start that cannot get stuck.
    pub fn safe_moves(&self) -> u32 {
        self.counter.safe_moves
    }

    /// A shortest path.
    pub fn exact(&mut self, board: &Board, max_states: u64, budget: &mut Budget) -> SearchResult {
        let order = (&Estimates::lower_bounds(board), Weights { moves: 1, estimate: 1 });
        self.search(board, order, max_states, budget)
    }

    fn search(
        &mut self,
        board: &Board,
        order: (&Estimates, Weights),
        max_states: u64,
        budget: &mut Budget,
    ) -> SearchResult {
        let max_states = max_states.min(limits::STATES);
        let result = dispatch!(self.a_star.search([tables], board, order, max_states));
        let tenths = result.states * SEARCHED_STATE + self.a_star.moves_seen() * SEARCHED_MOVE;
        charge(budget, board, tenths);
        result
    }
}

/// Empties a table, and stores the start as state 0.
fn restart<const W: usize>(table: &mut StateTable<Packed<W>>, start: Packed<W>) {
    table.clear_for(USUAL_STATES);
    table.insert(start);
}

fn charge(budget: &mut Budget, board: &Board, tenths: u64) {
    budget.charge(
        (tenths + tenths.saturating_sub(CACHED) + board.pieces.len() as u64 * BRICK_SETUP) / 10,
    );
}
