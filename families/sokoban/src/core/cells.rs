//! Sets of cells inside the outer wall: one word for 8×8, four for 16×16.

use std::{
    array,
    hash::Hash,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use levelmill_kit::grid::{
    self,
    Direction::{self, Down, Left, Right, Up},
};

/// How many floods [`Cells::flood_each`] runs side by side.
pub(super) const LANES: usize = 8;
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

pub trait Cells:
    Copy
    + Eq
    + Hash
    + Default
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const SIDE: u32;
    /// What mapping four states costs.
    const TICKS: u64;

    /// The one cell with this index, counted row by row.
    fn at(index: u32) -> Self;
    /// Every cell moved one step. Those that leave the board are lost.
    fn step(self, direction: Direction) -> Self;
    /// The index of the first cell.
    fn first(self) -> u32;
    fn only_first(self) -> Self;
    fn count(self) -> u32;
    /// A hash whose high bits are good.
    fn mix(self) -> u64;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::default()
    }

    #[inline(always)]
    fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// The cells with their four neighbours.
    #[inline(always)]
    fn grown(self) -> Self {
        self | self.step(Left) | self.step(Right) | self.step(Up) | self.step(Down)
    }

    /// All of `open` that connects to these cells.
    #[inline(always)]
    fn flood(mut self, open: Self) -> Self {
        loop {
            let next = (self.grown() & open).grown() & open;
            if next == self {
                return self;
            }
            self = next;
        }
    }

    #[inline(always)]
    fn flood_each(seeds: &mut [Self; LANES], open: &[Self; LANES]) {
        for (seed, &open) in seeds.iter_mut().zip(open) {
            *seed = seed.flood(open);
        }
    }

    /// Each cell as a set of its own.
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = self.only_first();
            self = self ^ cell;
            (!cell.is_empty()).then_some(cell)
        })
    }

    fn rectangle(x: u32, y: u32, width: u32, height: u32) -> Self {
        let row = (x..x + width).fold(Self::default(), |row, x| row | Self::at(y * Self::SIDE + x));
        (1..height).fold(row, |rows, _| rows | rows.step(Down))
    }

    /// The column and row of the first cell.
    fn place(self) -> (u32, u32) {
        (self.first() % Self::SIDE, self.first() / Self::SIDE)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bits<const WORDS: usize>([u64; WORDS]);

pub type Narrow = Bits<1>;
pub type Wide = Bits<4>;

impl<const WORDS: usize> Default for Bits<WORDS> {
    #[inline(always)]
    fn default() -> Self {
        Self([0; WORDS])
    }
}

macro_rules! wordwise {
    ($($name:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $name for Bits<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..WORDS {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    )*};
}
wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for Bits<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([u64::MAX; WORDS])
    }
}

impl Cells for Narrow {
    const SIDE: u32 = 8;
    const TICKS: u64 = 17;

    #[inline(always)]
    fn at(index: u32) -> Self {
        Self([1 << index])
    }

    #[inline(always)]
    fn step(self, direction: Direction) -> Self {
        Self([grid::Cells::from_bits(self.0[0]).shifted(direction).bits()])
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.0[0].trailing_zeros()
    }

    #[inline(always)]
    fn only_first(self) -> Self {
        Self([self.0[0] & self.0[0].wrapping_neg()])
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0[0].count_ones()
    }

    #[inline(always)]
    fn mix(self) -> u64 {
        (self.0[0] ^ self.0[0] >> 29).wrapping_mul(GOLDEN)
    }

    /// All lanes advance together, so they fill vector registers and share one unpredictable
    /// branch.
    #[inline(always)]
    fn flood_each(seeds: &mut [Self; LANES], open: &[Self; LANES]) {
        let mut regions = *seeds;
        loop {
            let mut gained = Self::default();
            for lane in 0..LANES {
                let near = (regions[lane].grown() & open[lane]).grown() & open[lane];
                regions[lane] = near.grown() & open[lane];
                gained = gained | (regions[lane] ^ near);
            }
            if gained.is_empty() {
                break;
            }
        }
        *seeds = regions;
    }
}

impl Cells for Wide {
    const SIDE: u32 = 16;
    const TICKS: u64 = 80;

    #[inline(always)]
    fn at(index: u32) -> Self {
        Self(array::from_fn(|word| u64::from(word as u32 == index / 64) << (index % 64)))
    }

    #[inline(always)]
    fn step(self, direction: Direction) -> Self {
        const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
        let [a, b, c, d] = self.0;
        Self(match direction {
            Left => (self & Self([!FIRST_COLUMN; 4])).0.map(|word| word >> 1),
            Right => (Self([a << 1, b << 1, c << 1, d << 1]) & Self([!FIRST_COLUMN; 4])).0,
            Up => [a >> 16 | b << 48, b >> 16 | c << 48, c >> 16 | d << 48, d >> 16],
            Down => [a << 16, b << 16 | a >> 48, c << 16 | b >> 48, d << 16 | c >> 48],
        })
    }

    #[inline(always)]
    fn first(self) -> u32 {
        let word = self.0.iter().position(|&word| word != 0).unwrap_or(3);
        word as u32 * 64 + self.0[word].trailing_zeros()
    }

    #[inline(always)]
    fn only_first(self) -> Self {
        Self::at(self.first())
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn mix(self) -> u64 {
        self.0.iter().fold(0, |hash: u64, &word| Bits([hash.rotate_left(23) ^ word]).mix())
    }
}
