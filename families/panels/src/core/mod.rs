//! The fast core: maps a box, with every arrangement's distance from open.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bits;
mod board;
mod flood;
mod links;
mod path;
mod scratch;
mod spread;
mod sweep;

use levelmill_kit::{budget::Budget, limits, verdict::Verdict, watch};

pub use self::{
    bits::WORDS,
    scratch::Scratch,
    sweep::{Finding, Sweep, Trials},
};
use self::{
    board::{Board, Kernel},
    flood::Extent,
};
use crate::{
    puzzle::{Arrangement, Groove, MOST_PANELS, Puzzle},
    rules::Move,
};

/// The number of the arrangement that a map was made from.
pub const START: usize = 0;

/// A map up to this size is quicker to make whole than to search from its start.
const SMALL_MAP: u64 = 20_000;

const TICKS_PER_MAP: u64 = 100;
const TICKS_PER_STATE: u64 = 6;
const TICKS_PER_DISTANCE: u64 = 4;

/// Runs some work with the quickest kernel that this processor has.
macro_rules! with_kernel {
    (|$kernel:pat_param| $work:expr) => {{
        #[allow(unused_labels, reason = "other processors have one kernel")]
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some(found) = $crate::core::avx2::Avx2::detect() {
                let $kernel = found;
                break 'chosen found.run(
                    #[inline(always)]
                    || $work,
                );
            }
            let $kernel = $crate::core::board::Portable;
            $work
        }
    }};
}
pub(crate) use with_kernel;

/// When to give up on a map.
#[derive(Clone, Copy)]
pub struct Cap {
    pub states: u64,
    /// The most arrangements at one number of steps from the start. Deep maps are long and thin, so
    /// this rejects a big, shallow one early.
    pub layer_width: usize,
    /// An open arrangement that is fewer steps than this from the start ends the flood.
    pub shortcut: u32,
}

impl From<u64> for Cap {
    fn from(states: u64) -> Self {
        Self { states, layer_width: usize::MAX, shortcut: 0 }
    }
}

impl Cap {
    pub fn at_most(self, states: u64) -> Self {
        Self { states: self.states.min(states), ..self }
    }
}

/// Every arrangement that can be reached from a start, numbered from [`START`].
#[derive(Default)]
pub struct Map {
    len: usize,
    layer_width: usize,
    /// Whether `high` is in use, which it is past 16 panels.
    wide: bool,
    /// The two words of each arrangement.
    low: Vec<u64>,
    high: Vec<u64>,
    /// For each arrangement, a bit for each free step.
    steps: Vec<u64>,
    links: links::Links,
    panels: usize,
    distance: Vec<u32>,
    /// The arrangements by distance, and where the farthest begin among them.
    order: Vec<u32>,
    farthest: usize,
    unwalked: Vec<u64>,
    /// The leads to follow.
    queue: Vec<u32>,
    frontier: flood::Frontier,
}

/// One move on a map.
#[derive(Clone, Copy)]
pub struct Slide {
    pub panel: usize,
    pub to: usize,
}

impl Map {
    /// Maps a box within `cap`, and returns its greatest distance from open.
    pub fn build(
        &mut self,
        puzzle: &Puzzle,
        cap: impl Into<Cap>,
        budget: &mut Budget,
    ) -> Verdict<u32> {
        if !self.discover(puzzle, cap.into(), budget) {
            return Verdict::Unknown;
        }
        self.measure(puzzle, budget).map_or(Verdict::Unsolvable, Verdict::Solved)
    }

    /// Finds the arrangements and their links, but no distances. False if they are past `cap`.
    pub fn discover(&mut self, puzzle: &Puzzle, cap: Cap, budget: &mut Budget) -> bool {
        self.explore(puzzle, cap, budget) == Extent::Whole
    }

