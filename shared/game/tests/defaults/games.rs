//! Small games that implement little more than they must.

use std::cell::Cell;

use levelmill_game::{Colour, Game, Invalid, Picture, Shape, StateBudget, Tile};
use levelmill_kit::{
    grid::{Cells, Direction},
    rng::Rng,
    verdict::Verdict,
};
use serde::{Deserialize, Serialize};

fn board(cells: Cells, shape: Shape) -> Picture {
    let mut picture = Picture::new(4, 4);
    picture.add(Tile::new(Shape::Flat, Colour::Light, (0, 0)).size(4, 4));
    cells
        .iter()
        .for_each(|(x, y)| picture.add(Tile::new(shape, Colour::Yellow, (x.into(), y.into()))));
    picture
}

const BOARD: Cells = Cells::rectangle(0, 0, 4, 4);

/// Lights Out: a press switches a lamp and those beside it. Its JSON is a bare number.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lights(pub u64);

pub fn press(lit: u64, cell: u8) -> u64 {
    lit ^ (Cells::at(cell % 4, cell / 4).grown() & BOARD).bits()
}

impl Game for Lights {
    const NAME: &'static str = "lights";
    type State = u64;
    type Move = u8;
    type Settings = ();

    fn start(&self) -> u64 {
        self.0
    }

    fn moves(&self, &lit: &u64) -> Vec<(u8, u64)> {
        (0..16).map(|cell| (cell, press(lit, cell))).collect()
    }

    fn is_won(&self, &lit: &u64) -> bool {
        lit == 0
    }

    fn random(_: &(), rng: &mut Rng) -> Option<Self> {
        Some(Self((0..16).filter(|_| rng.chance(1, 2)).fold(0, press)))
    }

    fn picture(&self, &lit: &u64) -> Picture {
        board(Cells::from_bits(lit), Shape::Block)
    }
}

/// Peg solitaire, with pegs that are no pieces. A move reads as two words.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pegs {
    pub pegs: Vec<(u8, u8)>,
}

impl Game for Pegs {
    const NAME: &'static str = "pegs";
    type State = u64;
    type Move = String;
    type Settings = ();

    fn start(&self) -> u64 {
        Cells::from_iter(self.pegs.iter().copied()).bits()
    }

    fn moves(&self, &pegs: &u64) -> Vec<(String, u64)> {
        let jump = |((x, y), direction): ((u8, u8), Direction)| {
            let over = direction.step((x, y), (4, 4))?;
            let [over, onto] =
                [over, direction.step(over, (4, 4))?].map(|(x, y)| Cells::at(x, y).bits());
            let next = pegs ^ Cells::at(x, y).bits() ^ over ^ onto;
            (pegs & (over | onto) == over).then(|| (format!("{x}{y} {direction}"), next))
        };
        Cells::from_bits(pegs)
            .iter()
            .flat_map(|peg| Direction::ALL.map(|it| (peg, it)))
            .filter_map(jump)
            .collect()
    }

    fn is_won(&self, pegs: &u64) -> bool {
        pegs.count_ones() == 1
    }

    fn random(_: &(), rng: &mut Rng) -> Option<Self> {
        Some(Self { pegs: BOARD.iter().filter(|_| rng.chance(1, 2)).collect() })
    }

    fn picture(&self, &pegs: &u64) -> Picture {
        board(Cells::from_bits(pegs), Shape::Disc)
    }
}

/// Ways in which [`Tolls`] breaks the contract.
pub mod flaw {
    pub const NONE: u8 = 0;
    pub const HIGH_BOUND: u8 = 1;
    pub const GREEDY_SOLVER: u8 = 2;
    pub const FALSE_SYMMETRY: u8 = 3;
    pub const OPEN_SYMMETRIES: u8 = 4;
    pub const FALSE_NORMAL: u8 = 5;
    pub const BROKEN_STARTER: u8 = 6;
    pub const PANIC: u8 = 7;
    pub const NO_PICTURE: u8 = 8;
    /// Only of a road with a toll of 99, and only once that is reached.
    pub const LATE_PANIC: u8 = 9;
}

