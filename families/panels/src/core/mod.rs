//! The fast core: maps a box, with every arrangement's distance from open.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod board;
mod flood;
mod scratch;
mod spread;
mod way;

use levelmill_shared::{family::Verdict, limits, search::Meter};

use self::board::{Board, Kernel, Portable};
pub use self::scratch::Scratch;
use crate::{
    puzzle::{Arrangement, Puzzle},
    rules::Move,
};

/// The number of the arrangement that a map was made from.
pub const START: usize = 0;

/// A map up to this size is quicker to make whole than to search from its start.
const SMALL_MAP: u64 = 20_000;

const TICKS_PER_MAP: u64 = 100;

/// Every arrangement that can be reached from a start, numbered from [`START`].
#[derive(Default)]
pub struct Map {
    len: usize,
    /// Whether `high` is in use, which it is past 16 panels.
    wide: bool,
    /// The two words of each arrangement.
    low: Vec<u64>,
    high: Vec<u64>,
    /// For each arrangement, a bit for each free step.
    steps: Vec<u64>,
    /// Where each free step leads, in rows of `stride`. The other entries mean nothing.
    links: Vec<u32>,
    stride: usize,
    distance: Vec<u32>,
    /// The arrangements by distance, and where the farthest begin among them.
    order: Vec<u32>,
    farthest: usize,
    unwalked: Vec<u64>,
    /// Steps to follow, each as its arrangement times 64 plus the step.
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
    /// Maps a box of at most `cap` arrangements, and returns its greatest distance from open.
    pub fn chart(&mut self, puzzle: &Puzzle, cap: u64, meter: &mut Meter) -> Verdict<u32> {
        let verdict = self.chart_quickest(puzzle, cap.min(limits::STATES) as usize);
        let per_state = if matches!(verdict, Verdict::Solved(_)) { 3 } else { 2 };
        meter.charge(TICKS_PER_MAP + self.len as u64 * per_state);
        verdict
    }

    fn chart_quickest(&mut self, puzzle: &Puzzle, cap: usize) -> Verdict<u32> {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = avx2::Avx2::detect() {
            return kernel.run(
                #[inline(always)]
                || self.chart_with(kernel, puzzle, cap),
            );
        }
        self.chart_with(Portable, puzzle, cap)
    }

    #[inline(always)]
    fn chart_with(&mut self, kernel: impl Kernel, puzzle: &Puzzle, cap: usize) -> Verdict<u32> {
        let (board, open) = (Board::new(puzzle), puzzle.open_stop());
        let deepest = if board.panels > 16 {
            if !self.flood::<true>(kernel, &board, cap) {
                return Verdict::Unknown;
            }
            self.spread::<true>(kernel, open)
        } else {
            if !self.flood::<false>(kernel, &board, cap) {
                return Verdict::Unknown;
            }
            self.spread::<false>(kernel, open)
        };
        deepest.map_or(Verdict::Unsolvable, Verdict::Solved)
    }

    /// A shortest way of at most `most_moves`. `Unsolvable` says that there is none so short.
    pub fn way_within(
        &mut self,
        puzzle: &Puzzle,
        most_moves: u32,
        max_states: u64,
        meter: &mut Meter,
    ) -> Verdict<Vec<Move>> {
        // A short way is found long before even a small map is whole.
        let worth_mapping = SMALL_MAP.min(u64::from(most_moves).pow(2).saturating_mul(8));
        match self.chart(puzzle, worth_mapping.min(max_states), meter) {
            Verdict::Solved(_) if self.distance(START) <= most_moves => Verdict::Solved(self.way()),
            Verdict::Unknown => way::search(puzzle, most_moves, max_states, meter),
            _ => Verdict::Unsolvable,
        }
    }

    pub fn states(&self) -> usize {
        self.len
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

    /// A bit for each panel that can move, at twice its number.
    pub fn movable(&self, state: usize) -> u64 {
        (self.steps[state] | self.steps[state] >> 1) & 0x5555_5555_5555_5555
    }

    /// Every move from an arrangement.
    pub fn slides(&self, state: usize) -> impl Iterator<Item = Slide> {
        let (mut steps, mut at) = (self.steps[state], state);
        std::iter::from_fn(move || {
            let step = (steps != 0).then(|| steps.trailing_zeros() as usize)?;
            let to = self.links[at * self.stride + step] as usize;
            let goes_on = self.steps[to] >> step & 1;
            steps ^= (goes_on ^ 1) << step;
            at = if goes_on == 1 { to } else { state };
            Some(Slide { panel: step / 2, to })
        })
    }

    /// The moves from an arrangement that get closer to open.
    pub fn clean_slides(&self, state: usize) -> impl Iterator<Item = Slide> {
        self.slides(state).filter(move |slide| self.distance[slide.to] < self.distance[state])
    }

    pub fn move_of(&self, slide: Slide) -> Move {
        Move { panel: slide.panel, to: self.arrangement(slide.to).stop(slide.panel).into() }
    }

    /// A shortest way from the start, on a map that opens.
    pub fn way(&self) -> Vec<Move> {
        let next = |state| self.clean_slides(state).next();
        let slides = std::iter::successors(next(START), |slide| next(slide.to));
        slides.map(|slide| self.move_of(slide)).collect()
    }
}

/// Makes a buffer at least `len` long.
#[inline(always)]
fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    #[cold]
    fn lengthen<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
        buffer.resize(len + len / 8 + 64, T::default());
    }
    if buffer.len() < len {
        lengthen(buffer, len);
    }
}