    fn explore(&mut self, puzzle: &Puzzle, cap: Cap, budget: &mut Budget) -> Extent {
        let (board, cap) = (Board::new(puzzle), cap.at_most(limits::STATES));
        let extent = with_kernel!(|kernel| self.flood_with(kernel, &board, cap));
        budget.charge(TICKS_PER_MAP + self.len as u64 * TICKS_PER_STATE);
        extent
    }

    /// Gives the arrangements their distances, and returns the greatest if one of them is open.
    fn measure(&mut self, puzzle: &Puzzle, budget: &mut Budget) -> Option<u32> {
        let open = puzzle.open_stop();
        let deepest = with_kernel!(|kernel| self.spread_with(kernel, open));
        budget.charge(deepest.map_or(0, |_| self.len as u64 * TICKS_PER_DISTANCE));
        deepest
    }

    #[inline(always)]
    fn flood_with(&mut self, kernel: impl Kernel, board: &Board, cap: Cap) -> Extent {
        if board.panels > 16 {
            self.flood::<true>(kernel, board, cap)
        } else {
            self.flood::<false>(kernel, board, cap)
        }
    }

    #[inline(always)]
    fn spread_with(&mut self, kernel: impl Kernel, open: u8) -> Option<u32> {
        if self.wide {
            self.spread::<true>(kernel, open)
        } else {
            self.spread::<false>(kernel, open)
        }
    }

    /// Whether the box opens within `most_moves`, unless the search is cut short. A path of the fewest
    /// steps has few moves too, so the map as far as that path's end mostly shows that it does.
    pub fn opens_within(
        &mut self,
        puzzle: &Puzzle,
        most_moves: u32,
        max_states: u64,
        budget: &mut Budget,
    ) -> Option<bool> {
        let cap = Cap { shortcut: u32::MAX, ..SMALL_MAP.min(max_states).into() };
        match self.explore(puzzle, cap, budget) {
            Extent::Whole => return Some(false),
            Extent::Shortcut => {
                self.measure(puzzle, budget);
                if self.distance(START) <= most_moves {
                    return Some(true);
                }
            }
            Extent::TooLarge => {}
        }
        match self.path_within(puzzle, most_moves, max_states, budget) {
            Verdict::Unknown => None,
            verdict => Some(verdict != Verdict::Unsolvable),
        }
    }

    /// A shortest path of at most `most_moves`. `Unsolvable` says that there is none so short.
    pub fn path_within(
        &mut self,
        puzzle: &Puzzle,
        most_moves: u32,
        max_states: u64,
        budget: &mut Budget,
    ) -> Verdict<Vec<Move>> {
        // A short path is found long before even a small map is whole.
        let worth_mapping = SMALL_MAP.min(u64::from(most_moves).pow(2).saturating_mul(8));
        match self.build(puzzle, worth_mapping.min(max_states), budget) {
            Verdict::Solved(_) if self.distance(START) <= most_moves => {
                Verdict::Solved(self.path())
            }
            Verdict::Unknown => path::search(puzzle, most_moves, max_states, budget),
            _ => Verdict::Unsolvable,
        }
    }

    pub fn states(&self) -> usize {
        self.len
    }

    /// See [`Cap::layer_width`].
    pub fn layer_width(&self) -> usize {
        self.layer_width
    }

    pub fn arrangement(&self, state: usize) -> Arrangement {
        Arrangement::from_words([self.low[state], if self.wide { self.high[state] } else { 0 }])
    }

    /// The fewest moves to open, on a map that opens.
    pub fn distance(&self, state: usize) -> u32 {
        self.distance[state]
    }

    /// The arrangements farthest from open, on a map that opens.
    pub fn farthest(&self) -> &[u32] {
        &self.order[self.farthest..self.len]
    }

    /// The arrangements this far from open or farther, on a map that opens.
    pub fn at_least(&self, distance: u32) -> &[u32] {
        let order = &self.order[..self.len];
        &order[order.partition_point(|&state| self.distance[state as usize] < distance)..]
    }

