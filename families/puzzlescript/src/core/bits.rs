//! Sets of cells as words of bits. Cells go column by column.

use std::array::from_fn;

use levelmill_kit::{bits::ones, grid::Direction};

pub trait Bits: Copy {
    fn or(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn any(self) -> bool;
    fn count(self) -> u32;
    fn has(&self, cell: usize) -> bool;
    fn flip(&mut self, cell: usize);
    fn cells(&self) -> impl Iterator<Item = usize>;
}

impl<const N: usize> Bits for [u64; N] {
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        from_fn(|at| self[at] | other[at])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        from_fn(|at| self[at] & other[at])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        from_fn(|at| self[at] ^ other[at])
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        from_fn(|at| self[at] & !other[at])
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn has(&self, cell: usize) -> bool {
        self[cell / 64 % N] >> (cell % 64) & 1 != 0
    }

    #[inline(always)]
    fn flip(&mut self, cell: usize) {
        self[cell / 64 % N] ^= 1 << (cell % 64);
    }

    #[inline(always)]
    fn cells(&self) -> impl Iterator<Item = usize> {
        self.iter()
            .enumerate()
            .flat_map(|(at, &word)| ones(word).map(move |bit| 64 * at + bit as usize))
    }
}

/// A move of every cell by the same number of steps.
#[derive(Clone, Copy)]
struct Hop<const N: usize> {
    /// The cells that stay on the board.
    from: [u64; N],
    offset: isize,
}

impl<const N: usize> Hop<N> {
    #[inline(always)]
    fn of(&self, cells: [u64; N]) -> [u64; N] {
        let (mut cells, by) = (cells.and(self.from), self.offset.unsigned_abs());
        if N == 1 {
            return cells.map(|word| word.rotate_left(self.offset as u32 % 64));
        }
        let below = |words: [u64; N]| from_fn(|at| if at > 0 { words[at - 1] } else { 0 });
        let above = |words: [u64; N]| from_fn(|at| if at + 1 < N { words[at + 1] } else { 0 });
        let bits = by % 64;
        if self.offset > 0 {
            (0..by / 64).for_each(|_| cells = below(cells));
            let carried: [u64; N] = below(cells);
            from_fn(|at| {
                ((u128::from(cells[at]) << 64 | u128::from(carried[at])) << bits >> 64) as u64
            })
        } else {
            (0..by / 64).for_each(|_| cells = above(cells));
            let carried: [u64; N] = above(cells);
            from_fn(|at| ((u128::from(carried[at]) << 64 | u128::from(cells[at])) >> bits) as u64)
        }
    }
}

/// A board's size, as masks.
pub struct Frame<const N: usize> {
    pub width: usize,
    pub height: usize,
    pub all: [u64; N],
    steps: [Hop<N>; 4],
    /// For each direction, hops of 1, 2, 4 and so on.
    hops: [Vec<Hop<N>>; 4],
}

impl<const N: usize> Frame<N> {
    pub fn new(width: usize, height: usize) -> Self {
        let within = |(dx, dy): (isize, isize)| {
            let mut from = [0; N];
            let stays = |at: usize, by, side| at.checked_add_signed(by).is_some_and(|it| it < side);
            for x in (0..width).filter(|&x| stays(x, dx, width)) {
                (0..height)
                    .filter(|&y| stays(y, dy, height))
                    .for_each(|y| from.flip(x * height + y));
            }
            Hop { from, offset: dx * height as isize + dy }
        };
        let hop = |direction: Direction, far: isize| {
            within((direction.offset().0 as isize * far, direction.offset().1 as isize * far))
        };
        let hops = |direction| (0..).map(move |power| hop(direction, 1 << power));
        Self {
            width,
            height,
            all: within((0, 0)).from,
            steps: Direction::ALL.map(|direction| hop(direction, 1)),
            hops: Direction::ALL.map(|it| hops(it).take_while(|hop| hop.from.any()).collect()),
        }
    }

    #[inline(always)]
    pub fn step(&self, cells: [u64; N], direction: Direction) -> [u64; N] {
        self.steps[direction as usize].of(cells)
    }

    /// The cells, and all beyond them.
    #[inline]
    pub fn rays(&self, cells: [u64; N], direction: Direction) -> [u64; N] {
        self.hops[direction as usize].iter().fold(cells, |cells, hop| cells.or(hop.of(cells)))
    }

    #[inline(always)]
    pub fn beside(&self, cell: usize, direction: Direction) -> Option<usize> {
        let Hop { from, offset } = &self.steps[direction as usize];
        from.has(cell).then(|| cell.wrapping_add_signed(*offset))
    }

    #[inline(always)]
    pub fn stride(&self, direction: Direction) -> isize {
        self.steps[direction as usize].offset
    }
}
