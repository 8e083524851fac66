//! A game for the product's tests, with a bug for each value of the chapter key `flaw`.

use std::hash::{Hash, Hasher};

use levelmill::{Colour, Game, Mill, Picture, Rng, Shape, Tile, kit::Symmetry};
use serde::{Deserialize, Serialize};

/// Each state of a `large` puzzle holds this much, and it has this many.
const BALLAST: usize = 64 << 10;
const LARGE_STATES: u32 = 3_500;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Flaw {
    #[default]
    None,
    /// Some units panic.
    Panics,
    /// Some puzzles lose a field on their way through JSON, so their witness fails on arrival.
    Lossy,
    /// Every unit ends its process.
    Fatal,
    /// Mapping a puzzle takes about 220 MiB.
    Large,
    /// A puzzle's map has no end, and each state is slow.
    Endless,
    /// The same, but only for a puzzle that has been through JSON.
    EndlessProof,
}

#[derive(Default, Serialize, Deserialize)]
struct Settings {
    flaw: Flaw,
}

/// Walk to the goal, a step at a time.
#[derive(Clone, Serialize, Deserialize)]
struct Walk {
    goal: u32,
    name: u32,
    flaw: Flaw,
    #[serde(skip)]
    head_start: u32,
    #[serde(skip)]
    is_fresh: bool,
}

#[derive(Clone, Serialize)]
struct Place {
    at: i64,
    #[serde(skip)]
    _ballast: Vec<u8>,
}

impl PartialEq for Place {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

impl Eq for Place {}

impl Hash for Place {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.at.hash(hasher);
    }
}

impl Walk {
    fn place(&self, at: i64) -> Place {
        Place { at, _ballast: vec![1; if self.flaw == Flaw::Large { BALLAST } else { 0 }] }
    }
}

impl Game for Walk {
    const NAME: &'static str = "walk";

    type State = Place;
    type Move = i8;
    type Settings = Settings;

    fn start(&self) -> Place {
        self.place(self.head_start.into())
    }

    fn moves(&self, from: &Place) -> Vec<(i8, Place)> {
        let least = match self.flaw {
            Flaw::Large => -i64::from(LARGE_STATES),
            Flaw::Endless => i64::MIN,
            Flaw::EndlessProof if !self.is_fresh => i64::MIN,
            _ => 0,
        };
        if least == i64::MIN && from.at < -100 {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let step = |by: i8| Some(from.at + i64::from(by)).filter(|&at| at >= least);
        [-1, 1].into_iter().filter_map(|by| Some((by, self.place(step(by)?)))).collect()
    }

    fn is_won(&self, place: &Place) -> bool {
        place.at == i64::from(self.goal)
    }

    fn random(&Settings { flaw }: &Settings, rng: &mut Rng) -> Option<Self> {
        let is_unlucky = rng.chance(1, 3);
        match flaw {
            Flaw::Panics if is_unlucky => panic!("an unlucky draw"),
            Flaw::Fatal => std::process::exit(70),
            _ => {}
        }
        let head_start = u32::from(flaw == Flaw::Lossy && is_unlucky);
        let (goal, name) = (rng.between(3, 5), rng.below(1 << 30));
        Some(Self { goal, name, flaw, head_start, is_fresh: true })
    }

    fn picture(&self, place: &Place) -> Picture {
        let mut picture = Picture::new(6, 1);
        picture.add(Tile::new(Shape::Outline, Colour::Red, (self.goal as usize, 0)));
        let cell = (place.at.clamp(0, 5) as usize, 0);
        picture.add(Tile::new(Shape::Disc, Colour::Blue, cell).piece(0));
        picture
    }

    fn features(&self, _: Symmetry) -> Vec<u64> {
        vec![self.name.into()]
    }
}

fn main() -> std::process::ExitCode {
    Mill::new().game::<Walk>().run()
}