    /// Every arrangement, the farthest from open first, on a map that opens.
    pub fn by_falling_distance(&self) -> impl Iterator<Item = usize> {
        self.order[..self.len].iter().rev().map(|&state| state as usize)
    }

    /// A bit for each panel that can move, at twice its number.
    pub fn movable(&self, state: usize) -> u64 {
        (self.steps[state] | self.steps[state] >> 1) & 0x5555_5555_5555_5555
    }

    /// For each panel, the least and the greatest stop that it ever stands on.
    pub fn spans(&self) -> [Groove; MOST_PANELS] {
        let (mut least, mut most) = ([7; MOST_PANELS], [0; MOST_PANELS]);
        for state in 0..self.len {
            watch::pulse_at(state);
            let [low, high] = self.arrangement(state).words();
            // Even panels and then odd ones, so that whole vectors of bytes are compared.
            let stops = [low, high, low >> 4, high >> 4].map(u64::to_le_bytes);
            for (at, stop) in stops.as_flattened().iter().enumerate() {
                (least[at], most[at]) = (least[at].min(stop & 7), most[at].max(stop & 7));
            }
        }
        std::array::from_fn(|panel| {
            let at = panel / 2 + panel % 2 * 16;
            Groove { first: least[at], last: most[at] }
        })
    }

    /// Every move from an arrangement, as its step and where it ends, the shorter slides first.
    #[inline(always)]
    fn hops(&self, state: usize) -> impl Iterator<Item = (usize, usize)> {
        let (mut steps, mut at) = (self.steps[state], state);
        std::iter::from_fn(move || {
            let step = (steps != 0).then(|| steps.trailing_zeros() as usize)?;
            let to = self.links.get(self.wide, at, step);
            let goes_on = self.steps[to] >> step & 1;
            steps ^= (goes_on ^ 1) << step;
            at = std::hint::select_unpredictable(goes_on == 1, to, state);
            Some((step, to))
        })
    }

    pub fn slides(&self, state: usize) -> impl Iterator<Item = Slide> {
        self.hops(state).map(|(step, to)| Slide { panel: step / 2, to })
    }

    /// The moves from an arrangement that get closer to open.
    pub fn closer_slides(&self, state: usize) -> impl Iterator<Item = Slide> {
        self.slides(state).filter(move |slide| self.distance[slide.to] < self.distance[state])
    }

    pub fn move_of(&self, slide: Slide) -> Move {
        Move { panel: slide.panel, to: self.arrangement(slide.to).stop(slide.panel).into() }
    }

    /// A shortest path from an arrangement, on a map that opens.
    pub fn descent(&self, from: usize) -> impl Iterator<Item = Slide> {
        let next = |state| self.closer_slides(state).next();
        std::iter::successors(next(from), move |slide| next(slide.to))
    }

    /// The same from the start, as moves.
    pub fn path(&self) -> Vec<Move> {
        self.descent(START).map(|slide| self.move_of(slide)).collect()
    }
}

/// Makes a buffer at least `len` long.
#[inline(always)]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    #[cold]
    fn lengthen<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
        watch::resize(buffer, len + len / 8 + 64, T::default());
    }
    if buffer.len() < len {
        lengthen(buffer, len);
    }
}

#[cfg(test)]
mod tests {
    use levelmill_kit::{bits::ones, grid::Cells};
    use levelmill_testkit::property;

    use super::{board::Portable, *};
    use crate::{puzzle::Form, tests::random_box};

    #[test]
    fn a_map_is_given_up_just_past_its_layer_width() {
        let (mut map, budget) = (Map::default(), &mut Budget::unlimited());
        let mut early = 0;
        property(200, |rng| {
            let puzzle = random_box(rng);
            if map.discover(&puzzle, 3000.into(), budget) && map.layer_width() > 1 {
                let (states, layer_width) = (map.states(), map.layer_width());
                assert!(map.discover(&puzzle, Cap { layer_width, ..3000.into() }, budget));
                let narrower = Cap { layer_width: layer_width - 1, ..3000.into() };
                assert!(!map.discover(&puzzle, narrower, budget));
                early += usize::from(map.states() < states);
            }
        });
        assert!(early > 20, "{early}");
    }