/// A road is crossed by hops of one or two cells, each of which costs the toll where it lands. Its
/// picture does not show where the traveller is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tolls<const FLAW: u8 = { flaw::NONE }> {
    pub tolls: Vec<u32>,
    /// It has no effect on play.
    #[serde(default)]
    pub paint: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Road {
    length: usize,
}

impl Default for Road {
    fn default() -> Self {
        Self { length: 9 }
    }
}

thread_local! {
    /// How often this thread has validated a `Road`.
    pub static VALIDATIONS: Cell<u32> = const { Cell::new(0) };
}

impl<const FLAW: u8> Game for Tolls<FLAW> {
    const NAME: &'static str = "tolls";
    const STARTER: Option<&'static str> =
        if FLAW == flaw::BROKEN_STARTER { Some("[[chapter]]\nlevels = 1") } else { None };
    type State = usize;
    type Move = usize;
    type Settings = Road;

    fn start(&self) -> usize {
        0
    }

    fn moves(&self, &at: &usize) -> Vec<(usize, usize)> {
        assert!(FLAW != flaw::LATE_PANIC || self.tolls[at] != 99);
        (1..=2).map(|hop| (hop, at + hop)).filter(|&(_, to)| to < self.tolls.len()).collect()
    }

    fn is_won(&self, &at: &usize) -> bool {
        at == self.tolls.len() - 1
    }

    fn random(road: &Road, rng: &mut Rng) -> Option<Self> {
        assert!(FLAW != flaw::PANIC);
        Some(Self { tolls: (0..road.length).map(|_| rng.below(10)).collect(), paint: 0 })
    }

    fn picture(&self, _: &usize) -> Picture {
        let mut picture = Picture::new(self.tolls.len(), usize::from(FLAW != flaw::NO_PICTURE));
        for (x, toll) in self.tolls.iter().enumerate() {
            picture
                .add(Tile::new(Shape::Block, Colour::nth(self.paint.into()), (x, 0)).label(toll));
        }
        picture
    }

    fn validate_settings(road: &Road) -> Result<(), Invalid> {
        VALIDATIONS.set(VALIDATIONS.get() + 1);
        if road.length < 2 { Err(Invalid::new("length", "a road has two ends")) } else { Ok(()) }
    }

    fn check(&self, road: &Road) -> Result<(), Invalid> {
        if self.tolls.len() == road.length {
            Ok(())
        } else {
            Err(Invalid::new("length", "it has another"))
        }
    }

    fn cost(&self, at: &usize, hop: &usize) -> u32 {
        self.tolls[at + hop]
    }

    fn lower_bound(&self, _: &usize) -> u32 {
        self.tolls[self.tolls.len() - 1] + u32::from(FLAW == flaw::HIGH_BOUND)
    }

    fn normalise(&self, at: usize) -> usize {
        if FLAW == flaw::FALSE_NORMAL { at & !1 } else { at }
    }

    /// Backwards along the road, with no search.
    fn solve(&self, &from: &usize, budget: &mut StateBudget<'_>) -> Verdict<Vec<usize>> {
        let mut best = vec![(0, Vec::new()); self.tolls.len()];
        for at in (from..self.tolls.len() - 1).rev() {
            if !budget.spend(1) {
                return Verdict::Unknown;
            }
            let onward = |to: usize| if FLAW == flaw::GREEDY_SOLVER { 0 } else { best[to].0 };
            let (hop, to) = self
                .moves(&at)
                .into_iter()
                .min_by_key(|&(_, to)| self.tolls[to] + onward(to))
                .unwrap();
            best[at] = (self.tolls[to] + best[to].0, [&[hop], &best[to].1[..]].concat());
        }
        Verdict::Solved(best.swap_remove(from).1)
    }

    fn symmetries(&self) -> Vec<Self> {
        match FLAW {
            flaw::FALSE_SYMMETRY => {
                vec![Self { tolls: self.tolls.iter().rev().copied().collect(), paint: 0 }]
            }
            flaw::OPEN_SYMMETRIES => vec![Self { paint: self.paint + 1, ..self.clone() }],
            _ => vec![Self { paint: self.paint ^ 1, ..self.clone() }],
        }
    }
}
