//! Sets of cells, and the lanes of each board as such sets.

use std::{
    ops::{BitAnd, BitOr, Sub},
    sync::OnceLock,
};

use levelmill_kit::rng::Rng;

use crate::grid::{Cell, Grid, Heading};

/// A cell's position in [`Lanes`]' numbering.
pub type CellIndex = u8;

/// One bit for each [`CellIndex`]. The largest board has 127.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u128);

impl Cells {
    pub const NONE: Self = Self(0);

    pub const fn only(index: CellIndex) -> Self {
        Self(1 << (index & 127))
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub const fn has(self, index: CellIndex) -> bool {
        self.meets(Self::only(index))
    }

    const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn indices(self) -> impl Iterator<Item = CellIndex> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros() as CellIndex)?;
            rest &= rest - 1;
            Some(index)
        })
    }

    pub fn pick(self, rng: &mut Rng) -> Option<CellIndex> {
        self.indices().nth(rng.below(self.count()) as usize)
    }

    /// The cells that pass a test. It takes a word at a time, with no branch on the answer.
    #[inline]
    pub fn filter(self, passes: impl Fn(usize) -> bool) -> Self {
        let word = |mut rest: u64, base: usize| {
            let mut kept = 0;
            while rest != 0 {
                let bit = rest.trailing_zeros();
                kept |= u64::from(passes(base + bit as usize)) << bit;
                rest &= rest - 1;
            }
            u128::from(kept)
        };
        Self(word(self.0 as u64, 0) | word((self.0 >> 64) as u64, 64) << 64)
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cells {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Cells {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<CellIndex> for Cells {
    fn from_iter<I: IntoIterator<Item = CellIndex>>(indices: I) -> Self {
        indices.into_iter().fold(Self::NONE, |cells, index| cells | Self::only(index))
    }
}

/// One radius's tables. Cells are numbered from the centre outwards, so the pieces of all but
/// the largest board lie in one word.
#[derive(Debug)]
pub struct Lanes {
    pub grid: Grid,
    pub interior: Cells,
    /// The rings inside the rim, the centre first.
    pub rings: Vec<Cells>,
    cells: Vec<Cell>,
    ahead: [[Cells; 128]; 6],
}

impl Lanes {
    pub fn of(grid: Grid) -> &'static Self {
        static BY_RADIUS: [OnceLock<Box<Lanes>>; 7] = [const { OnceLock::new() }; 7];
        BY_RADIUS[grid.radius() as usize].get_or_init(|| Box::new(Self::new(grid)))
    }

    fn new(grid: Grid) -> Self {
        let mut cells: Vec<_> = grid.cells().collect();
        cells.sort_by_key(|&cell| grid.ring(cell));
        let those = |wanted: &dyn Fn(Cell) -> bool| -> Cells {
            (0..).zip(&cells).filter(|(_, cell)| wanted(**cell)).map(|(index, _)| index).collect()
        };
        let interior = those(&|cell| !grid.on_rim(cell));
        let rings = (0..grid.radius()).map(|ring| those(&|cell| grid.ring(cell) == ring)).collect();
        let mut ahead = [[Cells::NONE; 128]; 6];
        for heading in Heading::ALL {
            for (index, &from) in cells.iter().enumerate() {
                let lane: Vec<_> = grid.lane(from, heading).collect();
                ahead[heading.index()][index] = those(&|cell| lane.contains(&cell));
            }
        }
        Self { grid, interior, rings, cells, ahead }
    }

    pub fn cell(&self, index: CellIndex) -> Cell {
        self.cells[usize::from(index)]
    }

    pub fn index(&self, cell: Cell) -> CellIndex {
        self.cells.iter().position(|&known| known == cell).expect("it is on the board") as CellIndex
    }

    pub fn ahead(&self, index: CellIndex, heading: Heading) -> Cells {
        self.ahead[heading.index()][usize::from(index & 127)]
    }

    /// Those of `cells` whose lane in this heading holds none of `obstacles`.
    #[inline]
    pub fn open(&self, cells: Cells, heading: Heading, obstacles: Cells) -> Cells {
        let ahead = &self.ahead[heading.index()];
        cells.filter(|index| !ahead[index & 127].meets(obstacles))
    }
}