    #[test]
    fn every_kernel_makes_the_same_map_whatever_the_memory_held() {
        let mut used = Map::default();
        property(300, |rng| {
            let (puzzle, mut fresh) = (random_box(rng), Map::default());
            let verdict = used.build(&puzzle, 3000, &mut Budget::unlimited());
            let whole =
                fresh.flood_with(Portable, &Board::new(&puzzle), 3000.into()) == Extent::Whole;
            assert_eq!((whole, fresh.len), (verdict != Verdict::Unknown, used.len));
            if whole {
                let deepest = verdict.solved();
                assert_eq!(fresh.spread_with(Portable, puzzle.open_stop()), deepest);
                let distance = |map: &Map, it| deepest.map(|_| map.distance(it));
                let row = |map: &Map, it| (map.arrangement(it), map.steps[it], distance(map, it));
                assert!((0..used.len).all(|state| row(&fresh, state) == row(&used, state)));
            }
        });
    }

    /// The lid, and `free` panels that slide in lanes of their own. The others can never move.
    fn parallel_lanes(free: u8, stuck: u8) -> Puzzle {
        let mut puzzle = Puzzle { width: 8, height: 8, walls: Cells::NONE, panels: Vec::new() };
        for lane in 0..free {
            puzzle.panels.push(puzzle.plain_panel(Form::LID, 0, lane));
        }
        for at in 0..stuck {
            let mut panel = puzzle.plain_panel(Form::LID, 2 * (at % 4), 7 - at / 4);
            panel.groove = Groove { first: panel.stop, last: panel.stop };
            puzzle.panels.push(panel);
        }
        puzzle
    }

    #[test]
    fn a_map_keeps_its_links_when_it_outgrows_the_small_rows() {
        let mut wide = parallel_lanes(6, 8);
        for lane in 1..5 {
            // Two panels in one lane have 15 ways to stand.
            wide.panels.push(wide.plain_panel(Form::LID, 6, lane));
        }
        wide.panels[5].groove.last = 0;
        let mut map = Map::default();
        for (puzzle, states) in [(parallel_lanes(6, 0), 7usize.pow(6)), (wide, 7 * 15usize.pow(4))]
        {
            assert_eq!(map.build(&puzzle, 1 << 20, &mut Budget::unlimited()), Verdict::Solved(1));
            assert_eq!(map.states(), states);
            for state in 0..states {
                for step in ones(map.steps[state]).map(|step| step as usize) {
                    let (from, panel) = (map.arrangement(state), step / 2);
                    let to = from.with(panel, from.stop(panel) + 2 * (step as u8 % 2) - 1);
                    assert_eq!(map.arrangement(map.links.get(map.wide, state, step)), to);
                }
            }
        }
    }

    #[test]
    fn a_partial_map_tells_whether_a_box_opens_in_time_as_the_whole_one_does() {
        let (mut map, budget) = (Map::default(), &mut Budget::unlimited());
        let mut deep = 0;
        property(600, |rng| {
            let puzzle = random_box(rng);
            let depth = match map.build(&puzzle, 3000, budget) {
                Verdict::Unknown => return,
                verdict => verdict.solved().map(|_| map.distance(START)),
            };
            for most in 0..depth.unwrap_or(1) + 2 {
                let opens = depth.is_some_and(|depth| depth <= most);
                assert_eq!(map.opens_within(&puzzle, most, 3000, budget), Some(opens));
            }
            deep += usize::from(depth > Some(2));
        });
        assert!(deep > 10, "{deep}");
    }
}
